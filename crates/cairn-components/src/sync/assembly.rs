//! Builds the definition of a body from the components of an entity and its descendants.

use super::labels::{Label, ShapeLabel};
use crate::character::rigidbody_of;
use crate::entities::lineage;
use crate::pose::{narrow, widen};
use crate::transform::check_scale;
use crate::{ColliderPart, Dimension, DimensionVisitor, Entities, Fault, Pose, Problem, Rigidbody, Transform};
use crate::{Layers, check_rotation, for_each_dimension, world_pose};
use cairn_sim::{BodyDef, BodyType};
use glam::{DVec3, Mat3, Quat, Vec4};

/// The entity whose body this one's rigidbody or collider is part of, when active.
pub(super) fn owner_of<D: Dimension, E: Entities>(entities: &E, entity: E::Key) -> Option<E::Key> {
    let has_rigidbody = |&entity: &E::Key| rigidbody_of::<D, E>(entities, entity).is_some();
    if entities.collider::<D>(entity).is_none() {
        return Some(entity).filter(has_rigidbody);
    }
    lineage(entities, entity).find(has_rigidbody).or(Some(entity))
}

pub(super) fn is_moving<D: Dimension, E: Entities>(entities: &E, entity: E::Key) -> bool {
    rigidbody_of::<D, E>(entities, entity).is_some_and(|rigidbody| rigidbody.body_type != BodyType::Static)
}

pub(super) fn is_under_moving_body<D: Dimension, E: Entities>(entities: &E, entity: E::Key) -> bool {
    lineage(entities, entity).skip(1).any(|ancestor| is_moving::<D, E>(entities, ancestor))
}

fn moves_in_other_dimension<D: Dimension, E: Entities>(entities: &E, entity: E::Key) -> bool {
    struct Search<'a, E: Entities> {
        entities: &'a E,
        entity: E::Key,
        own: usize,
        found: bool,
    }
    impl<E: Entities> DimensionVisitor for Search<'_, E> {
        fn visit<Other: Dimension>(&mut self) {
            self.found |= Other::DIMENSIONS != self.own
                && lineage(self.entities, self.entity).any(|entity| is_moving::<Other, E>(self.entities, entity));
        }
    }
    for_each_dimension(Search { entities, entity, own: D::DIMENSIONS, found: false }).found
}

/// The component to blame for a fault of an entity's body as a whole.
pub(super) fn body_component<D: Dimension, E: Entities>(entities: &E, entity: E::Key) -> &'static str {
    match (entities.rigidbody::<D>(entity), entities.character::<D>(entity)) {
        (Some(_), _) => D::RIGIDBODY,
        (None, Some(_)) => D::CHARACTER,
        (None, None) => D::COLLIDER,
    }
}

/// Whether a moving body of any dimension, other than the entity's own in this one, moves its transform.
pub(super) fn is_carried<D: Dimension, E: Entities>(entities: &E, entity: E::Key) -> bool {
    is_under_moving_body::<D, E>(entities, entity) || moves_in_other_dimension::<D, E>(entities, entity)
}

/// Whether an entity's body is kinematic and keeps to a transform that is carried. A static one becomes such a body.
pub(super) fn is_follower<D: Dimension, E: Entities>(entities: &E, entity: E::Key) -> bool {
    is_carried::<D, E>(entities, entity) && !is_free::<D, E>(entities, entity)
}

/// Dynamic bodies and characters move in world space, whatever is above them.
fn is_free<D: Dimension, E: Entities>(entities: &E, entity: E::Key) -> bool {
    entities.character::<D>(entity).is_some()
        || entities.rigidbody::<D>(entity).is_some_and(|rigidbody| rigidbody.body_type == BodyType::Dynamic)
}

/// The world pose of an entity's body, if a body can be there.
pub(super) fn body_pose<D: Dimension, E: Entities>(entities: &E, entity: E::Key) -> Result<Pose, Fault> {
    if moves_in_other_dimension::<D, E>(entities, entity) && is_free::<D, E>(entities, entity) {
        let reason = "moves by itself on or under a moving body of the other dimension: one transform cannot show both";
        return Err(Fault::new("", reason).within(body_component::<D, E>(entities, entity)));
    }
    let pose = world_pose(entities, entity);
    check_frame::<D>(&pose)?;
    Ok(pose)
}

