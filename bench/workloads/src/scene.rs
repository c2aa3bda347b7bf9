//! A scene as plain data. A 2D scene lies in the X-Y plane, and all its Z coordinates are 0.

use glam::{Quat, Vec3};
use std::f32::consts::FRAC_PI_2;

pub const TIMESTEP: f32 = 1.0 / 60.0;
/// Of every shape.
pub const FRICTION: f32 = 0.6;
/// Of every shape.
pub const DENSITY: f32 = 1.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Dimension {
    Two = 2,
    Three = 3,
}

impl Dimension {
    pub const ALL: [Self; 2] = [Self::Two, Self::Three];

    pub fn pick<T>(self, in_2d: T, in_3d: T) -> T {
        if self == Self::Two { in_2d } else { in_3d }
    }
}

#[derive(Clone, PartialEq)]
pub enum Geometry {
    Box {
        half_extents: Vec3,
    },
    Ball {
        radius: f32,
    },
    /// Along Y.
    Capsule {
        radius: f32,
        half_height: f32,
    },
    Hull {
        points: Vec<Vec3>,
    },
    /// A triangle mesh. In 2D it has no triangles, and is a chain through the vertices that blocks on its right.
    Surface {
        vertices: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
    },
}

#[derive(Clone, PartialEq)]
pub struct Part {
    pub geometry: Geometry,
    pub offset: Vec3,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum BodyType {
    Static,
    Kinematic,
    #[default]
    Dynamic,
}

#[derive(Clone, Copy, Default)]
pub struct Body {
    pub body_type: BodyType,
    /// An index into [`Scene::forms`].
    pub form: usize,
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    /// Whether it is swept against moving bodies.
    pub continuous: bool,
    pub sensor: bool,
}

#[derive(Clone, Copy)]
pub struct Motor {
    pub speed: f32,
    /// A torque, if the motor turns.
    pub max_force: f32,
}

/// Travel is along X of the joint's [`frame`](Self::frame), and rotation about its Z.
#[derive(Clone, Copy)]
pub enum JointKind {
    Weld,
    Hinge {
        limits: Option<[f32; 2]>,
        motor: Option<Motor>,
    },
    Slider {
        limits: [f32; 2],
        motor: Option<Motor>,
    },
    Rod {
        length: f32,
    },
    Rope {
        length: f32,
    },
    /// 3D only.
    Socket,
    /// 3D only: a socket that keeps the two Z axes within an angle.
    Cone {
        half_angle: f32,
    },
    /// The limits and the spring are on the travel, and the motor is on the spin.
    Wheel {
        limits: [f32; 2],
        frequency: f32,
        damping_ratio: f32,
        motor: Motor,
    },
}

impl JointKind {
    /// In both bodies, since jointed bodies start unturned.
    pub fn frame(&self) -> Quat {
        match self {
            Self::Wheel { .. } => Quat::from_rotation_z(FRAC_PI_2),
            Self::Cone { .. } => Quat::from_rotation_y(FRAC_PI_2),
            _ => Quat::IDENTITY,
        }
    }
}

/// Its two bodies do not collide.
pub struct Joint {
    pub kind: JointKind,
    pub bodies: [usize; 2],
    /// In each body's frame.
    pub anchors: [Vec3; 2],
}

/// What the game does to a body before a step.
#[derive(Clone, Copy)]
pub enum Edit {
    /// Removes it, and adds a new one as it was at the start.
    Respawn,
    /// Wakes it and sets its velocity.
    Launch(Vec3),
}

/// The same edits, again and again.
pub struct Routine {
    /// The first step that has them.
    pub first: usize,
    /// In steps.
    pub period: usize,
    pub edits: Vec<(usize, Edit)>,
}

#[derive(Default)]
pub struct Scene {
    pub gravity: Vec3,
    pub allow_sleep: bool,
    /// Of every shape.
    pub restitution: f32,
    /// Whether the game reads contact and sensor events.
    pub events: bool,
    /// The shapes of a body. Equal bodies share a form, so that an engine prepares it once.
    pub forms: Vec<Vec<Part>>,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    pub routines: Vec<Routine>,
}

#[derive(Default)]
pub struct Census {
    pub bodies: usize,
    pub shapes: usize,
}

impl Scene {
    /// Of the static bodies, and of the others.
    pub fn census(&self) -> [Census; 2] {
        let mut counts = [Census::default(), Census::default()];
        for body in &self.bodies {
            let count = &mut counts[usize::from(body.body_type != BodyType::Static)];
            count.bodies += 1;
            count.shapes += self.forms[body.form].len();
        }
        counts
    }

    /// The indices of the bodies that are not static.
    pub fn moving(&self) -> impl Iterator<Item = usize> {
        (0..self.bodies.len()).filter(|&index| self.bodies[index].body_type != BodyType::Static)
    }

    pub(crate) fn edits_before(&self, step: usize) -> impl Iterator<Item = (usize, Edit)> {
        let is_due =
            move |routine: &&Routine| step >= routine.first && (step - routine.first).is_multiple_of(routine.period);
        self.routines.iter().filter(is_due).flat_map(|routine| routine.edits.iter().copied())
    }
}
