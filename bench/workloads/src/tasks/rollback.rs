//! Snapshots, as a networked game uses them.

use super::{fastest, time};
use crate::judge::judge;
use crate::{Engine, Measurement, Options, Scene, World};

const STEPS_PER_FRAME: usize = 8;

fn saved_world<E: Engine>(scene: &Scene, options: Options, warm_up: usize) -> World<'_, E> {
    let mut world = World::load(E::new(scene, options), scene);
    world.run(warm_up);
    world.engine.save();
    world
}

/// A step comes before each call, so that there is always something new to copy.
pub fn snapshot<E: Engine>(scene: &Scene, options: Options, warm_up: usize, rounds: usize) -> Measurement {
    let mut world = saved_world::<E>(scene, options, warm_up);
    let seconds = fastest(rounds, || {
        world.engine.step();
        let (saving, saved) = (time(|| world.engine.save()), world.states());
        world.engine.step();
        let restoring = time(|| world.engine.restore());
        assert!(world.states() == saved, "the restore did not bring back the saved state");
        saving + restoring
    });
    Measurement { seconds, ..Measurement::default() }
}

/// In each frame the input for the oldest step arrives, so the snapshot moves on by one step.
pub fn frames<E: Engine>(scene: &Scene, options: Options, warm_up: usize, frames: usize) -> Measurement {
    let mut world = saved_world::<E>(scene, options, warm_up);
    let seconds = time(|| {
        for _ in 0..frames {
            world.engine.restore();
            world.engine.step();
            world.engine.save();
            world.run(STEPS_PER_FRAME - 1);
        }
    });
    Measurement { seconds: seconds / frames as f64, figures: judge(scene, &world.states()), ..Measurement::default() }
}
