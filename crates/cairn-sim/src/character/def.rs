//! What a game says to make a character.

use crate::body::setters;
use crate::error::{direction, finite, not_negative, positive, require};
use crate::{Dim, Error, Filter, Geometry, IntoPoint, Settings, Shape};
use glam::{DQuat, DVec3, Quat};

/// How a character moves. A value that is left unset takes its default, scaled to the world's unit of length.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub struct CharacterSettings<D: Dim> {
    /// Where its head points. Default: [`Settings::up`].
    pub up: Option<D::Vector>,
    /// For a view from above: everything is a wall, and there is no ground and no gravity. Default: false.
    pub top_down: bool,
    /// The steepest ground, from 0 to 90. Default: 50.
    pub max_slope_degrees: f32,
    /// The highest ledge that it steps onto. Default: 0.3 m.
    pub step_offset: Option<f32>,
    /// The gap that it keeps to everything, above 0. Default: 0.02 m.
    pub skin_width: Option<f32>,
    /// How far it follows ground that falls away, unless it is rising. 0 is off. Default: 0.3 m.
    pub snap_to_ground: Option<f32>,
    /// Whether each step moves it, by its gravity and by [`walk`](crate::World::walk) and
    /// [`jump`](crate::World::jump). Default: false.
    pub driven: bool,
    /// A driven character's acceleration along `up`. Default: -20 m/s².
    pub gravity: Option<f32>,
    /// The most force with which it pushes a dynamic body in its way. 0 is off. Default: 500 N.
    pub push_force: Option<f32>,
    /// In kilograms. It presses on dynamic ground, such as a raft or a seesaw, and does nothing else. Default: 0.
    pub mass: f32,
}

impl<D: Dim> Default for CharacterSettings<D> {
    fn default() -> Self {
        Self {
            up: None,
            top_down: false,
            max_slope_degrees: 50.0,
            step_offset: None,
            skin_width: None,
            snap_to_ground: None,
            driven: false,
            gravity: None,
            push_force: None,
            mass: 0.0,
        }
    }
}

/// [`CharacterSettings`] in one world.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    /// A unit vector.
    pub up: DVec3,
    pub top_down: bool,
    /// The least up component of the ground's normal.
    pub least_rise: f64,
    pub step: f64,
    pub skin: f64,
    pub snap: f64,
    pub gravity: f64,
    pub push_force: f64,
}

impl<D: Dim> CharacterSettings<D> {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`up`](#structfield.up).
    pub fn up(self, up: impl Into<D::Vector>) -> Self {
        Self { up: Some(up.into()), ..self }
    }

    setters!(
        top_down: bool, max_slope_degrees: f32, step_offset: f32, skin_width: f32, snap_to_ground: f32, driven: bool,
        gravity: f32, push_force: f32, mass: f32
    );

    /// Finds the first field that a world would refuse.
    pub fn check(&self) -> Result<(), Error> {
        self.up.map(|up| direction("up", D::lift_vector(up))).transpose()?;
        let slope = self.max_slope_degrees;
        require((0.0..=90.0).contains(&slope), "max_slope_degrees", "must be from 0 to 90", slope)?;
        not_negative("step_offset", self.step_offset.unwrap_or(0.0))?;
        positive("skin_width", self.skin_width.unwrap_or(1.0))?;
        not_negative("snap_to_ground", self.snap_to_ground.unwrap_or(0.0))?;
        finite("gravity", self.gravity)?;
        not_negative("mass", self.mass)?;
        not_negative("push_force", self.push_force.unwrap_or(0.0))
    }

    pub(crate) fn up_in(&self, world: &Settings<D>) -> DVec3 {
        D::lift_vector(self.up.unwrap_or(world.up)).as_dvec3().normalize()
    }

    /// The way that it rises and falls: up, or zero if it is seen from above.
    pub(crate) fn rise_axis_in(&self, world: &Settings<D>) -> DVec3 {
        if self.top_down { DVec3::ZERO } else { self.up_in(world) }
    }

    pub(crate) fn rules(&self, world: &Settings<D>) -> Rules {
        /// Lets a slope that was built at the limit pass, whatever rounding did to it.
        const LENIENCE: f64 = 1e-5;
        /// Keeps an upright wall from being ground.
        const LEAST_RISE: f64 = 0.01;
        let or = |value: Option<f32>, default: f32| f64::from(value.unwrap_or(default * world.units_per_meter));
        Rules {
            up: self.up_in(world),
            top_down: self.top_down,
            least_rise: (libm::cos(f64::from(self.max_slope_degrees).to_radians()) - LENIENCE).max(LEAST_RISE),
            step: or(self.step_offset, 0.3),
            skin: or(self.skin_width, 0.02),
            snap: or(self.snap_to_ground, 0.3),
            gravity: if self.top_down { 0.0 } else { or(self.gravity, -20.0) },
            push_force: or(self.push_force, 500.0),
        }
    }
}

