//! Copies the poses of moved bodies to their transforms.

use super::Simulation;
use crate::entities::parent_pose;
use crate::{Dimension, Entities, Pose};

impl<D: Dimension, E: Entities> Simulation<D, E> {
    pub(super) fn write_back(&mut self, entities: &mut E) {
        entities.follow_bodies(self.world.moved_bodies(), &mut self.related);
        self.write_related(entities);
    }

    pub(super) fn write_related(&mut self, entities: &mut E) {
        // A body keeps its world pose when an ancestor moves, so each write also redoes those below it. Whichever of
        // a parent and its child comes first, the child is then written last.
        while let Some(entity) = self.related.pop() {
            if let Some(body) = self.body(entity) {
                let (parent, pose) = (parent_pose(entities, entity), Pose::of_body(body));
                let mut transform = entities.transform(entity);
                let rotation = parent.rotation_to_local(pose.rotation).as_quat();
                transform.place::<D>(parent.point_to_local(pose.position), rotation);
                entities.write_transform(entity, transform);
            }
            entities.for_each_child(entity, |child| self.related.push(child));
        }
    }
}
