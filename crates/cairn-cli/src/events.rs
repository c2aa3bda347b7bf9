//! What `cairn run --events` gathers and prints.

use crate::report::id;
use cairn_scene::{BrokenJoint, Contact, Hit, Scene};
use cairn_sim::Phase;
use serde::Serialize;

/// The events of all steps so far. The kinds that a scene must ask for are left out if there are none.
#[derive(Default, Serialize)]
pub struct EventReports {
    events: Vec<ContactReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stays: Vec<ContactReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hits: Vec<HitReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    breaks: Vec<BreakReport>,
}

#[derive(Serialize)]
struct ContactReport {
    step: u64,
    phase: &'static str,
    a: String,
    b: String,
    sensor: bool,
}

#[derive(Serialize)]
struct HitReport {
    step: u64,
    a: String,
    b: String,
    speed: f32,
}

#[derive(Serialize)]
struct BreakReport {
    step: u64,
    id: String,
    force: f32,
    torque: f32,
}

impl EventReports {
    /// Ids are looked up at once, since scripts may remove their entities.
    pub fn add_last_step(&mut self, scene: &Scene) {
        let contact = |Contact { step, phase, a, b, sensor, .. }| {
            let phase = match phase {
                Phase::Enter => "enter",
                Phase::Stay => "stay",
                Phase::Exit => "exit",
            };
            ContactReport { step, phase, a: id(scene, a), b: id(scene, b), sensor }
        };
        let hit = |Hit { speed, contact: Contact { step, a, b, .. } }| HitReport {
            step,
            a: id(scene, a),
            b: id(scene, b),
            speed,
        };
        let broken =
            |BrokenJoint { step, entity, force, torque }| BreakReport { step, id: id(scene, entity), force, torque };
        for report in scene.events().contacts().map(contact) {
            if report.phase == "stay" { &mut self.stays } else { &mut self.events }.push(report);
        }
        self.hits.extend(scene.events().hits().map(hit));
        self.breaks.extend(scene.events().joints_broken().map(broken));
    }

    /// One for each event, in the order of the steps.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let contacts = self.events.iter().chain(&self.stays).map(|ContactReport { step, phase, a, b, sensor }| {
            (step, format!("{phase} {}{a:?} {b:?}", if *sensor { "sensor " } else { "" }))
        });
        let hits = self
            .hits
            .iter()
            .map(|HitReport { step, a, b, speed }| (step, format!("hit {a:?} {b:?} at speed {speed:.2}")));
        let breaks = self.breaks.iter().map(|BreakReport { step, id, force, torque }| {
            (step, format!("break {id:?} at force {force:.2} and torque {torque:.2}"))
        });
        let mut all: Vec<_> = contacts.chain(hits).chain(breaks).collect();
        all.sort_by_key(|&(step, _)| step);
        all.into_iter().map(|(step, text)| format!("step {step}: {text}"))
    }
}
