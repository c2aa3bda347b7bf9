//! What both dimensions share.

use super::rapier::parry::query::ShapeCastOptions;
use super::rapier::prelude::*;
use super::{SPIN, cone, cuboid, lift_rotation, lift_vector, pose, spin, surface, vector};
use std::collections::HashSet;
use std::sync::mpsc::{Receiver, channel};
use workloads::glam::Vec3;
use workloads::{
    Body, BodyType, Engine, Event, Feature, Geometry, Hit, Joint, JointKind, Motor, Options, Part, Scene, State,
};

/// A motor's damping, per second. It is so high that only the motor's greatest force holds it back, as in the others.
const MOTOR_GAIN: f32 = 1e4;
/// Shapes that are further apart than this do not count as a contact.
const CONTACT_DISTANCE: f32 = 0.005;

pub struct Rapier {
    world: PhysicsWorld,
    snapshot: PhysicsWorld,
    collector: ChannelEventCollector,
    events: Receiver<CollisionEvent>,
    active_events: ActiveEvents,
    allow_sleep: bool,
    restitution: f32,
}

impl Rapier {
    /// The scene's [`Figure::Overlap`](workloads::Figure::Overlap) as it stands.
    pub fn overlap(scene: &Scene) -> f64 {
        let mut loaded = workloads::World::load(Self::new(scene, Options { threads: 1, stages: false }), scene);
        let pairs = scene.joints.iter().map(|joint| joint.bodies.map(|index| Some(loaded.ids[index])));
        let jointed: HashSet<_> = pairs.flat_map(|[a, b]| [[a, b], [b, a]]).collect();
        let world = &mut loaded.engine.world;
        world.detect_collisions(&(), &());
        let bodies = |pair: &ContactPair| [pair.collider1, pair.collider2].map(|shape| world.colliders[shape].parent());
        let contacts = world.contact_pairs().filter(|pair| !jointed.contains(&bodies(pair)));
        let depths = contacts.filter_map(|pair| pair.find_deepest_contact()).map(|(_, contact)| -contact.dist);
        1e3 * workloads::worst_hundredth(depths.filter(|&depth| depth > -CONTACT_DISTANCE))
    }
}

fn shape(geometry: &Geometry) -> SharedShape {
    let vectors = |points: &[Vec3]| points.iter().copied().map(vector).collect::<Vec<_>>();
    match *geometry {
        Geometry::Box { half_extents } => cuboid(half_extents),
        Geometry::Ball { radius } => SharedShape::ball(radius),
        Geometry::Capsule { radius, half_height } => SharedShape::capsule_y(half_height, radius),
        Geometry::Hull { ref points } => SharedShape::convex_hull(&vectors(points)).expect("a sound hull"),
        Geometry::Surface { ref vertices, ref triangles } => surface(vectors(vertices), triangles),
    }
}

fn joint(kind: JointKind) -> GenericJointBuilder {
    const TRAVEL: JointAxis = JointAxis::LinX;
    let freeing = |axes: &[JointAxis]| {
        GenericJointBuilder::new(
            axes.iter().fold(JointAxesMask::LOCKED_FIXED_AXES, |locked, &axis| locked - axis.into()),
        )
    };
    let drive = |joint: GenericJointBuilder, axis, motor: Option<Motor>| {
        motor.map_or(joint, |motor| {
            joint.motor_velocity(axis, motor.speed, MOTOR_GAIN).motor_max_force(axis, motor.max_force)
        })
    };
    match kind {
        JointKind::Weld => freeing(&[]),
        JointKind::Hinge { limits, motor } => {
            let hinge = drive(freeing(&[SPIN]), SPIN, motor);
            limits.map_or(hinge, |limits| hinge.limits(SPIN, limits))
        }
        JointKind::Slider { limits, motor } => drive(freeing(&[TRAVEL]).limits(TRAVEL, limits), TRAVEL, motor),
        JointKind::Rope { length } => GenericJointBuilder(RopeJoint::new(length).into()),
        JointKind::Rod { .. } => unreachable!("Rapier has no rods"),
        JointKind::Socket => GenericJointBuilder::new(JointAxesMask::LIN_AXES),
        JointKind::Cone { half_angle } => cone(half_angle),
        JointKind::Wheel { limits, frequency, damping_ratio, motor } => {
            let omega = std::f32::consts::TAU * frequency;
            let wheel = drive(freeing(&[TRAVEL, SPIN]).limits(TRAVEL, limits), SPIN, Some(motor));
            wheel.motor_position(TRAVEL, 0.0, omega * omega, 2.0 * damping_ratio * omega)
        }
    }
}

/// The pipelines are only workspace, and cannot be cloned.
fn copy_state(from: &PhysicsWorld, to: &mut PhysicsWorld) {
    to.islands.clone_from(&from.islands);
    to.broad_phase.clone_from(&from.broad_phase);
    to.narrow_phase.clone_from(&from.narrow_phase);
    to.bodies.clone_from(&from.bodies);
    to.colliders.clone_from(&from.colliders);
    to.impulse_joints.clone_from(&from.impulse_joints);
    to.multibody_joints.clone_from(&from.multibody_joints);
    to.ccd_solver.clone_from(&from.ccd_solver);
}

