//! How a run ended, in the form that `cairn run --json` prints.

use crate::events::EventReports;
use cairn_scene::{Dimension, Entity, Scene};
use cairn_sim::{D2, D3};
use serde::Serialize;

#[derive(Serialize)]
pub struct Report {
    pub step_ms: Vec<f64>,
    pub bodies: Vec<BodyReport>,
    pub hash: String,
    #[serde(flatten)]
    pub events: Option<EventReports>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub joints: Option<Vec<JointReport>>,
}

#[derive(Serialize)]
pub struct BodyReport {
    id: String,
    position: Vec<f64>,
    rotation: Turn,
    velocity: Vec<f64>,
    angular_velocity: Turn,
    pub sleeping: bool,
}

/// A rotation or spin: one number in 2D, a list in 3D.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Turn {
    AboutZ(f64),
    Spatial(Vec<f64>),
}

#[derive(Serialize)]
pub struct JointReport {
    pub id: String,
    pub position: f64,
    pub speed: f64,
    pub force: Vec<f64>,
    pub torque: Turn,
}

impl Report {
    pub fn new(scene: &Scene, step_ms: Vec<f64>, events: Option<EventReports>, with_joints: bool) -> Self {
        let entities = scene.entities();
        let bodies = entities.iter().flat_map(|&entity| [body::<D2>(scene, entity), body::<D3>(scene, entity)]);
        let joints = entities.iter().flat_map(|&entity| [joint::<D2>(scene, entity), joint::<D3>(scene, entity)]);
        Self {
            step_ms,
            bodies: bodies.flatten().collect(),
            hash: format!("{:016x}", scene.state_hash()),
            events,
            joints: with_joints.then(|| joints.flatten().collect()),
        }
    }
}

impl Turn {
    pub fn numbers(&self) -> &[f64] {
        match self {
            Self::AboutZ(number) => std::slice::from_ref(number),
            Self::Spatial(numbers) => numbers,
        }
    }
}

/// How a dimension's rotations are written.
trait Reported: Dimension {
    fn turn(rotation: Self::Rotation) -> Turn;
}

impl Reported for D2 {
    fn turn(angle: f32) -> Turn {
        Turn::AboutZ(angle.into())
    }
}

impl Reported for D3 {
    fn turn(rotation: Self::Rotation) -> Turn {
        Turn::Spatial(rotation.to_array().map(f64::from).into())
    }
}

fn vector<D: Dimension>(vector: D::Vector) -> Vec<f64> {
    D::lift_vector(vector).as_dvec3().to_array()[..D::DIMENSIONS].into()
}

fn spin<D: Dimension>(spin: D::Spin) -> Turn {
    let spin = D::lift_spin(spin).as_dvec3();
    if D::DIMENSIONS == 2 { Turn::AboutZ(spin.z) } else { Turn::Spatial(spin.to_array().into()) }
}

fn body<D: Reported>(scene: &Scene, entity: Entity) -> Option<BodyReport> {
    let state = scene.body_state::<D>(entity)?;
    Some(BodyReport {
        id: id(scene, entity),
        position: D::lift_point(state.position).to_array()[..D::DIMENSIONS].into(),
        rotation: D::turn(state.rotation),
        velocity: vector::<D>(state.velocity),
        angular_velocity: spin::<D>(state.angular_velocity),
        sleeping: state.sleeping,
    })
}

fn joint<D: Dimension>(scene: &Scene, entity: Entity) -> Option<JointReport> {
    let state = scene.joint_state::<D>(entity)?;
    Some(JointReport {
        id: id(scene, entity),
        position: state.position.into(),
        speed: state.speed.into(),
        force: vector::<D>(state.force),
        torque: spin::<D>(state.torque),
    })
}

/// Every entity of a file has an id.
pub fn id(scene: &Scene, entity: Entity) -> String {
    scene.id(entity).as_deref().unwrap_or_default().into()
}
