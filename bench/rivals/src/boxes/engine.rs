//! What Box2D and Box3D share. All `unsafe` is calls into their C APIs, and their calls back.

use super::api::*;
use super::{
    AXES, LACKS, Shape, Snapshot, add_particular_joint, lift_rotation, lift_vector, material, on_cast_hit, proxy,
    rotation, spin, vector,
};
use std::ffi::c_void;
use std::hint::black_box;
use workloads::glam::Vec3;
use workloads::{Body, BodyType, Engine, Event, Feature, Geometry, Hit, Joint, JointKind, Options, Part, Scene, State};

/// What their manuals recommend.
const SUBSTEPS: i32 = 4;

pub struct BoxEngine {
    world: WorldId,
    shape_def: ShapeDef,
    filter: QueryFilter,
    snapshot: Snapshot,
}

pub struct Probe {
    proxy: ShapeProxy,
    /// The proxy may point to them.
    _points: Vec<Vector>,
}

/// `nearest` must point to an `Option<Hit>`. The result shortens the cast.
pub(super) unsafe fn keep_hit(nearest: *mut c_void, normal: Vector, fraction: f32) -> f32 {
    unsafe { *nearest.cast() = Some(Hit { fraction, normal: lift_vector(normal) }) };
    fraction
}

/// `wanted` must point to a `usize`. The result says whether to go on.
unsafe extern "C" fn count_down(_: ShapeId, wanted: *mut c_void) -> bool {
    let wanted = unsafe { &mut *wanted.cast::<usize>() };
    *wanted -= 1;
    *wanted > 0
}

/// `events` must point to `count` of them.
unsafe fn read_each<T>(events: *const T, count: i32, kind: Event, read: &mut impl FnMut(Event)) {
    for index in 0..count as usize {
        black_box(unsafe { events.add(index).read() });
        read(kind);
    }
}

fn add_joint(world: WorldId, kind: JointKind, place: impl Fn(&mut JointDef)) {
    unsafe {
        match kind {
            JointKind::Weld => {
                let mut def = DefaultWeldJointDef();
                place(&mut def.base);
                CreateWeldJoint(world, &def);
            }
            JointKind::Hinge { limits, motor } => {
                let mut def = DefaultRevoluteJointDef();
                place(&mut def.base);
                if let Some(limits) = limits {
                    (def.enableLimit, [def.lowerAngle, def.upperAngle]) = (true, limits);
                }
                if let Some(motor) = motor {
                    (def.enableMotor, def.motorSpeed, def.maxMotorTorque) = (true, motor.speed, motor.max_force);
                }
                CreateRevoluteJoint(world, &def);
            }
            JointKind::Slider { limits, motor } => {
                let mut def = DefaultPrismaticJointDef();
                place(&mut def.base);
                (def.enableLimit, [def.lowerTranslation, def.upperTranslation]) = (true, limits);
                if let Some(motor) = motor {
                    (def.enableMotor, def.motorSpeed, def.maxMotorForce) = (true, motor.speed, motor.max_force);
                }
                CreatePrismaticJoint(world, &def);
            }
            JointKind::Rod { length } | JointKind::Rope { length } => {
                let mut def = DefaultDistanceJointDef();
                place(&mut def.base);
                def.length = length;
                if matches!(kind, JointKind::Rope { .. }) {
                    // A spring of no stiffness leaves only the limit.
                    (def.enableSpring, def.hertz, def.enableLimit, def.maxLength) = (true, 0.0, true, length);
                }
                CreateDistanceJoint(world, &def);
            }
            JointKind::Socket | JointKind::Cone { .. } | JointKind::Wheel { .. } => {
                add_particular_joint(world, kind, place)
            }
        }
    }
}

impl Engine for BoxEngine {
    const LACKS: &[Feature] = LACKS;

    type Form = Vec<Shape>;
    type Probe = Probe;
    type Id = BodyId;

    fn new(scene: &Scene, options: Options) -> Self {
        let [fixed, moving] = scene.census();
        let capacity = Capacity {
            staticShapeCount: fixed.shapes as _,
            dynamicShapeCount: moving.shapes as _,
            staticBodyCount: fixed.bodies as _,
            dynamicBodyCount: moving.bodies as _,
            contactCount: 0,
        };
        unsafe {
            let world = CreateWorld(&WorldDef {
                gravity: vector(scene.gravity),
                enableSleep: scene.allow_sleep,
                workerCount: options.threads as _,
                capacity,
                ..DefaultWorldDef()
            });
            let mut shape_def = ShapeDef {
                density: workloads::DENSITY,
                enableContactEvents: scene.events,
                enableSensorEvents: scene.events,
                ..DefaultShapeDef()
            };
            // Their advice for loading many static shapes. The moving shapes still find these.
            shape_def.invokeContactCreation = false;
            material(&mut shape_def).friction = workloads::FRICTION;
            material(&mut shape_def).restitution = scene.restitution;
            Self { world, shape_def, filter: DefaultQueryFilter(), snapshot: Snapshot::default() }
        }
    }

