//! The pieces that scenes are made of. They take 3D points, and drop their Z in 2D.

use crate::*;
use fastrand::Rng;
use glam::{Quat, Vec3, vec3};
use std::f32::consts::TAU;

/// The turn between successive points that spread evenly over a sphere.
const GOLDEN_ANGLE: f32 = 2.399_963;

pub fn cuboid(half_x: f32, half_y: f32, half_z: f32) -> Geometry {
    Geometry::Box { half_extents: vec3(half_x, half_y, half_z) }
}

pub fn cube(half: f32) -> Geometry {
    cuboid(half, half, half)
}

pub fn ball(radius: f32) -> Geometry {
    Geometry::Ball { radius }
}

pub fn capsule(radius: f32, half_height: f32) -> Geometry {
    Geometry::Capsule { radius, half_height }
}

impl Geometry {
    pub(crate) fn at(self, offset: Vec3) -> Part {
        Part { geometry: self, offset }
    }
}

impl From<Geometry> for Vec<Part> {
    fn from(geometry: Geometry) -> Self {
        vec![geometry.at(Vec3::ZERO)]
    }
}

pub struct Builder {
    pub scene: Scene,
    pub dimension: Dimension,
    pub rng: Rng,
    /// The forms that may recur. Hulls and surfaces never do.
    plain_forms: Vec<usize>,
}

impl Builder {
    pub fn new(dimension: Dimension, seed: u64) -> Self {
        let scene = Scene { gravity: -9.81 * Vec3::Y, allow_sleep: true, ..Scene::default() };
        Self { scene, dimension, rng: Rng::with_seed(seed), plain_forms: Vec::new() }
    }

    pub fn pick<T>(&self, in_2d: T, in_3d: T) -> T {
        self.dimension.pick(in_2d, in_3d)
    }

    pub fn flatten(&self, vector: Vec3) -> Vec3 {
        self.pick(vector.with_z(0.0), vector)
    }

    /// From `-most` to `most`.
    pub fn any_number(&mut self, most: f32) -> f32 {
        most * (2.0 * self.rng.f32() - 1.0)
    }

    pub fn any_vector(&mut self, most: f32) -> Vec3 {
        let vector = Vec3::from_array([(); 3].map(|()| self.any_number(most)));
        self.flatten(vector)
    }

    pub fn any_direction(&mut self) -> Vec3 {
        self.any_vector(1.0).normalize_or(Vec3::X)
    }

    pub fn any_rotation(&mut self) -> Quat {
        let axis = self.any_direction();
        Quat::from_axis_angle(self.pick(Vec3::Z, axis), self.any_number(3.0))
    }

    pub fn form(&mut self, parts: impl Into<Vec<Part>>) -> usize {
        let mut parts = parts.into();
        parts.iter_mut().for_each(|part| part.offset = self.flatten(part.offset));
        if let Some(&index) = self.plain_forms.iter().find(|&&index| self.scene.forms[index] == parts) {
            return index;
        }
        if !matches!(parts[0].geometry, Geometry::Hull { .. } | Geometry::Surface { .. }) {
            self.plain_forms.push(self.scene.forms.len());
        }
        self.scene.forms.push(parts);
        self.scene.forms.len() - 1
    }

    /// Takes all but the position and the form from `body`.
    pub fn add(&mut self, position: Vec3, parts: impl Into<Vec<Part>>, body: Body) -> usize {
        let form = self.form(parts);
        self.scene.bodies.push(Body {
            form,
            position: self.flatten(position),
            velocity: self.flatten(body.velocity),
            ..body
        });
        self.scene.bodies.len() - 1
    }

    pub fn fixed(&mut self, position: Vec3, parts: impl Into<Vec<Part>>) -> usize {
        self.add(position, parts, Body { body_type: BodyType::Static, ..Body::default() })
    }

    pub fn dynamic(&mut self, position: Vec3, parts: impl Into<Vec<Part>>) -> usize {
        self.thrown(position, parts, Vec3::ZERO)
    }

    pub fn thrown(&mut self, position: Vec3, parts: impl Into<Vec<Part>>, velocity: Vec3) -> usize {
        self.add(position, parts, Body { velocity, ..Body::default() })
    }

    /// A dynamic box, ball, capsule or rock that reaches about `size` from its centre.
    pub fn loose_thing(&mut self, position: Vec3, size: f32) -> usize {
        let geometry = self.assorted(size);
        self.dynamic(position, geometry)
    }

    /// With both anchors at a point of the world.
    pub fn join(&mut self, bodies: [usize; 2], pivot: Vec3, kind: JointKind) {
        let anchors = bodies.map(|index| self.flatten(pivot) - self.scene.bodies[index].position);
        self.scene.joints.push(Joint { kind, bodies, anchors });
    }

    /// With the anchors at the bodies' origins.
    pub fn tie(&mut self, bodies: [usize; 2], kind: JointKind) {
        self.scene.joints.push(Joint { kind, bodies, anchors: [Vec3::ZERO; 2] });
    }

    /// A hinge in 2D. In 3D it is a socket, and has no limits.
    pub fn pin(&mut self, bodies: [usize; 2], pivot: Vec3, limits: Option<[f32; 2]>) {
        self.join(bodies, pivot, self.pick(JointKind::Hinge { limits, motor: None }, JointKind::Socket));
    }

    pub fn repeat(&mut self, first: usize, period: usize, edits: impl IntoIterator<Item = (usize, Edit)>) {
        self.scene.routines.push(Routine { first, period, edits: edits.into_iter().collect() });
    }

