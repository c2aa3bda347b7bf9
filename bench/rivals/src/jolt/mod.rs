//! Jolt as a rival.
#![allow(
    unsafe_code,
    reason = "all of it is calls into its C API, with live objects and pointers to what outlives the call"
)]

mod events;
mod joints;
mod queries;
mod shape;

use events::Listener;
use oxijolt_sys::*;
use shape::Shape;
use workloads::glam::{Quat, Vec3};
use workloads::{Body, BodyType, Engine, Event, Geometry, Hit, Joint, Options, Part, Scene, State};

/// Object layers, each with a broad-phase layer of the same number.
const STATIC: u32 = 0;
const MOVING: u32 = 1;
/// Jolt allocates for a fixed number of contacts, so it is given no more room than a dense pile needs.
const CONTACTS_PER_SHAPE: u32 = 8;
/// With less, the step would abort or fall back to `malloc`. Pages that it does not touch cost nothing.
const SCRATCH_PER_CONTACT: u32 = 1 << 10;
const BASE_SCRATCH: u32 = 64 << 20;

pub struct Jolt {
    system: *mut JPH_PhysicsSystem,
    bodies: *mut JPH_BodyInterface,
    queries: *const JPH_NarrowPhaseQuery,
    scratch: *mut JPH_TempAllocator,
    jobs: *mut JPH_JobSystem,
    snapshot: *mut JPH_StateRecorder,
    listener: Option<Listener>,
    allow_sleep: bool,
    restitution: f32,
}

fn vector(Vec3 { x, y, z }: Vec3) -> JPH_Vec3 {
    JPH_Vec3 { x, y, z }
}

fn lift_vector(JPH_Vec3 { x, y, z }: JPH_Vec3) -> Vec3 {
    Vec3 { x, y, z }
}

fn quaternion(rotation: Quat) -> JPH_Quat {
    let [x, y, z, w] = rotation.to_array();
    JPH_Quat { x, y, z, w }
}

/// What a C function writes to its out-parameter. `T` must be plain data.
unsafe fn written<T>(write: impl FnOnce(*mut T)) -> T {
    let mut value = unsafe { std::mem::zeroed() };
    write(&mut value);
    value
}

fn checked<T>(made: *mut T, what: &str) -> *mut T {
    assert!(!made.is_null(), "Jolt refused a {what}");
    made
}

/// Only the first call does anything.
fn initialize() {
    assert!(unsafe { JPH_Init() }, "Jolt did not start");
}

fn create_system(max_bodies: u32, max_contacts: u32) -> *mut JPH_PhysicsSystem {
    initialize();
    unsafe {
        let layers = JPH_BroadPhaseLayerInterfaceTable_Create(2, 2);
        let pairs = JPH_ObjectLayerPairFilterTable_Create(2);
        for layer in [STATIC, MOVING] {
            JPH_BroadPhaseLayerInterfaceTable_MapObjectToBroadPhaseLayer(layers, layer, layer as _);
            JPH_ObjectLayerPairFilterTable_EnableCollision(pairs, layer, MOVING);
        }
        JPH_PhysicsSystem_Create(&JPH_PhysicsSystemSettings {
            maxBodies: max_bodies,
            maxBodyPairs: 2 * max_contacts,
            maxContactConstraints: max_contacts,
            broadPhaseLayerInterface: layers,
            objectLayerPairFilter: pairs,
            objectVsBroadPhaseLayerFilter: JPH_ObjectVsBroadPhaseLayerFilterTable_Create(layers, 2, pairs, 2),
            ..std::mem::zeroed()
        })
    }
}

fn create_jobs(threads: usize) -> *mut JPH_JobSystem {
    unsafe {
        match threads as i32 - 1 {
            // The C API would take a pool of no workers to mean one for each core.
            0 => JPH_JobSystemSingleThreaded_Create(0),
            workers => {
                JPH_JobSystemThreadPool_Create(&JobSystemThreadPoolConfig { numThreads: workers, ..std::mem::zeroed() })
            }
        }
    }
}

impl Engine for Jolt {
    type Form = Shape;
    type Probe = queries::Probe;
    type Id = *mut JPH_Body;

    fn new(scene: &Scene, options: Options) -> Self {
        let [_, moving] = scene.census();
        let max_contacts = CONTACTS_PER_SHAPE * moving.shapes as u32 + 1024;
        let system = create_system(scene.bodies.len() as u32 + 1024, max_contacts);
        unsafe {
            JPH_PhysicsSystem_SetGravity(system, &vector(scene.gravity));
            Self {
                system,
                bodies: JPH_PhysicsSystem_GetBodyInterfaceNoLock(system),
                queries: JPH_PhysicsSystem_GetNarrowPhaseQueryNoLock(system),
                scratch: JPH_TempAllocator_Create(BASE_SCRATCH + SCRATCH_PER_CONTACT * max_contacts),
                jobs: create_jobs(options.threads),
                snapshot: JPH_StateRecorder_Create(),
                listener: scene.events.then(|| Listener::attach(system)),
                allow_sleep: scene.allow_sleep,
                restitution: scene.restitution,
            }
        }
    }

