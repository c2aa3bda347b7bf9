//! What a game can read of a body.

use super::{Body, BodyId, BodyType, Locks};
use crate::math::{Position, Vector, spin_vector};
use crate::{Dim, IntoPoint};
use glam::{Mat3, Quat};

impl<D: Dim> Body<D> {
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
        self.origin_in(&self.state.pose)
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
        self.options.mass
    }

    /// About its centre of mass, in its own frame. Zero unless it is dynamic.
    pub fn inertia(&self) -> D::Inertia {
        let entry =
            |i: usize| if D::AXES == 2 { self.options.moments[[0, 0]] } else { self.options.moments[[i / 3, i % 3]] };
        D::lower_inertia(Mat3::from_cols_array(&std::array::from_fn(entry)))
    }

    /// The velocity of the point of the body that is at `point` in the world.
    pub fn velocity_at(&self, point: impl IntoPoint<D>) -> D::Vector {
        let arm = Position::new(D::lift_point(point.into_point())).minus(&self.state.pose.position);
        D::lower_vector(self.state.velocity.at(arm).lift())
    }

    /// Where a point of its own frame is in the world.
    pub fn world_point(&self, local: impl Into<D::Vector>) -> D::Point {
        let arm = Vector::lower(D::lift_vector(local.into())) - self.local_center;
        D::lower_point(self.state.pose.position.moved(self.state.pose.rotation.apply(arm)).point())
    }

    /// Where a point of the world is in its own frame.
    pub fn local_point(&self, point: impl IntoPoint<D>) -> D::Vector {
        let arm = Position::new(D::lift_point(point.into_point())).minus(&self.state.pose.position);
        D::lower_vector((self.state.pose.rotation.inverse().apply(arm) + self.local_center).lift())
    }

    /// What multiplies its gravity.
    pub fn gravity_scale(&self) -> f32 {
        self.options.gravity_scale
    }

    /// How fast it loses speed, per second.
    pub fn linear_damping(&self) -> f32 {
        self.options.damping[0]
    }

    /// How fast it loses spin, per second.
    pub fn angular_damping(&self) -> f32 {
        self.options.damping[1]
    }

    /// The density of water over its own, or 0 if it ignores water.
    pub fn buoyancy(&self) -> f32 {
        self.options.water[0]
    }

    /// Its drag coefficient in water.
    pub fn water_drag(&self) -> f32 {
        self.options.water[1]
    }

    /// How strongly water slows its spin.
    pub fn water_angular_drag(&self) -> f32 {
        self.options.water[2]
    }

    /// The motion that it is denied while it is dynamic.
    pub fn locks(&self) -> Locks {
        self.options.locks
    }

    /// How many shapes it has.
    pub fn shape_count(&self) -> u32 {
        self.shape_count
    }

    /// Whether it takes part in the world.
    pub fn is_enabled(&self) -> bool {
        self.enabled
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
