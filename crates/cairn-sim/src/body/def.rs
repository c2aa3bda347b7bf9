//! What a game says to make a body.

use super::mass::check_inertia;
use crate::error::{finite, not_negative, require};
use crate::lanes::Lanes;
use crate::shape::check_material;
use crate::{BodyType, Dim, Error, Geometry, IntoPoint, Locks, Shape};

/// Describes a body to [`World::add_body`](crate::World::add_body) and [`World::edit_body`](crate::World::edit_body).
///
/// ```
/// use cairn_sim::*;
///
/// let mut world = World::<D2>::new();
/// let player = BodyDef::dynamic().at([0.0, 1.0]).shape(Shape::capsule(0.3, 0.6)).mass(70.0).lock_rotation(true);
/// let player = world.add_body(player)?;
/// assert_eq!(world[player].mass(), 70.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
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
    /// Replaces the shapes' centre of mass. In the body's frame.
    pub center_of_mass: Option<D::Vector>,
    /// Replaces the inertia about the centre of mass. In the body's frame.
    pub inertia: Option<D::Inertia>,
    /// Multiplies gravity. Default: 1.
    pub gravity_scale: f32,
    /// Slows the body by about `exp(-linear_damping * time)`.
    pub linear_damping: f32,
    /// Slows its spin likewise.
    pub angular_damping: f32,
    /// The density of water over that of the body: 2 floats half under, 1 hovers, and less sinks.
    /// 0, the default, ignores water. At most 1,000,000, as are the next two.
    pub buoyancy: f32,
    /// The drag coefficient in water. Default: 0.5.
    pub water_drag: f32,
    /// How strongly water slows its spin. Default: 0.01.
    pub water_angular_drag: f32,
    /// Serves the shapes that set no friction, and mixes with that of the others as their geometric mean.
    pub friction: Option<f32>,
    /// Serves the shapes that set no restitution, and replaces that of the others where it is larger.
    pub restitution: Option<f32>,
    /// Motion that a dynamic body is denied. Default: none.
    pub locks: Locks,
    /// Default: true.
    pub allow_sleep: bool,
    /// Sweeps a dynamic body against moving bodies too. Every body is swept against static ones and sensors.
    pub continuous: bool,
    /// A disabled body keeps its state, but does not move, collide or appear in queries. Default: true.
    pub enabled: bool,
    /// At least this many substeps, up to 128, for the body and all that it touches. 0 leaves it to the engine.
    pub substeps: u32,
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
            center_of_mass: None,
            inertia: None,
            gravity_scale: 1.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            buoyancy: 0.0,
            water_drag: 0.5,
            water_angular_drag: 0.01,
            friction: None,
            restitution: None,
            locks: Locks::empty(),
            allow_sleep: true,
            continuous: false,
            enabled: true,
            substeps: 0,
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

    /// Keeps a dynamic body from turning, or lets it.
    pub fn lock_rotation(mut self, locked: bool) -> Self {
        self.locks.set(Locks::ROTATION, locked);
        self
    }

    /// Sets the centre of mass, in the body's frame.
    pub fn center_of_mass(self, center: impl Into<D::Vector>) -> Self {
        Self { center_of_mass: Some(center.into()), ..self }
    }

    setters!(
        body_type: BodyType, rotation: D::Rotation, velocity: impl Into<D::Vector>, angular_velocity: D::Spin,
        mass: f32, inertia: D::Inertia, gravity_scale: f32, linear_damping: f32, angular_damping: f32, friction: f32,
        restitution: f32, locks: Locks, allow_sleep: bool, continuous: bool, enabled: bool, substeps: u32,
        user_data: u64, buoyancy: f32, water_drag: f32, water_angular_drag: f32
    );

    /// Finds the first field, but for the pose, that a world would refuse.
    pub fn check(&self) -> Result<(), Error> {
        finite("velocity", D::lift_vector(self.velocity).to_array())?;
        finite("angular_velocity", D::lift_spin(self.angular_velocity).to_array())?;
        finite("gravity_scale", [self.gravity_scale])?;
        finite("center_of_mass", D::lift_vector(self.center_of_mass.unwrap_or_default()).to_array())?;
        self.inertia.map(D::lift_inertia).map_or(Ok(()), check_inertia)?;
        not_negative("mass", self.mass)?;
        not_negative("linear_damping", self.linear_damping)?;
        not_negative("angular_damping", self.angular_damping)?;
        let Self { buoyancy, water_drag, water_angular_drag, .. } = *self;
        for (field, value) in
            [("buoyancy", buoyancy), ("water_drag", water_drag), ("water_angular_drag", water_angular_drag)]
        {
            require((0.0..=1e6).contains(&value), field, "must be from 0 to 1000000", value)?;
        }
        check_material(self.friction, self.restitution)?;
        require(self.substeps <= 128, "substeps", "must be from 0 to 128", self.substeps as f32)?;
        self.shapes.iter().try_for_each(Shape::check)?;
        if self.body_type == BodyType::Dynamic && self.shapes.iter().any(|s| matches!(s.geometry, Geometry::Mesh(_))) {
            let (kind, instead) = if D::AXES == 2 { ("chain", "polygons") } else { ("mesh", "convex hulls") };
            return Err(Error::invalid("shape", format!("cannot be a {kind} on a dynamic body; use {instead}")));
        }
        Ok(())
    }

    /// A shape's friction and restitution on this body.
    pub(crate) fn material_of(&self, shape: &Shape<D>) -> (f32, f32) {
        let friction = shape.friction.into_iter().chain(self.friction).reduce(|a, b| (a * b).sqrt());
        (friction.unwrap_or(0.6), shape.restitution.into_iter().chain(self.restitution).fold(0.0, f32::greater))
    }
}
