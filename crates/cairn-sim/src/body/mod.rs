//! Rigid bodies.

mod api;
mod def;
mod locks;
mod mass;
mod options;
mod push;

pub use def::BodyDef;
pub(crate) use def::setters;
pub use locks::Locks;
pub(crate) use mass::{Response, held, in_world};
pub use push::Push;

use crate::error::finite;
use crate::lanes::record;
use crate::math::{Linear, Position, Rotation, Symmetric, Twist, Vector, spin_of};
use crate::shape::unit_rotation;
use crate::storage::{Common, Key, NONE};
use crate::{Dim, Error};
use mass::Mass;
use options::Options;

/// Names a body of one world and of its clones. Ids are ordered by age, the oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[repr(C, packed(4))]
pub struct BodyId {
    /// Counts the bodies and joints of a world from 1, and is 0 in a removed body.
    pub(crate) serial: u64,
    pub(crate) key: Key,
}

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum BodyType {
    /// Nothing. It costs no time.
    Static,
    /// Its velocity alone. It pushes dynamic bodies, and nothing pushes it.
    Kinematic,
    /// Gravity, contacts and joints.
    #[default]
    Dynamic,
}

record! {
    struct Pose {
        /// Of the centre of mass.
        position: Position<D, L>,
        rotation: Rotation<D, L>,
    }
}

record! {
    /// What a step changes.
    struct BodyState {
        velocity: Twist<D, L>,
        pose: Pose<D, L>,
        /// How long the body has been slow enough to sleep.
        rest_time: L,
    }
}

record! {
    /// What a step only reads.
    struct Dynamics {
        /// In the body's frame.
        response: Response<D, L>,
        gravity_scale: L,
        linear_damping: L,
        angular_damping: L,
        /// From the centre of mass to the furthest point of a shape.
        reach: L,
        /// Multiplies the sleep speed: 0 for a kinematic body, and negative if the body may not sleep.
        sleepiness: L,
        /// The middle eigenvalue of the inverse inertia if a free spin wanders, else 0. Negated while joints guide it.
        wander: Vector<L, D::Twists>,
    }
}

/// A body in a world. It changes through the methods of [`World`](crate::World).
#[derive(educe::Educe, serde::Serialize, serde::Deserialize)]
#[educe(Clone(bound(false)))]
#[serde(bound = "")]
#[repr(C)]
pub struct Body<D: Dim> {
    pub(crate) state: BodyState<D>,
    pub(crate) dynamics: Dynamics<D>,
    pub(crate) first_collider: u32,
    pub(crate) shape_count: u32,
    /// In the body's frame.
    pub(crate) local_center: Linear<D>,
    pub(crate) last_collider: u32,
    pub(crate) sleeping: bool,
    /// The locks that the solver must apply. A lock on all rotation is a zero in the response instead.
    pub(crate) locks: Locks,
    body_type: BodyType,
    enabled: bool,
    pub(crate) id: BodyId,
    /// Where it is kept. That differs from the key in its id once it has changed to or from static.
    pub(crate) key: Key,
    user_data: u64,
    options: Common<Options<D>>,
}

impl<D: Dim> Body<D> {
    /// Without its colliders, and not yet among the `others` of its store. `unit` is in units per metre.
    pub(crate) fn new(def: &BodyDef<D>, id: BodyId, key: Key, others: &[Self], unit: f32) -> Result<Self, Error> {
        def.check()?;
        let (mut options, is_dynamic) = (Options::of(def), def.body_type == BodyType::Dynamic);
        let sleepiness = if def.allow_sleep { f32::from(is_dynamic) } else { -1.0 };
        let (mut dynamics, mut locks, mut local_center) =
            (Dynamics { sleepiness, ..Dynamics::default() }, Locks::empty(), Vector::zero());
        if is_dynamic {
            let (mass, Twist { linear, angular, .. }) = (Mass::of(def, unit)?, def.locks.freedom::<D>());
            (dynamics.response, local_center) = (mass.response(), Vector::lower(mass.center.as_vec3()));
            (options.mass, options.moments) = (mass.mass as f32, dynamics.response.inverse_inertia.inverse_or_zero());
            if angular.sum() == 0.0 {
                dynamics.response.inverse_inertia = Symmetric::zero();
            }
            if linear.least() == 0.0 || (angular.least() == 0.0 && angular.sum() > 0.0) {
                locks = def.locks;
            }
            dynamics.wander = Vector::filled(if D::AXES == 3 && angular.least() > 0.0 { mass.wander() } else { 0.0 });
            (dynamics.gravity_scale, [dynamics.linear_damping, dynamics.angular_damping]) =
                (def.gravity_scale, options.damping);
        }
        let known = Common::find(others, key.index() as u32, |other| &other.options, |other| *other == options);
        let mut body = Self {
            state: BodyState::default(),
            dynamics,
            first_collider: NONE,
            shape_count: 0,
            local_center,
            last_collider: NONE,
            sleeping: false,
            locks,
            body_type: def.body_type,
            enabled: def.enabled,
            id,
            key,
            user_data: def.user_data,
            options: known.unwrap_or_else(|| Common::new(options)),
        };
        if def.body_type != BodyType::Static {
            let velocity = Twist::new(
                Vector::lower(D::lift_vector(def.velocity)),
                spin_of::<D>(D::lift_spin(def.angular_velocity)),
            );
            body.state.velocity = velocity.within(&body.freedom());
        }
        body.state.pose = body.pose_at(def.position, Some(def.rotation))?;
        Ok(body)
    }

