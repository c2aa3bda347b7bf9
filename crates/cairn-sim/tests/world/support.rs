//! What lets one test serve both dimensions.

pub use crate::space::*;
pub use cairn_sim::glam::{DVec3, Quat, Vec2, Vec3, vec2, vec3};
pub use cairn_sim::*;
pub use fastrand::Rng;
pub use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::ops::{Deref, DerefMut};

pub const GRAVITY: f32 = 9.81;
pub const STEP: f32 = 1.0 / 60.0;

/// Makes the tests `d2::name` and `d3::name` of each generic function.
macro_rules! in_2d_and_3d {
    ($($name:ident),+ $(,)?) => {
        mod d2 { $(#[test] fn $name() { super::$name::<cairn_sim::D2>() })+ }
        mod d3 { $(#[test] fn $name() { super::$name::<cairn_sim::D3>() })+ }
    };
}

/// Asserts that two numbers or vectors are within a distance of each other.
macro_rules! assert_near {
    ($actual:expr, $expected:expr, $tolerance:expr $(, $($context:tt)+)?) => {{
        let (actual, expected, tolerance) = ($actual, $expected, $tolerance);
        assert!(
            $crate::support::Measure::within(actual, expected, tolerance),
            "{} is {actual}, not {expected} ± {tolerance} {}",
            stringify!($actual),
            String::new() $(+ &format!($($context)+))?,
        );
    }};
}

pub trait Measure: Copy {
    fn within(self, other: Self, tolerance: f32) -> bool;
}

impl Measure for f32 {
    fn within(self, other: Self, tolerance: f32) -> bool {
        (self - other).abs() <= tolerance
    }
}

impl Measure for Vec3 {
    fn within(self, other: Self, tolerance: f32) -> bool {
        self.distance(other) <= tolerance
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Convex {
    Box,
    Ball,
    Capsule,
    Hull,
}

impl Convex {
    pub const ALL: [Self; 4] = [Self::Box, Self::Ball, Self::Capsule, Self::Hull];

    /// A shape of this height, centred on the origin, that can rest on a floor as it is. The capsule lies along X.
    pub fn shape<D: Space>(self, height: f32) -> Shape<D> {
        let half = 0.5 * height;
        match self {
            Self::Box => D::cube(height),
            Self::Ball => Shape::ball(half),
            Self::Capsule => Shape::capsule(half, half).rotation(D::turn(FRAC_PI_2)),
            Self::Hull => {
                let layers = [vec3(0.7, 1.0, 0.7), vec3(1.0, 0.4, 1.0)];
                D::hull(&layers.map(|layer| box_corners(layer * half)).concat()).unwrap()
            }
        }
    }
}

pub fn box_corners(half_extents: Vec3) -> [Vec3; 8] {
    let sign = |bit: usize| if bit == 0 { -1.0 } else { 1.0 };
    std::array::from_fn(|i| half_extents * vec3(sign(i & 1), sign(i & 2), sign(i & 4)))
}

/// The field that a call was refused for.
#[track_caller]
pub fn refused_field<T>(result: Result<T, Error>) -> &'static str {
    match result {
        Err(Error::Invalid { field, .. }) => field,
        Err(other) => panic!("refused for another reason: {other}"),
        Ok(_) => panic!("not refused"),
    }
}

/// A world that keeps every event, and shows its bodies in 3D.
#[derive(Clone)]
pub struct Scene<D: Space> {
    world: World<D>,
    pub log: Vec<ContactEvent<D>>,
}

impl<D: Space> Scene<D> {
    pub fn new() -> Self {
        Self { world: World::new(), log: Vec::new() }
    }

    pub fn with_floor() -> Self {
        let mut scene = Self::new();
        scene.add(BodyDef::fixed().shape(D::floor()));
        scene
    }

    pub fn weightless() -> Self {
        Self::new().with(|settings| settings.gravity = D::Vector::default())
    }

    pub fn sleepless(self) -> Self {
        self.with(|settings| settings.allow_sleep = false)
    }

    pub fn with(mut self, change: impl FnOnce(&mut Settings<D>)) -> Self {
        let mut settings = *self.settings();
        change(&mut settings);
        self.set_settings(settings).unwrap();
        self
    }

    #[track_caller]
    pub fn add(&mut self, def: BodyDef<D>) -> BodyId {
        self.add_body(def).unwrap()
    }

    /// Stacks 1 m boxes on y = 0, and lists them from the bottom.
    pub fn add_stack(&mut self, x: f32, count: usize) -> Vec<BodyId> {
        (0..count).map(|i| self.add(dynamic(D::cube(1.0), x, i as f32 + 0.5))).collect()
    }

    #[track_caller]
    pub fn run(&mut self, steps: usize) {
        self.watch(steps, |_| {});
    }

    /// Steps, and shows the scene after each step.
    #[track_caller]
    pub fn watch(&mut self, steps: usize, mut look: impl FnMut(&Self)) {
        let executor = Executor::single();
        for _ in 0..steps {
            self.world.step_with(&executor);
            self.log.extend_from_slice(self.world.events().contacts());
            look(self);
        }
        self.validate().unwrap();
    }

    #[track_caller]
    pub fn run_until_asleep(&mut self) {
        self.run(300);
        assert_eq!(self.awake_count(), 0, "bodies are awake after 5 s");
    }

    pub fn position(&self, id: BodyId) -> Vec3 {
        D::lift_point(self.world[id].position()).as_vec3()
    }

    pub fn velocity(&self, id: BodyId) -> Vec3 {
        D::lift_vector(self.world[id].velocity())
    }

    pub fn spin(&self, id: BodyId) -> Vec3 {
        D::lift_spin(self.world[id].angular_velocity())
    }

    /// Where a point of the body's frame is in the world.
    pub fn locate(&self, id: BodyId, local: Vec3) -> Vec3 {
        self.position(id) + self.world[id].quaternion() * local
    }

    /// The body's turn about Z, from -π to π.
    pub fn angle(&self, id: BodyId) -> f32 {
        (self.world[id].quaternion() * Vec3::X).truncate().to_angle()
    }

    /// Degrees between the body's Y axis and the world's.
    pub fn tilt(&self, id: BodyId) -> f32 {
        let up = self.world[id].quaternion() * Vec3::Y;
        up.with_y(0.0).length().atan2(up.y).to_degrees()
    }

    pub fn phases(&self) -> Vec<Phase> {
        self.log.iter().map(|event| event.phase).collect()
    }
}

impl<D: Space> Deref for Scene<D> {
    type Target = World<D>;

    fn deref(&self) -> &World<D> {
        &self.world
    }
}

impl<D: Space> DerefMut for Scene<D> {
    fn deref_mut(&mut self) -> &mut World<D> {
        &mut self.world
    }
}
