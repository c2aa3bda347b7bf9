//! How a run ended, in the form that `cairn run --json` prints.

use cairn_scene::{Contact, Dimension, Entity, Scene};
use cairn_sim::{D2, D3, Phase};
use serde::Serialize;

#[derive(Serialize)]
pub struct Report {
    pub step_ms: Vec<f64>,
    pub bodies: Vec<BodyReport>,
    pub hash: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<EventReport>>,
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
pub struct EventReport {
    pub step: u64,
    pub phase: &'static str,
    pub a: String,
    pub b: String,
    sensor: bool,
}

impl Report {
    pub fn new(scene: &Scene, step_ms: Vec<f64>, contacts: Option<&[Contact<Entity>]>) -> Self {
        let about_z = |angle: f32| Turn::AboutZ(angle.into());
        let bodies = scene.entities().into_iter().flat_map(|entity| {
            let flat = body::<D2>(scene, entity, about_z, about_z);
            let solid = body::<D3>(scene, entity, |turn| spatial(&turn.to_array()), |spin| spatial(&spin.to_array()));
            flat.into_iter().chain(solid)
        });
        Self {
            step_ms,
            bodies: bodies.collect(),
            hash: format!("{:016x}", scene.state_hash()),
            events: contacts.map(|contacts| contacts.iter().map(|contact| event(scene, contact)).collect()),
        }
    }
}

fn spatial(numbers: &[f32]) -> Turn {
    Turn::Spatial(numbers.iter().copied().map(f64::from).collect())
}

fn body<D: Dimension>(
    scene: &Scene,
    entity: Entity,
    rotation: impl Fn(D::Rotation) -> Turn,
    spin: impl Fn(D::Spin) -> Turn,
) -> Option<BodyReport> {
    let state = scene.body_state::<D>(entity)?;
    Some(BodyReport {
        id: id(scene, entity),
        position: D::lift_point(state.position).to_array()[..D::DIMENSIONS].into(),
        rotation: rotation(state.rotation),
        velocity: D::lift_vector(state.velocity).as_dvec3().to_array()[..D::DIMENSIONS].into(),
        angular_velocity: spin(state.angular_velocity),
        sleeping: state.sleeping,
    })
}

fn event(scene: &Scene, contact: &Contact<Entity>) -> EventReport {
    let phase = if contact.phase == Phase::Enter { "enter" } else { "exit" };
    EventReport { step: contact.step, phase, a: id(scene, contact.a), b: id(scene, contact.b), sensor: false }
}

/// Every entity of a file has an id.
fn id(scene: &Scene, entity: Entity) -> String {
    scene.id(entity).as_deref().unwrap_or_default().into()
}