/// Describes a character to [`World::add_character`](crate::World::add_character).
#[derive(Clone, Debug, PartialEq)]
pub struct CharacterDef<D: Dim> {
    /// A capsule, a box or any other convex shape, with its Y axis along `up`. It also holds the layers.
    pub shape: Shape<D>,
    /// Of the shape's centre, unless that has an offset.
    pub position: D::Point,
    /// Where it faces. The world tilts it upright.
    pub rotation: D::Rotation,
    /// How it moves.
    pub settings: CharacterSettings<D>,
    /// The game's own, returned in events and hits.
    pub user_data: u64,
}

macro_rules! settings_setters {
    ($($field:ident: $kind:ty),*) => {$(
        #[doc = concat!("Sets [`CharacterSettings::", stringify!($field), "`](CharacterSettings#structfield.", stringify!($field), ").")]
        pub fn $field(self, $field: $kind) -> Self {
            Self { settings: self.settings.$field($field), ..self }
        }
    )*};
}

impl<D: Dim> CharacterDef<D> {
    /// A character of this shape, which the game moves with [`move_character`](crate::World::move_character).
    pub fn new(shape: Shape<D>) -> Self {
        let (position, rotation) = Default::default();
        Self { shape, position, rotation, settings: CharacterSettings::new(), user_data: 0 }
    }

    /// A character that is `2 * (half_height + radius)` tall.
    pub fn capsule(radius: f32, half_height: f32) -> Self {
        Self::new(Shape::capsule(radius, half_height))
    }

    /// Sets the position.
    pub fn at(self, position: impl IntoPoint<D>) -> Self {
        Self { position: position.into_point(), ..self }
    }

    /// Sets its layers.
    pub fn filter(self, filter: Filter) -> Self {
        Self { shape: self.shape.filter(filter), ..self }
    }

    setters!(rotation: D::Rotation, settings: CharacterSettings<D>, user_data: u64);
    settings_setters!(
        up: impl Into<D::Vector>, top_down: bool, max_slope_degrees: f32, step_offset: f32, skin_width: f32,
        snap_to_ground: f32, driven: bool, gravity: f32, push_force: f32, mass: f32
    );

    /// Finds the first field, but for the pose, that a world would refuse.
    pub fn check(&self) -> Result<(), Error> {
        self.settings.check()?;
        self.shape.check()?;
        match self.shape.geometry {
            Geometry::Mesh(_) => Err(Error::invalid("shape", "must be convex for a character")),
            _ if self.shape.sensor => Err(Error::invalid("sensor", "must be off for a character")),
            _ => Ok(()),
        }
    }
}

/// The nearest rotation whose Y axis lies along `up`, either way, so that a game with Y down needs no half turn.
pub(crate) fn upright(rotation: Quat, up: DVec3) -> Quat {
    let exact = rotation.as_dquat().normalize();
    let axis = exact * DVec3::Y;
    let up = if axis.dot(up) < 0.0 { -up } else { up };
    let across = axis.cross(up);
    if across.length_squared() < 1e-12 {
        return rotation;
    }
    (DQuat::from_xyzw(across.x, across.y, across.z, 1.0 + axis.dot(up)).normalize() * exact).as_quat()
}
