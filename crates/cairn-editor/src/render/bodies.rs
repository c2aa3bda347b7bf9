//! An instance for each shape and wheel of the static or the moving bodies of a world.

use super::meshes::{MeshId, Meshes};
use super::{Batch, Group, Instance, tint};
use crate::theme;
use cairn_scene::{Dimension, Pose, Scene};
use cairn_sim::{Body, BodyId, BodyType, Geometry, World};
use glam::{DVec3, Quat, Vec3};

/// More awake bodies are drawn at their step poses: blending them would cost a good part of their step.
const MOST_BLENDED: usize = 2000;

pub(super) struct Frame<'a> {
    pub scene: &'a Scene,
    pub epoch: u64,
    pub origin: DVec3,
    pub shows_sleep: bool,
}

/// How an instance sits on its body.
#[derive(Clone, Copy)]
enum Seat {
    Middle,
    At(Vec3, Quat),
    /// With the turn that lays a cylinder's axis along the axle.
    Wheel(usize, Quat),
}

#[derive(Clone, Copy)]
struct Anchor {
    body: BodyId,
    seat: Seat,
    /// While it is awake.
    fill: [u8; 4],
}

#[derive(Default)]
pub(super) struct Bodies {
    pub group: Group,
    /// By instance.
    anchors: Vec<Anchor>,
    /// The document's epoch and the revision of the shapes that the instances were made from.
    built: Option<(u64, u64)>,
    placed_from: DVec3,
}

fn is_blended<D: Dimension>(scene: &Scene) -> bool {
    scene.is_playing() && scene.world::<D>().awake_count() <= MOST_BLENDED
}

fn blended_pose<D: Dimension>(scene: &Scene, body: &Body<D>) -> Option<(DVec3, Quat)> {
    let pose = scene.drawn_pose(cairn_scene::Entity::from_bits(body.user_data())?)?;
    Some((D::lift_point(D::lower_point(pose.position)), pose.rotation.as_quat()))
}

/// Where a body is in the picture.
pub fn drawn_pose<D: Dimension>(scene: &Scene, body: &Body<D>) -> Pose {
    let blended = (is_blended::<D>(scene) && body.body_type() != BodyType::Static).then(|| blended_pose(scene, body));
    let (position, rotation) = blended.flatten().unwrap_or((D::lift_point(body.position()), body.quaternion()));
    Pose { position, rotation: rotation.as_dquat(), scale: DVec3::ONE }
}

impl Bodies {
    /// Says whether the instances were made anew.
    pub fn update<D: Dimension>(&mut self, frame: &Frame, are_moving: bool, meshes: &mut Meshes) -> bool {
        let wanted = Some((frame.epoch, frame.scene.shape_revision::<D>(are_moving)));
        let is_stale = std::mem::replace(&mut self.built, wanted) != wanted;
        if is_stale {
            self.build(frame.scene.world::<D>(), are_moving, meshes);
        }
        if is_stale || are_moving || self.placed_from != frame.origin {
            self.place::<D>(frame, are_moving && is_blended::<D>(frame.scene));
        }
        is_stale
    }

    fn build<D: Dimension>(&mut self, world: &World<D>, are_moving: bool, meshes: &mut Meshes) {
        let mut all: Vec<((bool, MeshId), Instance, Anchor)> = Vec::new();
        let mut add = |body: &Body<D>, geometry: &Geometry<D>, seat, fill, is_sensor| {
            let (mesh, scale) = meshes.of(geometry);
            let outline = match geometry {
                _ if is_sensor => tint(theme::SENSOR_OUTLINE, 255),
                _ if D::DIMENSIONS == 2 => tint(theme::SOLID_OUTLINE, 210),
                Geometry::Mesh(_) => tint(theme::SOLID_OUTLINE, 45),
                _ => tint(theme::SOLID_OUTLINE, 130),
            };
            all.push(((is_sensor, mesh), Instance::new(scale, fill, outline), Anchor { body: body.id(), seat, fill }));
        };
        for body in
            world.bodies().filter(|body| body.is_enabled() && (body.body_type() != BodyType::Static) == are_moving)
        {
            let colour = match body.body_type() {
                BodyType::Static => theme::STATIC,
                BodyType::Kinematic => theme::KINEMATIC,
                // By the entity's index, which an edit does not change.
                BodyType::Dynamic => theme::DYNAMIC[body.user_data() as u32 as usize % theme::DYNAMIC.len()],
            };
            for shape in world.shapes(body.id()) {
                let (offset, rotation) = (D::lift_vector(shape.offset), D::lift_rotation(shape.rotation));
                let seat = if offset == Vec3::ZERO && rotation == Quat::IDENTITY {
                    Seat::Middle
                } else {
                    Seat::At(offset, rotation)
                };
                add(
                    body,
                    &shape.geometry,
                    seat,
                    if shape.sensor { tint(theme::SENSOR_OUTLINE, 40) } else { tint(colour, 255) },
                    shape.sensor,
                );
            }
            if let Some(vehicle) = world.vehicle(body.id()) {
                let axle = Quat::from_rotation_arc(Vec3::Y, vehicle.up.cross(vehicle.forward).normalize_or(Vec3::X));
                for (index, wheel) in world.wheels(body.id()).enumerate() {
                    let tyre = Geometry::Cylinder { radius: wheel.radius, half_height: 0.5 * wheel.width };
                    add(body, &tyre, Seat::Wheel(index, axle), tint(theme::TYRE, 255), false);
                }
            }
        }
        all.sort_by_key(|entry| entry.0);
        self.group.batches.clear();
        for alike in all.chunk_by(|a, b| a.0 == b.0) {
            let ((is_sensor, mesh), first) =
                (alike[0].0, self.group.batches.last().map_or(0, |batch| batch.instances.end));
            self.group.batches.push(Batch { mesh, is_sensor, instances: first..first + alike.len() as u32 });
        }
        (self.group.instances, self.anchors) = all.into_iter().map(|(_, instance, anchor)| (instance, anchor)).unzip();
    }

    fn place<D: Dimension>(&mut self, &Frame { scene, origin, shows_sleep, .. }: &Frame, blends: bool) {
        let world = scene.world::<D>();
        for (instance, anchor) in self.group.instances.iter_mut().zip(&self.anchors) {
            let Some(body) = world.body(anchor.body) else { continue };
            let blended = if blends && !body.is_sleeping() { blended_pose(scene, body) } else { None };
            let (position, rotation) = blended.unwrap_or((D::lift_point(body.position()), body.quaternion()));
            let position = (position - origin).as_vec3();
            let seated = |offset, turn| (position + rotation * offset, rotation * turn);
            let (position, rotation) = match anchor.seat {
                Seat::Middle => (position, rotation),
                Seat::At(offset, turn) => seated(offset, turn),
                Seat::Wheel(index, axle) => {
                    let wheel = world.wheel(anchor.body, index);
                    wheel
                        .map_or((position, rotation), |wheel| seated(wheel.local_position, wheel.local_rotation * axle))
                }
            };
            (instance.position, instance.rotation) = (position.into(), rotation.into());
            instance.fill =
                if shows_sleep && body.is_sleeping() { tint(theme::SLEEPING, anchor.fill[3]) } else { anchor.fill };
        }
        (self.placed_from, self.group.is_new) = (origin, true);
    }
}
