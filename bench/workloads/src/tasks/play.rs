//! Stepping a scene.

use super::time;
use crate::judge::judge;
use crate::memory::resident_bytes;
use crate::{Engine, Event, Figure, Job, Measurement, Scene, World};

pub fn play<E: Engine>(scene: &Scene, job: &Job, warm_up: usize, steps: usize) -> Measurement {
    // Filled now, so that its pages do not count as the engine's.
    let mut times = vec![f64::NAN; steps];
    let (mut touches, mut sensed, mut stages) = (0, 0, Vec::new());
    let timed_steps = (steps - warm_up) as f64;

    let memory_before = resident_bytes();
    let mut world = World::load(E::new(scene, job.options), scene);
    for (step, seconds) in times.iter_mut().enumerate() {
        *seconds = time(|| {
            scene.edits_before(step).for_each(|(index, edit)| world.edit(index, edit));
            world.engine.step();
            if scene.events {
                world.engine.read_events(|event| {
                    touches += u32::from(event == Event::Touched);
                    sensed += u32::from(event == Event::Sensed);
                });
            }
        });
        if job.options.stages && step >= warm_up {
            let laps = world.engine.stage_times();
            stages.resize(laps.len(), (String::new(), 0.0));
            for (mean, (name, lap)) in stages.iter_mut().zip(laps) {
                *mean = (name, mean.1 + lap.as_secs_f64() / timed_steps);
            }
        }
    }
    let growth = resident_bytes().zip(memory_before).map(|(after, before)| after - before);

    let states = world.states();
    let mut figures = judge(scene, &states);
    figures.extend([(Figure::Touches, touches.into()), (Figure::Sensed, sensed.into())]);
    let poses = scene.moving().map(|index| (states[index].position.to_array(), states[index].rotation.to_array()));
    let times = &mut times[warm_up..];
    times.sort_by(f64::total_cmp);
    Measurement {
        seconds: times.iter().sum::<f64>() / timed_steps,
        slowest_step: Some(times[times.len() - times.len().div_ceil(100)]),
        bytes_per_body: growth.map(|bytes| bytes / scene.bodies.len() as f64),
        figures,
        stages,
        poses: if job.poses { poses.collect() } else { Vec::new() },
    }
}
