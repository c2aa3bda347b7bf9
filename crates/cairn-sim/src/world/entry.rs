//! Keeps the engine's code in this crate.
//!
//! Generic code is compiled in the crate that uses it, so a game's debug build would run the step unoptimised
//! whatever its profile says of this crate. Each dimension therefore holds the heavy methods in a static table.

use super::{Kick, World};
use crate::separation::{Posed, measure};
use crate::storage::Key;
use crate::{BodyDef, BodyId, Dim, Error, Executor, JointDef, JointId, Separation, Settings};
use glam::Vec3;

type Outcome<T = ()> = Result<T, Error>;

pub struct Entry<D: Dim> {
    pub(super) step: fn(&mut World<D>, &Executor),
    pub(super) set_settings: fn(&mut World<D>, Settings<D>) -> Outcome,
    pub(super) add_body: fn(&mut World<D>, BodyDef<D>) -> Outcome<BodyId>,
    pub(super) remove_body: fn(&mut World<D>, BodyId) -> Outcome,
    pub(super) set_pose: fn(&mut World<D>, BodyId, D::Point, D::Rotation) -> Outcome,
    pub(super) kick: fn(&mut World<D>, BodyId, Kick, Vec3) -> Outcome,
    pub(super) wake: fn(&mut World<D>, Key),
    pub(super) add_joint: fn(&mut World<D>, JointDef<D>) -> Outcome<JointId>,
    pub(super) remove_joint: fn(&mut World<D>, JointId) -> Outcome,
    pub(super) state_hash: fn(&World<D>) -> u64,
    pub(super) validate: fn(&World<D>) -> Result<(), String>,
    pub(crate) separation: fn([Posed<D>; 2]) -> Outcome<Separation<D>>,
}

impl<D: Dim> Entry<D> {
    pub(crate) const NEW: Self = Self {
        step: World::run_step,
        set_settings: World::change_settings,
        add_body: World::create_body,
        remove_body: World::destroy_body,
        set_pose: World::teleport,
        kick: World::kick,
        wake: World::rouse,
        add_joint: World::create_joint,
        remove_joint: World::destroy_joint,
        state_hash: World::hash_state,
        validate: World::check_invariants,
        separation: measure,
    };
}
