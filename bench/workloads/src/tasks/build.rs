//! Building worlds and shapes.

use super::{fastest, time};
use crate::{Engine, Measurement, Options, Scene, World};

/// With the first step, to which engines put off some of the work.
pub fn world<E: Engine>(scene: &Scene, options: Options, rounds: usize) -> Measurement {
    let seconds = fastest(rounds, || {
        let engine = E::new(scene, options);
        time(|| {
            let mut world = World::load(engine, scene);
            world.engine.step();
            world
        })
    });
    Measurement { seconds, ..Measurement::default() }
}

pub fn forms<E: Engine>(scene: &Scene, rounds: usize) -> Measurement {
    let seconds = fastest(rounds, || time(|| scene.forms.iter().map(|parts| E::prepare(parts)).collect::<Vec<_>>()));
    Measurement { seconds: seconds / scene.forms.len() as f64, ..Measurement::default() }
}
