//! What a game says to make a body.

use crate::error::{finite, not_negative};
use crate::shape::{even_spread, mass_properties};
use crate::{BodyType, Dim, Error, Geometry, IntoPoint, Shape};
use glam::{DMat3, DVec3};

/// Describes a body to [`World::add_body`](crate::World::add_body).
#[derive(Clone, Debug)]
pub struct BodyDef<D: Dim> {
    /// What moves the body.
    pub body_type: BodyType,
    /// Of the body's origin.
    pub position: D::Point,
    /// A quaternion need not be of unit length.
    pub rotation: D::Rotation,
    /// Of the centre of mass.
    pub velocity: D::Vector,
    /// In radians per second.
    pub angular_velocity: D::Spin,
    /// Replaces the mass that the shapes' density gives, and scales the inertia. 0 keeps it.
    /// A body that has no mass either way weighs 1 kg.
    pub mass: f32,
    /// Multiplies gravity. Default: 1.
    pub gravity_scale: f32,
    /// Slows the body by about `exp(-linear_damping * time)`.
    pub linear_damping: f32,
    /// Slows its spin likewise.
    pub angular_damping: f32,
    /// Keeps a dynamic body from turning.
    pub lock_rotation: bool,
    /// Default: true.
    pub allow_sleep: bool,
    /// The game's own, returned in events.
    pub user_data: u64,
    /// Any number of them. Meshes and chains are for static and kinematic bodies.
    pub shapes: Vec<Shape<D>>,
}

impl<D: Dim> Default for BodyDef<D> {
    fn default() -> Self {
        Self {
            body_type: BodyType::Dynamic,
            position: Default::default(),
            rotation: Default::default(),
            velocity: Default::default(),
            angular_velocity: Default::default(),
            mass: 0.0,
            gravity_scale: 1.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            lock_rotation: false,
            allow_sleep: true,
            user_data: 0,
            shapes: Vec::new(),
        }
    }
}

macro_rules! setters {
    ($($field:ident: $kind:ty),*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        pub fn $field(self, $field: $kind) -> Self {
            Self { $field: $field.into(), ..self }
        }
    )*};
}
pub(crate) use setters;

impl<D: Dim> BodyDef<D> {
    /// A static body.
    pub fn fixed() -> Self {
        Self::default().body_type(BodyType::Static)
    }

    /// A kinematic body.
    pub fn kinematic() -> Self {
        Self::default().body_type(BodyType::Kinematic)
    }

    /// A dynamic body.
    pub fn dynamic() -> Self {
        Self::default()
    }

    /// Sets the position.
    pub fn at(self, position: impl IntoPoint<D>) -> Self {
        Self { position: position.into_point(), ..self }
    }

    /// Adds a shape.
    pub fn shape(mut self, shape: Shape<D>) -> Self {
        self.shapes.push(shape);
        self
    }

    setters!(
        body_type: BodyType, rotation: D::Rotation, velocity: impl Into<D::Vector>, angular_velocity: D::Spin,
        mass: f32, gravity_scale: f32, linear_damping: f32, angular_damping: f32, lock_rotation: bool,
        allow_sleep: bool, user_data: u64
    );

    pub(super) fn check(&self) -> Result<(), Error> {
        finite("velocity", D::lift_vector(self.velocity).to_array())?;
        finite("angular_velocity", D::lift_spin(self.angular_velocity).to_array())?;
        finite("gravity_scale", [self.gravity_scale])?;
        not_negative("mass", self.mass)?;
        not_negative("linear_damping", self.linear_damping)?;
        not_negative("angular_damping", self.angular_damping)?;
        self.shapes.iter().try_for_each(Shape::check)?;
        if self.body_type == BodyType::Dynamic && self.shapes.iter().any(|s| matches!(s.geometry, Geometry::Mesh(_))) {
            let (kind, instead) = if D::AXES == 2 { ("chain", "polygons") } else { ("mesh", "convex hulls") };
            return Err(Error::invalid("shape", format!("cannot be a {kind} on a dynamic body; use {instead}")));
        }
        Ok(())
    }

    /// The mass, the centre of mass and the inertia per kilogram.
    pub(super) fn mass_distribution(&self, unit: f32) -> (f64, DVec3, DMat3) {
        let mut found = mass_properties(&self.shapes);
        let mass = [self.mass.into(), (0..D::AXES).fold(found.mass, |mass, _| mass / f64::from(unit))]
            .into_iter()
            .find(|&mass| mass > 0.0)
            .unwrap_or(1.0);
        if found.mass == 0.0 {
            found = even_spread(&self.shapes);
        }
        (mass, found.center, found.inertia * found.mass.recip())
    }
}
