//! Adding and removing joints.

use super::World;
use crate::islands::TieKind;
use crate::joint::Joint;
use crate::storage::Key;
use crate::{Dim, Error, JointDef, JointId};

impl<D: Dim> World<D> {
    pub(super) fn create_joint(&mut self, def: JointDef<D>) -> Result<JointId, Error> {
        let id = JointId { serial: self.serial + 1, index: self.joints.next_index() };
        let joint = Joint::new(def, id, [self.live(def.body_a)?, self.live(def.body_b)?])?;
        let bodies = joint.bodies;
        self.serial += 1;
        self.joints.insert(joint);
        self.joint_adjacency.connect(id.index, bodies);
        self.joints_changed(bodies);
        self.tie_joint(id.index);
        Ok(id)
    }

    pub(super) fn destroy_joint(&mut self, id: JointId) -> Result<(), Error> {
        self.joint(id).ok_or(Error::Stale("joint"))?;
        let joint = &mut self.joints[id.index as usize];
        let bodies = joint.bodies;
        joint.id.serial = 0;
        self.joints.release(id.index);
        self.joint_adjacency.disconnect(id.index, bodies);
        self.joints_changed(bodies);
        self.untie_joint(id.index);
        Ok(())
    }

    /// Hands a joint to the solver, if it has anything to move, and wakes its bodies.
    fn tie_joint(&mut self, index: u32) {
        let Joint { bodies, tied, .. } = self.joints[index as usize];
        if !tied && self.islands.can_move(bodies) && bodies.into_iter().all(|body| self.is_enabled(body)) {
            bodies.into_iter().for_each(|body| self.rouse(body));
            let joint = &mut self.joints[index as usize];
            joint.tied = true;
            self.islands.tie(TieKind::Joint, index, bodies, joint.is_hinged());
        }
    }

    /// Takes a joint from the solver, and wakes its bodies.
    fn untie_joint(&mut self, index: u32) {
        let joint = &mut self.joints[index as usize];
        if std::mem::take(&mut joint.tied) {
            let bodies = joint.bodies;
            bodies.into_iter().for_each(|body| self.rouse(body));
            self.islands.untie(TieKind::Joint, index, bodies);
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
        let center = self.stores.of(body).bodies[body.index()].local_center;
        self.for_each_joint(body, |world, index| {
            let joint = &mut world.joints[index as usize];
            let side = usize::from(joint.bodies[1] == body);
            let anchor = [joint.def.anchor_a, joint.def.anchor_b][side];
            joint.pin.anchors[side] = crate::math::Vector::lower(D::lift_vector(anchor)) - center;
        });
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

    fn joints_changed(&mut self, bodies: [Key; 2]) {
        bodies.into_iter().for_each(|body| self.rouse(body));
        if !self.islands.can_move(bodies) {
            return;
        }
        let muted = self.joint_forbids_contact(bodies);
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
