//! Jolt calls a listener from its workers, so events are queued for the game to read after the step.
//! All `unsafe` is calls into its C API, and its calls back with the queue as their context.

use oxijolt_sys::*;
use std::ffi::c_void;
use std::sync::Mutex;
use workloads::Event;

type Queue = Mutex<Vec<(Event, [JPH_BodyID; 2])>>;

static CALLBACKS: JPH_ContactListener_Procs = JPH_ContactListener_Procs {
    OnContactValidate: None,
    OnContactAdded: Some(on_added),
    OnContactPersisted: None,
    OnContactRemoved: Some(on_removed),
};

/// It must outlive the last step of its system.
pub struct Listener {
    listener: *mut JPH_ContactListener,
    queue: Box<Queue>,
}

impl Listener {
    pub fn attach(system: *mut JPH_PhysicsSystem) -> Self {
        let queue = Box::<Queue>::default();
        unsafe {
            JPH_ContactListener_SetProcs(&CALLBACKS);
            let listener = JPH_ContactListener_Create((&raw const *queue).cast_mut().cast());
            JPH_PhysicsSystem_SetContactListener(system, listener);
            Self { listener, queue }
        }
    }

    pub fn drain(&self, read: impl FnMut(Event)) {
        self.queue.lock().expect("no callback panics").drain(..).map(|(event, _)| event).for_each(read);
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        unsafe { JPH_ContactListener_Destroy(self.listener) }
    }
}

unsafe fn push(queue: *mut c_void, event: Event, bodies: [JPH_BodyID; 2]) {
    unsafe { &*queue.cast::<Queue>() }.lock().expect("no callback panics").push((event, bodies));
}

unsafe extern "C" fn on_added(
    queue: *mut c_void,
    a: *const JPH_Body,
    b: *const JPH_Body,
    _: *const JPH_ContactManifold,
    _: *mut JPH_ContactSettings,
) {
    unsafe {
        let event = if JPH_Body_IsSensor(a) || JPH_Body_IsSensor(b) { Event::Sensed } else { Event::Touched };
        push(queue, event, [JPH_Body_GetID(a), JPH_Body_GetID(b)]);
    }
}

unsafe extern "C" fn on_removed(queue: *mut c_void, pair: *const JPH_SubShapeIDPair) {
    unsafe { push(queue, Event::Parted, [(*pair).Body1ID, (*pair).Body2ID]) }
}
