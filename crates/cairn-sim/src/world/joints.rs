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
        let (bodies, hinged) = (joint.bodies, joint.is_hinged());
        self.serial += 1;
        self.joints.insert(joint);
        self.joint_adjacency.connect(id.index, bodies);
        self.joints_changed(bodies);
        if self.islands.can_move(bodies) {
            self.islands.tie(TieKind::Joint, id.index, bodies, hinged);
        }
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
        if self.islands.can_move(bodies) {
            self.islands.untie(TieKind::Joint, id.index, bodies);
        }
        Ok(())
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
