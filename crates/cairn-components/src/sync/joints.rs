//! Puts joints into the world, and keeps their rest pose while their bodies come and go.

use super::Simulation;
use super::assembly::owner_of;
use crate::entities::is_active_in_hierarchy;
use crate::pose::{narrow, widen};
use crate::{Dimension, Entities, Fault, Joint, Pose};
use cairn_sim::{BodyId, Error, JointDef, JointId, JointKind, World};
use glam::DVec3;

pub(super) struct JointLink<K> {
    /// Stale once either body has left the world.
    id: Option<JointId>,
    ends: [K; 2],
    /// B's pose in A's frame when the joint was first built, without scale.
    rest: Option<Pose>,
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
        let link = self.joints.entry(entity).or_insert_with(|| {
            ends.iter().for_each(|&end| self.joints_at.entry(end).or_default().push(entity));
            JointLink { id: None, ends, rest: None, active: false }
        });
        if let Some(id) = link.id.take().filter(|&id| self.world.joint(id).is_some()) {
            self.world.remove_joint(id)?;
        }
        link.active = is_active_in_hierarchy(entities, entity);
        // A joint that has held before just lapses when a body goes.
        if link.rest.is_none() {
            check_ends(entities, &joint)?;
        }
        let placed = |end| self.bodies.get(&end).and_then(|body| Some((body.id?, body.scale)));
        let (true, [Some(a), Some(b)]) = (link.active, ends.map(placed)) else { return Ok(()) };

        let [pose_a, pose_b] = [a, b].map(|(id, _)| Pose::of_body(&self.world[id]));
        let now = Pose {
            position: pose_a.point_to_local(pose_b.position),
            rotation: pose_a.rotation_to_local(pose_b.rotation),
            scale: DVec3::ONE,
        };
        let rest = *link.rest.get_or_insert(now);
        let definition = define(&joint, a, b, &rest);
        link.id = Some(if rest.rotation == now.rotation || joint.kind != JointKind::Revolute {
            self.world.add_joint(definition)?
        } else {
            add_turned(&mut self.world, definition, D::lower_rotation((pose_a.rotation * rest.rotation).as_quat()))?
        });
        Ok(())
    }

    pub(super) fn unlink_joint(&mut self, entity: E::Key) {
        let Some(link) = self.joints.remove(&entity) else { return };
        if let Some(id) = link.id.filter(|&id| self.world.joint(id).is_some()) {
            self.world.remove_joint(id).expect("the joint is in the world");
        }
        for end in link.ends {
            if let Some(joints) = self.joints_at.get_mut(&end) {
                joints.retain(|&joint| joint != entity);
            }
        }
    }
}

/// `a` and `b` are the bodies with their world scales.
fn define<D: Dimension, K>(joint: &Joint<D, K>, a: (BodyId, DVec3), b: (BodyId, DVec3), rest: &Pose) -> JointDef<D> {
    let given_a = joint.anchor_a.map(|anchor| widen::<D>(anchor) * a.1);
    let given_b = joint.anchor_b.map(|anchor| widen::<D>(anchor) * b.1);
    let anchor_a = given_a.or(given_b.map(|anchor| rest.point_to_world(anchor))).unwrap_or_default();
    let anchor_b = given_b.unwrap_or_else(|| rest.point_to_local(anchor_a));
    let axis = Pose { scale: a.1, ..Pose::IDENTITY }.mirror_axis(joint.axis.as_dvec3().normalize());
    // A 2D joint's axis is always Z, so a mirror shows in its limits instead.
    let reversed = D::DIMENSIONS == 2 && axis.z < 0.0;
    JointDef {
        kind: joint.kind,
        anchor_a: narrow::<D>(anchor_a),
        anchor_b: narrow::<D>(anchor_b),
        axis: if D::DIMENSIONS == 2 { joint.axis } else { axis.as_vec3() },
        limits: joint.limits.map(|[low, high]| if reversed { [-high, -low] } else { [low, high] }),
        collide_connected: joint.collide_connected,
        ..JointDef::revolute(a.0, b.0)
    }
}

/// A world measures a hinge from the poses at which it is added, so B is turned to its rest pose for that moment.
fn add_turned<D: Dimension>(
    world: &mut World<D>,
    definition: JointDef<D>,
    rest_rotation: D::Rotation,
) -> Result<JointId, Error> {
    let body = definition.body_b;
    let (position, rotation) = (world[body].position(), world[body].rotation());
    world.set_pose(body, position, rest_rotation)?;
    let added = world.add_joint(definition);
    world.set_pose(body, position, rotation)?;
    added
}