    /// Without its shapes.
    pub(crate) fn definition(&self) -> BodyDef<D> {
        BodyDef {
            body_type: self.body_type,
            position: self.position(),
            rotation: self.rotation(),
            velocity: self.velocity(),
            angular_velocity: self.angular_velocity(),
            allow_sleep: self.dynamics.sleepiness >= 0.0,
            enabled: self.enabled,
            user_data: self.user_data,
            ..self.options.definition()
        }
    }

    /// Takes the exact pose of the body that this one replaces. With `moving_alike` its origin keeps its velocity too.
    pub(crate) fn take_place_of(&mut self, old: &Self, moving_alike: bool) {
        let Pose { position, rotation } = old.state.pose;
        let shift = rotation.apply(self.local_center - old.local_center);
        self.state.pose =
            Pose { position: if shift.abs().sum() > 0.0 { position.moved(shift) } else { position }, rotation };
        if moving_alike && self.body_type != BodyType::Static {
            self.state.velocity.linear = old.state.velocity.at(shift).product(self.freedom().linear).snapped();
        }
    }

    /// The pose that puts the body's origin at `position`.
    pub(crate) fn pose_at(&self, position: D::Point, rotation: Option<D::Rotation>) -> Result<Pose<D>, Error> {
        finite("position", D::lift_point(position).to_array())?;
        let rotation = match rotation {
            Some(rotation) => Rotation::<D>::new(unit_rotation("rotation", D::lift_rotation(rotation))?),
            None => self.state.pose.rotation,
        };
        let center = D::lift_point(position) + rotation.apply(self.local_center).lift().as_dvec3();
        Ok(Pose { position: Position::new(center), rotation })
    }

    #[inline]
    pub(crate) fn origin_in(&self, Pose { position, rotation }: &Pose<D>) -> D::Point {
        if self.local_center.abs().sum() == 0.0 {
            return D::lower_point(position.point());
        }
        D::lower_point(position.point() - rotation.apply(self.local_center).lift().as_dvec3())
    }

    fn is_dynamic(&self) -> bool {
        self.body_type == BodyType::Dynamic
    }

    /// Says whether that is a change.
    pub(crate) fn set_gravity_scale(&mut self, scale: f32) -> bool {
        self.dynamics.gravity_scale = if self.is_dynamic() { scale } else { 0.0 };
        let changes = self.options.gravity_scale != scale;
        if changes {
            self.options.edit().gravity_scale = scale;
        }
        changes
    }

    pub(crate) fn set_damping(&mut self, linear: f32, angular: f32) {
        self.options.edit().damping = [linear, angular];
        if self.is_dynamic() {
            (self.dynamics.linear_damping, self.dynamics.angular_damping) = (linear, angular);
        }
    }

    /// 1 for each motion that it may make, else 0.
    pub(crate) fn freedom(&self) -> Twist<D> {
        if self.is_dynamic() { self.options.locks } else { Locks::empty() }.freedom()
    }

    pub(crate) fn has_locks_to_apply(&self) -> bool {
        !self.locks.is_empty()
    }

    pub(crate) fn substeps(&self) -> u32 {
        self.options.substeps
    }

    pub(crate) fn velocity_after(&self, impulse: &Twist<D>) -> Twist<D> {
        let (Response { inverse_mass, inverse_inertia }, Twist { linear, angular, .. }) =
            (self.dynamics.response, self.state.velocity);
        let inverse_inertia =
            held::<D, f32>(in_world(&inverse_inertia, &self.state.pose.rotation), self.freedom().angular);
        Twist::new(linear + impulse.linear * inverse_mass, angular + inverse_inertia.times(impulse.angular))
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.id.serial != 0
    }
}
