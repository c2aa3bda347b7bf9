//! Rigid bodies.

mod def;

pub use def::BodyDef;
pub(crate) use def::setters;

use crate::error::finite;
use crate::lanes::record;
use crate::math::{Linear, Position, Rotation, Symmetric, Twist, Vector, spin_of, spin_vector};
use crate::shape::unit_rotation;
use crate::storage::{Key, NONE};
use crate::{Dim, Error};
use glam::{DMat3, Quat};

/// Names a body of one world and of its clones. Ids are ordered by age, the oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId {
    /// Counts the bodies of a world from 1, and is 0 in a removed body.
    pub(crate) serial: u64,
    pub(crate) key: Key,
}

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
    /// How impulses change a body's velocity. All zero unless it is dynamic.
    struct Response {
        inverse_mass: L,
        inverse_inertia: Symmetric<L, D::Spins>,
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
    }
}

/// A body in a world. It changes through the methods of [`World`](crate::World).
#[derive(Clone)]
#[repr(C)]
pub struct Body<D: Dim> {
    pub(crate) state: BodyState<D>,
    /// In the body's frame.
    pub(crate) local_center: Linear<D>,
    user_data: u64,
    pub(crate) first_collider: u32,
    pub(crate) dynamics: Dynamics<D>,
    pub(crate) sleeping: bool,
    pub(crate) lock_rotation: bool,
    body_type: BodyType,
    mass: f32,
    pub(crate) id: BodyId,
    /// Where it is kept. That differs from the key in its id once it has changed to or from static.
    pub(crate) key: Key,
}

impl<D: Dim> Body<D> {
    /// Without its colliders.
    pub(crate) fn new(def: &BodyDef<D>, id: BodyId, unit: f32) -> Result<Self, Error> {
        def.check()?;
        let dynamic = def.body_type == BodyType::Dynamic;
        let sleepiness = if def.allow_sleep { f32::from(dynamic) } else { -1.0 };
        let mut body = Self {
            state: BodyState::default(),
            local_center: Vector::zero(),
            user_data: def.user_data,
            first_collider: NONE,
            dynamics: Dynamics { sleepiness, ..Dynamics::default() },
            sleeping: false,
            lock_rotation: dynamic && def.lock_rotation,
            body_type: def.body_type,
            mass: 0.0,
            id,
            key: id.key,
        };
        if dynamic {
            body.make_dynamic(def, unit)?;
        }
        if def.body_type != BodyType::Static {
            let spin = if body.lock_rotation { Default::default() } else { def.angular_velocity };
            body.state.velocity =
                Twist::new(Vector::lower(D::lift_vector(def.velocity)), spin_of::<D>(D::lift_spin(spin)));
        }
        body.state.pose = body.pose_at(def.position, def.rotation)?;
        Ok(body)
    }

    fn make_dynamic(&mut self, def: &BodyDef<D>, unit: f32) -> Result<(), Error> {
        let (mass, center, inertia) = def.mass_distribution(unit);
        if !(1e-12..=1e18).contains(&mass) {
            let field = if def.mass > 0.0 { "mass" } else { "density" };
            return Err(Error::invalid(field, format!("must give a body from 1e-12 to 1e18 kg, but gives {mass:e}")));
        }
        let mut response = Response::<D> { inverse_mass: mass.recip() as f32, inverse_inertia: Symmetric::zero() };
        if !def.lock_rotation {
            let inverse = if D::AXES == 2 { DMat3::IDENTITY / inertia.z_axis.z } else { inertia.inverse() };
            for i in 0..D::SPINS {
                (0..=i).for_each(|j| response.inverse_inertia[[i, j]] = (inverse.col(i)[j] / mass) as f32);
            }
        }
        let (gravity_scale, linear_damping, angular_damping) =
            (def.gravity_scale, def.linear_damping, def.angular_damping);
        self.dynamics = Dynamics { response, gravity_scale, linear_damping, angular_damping, ..self.dynamics };
        (self.mass, self.local_center) = (mass as f32, Vector::lower(center.as_vec3()));
        Ok(())
    }

    /// The pose that puts the body's origin at `position`.
    pub(crate) fn pose_at(&self, position: D::Point, rotation: D::Rotation) -> Result<Pose<D>, Error> {
        finite("position", D::lift_point(position).to_array())?;
        let rotation = Rotation::<D>::new(unit_rotation("rotation", D::lift_rotation(rotation))?);
        let center = D::lift_point(position) + rotation.apply(self.local_center).lift().as_dvec3();
        Ok(Pose { position: Position::new(center), rotation })
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.id.serial != 0
    }

    /// Its id.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// What moves it.
    pub fn body_type(&self) -> BodyType {
        self.body_type
    }

    /// Where its origin is.
    #[inline]
    pub fn position(&self) -> D::Point {
        let Pose { position, rotation } = &self.state.pose;
        if self.local_center.abs().sum() == 0.0 {
            return self.center_of_mass();
        }
        D::lower_point(position.point() - rotation.apply(self.local_center).lift().as_dvec3())
    }

    /// How it is turned. In 2D an angle from -π to π.
    pub fn rotation(&self) -> D::Rotation {
        D::lower_rotation(self.quaternion())
    }

    /// How it is turned, in the form that a renderer takes. In 2D this is cheaper than the angle.
    #[inline]
    pub fn quaternion(&self) -> Quat {
        self.state.pose.rotation.quaternion()
    }

    /// Where its centre of mass is. That is the origin, unless the body is dynamic.
    #[inline]
    pub fn center_of_mass(&self) -> D::Point {
        D::lower_point(self.state.pose.position.point())
    }

    /// The velocity of its centre of mass.
    pub fn velocity(&self) -> D::Vector {
        D::lower_vector(self.state.velocity.linear.lift())
    }

    /// In radians per second, about the world's axes.
    pub fn angular_velocity(&self) -> D::Spin {
        D::lower_spin(spin_vector::<D>(self.state.velocity.angular))
    }

    /// In kilograms. 0 unless it is dynamic.
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// Whether it sleeps. A static body never does.
    pub fn is_sleeping(&self) -> bool {
        self.sleeping
    }

    /// The number that the game gave it.
    #[inline]
    pub fn user_data(&self) -> u64 {
        self.user_data
    }
}

impl<D: Dim> std::fmt::Debug for Body<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = f.debug_struct("Body");
        fields.field("id", &self.id).field("body_type", &self.body_type).field("position", &self.position());
        fields.field("rotation", &self.rotation()).field("velocity", &self.velocity()).finish_non_exhaustive()
    }
}
