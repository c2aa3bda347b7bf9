//! Dragging a body with the pointer, by a mouse joint on an entity of the editor's own.

use cairn_scene::{Dimension, Entity, Error, Joint, Rigidbody, Scene};
use cairn_sim::{BodyType, D2, D3, JointKind};
use glam::DVec3;

const ID: &str = "(pointer)";

#[derive(Clone, Copy)]
pub struct Grab {
    pub entity: Entity,
    pub dimensions: usize,
    /// In the entity's frame.
    pub anchor: DVec3,
    pub target: DVec3,
}

impl Grab {
    /// Makes, moves or removes the joint.
    pub(super) fn apply(grab: Option<Self>, scene: &mut Scene) {
        let pull = |grab: Self| if grab.dimensions == 2 { grab.pull::<D2>(scene) } else { grab.pull::<D3>(scene) };
        // A script may have removed the body.
        if grab.map(pull).is_none_or(|outcome| outcome.is_err()) {
            _ = scene.find(ID).map(|pointer| scene.despawn(pointer));
        }
    }

    fn pull<D: Dimension>(self, scene: &mut Scene) -> Result<(), Error> {
        scene.wake::<D>(self.entity)?;
        let pointer = match scene.find(ID) {
            Some(pointer) => pointer,
            None => scene.spawn_with_id(ID)?,
        };
        if scene.get::<Rigidbody<D>>(pointer).is_none() {
            scene.insert(pointer, Rigidbody::<D>::new(BodyType::Static))?;
        }
        let mut joint = Joint::<D, _>::new(JointKind::Mouse, pointer, self.entity);
        (joint.anchor_b, joint.target) =
            (Some(D::lower_vector(self.anchor.as_vec3())), Some(D::lower_point(self.target)));
        scene.insert(pointer, joint)
    }
}
