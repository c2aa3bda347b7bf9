//! Plays one world or scene, and hashes all that a game could see of it.

use crate::space::{Space, any_vector};
use cairn_scene::{App, PhysicsModule};
use cairn_sim::glam::Quat;
use cairn_sim::{Executor, QueryFilter, Ray, Shape, Snapshot, World};
use fastrand::Rng;
use std::fmt::{self, Debug, Display};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

pub struct Hashes {
    /// The last `state_hash`.
    state: u64,
    /// Of the events, the answers to queries and the log.
    answers: u64,
    /// Of a snapshot's bytes, halfway. The run goes on from those, so another platform could have sent them.
    bytes: u64,
}

impl Display for Hashes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x} {:016x} {:016x}", self.state, self.answers, self.bytes)
    }
}

/// `Debug` gives every bit of a float, and the same text for a `usize` of any width.
fn note(answers: &mut Xxh3, answer: impl Debug) {
    answers.update(format!("{answer:?}").as_bytes());
}

pub fn world<D: Space>(mut world: World<D>, steps: u32, executor: &Executor) -> Hashes {
    let (mut answers, mut bytes) = (Xxh3::new(), Vec::new());
    for step in 0..steps {
        if step == steps / 2 {
            bytes = world.snapshot().to_bytes();
            world.restore(&Snapshot::from_bytes(&bytes).unwrap());
        }
        world.step_with(executor);
        note(&mut answers, world.events().contacts());
    }
    world.validate().unwrap();

    let (mut rng, probe) = (Rng::with_seed(1), Shape::capsule(0.2, 0.3));
    for _ in 0..100 {
        let (from, direction) = (D::place(4.0 * any_vector(&mut rng).with_y(3.0)), any_vector(&mut rng).with_y(-3.0));
        let ray = Ray::new(from, D::lower_vector(direction), 20.0).unwrap();
        note(&mut answers, world.cast_ray(ray, QueryFilter::new()));
        note(&mut answers, world.cast_shape(&probe, D::lower_rotation(Quat::IDENTITY), ray, QueryFilter::new()));
    }
    Hashes { state: world.state_hash(), answers: answers.digest(), bytes: xxh3_64(&bytes) }
}

/// Five seconds of a player who holds two arrow keys and now and then jumps.
pub fn app(mut app: App, executor: &Executor) -> Hashes {
    app.system_mut::<PhysicsModule>().unwrap().executor = executor.clone();
    let (mut answers, mut bytes) = (Xxh3::new(), Vec::new());
    ["right", "up"].into_iter().for_each(|key| app.context_mut().input.press(key));
    for step in 0..300 {
        if step == 150 {
            bytes = app.snapshot().unwrap().to_bytes().unwrap();
            app.restore(&app.read_snapshot(&bytes).unwrap()).unwrap();
        }
        let input = &mut app.context_mut().input;
        if step % 70 == 50 {
            input.press("space")
        } else {
            input.release("space")
        }
        app.step().unwrap();
        app.scene().contacts().for_each(|contact| note(&mut answers, contact));
    }
    for message in &app.context().log {
        assert!(message.level != cairn_scene::Level::Error, "{}", message.text);
        note(&mut answers, &message.text);
    }
    Hashes { state: app.scene().state_hash(), answers: answers.digest(), bytes: xxh3_64(&bytes) }
}
