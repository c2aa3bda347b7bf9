//! What lets one test serve both dimensions.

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

/// A dimension, with its values and shapes made from 3D numbers.
pub trait Space: Dim {
    /// A ball's inertia over its mass times its radius squared.
    const BALL_INERTIA: f32;

    /// A chain or mesh that follows a profile in the X-Y plane, and collides on its left: above, if X increases.
    ///
    /// In 3D it is drawn out to either side of z = 0 in four strips of the given width.
    fn surface(profile: &[Vec2], strip: f32) -> Shape<Self>;

    fn vector(x: f32, y: f32, z: f32) -> Self::Vector {
        Self::lower_vector(vec3(x, y, z))
    }

    fn point(x: f32, y: f32, z: f32) -> Self::Point {
        Self::place(vec3(x, y, z))
    }

    fn place(position: Vec3) -> Self::Point {
        Self::lower_point(position.as_dvec3())
    }

    /// The vector without what this dimension lacks.
    fn flatten(vector: Vec3) -> Vec3 {
        Self::lift_vector(Self::lower_vector(vector))
    }

    /// A rotation about Z.
    fn turn(angle: f32) -> Self::Rotation {
        Self::lower_rotation(Quat::from_rotation_z(angle))
    }

    /// An angular velocity about Z.
    fn spin(rate: f32) -> Self::Spin {
        Self::lower_spin(Vec3::Z * rate)
    }

    fn any_rotation(rng: &mut Rng) -> Self::Rotation {
        let axis = if Self::DIMENSIONS == 2 { Vec3::Z } else { any_vector(rng).normalize() };
        Self::lower_rotation(Quat::from_axis_angle(axis, rng.f32() * TAU))
    }

    /// A box of this full size.
    fn block(width: f32, height: f32, depth: f32) -> Shape<Self> {
        Shape::new(Geometry::Box { half_extents: Self::lower_vector(0.5 * vec3(width, height, depth)) })
    }

    fn cube(size: f32) -> Shape<Self> {
        Self::block(size, size, size)
    }

    fn hull(points: &[Vec3]) -> Result<Shape<Self>, Error> {
        Shape::convex_hull(&points.iter().map(|&point| Self::lower_vector(point)).collect::<Vec<_>>())
    }

    /// A thick box whose top is at y = 0.
    fn floor() -> Shape<Self> {
        Self::block(400.0, 2.0, 400.0).offset(Self::vector(0.0, -1.0, 0.0))
    }

    /// A level chain or mesh of square cells, from x = -2 to `end`.
    fn tiled_floor(end: f32, cell: f32) -> Shape<Self> {
        let xs = (0..=((end + 2.0) / cell) as u32).map(|i| i as f32 * cell - 2.0);
        Self::surface(&xs.map(|x| vec2(x, 0.0)).collect::<Vec<_>>(), cell)
    }
}

impl Space for D2 {
    const BALL_INERTIA: f32 = 0.5;

    fn surface(profile: &[Vec2], _strip: f32) -> Shape<D2> {
        Shape::chain(&profile.iter().rev().copied().collect::<Vec<_>>(), false).unwrap()
    }
}

impl Space for D3 {
    const BALL_INERTIA: f32 = 0.4;

    fn surface(profile: &[Vec2], strip: f32) -> Shape<D3> {
        let row = |point: &Vec2| [-2.0, -1.0, 0.0, 1.0, 2.0].map(|z| point.extend(z * strip));
        let vertices: Vec<Vec3> = profile.iter().flat_map(row).collect();
        let cells = (0..vertices.len() as u32 - 5).filter(|corner| corner % 5 < 4);
        let triangles: Vec<[u32; 3]> = cells.flat_map(|i| [[i, i + 1, i + 6], [i, i + 6, i + 5]]).collect();
        Shape::mesh(&vertices, &triangles).unwrap()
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

/// Each coordinate is from -1 to 1.
pub fn any_vector(rng: &mut Rng) -> Vec3 {
    2.0 * vec3(rng.f32(), rng.f32(), rng.f32()) - 1.0
}

pub fn dynamic<D: Space>(shape: Shape<D>, x: f32, y: f32) -> BodyDef<D> {
    BodyDef::dynamic().at(D::point(x, y, 0.0)).shape(shape)
}

pub fn kinematic<D: Space>(shape: Shape<D>, x: f32, y: f32) -> BodyDef<D> {
    BodyDef::kinematic().at(D::point(x, y, 0.0)).shape(shape)
}

pub fn fixed<D: Space>(shape: Shape<D>, x: f32, y: f32) -> BodyDef<D> {
    BodyDef::fixed().at(D::point(x, y, 0.0)).shape(shape)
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
