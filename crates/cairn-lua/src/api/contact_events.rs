//! Turns a step's events into calls of their handlers. What nobody subscribes to costs nothing.

use super::declare::Call;
use super::found::{Layer, Part};
use super::replies::{Array, Field, Records, record};
use super::with_id;
use crate::host::Host;
use cairn_scene::{Contact, Entity};
use cairn_sim::Phase;
use mlua::Lua;

/// The names of one dimension's events.
struct Names {
    /// For solids and then for sensors: enter, stay and exit.
    phases: [[&'static str; 3]; 2],
    contact: &'static str,
    hit: &'static str,
}

macro_rules! names {
    ($prefix:literal) => {
        Names {
            phases: [names!($prefix, "_collision"), names!($prefix, "_trigger")],
            contact: concat!($prefix, "_contact"),
            hit: concat!($prefix, "_hit"),
        }
    };
    ($prefix:literal, $kind:literal) => {
        [concat!($prefix, $kind, "_enter"), concat!($prefix, $kind, "_stay"), concat!($prefix, $kind, "_exit")]
    };
}

/// For 2D and 3D.
const NAMES: [Names; 2] = [names!("physics"), names!("physics3d")];
const PHASES: [&str; 3] = ["enter", "stay", "exit"];
const STAY: usize = 1;
const JOINT_BROKEN: &str = "joint_broken";
const SLEEP_CHANGED: &str = "sleep_changed";

pub fn enter_event(dimensions: usize, sensor: bool) -> &'static str {
    NAMES[dimensions - 2].phases[usize::from(sensor)][0]
}

fn phase_index(phase: Phase) -> usize {
    match phase {
        Phase::Enter => 0,
        Phase::Stay => STAY,
        Phase::Exit => 2,
    }
}

record!(ContactEvent2D {
    entity_id: Entity,
    other_entity_id: Entity,
    collider_id: Entity,
    other_collider_id: Entity,
    other_layer: Layer,
    phase: &'static str,
    is_trigger: bool,
    part: Option<Part>,
    point_x: f64,
    point_y: f64,
    normal_x: f32,
    normal_y: f32,
    normal_impulse: f32,
    penetration: f32,
});

record!(ContactEvent3D {
    entity_id: Entity,
    other_entity_id: Entity,
    collider_id: Entity,
    other_collider_id: Entity,
    other_layer: Layer,
    phase: &'static str,
    is_trigger: bool,
    part: Option<Part>,
    point_x: f64,
    point_y: f64,
    point_z: f64,
    normal_x: f32,
    normal_y: f32,
    normal_z: f32,
    normal_impulse: f32,
    penetration: f32,
});

record!(HitEvent { entity_id: Entity, other_entity_id: Entity, speed: f32, point: Array, normal: Array });
record!(JointBrokenEvent { entity_id: Entity, force: f32, torque: f32 });
record!(SleepEvent { entity_id: Entity, sleeping: bool });

pub fn describe_payloads(records: &mut Records) {
    [
        ContactEvent2D::describe,
        ContactEvent3D::describe,
        HitEvent::describe,
        JointBrokenEvent::describe,
        SleepEvent::describe,
    ]
    .iter()
    .for_each(|describe| _ = describe(records));
}

/// From A's side, with the normal toward A.
fn payload(call: Call, contact: &Contact<Entity>) -> mlua::Result<mlua::Value> {
    let (point, normal) = (contact.point.unwrap_or_default(), contact.reversed().normal);
    macro_rules! event {
        ($record:ident { $($more:tt)* }) => {
            $record {
                entity_id: contact.a,
                other_entity_id: contact.b,
                collider_id: contact.shapes[0].collider,
                other_collider_id: contact.shapes[1].collider,
                other_layer: Layer(contact.shapes[1].layer),
                phase: PHASES[phase_index(contact.phase)],
                is_trigger: contact.sensor,
                part: contact.part.map(Into::into),
                point_x: point.x,
                point_y: point.y,
                normal_x: normal.x,
                normal_y: normal.y,
                normal_impulse: contact.impulse,
                penetration: contact.penetration,
                $($more)*
            }
            .into_value(call)
        };
    }
    match contact.dimensions {
        2 => event!(ContactEvent2D {}),
        _ => event!(ContactEvent3D { point_z: point.z, normal_z: normal.z }),
    }
}

impl Host {
    fn is_heard(&self, event: &str) -> bool {
        self.subscriptions.borrow().has_listeners(event)
    }

