//! Puts joints into the world, and keeps their rest pose while their bodies come and go.

use super::Simulation;
use super::assembly::owner_of;
use super::joint_scale::scaled;
use crate::entities::is_active_in_hierarchy;
use crate::{Dimension, Entities, Fault, Joint};
use cairn_sim::{JointDef, JointId};
use std::collections::hash_map::Entry;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[serde(bound(serialize = "K: serde::Serialize", deserialize = "K: serde::Deserialize<'de>"))]
pub(super) struct JointLink<D: Dimension, K> {
    /// Stale once either body has left the world, or it has broken.
    id: Option<JointId>,
    ends: [K; 2],
    /// The poses of the bodies when the joint was first built.
    rest: Option<[(D::Point, D::Rotation); 2]>,
    /// Its angle when a body last left the world, since the poses do not show whole turns.
    angle: Option<f32>,
    /// The component as it was when the joint broke. It stays broken until that changes.
    broken: Option<Box<Joint<D, K>>>,
    pub(super) active: bool,
}

/// Refuses a joint that names an entity without a body of its own.
pub(super) fn check_ends<D: Dimension, E: Entities>(entities: &E, joint: &Joint<D, E::Key>) -> Result<(), Fault> {
    for (field, end) in [("body_a", joint.body_a), ("body_b", joint.body_b)] {
        let reason = match owner_of::<D, E>(entities, end) {
            Some(owner) if owner == end => continue,
            Some(_) => "names a collider that is part of an ancestor's body: name that ancestor".into(),
            None => format!("names an entity with neither a {} nor a {}", D::RIGIDBODY, D::COLLIDER),
        };
        return Err(Fault::new(field, reason));
    }
    Ok(())
}

impl<D: Dimension, E: Entities> Simulation<D, E> {
    pub(super) fn update_joint(&mut self, entities: &E, entity: E::Key) -> Result<(), Fault> {
        let Some(joint) = entities.joint::<D>(entity) else {
            self.unlink_joint(entity);
            return Ok(());
        };
        let ends = [joint.body_a, joint.body_b];
        if self.joints.get(&entity).is_some_and(|link| link.ends != ends) {
            self.unlink_joint(entity);
        }
        let is_orphan =
            self.joints.contains_key(&entity) && ends.iter().any(|&end| entities.creation_order(end).is_none());
        let link = self.joints.entry(entity).or_insert_with(|| {
            ends.iter().for_each(|&end| self.joints_at.entry(end).or_default().push(entity));
            JointLink { id: None, ends, rest: None, angle: None, broken: None, active: false }
        });
        link.active = is_active_in_hierarchy(entities, entity);
        link.broken.take_if(|broken| **broken != joint);
        let placed = |end| self.bodies.get(&end).and_then(|body| Some((body.id?, body.scale)));
        let wanted = if link.active && link.broken.is_none() { ends.map(placed) } else { [None; 2] };
        let built = link.id.take().filter(|&id| self.world.joint(id).is_some());
        // A joint that has held before just lapses when a body goes.
        if link.rest.is_none() && !is_orphan {
            check_ends(entities, &joint)?;
        }
        let [Some(a), Some(b)] = wanted else { return Ok(built.map_or(Ok(()), |id| self.world.remove_joint(id))?) };

        let now = [a.0, b.0].map(|id| (self.world[id].position(), self.world[id].rotation()));
        let rest = *link.rest.get_or_insert(now);
        let definition = scaled(joint.0.between(a.0, b.0).user_data(E::key_to_bits(entity)), [a.1, b.1])
            .and_then(|definition| definition.at_rest(rest))
            .map(|definition| JointDef { start_angle: link.angle.unwrap_or(definition.start_angle), ..definition });
        match (built, definition) {
            (Some(id), Ok(definition)) if self.world.joint(id).is_some_and(|old| old.kind == definition.kind) => {
                link.id = Some(id);
                self.world.set_joint(id, definition)?;
            }
            (_, definition) => {
                built.map_or(Ok(()), |id| self.world.remove_joint(id))?;
                link.id = Some(self.world.add_joint(definition?)?);
            }
        }
        Ok(())
    }

    /// The joint that an entity's component has in the world.
    pub(crate) fn joint(&self, entity: E::Key) -> Option<JointId> {
        self.joints.get(&entity)?.id.filter(|&id| self.world.joint(id).is_some())
    }

    /// Before an entity's body leaves the world, and takes its joints along.
    pub(super) fn note_joint_angles(&mut self, entity: E::Key) {
        for joint in self.joints_at.get(&entity).into_iter().flatten() {
            if let Some(link) = self.joints.get_mut(joint) {
                link.angle = link.id.and_then(|id| self.world.joint_state(id)).map(|state| state.angle).or(link.angle);
            }
        }
    }

    /// After a step.
    pub(super) fn note_broken_joints(&mut self, entities: &E) {
        for entity in self.world.events().joints_broken()[self.marks.joints_broken..]
            .iter()
            .map(|event| E::key_from_bits(event.user_data))
        {
            if let Some(link) = self.joints.get_mut(&entity) {
                link.broken = entities.joint::<D>(entity).map(Box::new);
            }
        }
    }

    pub(super) fn unlink_joint(&mut self, entity: E::Key) {
        let Some(link) = self.joints.remove(&entity) else { return };
        if let Some(id) = link.id.filter(|&id| self.world.joint(id).is_some()) {
            self.world.remove_joint(id).expect("the joint is in the world");
        }
        for end in link.ends {
            if let Entry::Occupied(mut joints) = self.joints_at.entry(end) {
                joints.get_mut().retain(|&joint| joint != entity);
                if joints.get().is_empty() {
                    joints.remove();
                }
            }
        }
    }
}