    fn prepare(parts: &[Part]) -> Self::Form {
        parts.iter().map(Shape::new).collect()
    }

    fn add_body(&mut self, body: &Body, form: &Self::Form) -> Self::Id {
        let def = BodyDef {
            type_: match body.body_type {
                BodyType::Static => STATIC,
                BodyType::Kinematic => KINEMATIC,
                BodyType::Dynamic => DYNAMIC,
            },
            position: vector(body.position),
            rotation: rotation(body.rotation),
            linearVelocity: vector(body.velocity),
            angularVelocity: spin(body.angular_velocity),
            isBullet: body.continuous,
            ..unsafe { DefaultBodyDef() }
        };
        let id = unsafe { CreateBody(self.world, &def) };
        let is_compound = form.len() > 1;
        let shape_def = ShapeDef { isSensor: body.sensor, updateBodyMass: !is_compound, ..self.shape_def };
        form.iter().for_each(|shape| shape.attach(id, &shape_def));
        if is_compound {
            unsafe { Body_ApplyMassFromShapes(id) };
        }
        id
    }

    fn add_joints(&mut self, joints: &[Joint], ids: &[Self::Id]) {
        for &Joint { kind, bodies, anchors } in joints {
            add_joint(self.world, kind, |def| {
                [def.bodyIdA, def.bodyIdB] = bodies.map(|index| ids[index]);
                [def.localFrameA, def.localFrameB] =
                    anchors.map(|at| Transform { p: vector(at), q: rotation(kind.frame()) });
            });
        }
    }

    fn finish_loading(&mut self) {
        self.shape_def.invokeContactCreation = true;
    }

    fn remove_body(&mut self, id: Self::Id) {
        unsafe { DestroyBody(id) }
    }

    fn set_velocity(&mut self, id: Self::Id, velocity: Vec3) {
        unsafe { Body_SetLinearVelocity(id, vector(velocity)) }
    }

    fn step(&mut self) {
        unsafe { World_Step(self.world, workloads::TIMESTEP, SUBSTEPS) }
    }

    fn state(&self, id: Self::Id) -> State {
        let (pose, velocity) = unsafe { (Body_GetTransform(id), Body_GetLinearVelocity(id)) };
        State { position: lift_vector(pose.p), rotation: lift_rotation(pose.q), velocity: lift_vector(velocity) }
    }

    fn read_events(&mut self, mut read: impl FnMut(Event)) {
        unsafe {
            let (contacts, sensors) = (World_GetContactEvents(self.world), World_GetSensorEvents(self.world));
            read_each(contacts.beginEvents, contacts.beginCount, Event::Touched, &mut read);
            read_each(contacts.endEvents, contacts.endCount, Event::Parted, &mut read);
            read_each(sensors.beginEvents, sensors.beginCount, Event::Sensed, &mut read);
            read_each(sensors.endEvents, sensors.endCount, Event::Parted, &mut read);
        }
    }

    fn probe(geometry: &Geometry) -> Self::Probe {
        let signs = |corner: usize| Vec3::from_array([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        let (points, radius) = match *geometry {
            Geometry::Box { half_extents } => {
                ((0..1 << AXES).map(|corner| signs(corner) * half_extents).collect(), 0.0)
            }
            Geometry::Ball { radius } => (vec![Vec3::ZERO], radius),
            Geometry::Capsule { radius, half_height } => (vec![-half_height * Vec3::Y, half_height * Vec3::Y], radius),
            Geometry::Hull { .. } | Geometry::Surface { .. } => unreachable!("a probe is a box, ball or capsule"),
        };
        let points: Vec<_> = points.into_iter().map(vector).collect();
        Probe { proxy: proxy(&points, radius), _points: points }
    }

    fn cast_ray(&self, origin: Vec3, translation: Vec3) -> Option<Hit> {
        let result = unsafe { World_CastRayClosest(self.world, vector(origin), vector(translation), self.filter) };
        result.hit.then(|| Hit { fraction: result.fraction, normal: lift_vector(result.normal) })
    }

    fn cast_shape(&self, probe: &Self::Probe, origin: Vec3, translation: Vec3) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        let (origin, translation, context) = (vector(origin), vector(translation), (&raw mut nearest).cast());
        unsafe {
            World_CastShape(self.world, origin, &probe.proxy, translation, self.filter, Some(on_cast_hit), context)
        };
        nearest
    }

    fn count_overlaps(&self, probe: &Self::Probe, position: Vec3, most: usize) -> usize {
        let mut wanted = most;
        let context = (&raw mut wanted).cast();
        unsafe {
            World_OverlapShape(self.world, vector(position), &probe.proxy, self.filter, Some(count_down), context)
        };
        most - wanted
    }

    fn save(&mut self) {
        self.snapshot.save(self.world);
    }

    fn restore(&mut self) {
        self.snapshot.restore(self.world);
    }
}

impl Drop for BoxEngine {
    fn drop(&mut self) {
        unsafe { DestroyWorld(self.world) }
    }
}