    pub fn wants_stays(&self) -> bool {
        NAMES
            .iter()
            .flat_map(|names| [names.phases[0][STAY], names.phases[1][STAY], names.contact])
            .any(|name| self.is_heard(name))
    }

    pub fn deliver_step_events(&self, lua: &Lua) {
        if self.subscriptions.borrow().all.is_empty() {
            return;
        }
        // Handlers change the scene, so all is copied first.
        let scene = self.scene();
        let events = scene.step_events();
        let hears_contacts = NAMES
            .iter()
            .any(|names| names.phases.iter().flatten().chain([&names.contact]).any(|name| self.is_heard(name)));
        let contacts: Vec<_> = hears_contacts.then(|| events.contacts()).into_iter().flatten().collect();
        let hears_hits = NAMES.iter().any(|names| self.is_heard(names.hit));
        let hits: Vec<_> = hears_hits.then(|| events.hits()).into_iter().flatten().collect();
        let breaks: Vec<_> =
            self.is_heard(JOINT_BROKEN).then(|| events.joints_broken()).into_iter().flatten().collect();
        let sleeps: Vec<_> =
            self.is_heard(SLEEP_CHANGED).then(|| events.sleep_changes()).into_iter().flatten().collect();
        drop(scene);

        let call = Call { lua, host: self };
        contacts.iter().for_each(|contact| self.deliver_contact(call, contact));
        for (hit, side) in hits.iter().flat_map(|hit| [(hit, hit.contact), (hit, hit.contact.reversed())]) {
            let super::found::Touch { entity_id, other_entity_id, point, normal, .. } = side.into();
            let event = HitEvent { entity_id, other_entity_id, speed: hit.speed, point, normal };
            self.announce(call, NAMES[side.dimensions - 2].hit, [side.a, side.shapes[0].collider], || {
                event.into_value(call)
            });
        }
        for cairn_scene::BrokenJoint { entity, force, torque, .. } in breaks {
            self.announce(call, JOINT_BROKEN, [entity; 2], || {
                JointBrokenEvent { entity_id: entity, force, torque }.into_value(call)
            });
        }
        for cairn_scene::SleepChange { entity, asleep, .. } in sleeps {
            self.announce(call, SLEEP_CHANGED, [entity; 2], || {
                SleepEvent { entity_id: entity, sleeping: asleep }.into_value(call)
            });
        }
    }

    fn deliver_contact(&self, call: Call, contact: &Contact<Entity>) {
        let names = &NAMES[contact.dimensions - 2];
        let name = names.phases[usize::from(contact.sensor)][phase_index(contact.phase)];
        let is_reported = self.is_heard(names.contact)
            && [contact.a, contact.b].into_iter().any(|side| self.scene().reports_contacts(side));
        if is_reported || self.is_heard(name) {
            for side in [*contact, contact.reversed()] {
                for name in [name, names.contact].into_iter().take(1 + usize::from(is_reported)) {
                    self.announce(call, name, [side.a, side.shapes[0].collider], || payload(call, &side));
                }
            }
        }
    }

    /// The event is about a body and one of its colliders. The payload is built only if somebody listens.
    fn announce(
        &self,
        call: Call,
        name: &str,
        about: [Entity; 2],
        payload: impl FnOnce() -> mlua::Result<mlua::Value>,
    ) {
        let listeners =
            |entity| with_id(&self.scene(), entity, |id| self.subscriptions.borrow().listeners(name, Some(id)));
        let mut all = listeners(about[0]);
        if about[1] != about[0] {
            all.extend(listeners(about[1]));
            all.sort();
            all.dedup();
        }
        if !all.is_empty() {
            match payload() {
                Ok(payload) => _ = self.deliver(call.lua, &all, &payload),
                Err(error) => self.fail(call.lua, None, self.explain(&error)),
            }
        }
    }
}