    fn prepare(parts: &[Part]) -> Self::Form {
        Shape::of_parts(parts)
    }

    /// The C API has no way to add bodies in a batch.
    fn add_body(&mut self, body: &Body, form: &Self::Form) -> Self::Id {
        let (motion, layer) = match body.body_type {
            BodyType::Static => (JPH_MotionType_Static, STATIC),
            BodyType::Kinematic => (JPH_MotionType_Kinematic, MOVING),
            BodyType::Dynamic => (JPH_MotionType_Dynamic, MOVING),
        };
        unsafe {
            let def = JPH_BodyCreationSettings_Create3(
                form.0,
                &vector(body.position),
                &quaternion(body.rotation),
                motion,
                layer,
            );
            JPH_BodyCreationSettings_SetLinearVelocity(def, &vector(body.velocity));
            JPH_BodyCreationSettings_SetAngularVelocity(def, &vector(body.angular_velocity));
            JPH_BodyCreationSettings_SetLinearDamping(def, 0.0);
            JPH_BodyCreationSettings_SetAngularDamping(def, 0.0);
            JPH_BodyCreationSettings_SetFriction(def, workloads::FRICTION);
            JPH_BodyCreationSettings_SetRestitution(def, self.restitution);
            JPH_BodyCreationSettings_SetAllowSleeping(def, self.allow_sleep);
            JPH_BodyCreationSettings_SetIsSensor(def, body.sensor);
            if body.continuous {
                JPH_BodyCreationSettings_SetMotionQuality(def, JPH_MotionQuality_LinearCast);
            }
            let made = checked(JPH_BodyInterface_CreateBody(self.bodies, def), "body");
            JPH_BodyCreationSettings_Destroy(def);
            JPH_BodyInterface_AddBody(self.bodies, JPH_Body_GetID(made), JPH_Activation_Activate);
            made
        }
    }

    fn add_joints(&mut self, joints: &[Joint], ids: &[Self::Id]) {
        joints::add_all(self.system, joints, ids);
    }

    fn finish_loading(&mut self) {
        unsafe { JPH_PhysicsSystem_OptimizeBroadPhase(self.system) }
    }

    fn remove_body(&mut self, id: Self::Id) {
        unsafe { JPH_BodyInterface_RemoveAndDestroyBody(self.bodies, JPH_Body_GetID(id)) }
    }

    fn set_velocity(&mut self, id: Self::Id, velocity: Vec3) {
        unsafe { JPH_BodyInterface_SetLinearVelocity(self.bodies, JPH_Body_GetID(id), &vector(velocity)) }
    }

    fn step(&mut self) {
        let error = unsafe { JPH_PhysicsSystem_Update2(self.system, workloads::TIMESTEP, 1, self.scratch, self.jobs) };
        assert_eq!(error, JPH_PhysicsUpdateError_None, "Jolt ran out of room for contacts");
    }

    fn state(&self, id: Self::Id) -> State {
        unsafe {
            let JPH_Quat { x, y, z, w } = written(|out| JPH_Body_GetRotation(id, out));
            State {
                position: lift_vector(written(|out| JPH_Body_GetPosition(id, out))),
                rotation: Quat::from_xyzw(x, y, z, w),
                velocity: lift_vector(written(|out| JPH_Body_GetLinearVelocity(id, out))),
            }
        }
    }

    fn read_events(&mut self, read: impl FnMut(Event)) {
        self.listener.as_ref().expect("the scene has events").drain(read);
    }

    fn probe(geometry: &Geometry) -> Self::Probe {
        queries::Probe::new(geometry)
    }

    fn cast_ray(&self, origin: Vec3, translation: Vec3) -> Option<Hit> {
        queries::cast_ray(self, origin, translation)
    }

    fn cast_shape(&self, probe: &Self::Probe, origin: Vec3, translation: Vec3) -> Option<Hit> {
        probe.cast(self, origin, translation)
    }

    fn count_overlaps(&self, probe: &Self::Probe, position: Vec3, most: usize) -> usize {
        probe.count_overlaps(self, position, most)
    }

    /// The C API cannot clear a recorder.
    fn save(&mut self) {
        unsafe {
            JPH_StateRecorder_Destroy(std::mem::replace(&mut self.snapshot, JPH_StateRecorder_Create()));
            JPH_PhysicsSystem_SaveState(self.system, self.snapshot, JPH_StateRecorderState_All, std::ptr::null(), 0);
        }
    }

    fn restore(&mut self) {
        unsafe {
            JPH_StateRecorder_Rewind(self.snapshot);
            assert!(JPH_PhysicsSystem_RestoreState(self.system, self.snapshot), "Jolt refused its snapshot");
        }
    }
}

impl Drop for Jolt {
    fn drop(&mut self) {
        unsafe {
            JPH_PhysicsSystem_Destroy(self.system);
            JPH_JobSystem_Destroy(self.jobs);
            JPH_TempAllocator_Destroy(self.scratch);
            JPH_StateRecorder_Destroy(self.snapshot);
        }
    }
}
