//! Cairn as an [`Engine`].

use cairn_sim::glam::{Quat, Vec3};
use cairn_sim::{
    BodyDef, BodyId, BodyType, ContactEvent, D2, D3, Dim, Error, Executor, Geometry, JointDef, Motor, Phase,
    QueryFilter, Ray, Settings, Shape, Snapshot, Spring, Stage, World,
};
use std::time::Duration;
use workloads::{Body, Engine, Event, Hit, Joint, JointKind, Options, Part, Scene, State};

const SOUND: &str = "the workloads are sound";

pub trait Surfaces: Dim {
    fn surface(vertices: &[Self::Vector], triangles: &[[u32; 3]]) -> Result<Shape<Self>, Error>;
}

impl Surfaces for D2 {
    fn surface(vertices: &[Self::Vector], _: &[[u32; 3]]) -> Result<Shape<Self>, Error> {
        Shape::chain(vertices, false)
    }
}

impl Surfaces for D3 {
    fn surface(vertices: &[Self::Vector], triangles: &[[u32; 3]]) -> Result<Shape<Self>, Error> {
        Shape::mesh(vertices, triangles)
    }
}

pub struct Cairn<D: Dim> {
    world: World<D>,
    executor: Executor,
    snapshot: Option<Snapshot<D>>,
    restitution: f32,
}

fn shape<D: Surfaces>(geometry: &workloads::Geometry) -> Shape<D> {
    use workloads::Geometry::*;
    let vectors = |points: &[Vec3]| points.iter().copied().map(D::lower_vector).collect::<Vec<_>>();
    match *geometry {
        Box { half_extents } => Shape::new(Geometry::Box { half_extents: D::lower_vector(half_extents) }),
        Ball { radius } => Shape::ball(radius),
        Capsule { radius, half_height } => Shape::capsule(radius, half_height),
        Hull { ref points } => Shape::convex_hull(&vectors(points)).expect(SOUND),
        Surface { ref vertices, ref triangles } => D::surface(&vectors(vertices), triangles).expect(SOUND),
    }
}

fn joint<D: Dim>(kind: JointKind, [a, b]: [BodyId; 2]) -> JointDef<D> {
    let drive = |motor: workloads::Motor| Motor::speed(motor.speed).max_force(motor.max_force);
    let joint = match kind {
        JointKind::Weld => JointDef::fixed(a, b),
        JointKind::Hinge { limits, motor } => JointDef { limits, motor: motor.map(drive), ..JointDef::revolute(a, b) },
        JointKind::Slider { limits: [low, high], motor } => {
            JointDef { motor: motor.map(drive), ..JointDef::prismatic(a, b).limits(low, high) }
        }
        JointKind::Rod { length } => JointDef::distance(a, b).length(length),
        JointKind::Rope { length } => JointDef::rope(a, b).length(length),
        JointKind::Socket => JointDef::spherical(a, b),
        JointKind::Cone { half_angle } => JointDef::cone(a, b, half_angle),
        JointKind::Wheel { limits: [low, high], frequency, damping_ratio, motor } => {
            JointDef::wheel(a, b).limits(low, high).spring(Spring::new(frequency, damping_ratio)).motor(drive(motor))
        }
    };
    JointDef { frame_a: (kind.frame() != Quat::IDENTITY).then(|| D::lower_rotation(kind.frame())), ..joint }
}

fn ray<D: Dim>(origin: Vec3, translation: Vec3) -> Ray {
    Ray::along(D::lower_vector(origin), D::lower_vector(translation)).expect(SOUND)
}

fn hit<D: Dim>(hit: cairn_sim::Hit<D>) -> Hit {
    Hit { fraction: hit.fraction, normal: D::lift_vector(hit.normal) }
}

impl<D: Surfaces> Engine for Cairn<D> {
    type Form = Vec<Shape<D>>;
    type Probe = Shape<D>;
    type Id = BodyId;

    fn new(scene: &Scene, options: Options) -> Self {
        let settings = Settings {
            gravity: D::lower_vector(scene.gravity),
            fixed_timestep: workloads::TIMESTEP,
            allow_sleep: scene.allow_sleep,
            ..Settings::default()
        };
        let executor = Executor::new(options.threads).expect("the threads start");
        Self {
            world: World::with_settings(settings).expect(SOUND),
            executor: if options.stages { executor.timed() } else { executor },
            snapshot: None,
            restitution: scene.restitution,
        }
    }

