//! Adding, changing, breaking and removing joints.

use super::World;
use crate::islands::{Cost, TieKind};
use crate::joint::Joint;
use crate::storage::Key;
use crate::storage::Stores;
use crate::{Body, Dim, Error, JointBroken, JointDef, JointId, JointState};
use std::sync::Arc;

fn bodies_of<D: Dim>(stores: &Stores<D>, keys: [Key; 2]) -> [&Body<D>; 2] {
    keys.map(|key| &stores.of(key).bodies[key.index()])
}

fn at_rest<D: Dim>(def: JointDef<D>, bodies: [&Body<D>; 2]) -> Result<JointDef<D>, Error> {
    def.at_rest(bodies.map(|body| (body.position(), body.rotation())))
}

impl<D: Dim> World<D> {
    pub(super) fn create_joint(&mut self, def: JointDef<D>) -> Result<JointId, Error> {
        let id = JointId { serial: self.serial + 1, index: self.joints.next_index() };
        let bodies = [self.live(def.body_a)?, self.live(def.body_b)?];
        let joint = Joint::new(at_rest(def, bodies)?, id, bodies);
        let bodies = joint.bodies;
        self.serial += 1;
        self.watched_joints += usize::from(joint.watched);
        self.joints.insert(joint);
        self.joint_adjacency.connect(id.index, bodies);
        self.review_muting(bodies);
        self.tie_joint(id.index);
        Ok(id)
    }

    pub(super) fn destroy_joint(&mut self, id: JointId) -> Result<(), Error> {
        self.joint(id).ok_or(Error::Stale("joint"))?;
        let joint = &mut self.joints[id.index as usize];
        let bodies = joint.bodies;
        (joint.id.serial, joint.rig) = (0, None);
        self.watched_joints -= usize::from(joint.watched);
        self.joints.release(id.index);
        self.joint_adjacency.disconnect(id.index, bodies);
        self.review_muting(bodies);
        self.untie_joint(id.index);
        Ok(())
    }

    pub(super) fn change_joint(&mut self, id: JointId, def: JointDef<D>) -> Result<(), Error> {
        let before = self.joint(id).ok_or(Error::Stale("joint"))?;
        let fixed = [
            ("type", def.kind == before.kind),
            ("body_a", def.body_a == before.body_a),
            ("body_b", def.body_b == before.body_b),
        ];
        if let Some((field, _)) = fixed.into_iter().find(|&(_, same)| !same) {
            return Err(Error::invalid(field, "cannot change; add another joint"));
        }
        let keys = self.joints[id.index as usize].bodies;
        let def = at_rest(def, bodies_of(&self.stores, keys))?;
        if def == *before {
            return Ok(());
        }
        let uncounted = self.joints[id.index as usize].cost == Cost::Low;
        let restart = uncounted || def.path != before.path || def.start_angle != before.start_angle;
        let remute = def.collide_connected != before.collide_connected;
        *Arc::make_mut(&mut self.joints[id.index as usize].def) = def;
        self.rebuild_joint(id.index);
        if restart {
            self.joints[id.index as usize].restart(bodies_of(&self.stores, keys));
        }
        keys.into_iter().for_each(|body| self.rouse(body));
        if remute {
            self.review_muting(keys);
        }
        Ok(())
    }

    /// After its definition or a body's mass changed, which may call for the other layout.
    fn rebuild_joint(&mut self, index: u32) {
        let joint = &mut self.joints[index as usize];
        let (cost, watched, held_angle) = (joint.cost, joint.watched, joint.holds_angle());
        joint.build(bodies_of(&self.stores, joint.bodies));
        self.watched_joints = self.watched_joints + usize::from(joint.watched) - usize::from(watched);
        if joint.tied && (joint.cost != cost || joint.holds_angle() != held_angle) {
            self.untie_joint(index);
            self.tie_joint(index);
        }
    }

    pub(super) fn read_joint(&self, id: JointId) -> Option<JointState<D>> {
        let joint = self.joints.get(id.index as usize).filter(|joint| joint.id == id)?;
        Some(joint.state(bodies_of(&self.stores, joint.bodies)))
    }

