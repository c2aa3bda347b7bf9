//! Keeps the engine's code in this crate.
//!
//! Generic code is compiled in the crate that uses it, so a game's debug build would run the step unoptimised
//! whatever its profile says of this crate. Each dimension therefore holds the heavy methods in a static table.

use super::World;
use super::joint_api::JointEntry;
use super::water_api::WaterEntry;
use crate::character::CharacterEntry;
use crate::error::Outcome;
use crate::query::{Posed, QueryEntry};
use crate::separation::measure;
use crate::shape::{HullData, build_hull};
use crate::snapshot::SnapshotEntry;
use crate::storage::Key;
use crate::{Blast, DebugDrawing, DebugOptions, Explanation, Explosion, debug, explosion};
use crate::{BodyDef, BodyId, Contact, Dim, Executor, Hooks, Push, Separation, Settings, Shape};

#[expect(clippy::type_complexity, reason = "each is the signature of one method")]
pub struct Entry<D: Dim> {
    pub(super) step: fn(&mut World<D>, &Executor, &Hooks<D>),
    pub(super) step_in_frame: fn(&mut World<D>, &Executor, &Hooks<D>, bool),
    pub(super) drawn_pose: fn(&World<D>, BodyId) -> Option<(D::Point, D::Rotation)>,
    pub(super) set_settings: fn(&mut World<D>, Settings<D>) -> Outcome,
    pub(super) add_body: fn(&mut World<D>, BodyDef<D>) -> Outcome<BodyId>,
    pub(super) remove_body: fn(&mut World<D>, BodyId) -> Outcome,
    pub(super) definition: fn(&World<D>, BodyId) -> Option<BodyDef<D>>,
    pub(super) rebuild_body: fn(&mut World<D>, BodyId, BodyDef<D>) -> Outcome,
    pub(super) put_shape: fn(&mut World<D>, BodyId, u32, Shape<D>) -> Outcome,
    pub(super) set_pose: fn(&mut World<D>, BodyId, D::Point, Option<D::Rotation>) -> Outcome,
    pub(super) move_kinematic: fn(&mut World<D>, BodyId, D::Point, D::Rotation, f32) -> Outcome,
    pub(super) set_velocities: fn(&mut World<D>, BodyId, Option<D::Vector>, Option<D::Spin>) -> Outcome,
    pub(super) set_passing: fn(&mut World<D>, [BodyId; 2], bool) -> Outcome,
    pub(super) push: fn(&mut World<D>, BodyId, Push<D>) -> Outcome,
    pub(super) list_contacts: fn(&World<D>, Option<BodyId>) -> Vec<Contact<D>>,
    pub(super) sleep: fn(&mut World<D>, Key),
    pub(super) wake_all: fn(&mut World<D>),
    pub(super) wake: fn(&mut World<D>, Key),
    pub(crate) characters: CharacterEntry<D>,
    pub(super) joints: JointEntry<D>,
    pub(super) water: WaterEntry<D>,
    pub(crate) snapshots: SnapshotEntry<D>,
    pub(super) state_hash: fn(&World<D>) -> u64,
    pub(super) validate: fn(&World<D>) -> Result<(), String>,
    pub(crate) explode: fn(&mut World<D>, &Explosion<D>) -> Outcome<Vec<Blast<D>>>,
    pub(crate) explain: fn(&World<D>, [BodyId; 2]) -> Explanation,
    pub(crate) debug_draw: fn(&World<D>, &DebugOptions<D>, &mut DebugDrawing) -> Outcome,
    pub(crate) queries: QueryEntry<D>,
    pub(crate) build_hull: fn(&[D::Vector]) -> Outcome<HullData>,
    pub(crate) separation: fn([Posed<D>; 2]) -> Outcome<Separation<D>>,
}

impl<D: Dim> Entry<D> {
    pub(crate) const NEW: Self = Self {
        step: World::run_lone_step,
        step_in_frame: World::run_step,
        drawn_pose: World::blend_pose,
        set_settings: World::change_settings,
        add_body: World::create_body,
        remove_body: World::destroy_body,
        definition: World::definition,
        rebuild_body: World::rebuild_body,
        put_shape: World::put_shape,
        set_pose: World::teleport,
        move_kinematic: World::set_target,
        set_velocities: World::replace_velocities,
        set_passing: World::change_passing,
        push: World::add_push,
        list_contacts: World::list_contacts,
        sleep: World::force_sleep,
        wake_all: World::rouse_all,
        wake: World::rouse,
        characters: CharacterEntry::NEW,
        joints: JointEntry::NEW,
        water: WaterEntry::NEW,
        snapshots: SnapshotEntry::NEW,
        state_hash: World::hash_state,
        validate: World::check_invariants,
        explode: explosion::explode,
        explain: debug::explain,
        debug_draw: debug::draw,
        queries: QueryEntry::NEW,
        build_hull: build_hull::<D>,
        separation: measure,
    };
}