    fn prepare(parts: &[Part]) -> Self::Form {
        let prepare =
            |part: &Part| shape(&part.geometry).offset(D::lower_vector(part.offset)).density(workloads::DENSITY);
        parts.iter().map(prepare).collect()
    }

    fn add_body(&mut self, body: &Body, form: &Self::Form) -> Self::Id {
        let def = BodyDef {
            body_type: match body.body_type {
                workloads::BodyType::Static => BodyType::Static,
                workloads::BodyType::Kinematic => BodyType::Kinematic,
                workloads::BodyType::Dynamic => BodyType::Dynamic,
            },
            position: D::lower_point(body.position.as_dvec3()),
            rotation: D::lower_rotation(body.rotation),
            velocity: D::lower_vector(body.velocity),
            angular_velocity: D::lower_spin(body.angular_velocity),
            friction: Some(workloads::FRICTION),
            restitution: Some(self.restitution),
            continuous: body.continuous,
            shapes: form.iter().map(|shape| shape.clone().sensor(body.sensor)).collect(),
            ..BodyDef::default()
        };
        self.world.add_body(def).expect(SOUND)
    }

    fn add_joints(&mut self, joints: &[Joint], ids: &[Self::Id]) {
        for &Joint { kind, bodies, anchors } in joints {
            let [on_a, on_b] = anchors.map(D::lower_vector);
            self.world.add_joint(joint(kind, bodies.map(|index| ids[index])).anchors(on_a, on_b)).expect(SOUND);
        }
    }

    fn remove_body(&mut self, id: Self::Id) {
        self.world.remove_body(id).expect(SOUND);
    }

    fn set_velocity(&mut self, id: Self::Id, velocity: Vec3) {
        self.world.set_velocity(id, D::lower_vector(velocity)).expect(SOUND);
    }

    fn step(&mut self) {
        self.world.step_with(&self.executor);
    }

    fn state(&self, id: Self::Id) -> State {
        let body = &self.world[id];
        let (position, velocity) = (D::lift_point(body.position()).as_vec3(), D::lift_vector(body.velocity()));
        State { position, rotation: body.quaternion(), velocity }
    }

    fn read_events(&mut self, read: impl FnMut(Event)) {
        let classify = |event: &ContactEvent<D>| match (event.phase, event.sensor) {
            (Phase::Enter, false) => Event::Touched,
            (Phase::Enter, true) => Event::Sensed,
            _ => Event::Parted,
        };
        self.world.events().contacts().iter().map(classify).for_each(read);
    }

    fn stage_times(&self) -> Vec<(String, Duration)> {
        let stats = self.world.stats();
        let stages = Stage::ALL.map(|stage| (format!("{stage:?}"), stats.time(stage)));
        stages.into_iter().chain([("Serial".into(), stats.serial_time())]).collect()
    }

    fn probe(geometry: &workloads::Geometry) -> Self::Probe {
        shape(geometry)
    }

    fn cast_ray(&self, origin: Vec3, translation: Vec3) -> Option<Hit> {
        self.world.cast_ray(ray::<D>(origin, translation), QueryFilter::new()).map(hit)
    }

    fn cast_shape(&self, probe: &Self::Probe, origin: Vec3, translation: Vec3) -> Option<Hit> {
        let path = ray::<D>(origin, translation);
        self.world.cast_shape(probe, D::Rotation::default(), path, QueryFilter::new()).expect(SOUND).map(hit)
    }

    fn count_overlaps(&self, probe: &Self::Probe, position: Vec3, _most: usize) -> usize {
        let position = D::lower_point(position.as_dvec3());
        self.world.overlap_shape(probe, position, D::Rotation::default(), QueryFilter::new()).expect(SOUND).len()
    }

    fn save(&mut self) {
        match &mut self.snapshot {
            Some(snapshot) => self.world.snapshot_into(snapshot),
            None => self.snapshot = Some(self.world.snapshot()),
        }
    }

    fn restore(&mut self) {
        self.world.restore(self.snapshot.as_ref().expect("a save comes first"));
    }
}
