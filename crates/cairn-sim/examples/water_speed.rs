//! What floating adds to a step, on one thread: `cargo run --release --example water_speed`.
//!
//! The same bodies step in default waves, and without water: adrift with no contact at all, and lying on a floor.

use cairn_sim::glam::Vec3;
use cairn_sim::*;
use std::time::Instant;

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Waves,
    Adrift,
    Floor,
}

/// The median time of a step, in microseconds.
fn step_time<D: Dim>(shape: &Shape<D>, count: usize, setting: Setting) -> Result<f64, Error> {
    let mut world = World::<D>::with_settings(Settings { allow_sleep: false, ..Settings::default() })?;
    match setting {
        Setting::Waves => drop(world.add_water(WaterDef::new().size([1e6, 1e6]))?),
        Setting::Adrift => world.set_gravity(D::Vector::default())?,
        Setting::Floor => {
            let floor = Geometry::Box { half_extents: D::lower_vector(Vec3::new(3e5, 0.5, 400.0)) };
            world.add_body(BodyDef::fixed().shape(Shape::new(floor).offset(D::lower_vector(Vec3::NEG_Y))))?;
        }
    }
    let rows = if D::DIMENSIONS == 2 { 1 } else { 70 };
    for i in 0..count {
        let position = 4.0 * Vec3::new((i / rows) as f32, 0.0, (i % rows) as f32);
        world.add_body(BodyDef::dynamic().at(D::lower_point(position.into())).shape(shape.clone()).buoyancy(2.0))?;
    }
    let executor = Executor::single();
    let mut time = |_| {
        let start = Instant::now();
        world.step_with(&executor);
        1e6 * start.elapsed().as_secs_f64()
    };
    let mut times: Vec<f64> = (0..90).map(&mut time).skip(30).collect();
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

fn report<D: Dim>() -> Result<(), Error> {
    let block = Shape::new(Geometry::Box { half_extents: D::lower_vector(Vec3::new(0.6, 0.3, 0.5)) });
    let tips = Vec3::AXES.map(|axis| [0.5 * axis, -0.5 * axis].map(D::lower_vector));
    let hull = Shape::convex_hull(tips.as_flattened())?;
    let (ball, capsule) = (Shape::ball(0.5), Shape::capsule(0.3, 0.2));
    let cases = [
        ("boxes", &block, 500),
        ("boxes", &block, 5000),
        ("boxes", &block, 50_000),
        ("balls", &ball, 5000),
        ("hulls", &hull, 5000),
        ("capsules", &capsule, 5000),
    ];
    for (name, shape, count) in cases {
        let [waves, adrift, floor] =
            [Setting::Waves, Setting::Adrift, Setting::Floor].map(|at| step_time::<D>(shape, count, at));
        let (waves, adrift, floor) = (waves?, adrift?, floor?);
        println!(
            "{}D {count:>6} {name:<9} in waves {waves:>7.0} µs   adrift {adrift:>7.0} µs   on a floor {floor:>7.0} µs",
            D::DIMENSIONS
        );
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    report::<D2>()?;
    report::<D3>()
}