/// Transforms that are sound one by one can still join into a frame that is not.
fn check_frame<D: Dimension>(pose: &Pose) -> Result<(), Fault> {
    check_rotation(pose.rotation.as_quat(), D::DIMENSIONS)
        .and_then(|()| check_scale(pose.scale.as_vec3()))
        .map_err(|fault| fault.within(Transform::NAME))
}

/// A body as its components describe it.
pub(super) struct Assembly<D: Dimension> {
    pub(super) definition: BodyDef<D>,
    /// The world scale of its entity.
    pub(super) scale: DVec3,
    pub(super) follows: bool,
    pub(super) label: Label,
}

/// The body of an entity that owns one.
pub(super) fn assemble<D: Dimension, E: Entities>(
    entities: &E,
    entity: E::Key,
    layers: &Layers,
) -> Result<Assembly<D>, Problem<E::Key>> {
    let Pose { position, rotation, scale } = body_pose::<D, E>(entities, entity).map_err(|fault| fault.on(entity))?;
    let own = rigidbody_of::<D, E>(entities, entity);
    let mut rigidbody = own.unwrap_or(Rigidbody::new(BodyType::Static));
    let follows = is_follower::<D, E>(entities, entity);
    if follows && rigidbody.body_type == BodyType::Static {
        (rigidbody.body_type, rigidbody.velocity, rigidbody.angular_velocity) =
            (BodyType::Kinematic, Default::default(), Default::default());
    }
    let mirror = Mat3::from_diagonal(scale.signum().as_vec3());
    let definition = BodyDef {
        position: D::lower_point(position),
        // A file has one zero, and a saved scene must play to the same bits. Adding 0 turns -0 into 0.
        rotation: D::lower_rotation(Quat::from_vec4(Vec4::from(rotation.as_quat()) + 0.0)),
        velocity: D::lower_vector(D::lift_vector(rigidbody.velocity) + 0.0),
        angular_velocity: D::lower_spin(D::lift_spin(rigidbody.angular_velocity) + 0.0),
        center_of_mass: rigidbody.center_of_mass.map(|center| narrow::<D>(widen::<D>(center) * scale)),
        inertia: rigidbody.inertia.map(|inertia| D::lower_inertia(mirror * D::lift_inertia(inertia) * mirror)),
        user_data: E::key_to_bits(entity),
        ..rigidbody.definition()
    };
    let body = Assembly { definition, scale, follows, label: Label::new(rigidbody.user_data) };
    let mut gathering = Gathering { entities, layers, takes_children: own.is_some(), body };
    let frame = Pose { scale, ..Pose::IDENTITY };
    if let Some(character) = entities.character::<D>(entity) {
        gathering
            .add_part(entity, 0, &character.collider, &frame)
            .map_err(|fault| fault.within(D::CHARACTER).on(entity))?;
    }
    gathering.add(entity, &frame)?;
    Ok(gathering.body)
}

struct Gathering<'a, D: Dimension, E> {
    entities: &'a E,
    layers: &'a Layers,
    /// The children of a lone collider are static bodies of their own.
    takes_children: bool,
    body: Assembly<D>,
}

impl<D: Dimension, E: Entities> Gathering<'_, D, E> {
    fn add_part(&mut self, entity: E::Key, index: usize, part: &ColliderPart<D>, frame: &Pose) -> Result<(), Fault> {
        let Assembly { definition: BodyDef { shapes, body_type, .. }, label, .. } = &mut self.body;
        for piece in part.shape.pieces() {
            let ColliderPart { user_data, layer, sensor, .. } = *part;
            label.add(shapes.len(), ShapeLabel { user_data, layer, sensor, part: index as u32 });
            shapes.push(part.to_shape(piece, frame, *body_type, self.layers)?.user_data(E::key_to_bits(entity)));
        }
        Ok(())
    }

    /// Adds the shapes of an entity that has `frame` relative to the body, then those of its descendants.
    fn add(&mut self, entity: E::Key, frame: &Pose) -> Result<(), Problem<E::Key>> {
        let entities = self.entities;
        if let Some(collider) = entities.collider::<D>(entity) {
            check_frame::<D>(frame)
                .and_then(|()| collider.try_each_part(|index, part| self.add_part(entity, index, part, frame)))
                .map_err(|fault| fault.on(entity))?;
        }
        let mut outcome = Ok(());
        if self.takes_children {
            entities.for_each_child(entity, |child| {
                if outcome.is_ok() && entities.is_active(child) && rigidbody_of::<D, E>(entities, child).is_none() {
                    outcome = self.add(child, &frame.then(&entities.transform(child)));
                }
            });
        }
        outcome
    }
}
