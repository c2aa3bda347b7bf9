//! One world, and the record of which entity each of its bodies and joints came from.
//!
//! Notes of changes become lists of bodies and joints to bring up to date (`changes`). Those are built from
//! components (`assembly`) and put into the world (`bodies`, `joints`). Before the step, transforms lead some bodies
//! (`kinematic`). After it, poses go back (`write_back`).
//! The hash maps here are only looked up in, so their order reaches nothing.

mod any;
mod assembly;
mod bodies;
mod changes;
mod characters;
mod events;
mod joint_scale;
mod joints;
mod kinematic;
mod labels;
mod queue;
mod validation;
mod vehicles;
mod water;
mod write_back;

pub(crate) use any::AnySimulation;
pub use bodies::BodyState;
pub(crate) use events::{EventLists, Marks};

use crate::{Change, Dimension, Entities, Layers, Transform, Vehicle};
use bodies::BodyLink;
use cairn_sim::{Executor, Hooks, WaterId, World};
use characters::{Routines, follow_routines};
use joints::JointLink;
use labels::Labels;
use queue::{Move, Queue, Work};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

#[derive(educe::Educe, serde::Serialize, serde::Deserialize)]
#[educe(Clone(bound(false)), Default(bound(false)))]
#[serde(bound = "")]
pub(crate) struct Simulation<D: Dimension, E: Entities> {
    #[educe(Clone(method(without_events)))]
    world: World<D>,
    layers: Layers,
    labels: Labels,
    /// Whether any entity has had a component of this dimension. Until then, notes are dropped.
    in_use: bool,
    /// Whether the last step left bodies behind. If they are then all removed, one more step reports their exits.
    had_bodies: bool,
    /// The scene's steps in which the world was empty, and did not run.
    steps_sat_out: u64,
    /// How many of the frame's steps are still to run. While there are any, a change comes from a fixed hook.
    steps_due: u32,
    /// Rises with each frame and each step.
    moment: u64,
    notes: Vec<(E::Key, Change)>,
    body_queue: Queue<E::Key>,
    joint_queue: Queue<E::Key>,
    vehicle_queue: Queue<E::Key>,
    /// What each vehicle in the world was built from, so that a change of input need not build it again.
    #[serde(serialize_with = "cairn_sim::sorted")]
    vehicles: FxHashMap<E::Key, Vehicle>,
    water_queue: Queue<E::Key>,
    #[serde(serialize_with = "cairn_sim::sorted")]
    waters: FxHashMap<E::Key, water::WaterLink>,
    #[serde(serialize_with = "cairn_sim::sorted")]
    water_entities: FxHashMap<WaterId, E::Key>,
    /// By creation order.
    carried_waters: BTreeMap<u64, E::Key>,
    /// For each active entity with a rigidbody or collider, the entity whose body it is part of.
    #[serde(serialize_with = "cairn_sim::sorted")]
    owners: FxHashMap<E::Key, E::Key>,
    #[serde(serialize_with = "cairn_sim::sorted")]
    bodies: FxHashMap<E::Key, BodyLink<D>>,
    #[serde(serialize_with = "cairn_sim::sorted")]
    joints: FxHashMap<E::Key, JointLink<D, E::Key>>,
    /// For each entity, those whose joints name it.
    #[serde(serialize_with = "cairn_sim::sorted")]
    joints_at: FxHashMap<E::Key, Vec<E::Key>>,
    routines: Routines<D>,
    /// The kinematic bodies that their transforms lead.
    led: Vec<E::Key>,
    /// The followers, and those that were until now, whose ancestors may have changed.
    #[serde(skip)]
    regrouped: Vec<E::Key>,
    /// Each rises when a static, or else a moving body is built, reshaped or taken out, or a static one moves.
    revisions: [u64; 2],
    /// Why something of an entity's is not in the world.
    #[serde(skip)]
    faults: FxHashMap<E::Key, Faults<E::Key>>,
    #[serde(skip)]
    marks: Marks,
    /// Room for the transforms of `led`.
    #[serde(skip)]
    leading: Vec<Transform>,
    /// Room for the moved bodies that have a parent or a child.
    #[serde(skip)]
    related: Vec<E::Key>,
}

type Faults<K> = Vec<(validation::Built, crate::Problem<K>)>;

fn without_events<D: Dimension>(world: &World<D>) -> World<D> {
    world.snapshot().into()
}

impl<D: Dimension, E: Entities> Simulation<D, E> {
    pub(crate) fn world(&self) -> &World<D> {
        &self.world
    }

    pub(crate) fn revision(&self, of_moving: bool) -> u64 {
        self.revisions[usize::from(of_moving)]
    }

    /// For the entity's body as it is now.
    pub(crate) fn revise(&mut self, entity: E::Key) {
        if let Some(is_moving) = self.body(entity).map(|body| body.body_type() != cairn_sim::BodyType::Static) {
            let revision = &mut self.revisions[usize::from(is_moving)];
            *revision = revision.wrapping_add(1);
        }
    }

    /// For calls that add, remove and move nothing.
    pub(crate) fn world_mut(&mut self) -> &mut World<D> {
        &mut self.world
    }

    /// The frame's last step is `drawn`, if the frame has a time.
    pub(crate) fn step_with_hooks(&mut self, entities: &mut E, executor: &Executor, hooks: &Hooks<D>, drawn: bool) {
        self.mark_events();
        if self.had_bodies || self.world.body_count() > 0 || !self.waters.is_empty() {
            follow_routines(&mut self.world, &self.routines);
            self.aim_led_bodies(entities);
            self.move_carried_waters(entities);
            self.world.step_in_frame(executor, hooks, drawn);
            self.resume_velocities();
            self.had_bodies = self.world.body_count() > 0;
            self.note_broken_joints(entities);
            self.write_back(entities);
        } else {
            self.steps_sat_out += 1;
        }
        self.end_step();
    }

    fn end_step(&mut self) {
        (self.steps_due, self.moment) = (self.steps_due.saturating_sub(1), self.moment + 1);
    }
}