impl Engine for Rapier {
    const LACKS: &[Feature] = &[Feature::Rods];

    type Form = Vec<(SharedShape, Vector)>;
    type Probe = SharedShape;
    type Id = RigidBodyHandle;

    fn new(scene: &Scene, options: Options) -> Self {
        crate::rapier::start_threads(options.threads);
        let mut world = PhysicsWorld::new();
        let [fixed, moving] = scene.census();
        world.bodies = RigidBodySet::with_capacity(fixed.bodies + moving.bodies);
        world.colliders = ColliderSet::with_capacity(fixed.shapes + moving.shapes);
        world.gravity = vector(scene.gravity);
        world.integration_parameters.dt = workloads::TIMESTEP;
        let (sender, events) = channel();
        Self {
            world,
            snapshot: PhysicsWorld::new(),
            collector: ChannelEventCollector::new(sender, channel().0, channel().0),
            events,
            active_events: if scene.events { ActiveEvents::COLLISION_EVENTS } else { ActiveEvents::empty() },
            allow_sleep: scene.allow_sleep,
            restitution: scene.restitution,
        }
    }

    fn prepare(parts: &[Part]) -> Self::Form {
        parts.iter().map(|part| (shape(&part.geometry), vector(part.offset))).collect()
    }

    fn add_body(&mut self, body: &Body, form: &Self::Form) -> Self::Id {
        let body_type = match body.body_type {
            BodyType::Static => RigidBodyType::Fixed,
            BodyType::Kinematic => RigidBodyType::KinematicVelocityBased,
            BodyType::Dynamic => RigidBodyType::Dynamic,
        };
        let builder = RigidBodyBuilder::new(body_type)
            .pose(pose(body.position, body.rotation))
            .linvel(vector(body.velocity))
            .angvel(spin(body.angular_velocity))
            .ccd_enabled(body.continuous)
            .can_sleep(self.allow_sleep);
        let id = self.world.insert_body(builder);
        for (shape, offset) in form {
            let collider = ColliderBuilder::new(shape.clone())
                .translation(*offset)
                .density(workloads::DENSITY)
                .friction(workloads::FRICTION)
                .restitution(self.restitution)
                .sensor(body.sensor)
                .active_events(self.active_events);
            self.world.insert_collider(collider, Some(id));
        }
        id
    }

    fn add_joints(&mut self, joints: &[Joint], ids: &[Self::Id]) {
        for &Joint { kind, bodies: [a, b], anchors } in joints {
            let [frame_a, frame_b] = anchors.map(|anchor| pose(anchor, kind.frame()));
            let joint = joint(kind).local_frame1(frame_a).local_frame2(frame_b).contacts_enabled(false);
            self.world.insert_impulse_joint(ids[a], ids[b], joint);
        }
    }

    fn remove_body(&mut self, id: Self::Id) {
        self.world.remove_body(id);
    }

    fn set_velocity(&mut self, id: Self::Id, velocity: Vec3) {
        self.world.bodies[id].set_linvel(vector(velocity), true);
    }

    fn step(&mut self) {
        self.world.step_with_events(&(), &self.collector);
    }

    fn state(&self, id: Self::Id) -> State {
        let body = &self.world.bodies[id];
        let (position, velocity) = (lift_vector(body.translation()), lift_vector(body.linvel()));
        State { position, rotation: lift_rotation(body.rotation()), velocity }
    }

    fn read_events(&mut self, read: impl FnMut(Event)) {
        let classify = |event: CollisionEvent| match (event.started(), event.sensor()) {
            (true, false) => Event::Touched,
            (true, true) => Event::Sensed,
            (false, _) => Event::Parted,
        };
        self.events.try_iter().map(classify).for_each(read);
    }

    fn probe(geometry: &Geometry) -> Self::Probe {
        shape(geometry)
    }

    fn cast_ray(&self, origin: Vec3, translation: Vec3) -> Option<Hit> {
        let ray = Ray::new(vector(origin), vector(translation));
        let (_, hit) = self.world.cast_ray_and_get_normal(&ray, 1.0, true, QueryFilter::new())?;
        Some(Hit { fraction: hit.time_of_impact, normal: lift_vector(hit.normal) })
    }

    fn cast_shape(&self, probe: &Self::Probe, origin: Vec3, translation: Vec3) -> Option<Hit> {
        let (start, options) = (Pose::from_translation(vector(origin)), ShapeCastOptions::with_max_time_of_impact(1.0));
        let (_, hit) = self.world.cast_shape(&start, vector(translation), &**probe, options, QueryFilter::new())?;
        Some(Hit { fraction: hit.time_of_impact, normal: lift_vector(hit.normal1) })
    }

    fn count_overlaps(&self, probe: &Self::Probe, position: Vec3, most: usize) -> usize {
        self.world
            .intersect_shape(Pose::from_translation(vector(position)), &**probe, QueryFilter::new())
            .take(most)
            .count()
    }

    fn save(&mut self) {
        copy_state(&self.world, &mut self.snapshot);
    }

    fn restore(&mut self) {
        copy_state(&self.snapshot, &mut self.world);
    }
}
