//! Copies the poses of moved bodies to their transforms, and gives the poses to draw.

use super::Simulation;
use crate::{Dimension, Entities, Pose, transform_for};
use cairn_sim::BodyType;

impl<D: Dimension, E: Entities> Simulation<D, E> {
    pub(super) fn write_back(&mut self, entities: &mut E) {
        // Putting back the few transforms that lead spares a test for each of the many that do not.
        self.leading.extend(self.led.iter().map(|&entity| entities.transform(entity)));
        entities.follow_bodies(self.world.moved_bodies(), &mut self.related);
        self.led.iter().zip(self.leading.drain(..)).for_each(|(&entity, kept)| entities.write_transform(entity, kept));
        self.write_related(entities);
    }

    pub(super) fn write_related(&mut self, entities: &mut E) {
        // A body keeps its world pose when an ancestor moves, so each write also redoes those below it. Whichever of
        // a parent and its child comes first, the child is then written last.
        while let Some(entity) = self.related.pop() {
            if let Some(body) =
                self.body(entity).filter(|body| body.body_type() != BodyType::Static && !self.is_led(entity))
            {
                let Pose { position, rotation, .. } = Pose::of_body(body);
                entities.write_transform(entity, transform_for::<D, E>(entities, entity, position, rotation));
            }
            entities.for_each_child(entity, |child| self.related.push(child));
        }
    }

    fn is_led(&self, entity: E::Key) -> bool {
        self.bodies.get(&entity).is_some_and(|link| link.lead.holds_since(self.world.step_count()))
    }

    /// Where to draw an entity whose transform gives it `pose`, if its body decides that.
    pub(super) fn drawn_body(&self, entity: E::Key, pose: &Pose) -> Option<Pose> {
        let body = self.body(entity).filter(|body| body.body_type() != BodyType::Static && !self.is_led(entity))?;
        // Otherwise the transform was written, and the body has yet to follow.
        if !pose.in_dimension::<D>().is_at(&Pose::of_body(body), 100.0 * self.world.settings().units_per_meter) {
            return Some(*pose);
        }
        let (position, rotation) = self.world.drawn_pose(body.id())?;
        let position = D::lift_point(position) + (pose.position - pose.in_dimension::<D>().position);
        Some(Pose { position, rotation: D::lift_rotation(rotation).as_dquat().normalize(), scale: pose.scale })
    }
}