    /// Breaks the awake joints that bore too much, and keeps the bodies of a running motor from sleeping.
    pub(super) fn watch_joints(&mut self) {
        if self.watched_joints == 0 {
            return;
        }
        let Self { islands, joints, events, stores, .. } = self;
        let first = events.broken.len();
        let ties = islands.tiles.iter().flat_map(|&tile| &islands.groups[tile as usize].ties[TieKind::Joint as usize]);
        for joint in ties.map(|tie| &joints[tie.id as usize]).filter(|joint| joint.watched) {
            let (def, progress) = (&joint.def, joint.progress());
            for body in joint.bodies.into_iter().filter_map(Key::moving).filter(|_| progress.running > 0.0) {
                stores.moving.bodies[body as usize].state.rest_time = 0.0;
            }
            let (force, torque) = (progress.load.linear.length(), progress.load.angular.length());
            if def.break_force.is_some_and(|most| force > most) || def.break_torque.is_some_and(|most| torque > most) {
                let JointDef { body_a, body_b, user_data, .. } = **def;
                let step = self.step_count;
                events.broken.push(JointBroken { step, joint: joint.id, body_a, body_b, user_data, force, torque });
            }
        }
        events.broken[first..].sort_unstable_by_key(|event| event.joint);
        for index in first..self.events.broken.len() {
            self.destroy_joint(self.events.broken[index].joint).expect("each joint is tied once");
        }
    }

    /// Hands a joint to the solver, if it has anything to move, and wakes its bodies.
    fn tie_joint(&mut self, index: u32) {
        let Joint { bodies, tied, .. } = self.joints[index as usize];
        if !tied && self.islands.can_move(bodies) && bodies.into_iter().all(|body| self.is_enabled(body)) {
            bodies.into_iter().for_each(|body| self.rouse(body));
            let joint = &mut self.joints[index as usize];
            joint.tied = true;
            self.islands.tie(TieKind::Joint, index, bodies, joint.cost);
            self.rejointed.extend(bodies.into_iter().filter_map(Key::moving));
        }
    }

    /// Takes a joint from the solver, and wakes its bodies.
    fn untie_joint(&mut self, index: u32) {
        let joint = &mut self.joints[index as usize];
        if std::mem::take(&mut joint.tied) {
            let bodies = joint.bodies;
            bodies.into_iter().for_each(|body| self.rouse(body));
            self.islands.untie(TieKind::Joint, index, bodies);
            self.rejointed.extend(bodies.into_iter().filter_map(Key::moving));
        }
    }

    /// Calls `visit` with each joint that `body` is part of now.
    fn for_each_joint(&mut self, body: Key, mut visit: impl FnMut(&mut Self, u32)) {
        self.joint_adjacency.edges(body).collect::<Vec<_>>().into_iter().for_each(|joint| visit(self, joint));
    }

    /// Before a body is disabled or changes its type.
    pub(super) fn untie_joints(&mut self, body: Key) {
        self.for_each_joint(body, Self::untie_joint);
    }

    /// After a body was enabled or changed its type.
    pub(super) fn retie_joints(&mut self, body: Key) {
        self.for_each_joint(body, Self::tie_joint);
    }

    /// After a body, whose joints are untied, moved to the other store. A moving key must be in `joint_adjacency`.
    pub(super) fn rekey_joints(&mut self, old: Key, new: Key) {
        self.for_each_joint(old, |world, index| {
            let bodies = &mut world.joints[index as usize].bodies;
            world.joint_adjacency.disconnect(index, *bodies);
            *bodies = bodies.map(|body| if body == old { new } else { body });
            world.joint_adjacency.connect(index, *bodies);
        });
    }

    /// After a body's centre of mass or inertia changed.
    pub(super) fn rebase_joints(&mut self, body: Key) {
        self.for_each_joint(body, Self::rebuild_joint);
    }

    pub(super) fn first_joint(&self, body: Key) -> Option<u32> {
        self.joint_adjacency.edges(body).next()
    }

    /// Whether a joint keeps these bodies from colliding.
    pub(super) fn joint_forbids_contact(&self, [a, b]: [Key; 2]) -> bool {
        // Static keys are the higher ones, and the ground may have very many joints.
        let (body, other) = (a.min(b), a.max(b));
        let mut joints = self.joint_adjacency.edges(body).map(|joint| &self.joints[joint as usize]);
        joints.any(|joint| joint.bodies.contains(&other) && !joint.def.collide_connected)
    }

    pub(super) fn review_muting(&mut self, bodies: [Key; 2]) {
        bodies.into_iter().for_each(|body| self.rouse(body));
        if !self.islands.can_move(bodies) {
            return;
        }
        let muted = self.forbids_contact(bodies);
        self.for_each_pair(bodies[0].min(bodies[1]), |world, index| {
            let pair = &mut world.contacts.pairs[index as usize];
            if pair.muted != muted && bodies.iter().all(|body| pair.bodies.contains(body)) {
                pair.muted = muted;
                world.contacts.clear_patches(index, &mut world.islands);
                world.contacts.watch(index);
            }
        });
    }
}
