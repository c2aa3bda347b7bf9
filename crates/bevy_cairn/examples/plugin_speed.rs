//! Times a frame of one step with the plugin, less an empty app's frame, beside the step of a bare world.

use bevy_app::App;
use bevy_cairn::PhysicsThreads;
use bevy_cairn::cairn::glam::Vec3;
use bevy_cairn::cairn::{BodyDef, Executor, Settings, World};
use bevy_cairn::prelude::*;
use bevy_cairn::{Collider, Dimension, Rigidbody, ToBevy};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use std::time::{Duration, Instant};

const BODIES: usize = 10_000;
const STEP: Duration = Duration::from_micros(15_625);

fn empty_app() -> App {
    let mut app = App::new();
    app.add_plugins(TimePlugin).insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
    app
}

/// Boxes in stacks of `height`, which never sleep. Without a floor they fall freely.
fn compare<D: Dimension>(name: &str, height: usize, has_floor: bool) -> Result<(), Box<dyn std::error::Error>> {
    let settings = Settings { allow_sleep: false, fixed_timestep: STEP.as_secs_f32(), ..Settings::default() };
    let (mut world, mut app, mut empty) = (World::<D>::with_settings(settings)?, empty_app(), empty_app());
    app.add_plugins(CairnPlugin).insert_resource(PhysicsThreads(Executor::single()));
    app.insert_resource(PhysicsSettings { allow_sleep: false, ..PhysicsSettings::default() });
    let mut add = |body_type: BodyType, center: Vec3, half: Vec3| {
        let geometry = Geometry::<D>::Box { half_extents: D::lower_vector(half) };
        let place = Transform::from_translation(center.to_bevy());
        app.world_mut().spawn((Rigidbody::<D>::new(body_type), Collider::<D>::new(geometry.clone()), place));
        world.add_body(
            BodyDef::default().body_type(body_type).at(D::lower_point(center.into())).shape(Shape::new(geometry)),
        )
    };
    if has_floor {
        add(BodyType::Static, Vec3::new(0.0, -0.5, 0.0), Vec3::new(BODIES as f32, 0.5, 5.0))?;
    }
    for i in 0..BODIES {
        add(BodyType::Dynamic, Vec3::new(2.0 * (i / height) as f32, 0.5 + (i % height) as f32, 0.0), Vec3::splat(0.5))?;
    }

    // Frames then end in the middle of a step, as a game's do.
    app.world_mut().resource_mut::<Time<Fixed>>().accumulate_overstep(STEP / 2);

    let executor = Executor::single();
    let mut frames: [&mut dyn FnMut(); 3] =
        [&mut || world.step_with(&executor), &mut || app.update(), &mut || empty.update()];
    let mut best = [f64::MAX; 3];
    for _ in 0..40 {
        for (frame, best) in frames.iter_mut().zip(&mut best) {
            let start = Instant::now();
            (0..8).for_each(|_| frame());
            *best = best.min(start.elapsed().as_secs_f64() * 1e6 / 8.0);
        }
    }
    let (bare, added) = (best[0], best[1] - best[2] - best[0]);
    println!(
        "{}D, {name}: the step takes {bare:.0} µs, and the plugin adds {added:.0} µs ({:.0}%)",
        D::DIMENSIONS,
        100.0 * added / bare
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    compare::<D2>("stacked", 5, true)?;
    compare::<D3>("stacked", 5, true)?;
    compare::<D2>("falling", 1, false)?;
    compare::<D3>("falling", 1, false)
}
