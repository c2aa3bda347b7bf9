//! What a game can ask of a world's joints.

use super::World;
use crate::error::Outcome;
use crate::{BodyId, Dim, Error, IntoPoint, JointDef, JointId, JointState, Motor};

/// The joints' part of [`Entry`](super::Entry).
pub(super) struct JointEntry<D: Dim> {
    add: fn(&mut World<D>, JointDef<D>) -> Outcome<JointId>,
    set: fn(&mut World<D>, JointId, JointDef<D>) -> Outcome,
    remove: fn(&mut World<D>, JointId) -> Outcome,
    state: fn(&World<D>, JointId) -> Option<JointState<D>>,
}

impl<D: Dim> JointEntry<D> {
    pub(super) const NEW: Self = Self {
        add: World::create_joint,
        set: World::change_joint,
        remove: World::destroy_joint,
        state: World::read_joint,
    };
}

impl<D: Dim> World<D> {
    /// Joins two bodies, and wakes them.
    pub fn add_joint(&mut self, def: JointDef<D>) -> Result<JointId, Error> {
        (D::entry().joints.add)(self, def)
    }

    /// Removes a joint, and wakes its bodies.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        (D::entry().joints.remove)(self, id)
    }

    /// The joint's definition, with its anchors and frames filled in, unless it has been removed.
    pub fn joint(&self, id: JointId) -> Option<&JointDef<D>> {
        self.joints.get(id.index as usize).filter(|joint| joint.id == id).map(|joint| &*joint.def)
    }

    /// The joint's position, speed, force and torque, unless it has been removed.
    pub fn joint_state(&self, id: JointId) -> Option<JointState<D>> {
        (D::entry().joints.state)(self, id)
    }

    /// Every joint, in no set order.
    pub fn joints(&self) -> impl Iterator<Item = (JointId, &JointDef<D>)> {
        self.joints.iter().filter(|joint| joint.is_alive()).map(|joint| (joint.id, &*joint.def))
    }

    /// The joints of a body, in no set order. None if it has been removed.
    pub fn joints_of(&self, body: BodyId) -> impl Iterator<Item = JointId> {
        let edges = self.body(body).into_iter().flat_map(|body| self.joint_adjacency.edges(body.key));
        edges.map(|index| self.joints[index as usize].id)
    }

    /// Replaces a joint's definition, but not its kind or bodies. If anything differs, the bodies wake.
    /// The joint keeps its load and its whole turns. What is unset comes from the present poses.
    pub fn set_joint(&mut self, id: JointId, def: JointDef<D>) -> Result<(), Error> {
        (D::entry().joints.set)(self, id, def)
    }

    /// Changes any fields of a joint, as [`World::set_joint`] does.
    ///
    /// ```
    /// # use cairn_sim::*;
    /// # let mut world = World::<D2>::new();
    /// # let (crane, hook) = (world.add_body(BodyDef::fixed())?, world.add_body(BodyDef::dynamic().at([0.0, -1.0]))?);
    /// let cable = world.add_joint(JointDef::rope(crane, hook))?;
    /// world.edit_joint(cable, |cable| cable.length = Some(3.0))?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn edit_joint(&mut self, id: JointId, edit: impl FnOnce(&mut JointDef<D>)) -> Result<(), Error> {
        let mut def = self.joint(id).ok_or(Error::Stale("joint"))?.clone();
        edit(&mut def);
        self.set_joint(id, def)
    }

    /// Sets a joint's motor, or with `None` takes it away.
    pub fn set_joint_motor(&mut self, id: JointId, motor: impl Into<Option<Motor>>) -> Result<(), Error> {
        self.edit_joint(id, |def| def.motor = motor.into())
    }

    /// Sets a joint's least and greatest position, or with `None` frees it.
    pub fn set_joint_limits(&mut self, id: JointId, limits: impl Into<Option<[f32; 2]>>) -> Result<(), Error> {
        self.edit_joint(id, |def| def.limits = limits.into())
    }

    /// Moves the point that a mouse joint pulls to.
    pub fn set_joint_target(&mut self, id: JointId, target: impl IntoPoint<D>) -> Result<(), Error> {
        self.edit_joint(id, |def| def.target = Some(target.into_point()))
    }
}
