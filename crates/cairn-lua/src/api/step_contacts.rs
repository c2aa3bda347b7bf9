//! The enters and exits of the last 2D step, which `demi.physics.query2d.contacts` reports until the next one.

use super::found::Layer;
use super::id_of;
use super::replies::{Array, record};
use cairn_scene::{Contact, Entity, Scene, Space};
use cairn_sim::Phase;
use serde::{Deserialize, Serialize};

/// One side of an enter or exit.
#[derive(Clone, Serialize, Deserialize)]
struct Change {
    /// Its body, or its collider.
    entity: Entity,
    body: Entity,
    pair: Pair,
    /// The id and the layers of the other, which may be gone, and whether it was a sensor's contact.
    exit: Option<(String, u64, bool)>,
}

/// The index of the own shape, the other body, and the index of its shape.
type Pair = (u32, Entity, u32);

fn pair(contact: &Contact<Entity>) -> Pair {
    (contact.shapes[0].index, contact.b, contact.shapes[1].index)
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StepContacts {
    /// Whether a script has required the module.
    pub is_wanted: bool,
    /// In the order of their entities.
    changes: Vec<Change>,
}

record!(StepContact {
    entity_id: Entity,
    other_entity_id: String,
    other_layer: Layer,
    phase: &'static str,
    point: Array,
    normal_x: f32,
    normal_y: f32,
    normal_impulse: f32,
    is_trigger: bool,
});

impl StepContacts {
    pub const MODULE: &'static str = "demi.physics.query2d";

    pub fn note(&mut self, scene: &Scene) {
        self.changes.clear();
        if !self.is_wanted {
            return;
        }
        let changed =
            scene.step_events().contacts().filter(|contact| contact.dimensions == 2 && contact.phase != Phase::Stay);
        for side in changed.flat_map(|contact| [contact, contact.reversed()]) {
            let exit = (side.phase == Phase::Exit).then(|| (id_of(scene, side.b), side.shapes[1].layer, side.sensor));
            let change = Change { entity: side.a, body: side.a, pair: pair(&side), exit };
            if side.shapes[0].collider != side.a {
                self.changes.push(Change { entity: side.shapes[0].collider, ..change.clone() });
            }
            self.changes.push(change);
        }
        self.changes.sort_by_key(|change| change.entity);
    }

    /// What an entity touches, then what it has just left.
    pub fn of<D: super::Scripted>(&self, scene: &Scene, space: &Space<D>, entity: Entity) -> Vec<StepContact> {
        let changes = &self.changes[self.changes.partition_point(|change| change.entity < entity)..];
        let changes = &changes[..changes.partition_point(|change| change.entity == entity)];
        let entered: rustc_hash::FxHashSet<_> =
            changes.iter().filter(|it| it.exit.is_none()).map(|it| it.pair).collect();
        let touching = space.contacts_of(entity).into_iter().map(|contact| {
            let normal = contact.reversed().normal;
            StepContact {
                entity_id: contact.a,
                other_entity_id: id_of(scene, contact.b),
                other_layer: Layer(contact.shapes[1].layer),
                phase: if entered.contains(&pair(&contact)) { "enter" } else { "stay" },
                point: Array::new(&contact.point.unwrap_or_default().to_array()[..2]),
                normal_x: normal.x,
                normal_y: normal.y,
                normal_impulse: contact.impulse,
                is_trigger: contact.sensor,
            }
        });
        let left = changes.iter().filter_map(|change| {
            let (other_entity_id, layer, is_trigger) = change.exit.clone()?;
            Some(StepContact {
                entity_id: change.body,
                other_entity_id,
                other_layer: Layer(layer),
                phase: "exit",
                point: Array::new(&[0.0; 2]),
                normal_x: 0.0,
                normal_y: 0.0,
                normal_impulse: 0.0,
                is_trigger,
            })
        });
        touching.chain(left).collect()
    }
}
