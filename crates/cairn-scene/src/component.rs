//! Cairn's components as the store holds them: readable by anyone, written only where the change is noted.

use crate::file::{Instance, TiledMap};
use crate::{Bounds, Camera, LuaScript, Proxy};
use cairn_components::{
    Change, CharacterController, Collider, Dimension, Fault, Joint, PhysicsComponent, Rigidbody, Transform, Vehicle,
    Water, WaterExclusion,
};
use hecs::Entity;
use std::ops::Deref;

/// One of Cairn's components, such as a transform, a rigidbody or a script.
pub trait Component: sealed::Rules {}

/// How a [`Component`] is named in a query, such as `(&Tracked<Transform>, &mut Sprite)`.
///
/// It gives no way to write, because physics would not learn of it. Use [`Scene::edit`](crate::Scene::edit).
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Tracked<T>(pub(crate) T);

impl<T> Deref for Tracked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

mod sealed {
    use cairn_components::{Change, Fault};

    pub trait Rules: hecs::Component + Clone + serde::Serialize + serde::de::DeserializeOwned {
        /// Its name in scene files.
        const NAME: &'static str;
        /// What physics is told when it is written, if anything.
        const CHANGE: Option<Change>;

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
    const CHANGE: Option<Change> = Some(Change::Placement);

    fn check(&self) -> Result<(), Fault> {
        Transform::check(self)
    }

    fn fallback() -> Option<Self> {
        Some(Self::default())
    }
}

macro_rules! components {
    ($($(for<$dimension:ident>)? [$type:ty] $name:expr, $change:expr;)*) => {$(
        impl$(<$dimension: Dimension>)? Component for $type {}
        impl$(<$dimension: Dimension>)? sealed::Rules for $type {
            const NAME: &'static str = $name;
            const CHANGE: Option<Change> = $change;

            fn check(&self) -> Result<(), Fault> {
                <$type>::check(self)
            }
        }
    )*};
    (simulated: $($(for<$dimension:ident>)? [$type:ty]),*) => {
        components!($($(for<$dimension>)? [$type] <Self as PhysicsComponent>::NAME, Some(<Self as PhysicsComponent>::CHANGE);)*);
    };
    (others: $($type:ident),*) => {
        components!($([$type] $type::NAME, None;)*);
    };
}

components! {
    simulated: for<D> [Rigidbody<D>], for<D> [CharacterController<D>], for<D> [Collider<D>], for<D> [Joint<D, Entity>],
    for<D> [WaterExclusion<D>], [Vehicle], [Water]
}
components!(others: Camera, Bounds, Proxy, LuaScript, Instance, TiledMap);
