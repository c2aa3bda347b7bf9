//! Cairn's components as the store holds them: readable by anyone, written only where the change is noted.

use cairn_components::{
    Change, CharacterController, Collider, Dimension, Fault, Joint, Rigidbody, Transform, Water, WaterExclusion,
};
use hecs::Entity;
use std::ops::Deref;

/// One of Cairn's components: a transform, rigidbody, collider or joint.
pub trait Component: sealed::Rules {}

/// How a [`Component`] is named in a query, such as `(&Tracked<Transform>, &mut Sprite)`.
///
/// It gives no way to write, because physics would not learn of it. Use [`Scene::edit`](crate::Scene::edit).
#[derive(Debug)]
pub struct Tracked<T>(pub(crate) T);

impl<T> Deref for Tracked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

mod sealed {
    use cairn_components::{Change, Fault};

    pub trait Rules: hecs::Component + Clone {
        /// Its name in scene files.
        const NAME: &'static str;
        /// What physics is told when it is written.
        const CHANGE: Change;

        fn check(&self) -> Result<(), Fault>;

        /// What takes its place when it is removed.
        fn fallback() -> Option<Self> {
            None
        }
    }
}

impl Component for Transform {}
impl sealed::Rules for Transform {
    const NAME: &'static str = Transform::NAME;
    const CHANGE: Change = Change::Placement;

    fn check(&self) -> Result<(), Fault> {
        Transform::check(self)
    }

    fn fallback() -> Option<Self> {
        Some(Self::default())
    }
}

impl Component for Water {}
impl sealed::Rules for Water {
    const NAME: &'static str = Water::NAME;
    const CHANGE: Change = Change::Water;

    fn check(&self) -> Result<(), Fault> {
        Water::check(self)
    }
}

impl<D: Dimension> Component for WaterExclusion<D> {}
impl<D: Dimension> sealed::Rules for WaterExclusion<D> {
    const NAME: &'static str = WaterExclusion::<D>::NAME;
    const CHANGE: Change = Change::Water;

    fn check(&self) -> Result<(), Fault> {
        WaterExclusion::check(self)
    }
}

macro_rules! dimensioned_component {
    ($type:ty, $name:ident, $change:ident) => {
        impl<D: Dimension> Component for $type {}
        impl<D: Dimension> sealed::Rules for $type {
            const NAME: &'static str = D::$name;
            const CHANGE: Change = Change::$change(D::DIMENSIONS);

            fn check(&self) -> Result<(), Fault> {
                <$type>::check(self)
            }
        }
    };
}

dimensioned_component!(Rigidbody<D>, RIGIDBODY, Rigidbody);
dimensioned_component!(CharacterController<D>, CHARACTER, Rigidbody);
dimensioned_component!(Collider<D>, COLLIDER, Collider);
dimensioned_component!(Joint<D, Entity>, JOINT, Joint);