    /// Points that are spread unevenly over a circle or sphere.
    pub fn corners(&mut self, radius: f32, count: usize) -> Vec<Vec3> {
        let corner = |index: usize| {
            let turn = self.pick(TAU / count as f32, GOLDEN_ANGLE) * index as f32 + self.any_number(0.2);
            let z = self.pick(0.0, 1.0 - (2 * index + 1) as f32 / count as f32);
            let ring = (1.0 - z * z).sqrt();
            radius * vec3(ring * turn.cos(), ring * turn.sin(), z)
        };
        (0..count).map(corner).collect()
    }

    pub fn rock(&mut self, radius: f32) -> Geometry {
        Geometry::Hull { points: self.corners(radius, self.pick(7, 16)) }
    }

    pub fn assorted(&mut self, size: f32) -> Geometry {
        match self.rng.u8(..4) {
            0 => cuboid(0.7 * size, 0.6 * size, 0.8 * size),
            1 => ball(0.9 * size),
            2 => capsule(0.5 * size, 0.5 * size),
            _ => self.rock(size),
        }
    }

    /// Its top is at height 0.
    pub fn floor(&mut self, half: f32) {
        self.fixed(Vec3::NEG_Y, cuboid(half, 1.0, half));
    }

    pub fn pit(&mut self, half: f32, half_height: f32) {
        self.floor(half + 2.0);
        for side in [-half - 1.0, half + 1.0] {
            self.fixed(vec3(side, half_height, 0.0), cuboid(1.0, half_height, half + 2.0));
            if self.dimension == Dimension::Three {
                self.fixed(vec3(0.0, half_height, side), cuboid(half, half_height, 1.0));
            }
        }
    }

    /// The walls around a square or cube that is centred on the origin.
    pub fn walls(&self, half: f32, thickness: f32) -> Vec<Part> {
        let wall = |axis: usize, side: f32| {
            let mut half_extents = Vec3::splat(half + thickness);
            half_extents[axis] = 0.5 * thickness;
            Geometry::Box { half_extents }.at(Vec3::AXES[axis] * side * (half + 0.5 * thickness))
        };
        (0..self.dimension as usize).flat_map(|axis| [wall(axis, -1.0), wall(axis, 1.0)]).collect()
    }

    /// A bumpy bowl with one-metre cells.
    pub fn terrain(&mut self, half: i32) {
        let vertex = |x: i32, z: i32| {
            let (rim, x, z) = (x.abs().max(z.abs()) as f32 / half as f32, x as f32, z as f32);
            vec3(x, 0.4 * (0.7 * x).sin() * (0.6 * z).cos() + 8.0 * rim.powi(8), z)
        };
        let (line, side) = (-half..=half, 2 * half as u32 + 1);
        let surface = match self.dimension {
            Dimension::Two => {
                Geometry::Surface { vertices: line.rev().map(|x| vertex(x, 0)).collect(), triangles: Vec::new() }
            }
            Dimension::Three => {
                let cells = (0..side * (side - 1)).filter(|corner| corner % side < side - 1);
                Geometry::Surface {
                    vertices: line.clone().flat_map(|x| line.clone().map(move |z| vertex(x, z))).collect(),
                    triangles: cells.flat_map(|i| [[i, i + 1, i + side], [i + 1, i + side + 1, i + side]]).collect(),
                }
            }
        };
        self.fixed(Vec3::ZERO, surface);
    }

    /// How many places lie along the side of a square or cubic lattice of `count`.
    pub fn side_of(&self, count: usize) -> usize {
        (1..=count).find(|side| side.pow(self.dimension as u32) >= count).unwrap_or(0)
    }

    /// Places that are centred on the Y axis, and filled layer by layer from `bottom` up.
    pub fn lattice(&self, count: usize, across: usize, gap: Vec3, bottom: f32) -> impl Iterator<Item = Vec3> + use<> {
        let deep = self.pick(1, across);
        let centred = |index: usize, count: usize| index as f32 - 0.5 * (count - 1) as f32;
        (0..count).map(move |index| {
            let (layer, x, z) = (index / deep / across, index / deep % across, index % deep);
            gap * vec3(centred(x, across), layer as f32, centred(z, deep)) + bottom * Vec3::Y
        })
    }

    /// A lattice that is shaken a little, so that what falls from it does not stack.
    pub fn loose_lattice(&mut self, count: usize, across: usize, gap: Vec3, bottom: f32) -> Vec<Vec3> {
        self.lattice(count, across, gap, bottom).map(|place| place + self.any_vector(0.03)).collect()
    }

    /// A lattice with a static shelf under each layer.
    pub fn shelves(&mut self, count: usize, across: usize, gap: Vec3) -> impl Iterator<Item = Vec3> + use<> {
        let half = 0.5 * (across + 2) as f32 * gap;
        for layer in 0..count.div_ceil(self.pick(across, across * across)) {
            self.fixed((layer as f32 * gap.y - 0.5) * Vec3::Y, cuboid(half.x, 0.5, half.z));
        }
        self.lattice(count, across, gap, 0.0)
    }

    /// Of one-metre boxes, one box deep.
    pub fn pyramid(&mut self, base: usize, foot: Vec3) {
        for row in 0..base {
            for column in 0..base - row {
                let x = column as f32 - 0.5 * (base - row - 1) as f32;
                self.dynamic(foot + vec3(x, row as f32 + 0.5, 0.0), cube(0.5));
            }
        }
    }
}
