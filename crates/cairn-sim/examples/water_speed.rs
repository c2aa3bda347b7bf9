//! What floating adds to a step, on one thread: `cargo run --release --example water_speed [NAME]`.
//!
//! The same bodies step in default waves, and without water: adrift with no contact at all, and lying on a floor.
//! Floating adds the time in waves less the time adrift.

use cairn_sim::glam::Vec3;
use cairn_sim::*;
use std::time::Instant;

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Waves,
    Adrift,
    Floor,
}

struct Case<D: Dim> {
    name: &'static str,
    shapes: Vec<Shape<D>>,
    count: usize,
    /// The water is cut into this many strips, and as many bodies have an exclusion.
    pieces: usize,
}

/// The median time of a step, in microseconds.
fn step_time<D: Dim>(case: &Case<D>, setting: Setting) -> Result<f64, Error> {
    let mut world = World::<D>::with_settings(Settings { allow_sleep: false, ..Settings::default() })?;
    let rows = if D::DIMENSIONS == 2 { 1 } else { 70 };
    let width = (4 * (case.count / rows) + 8) as f32 / case.pieces as f32;
    match setting {
        Setting::Waves => {
            for piece in 0..case.pieces {
                let center = D::lower_point((Vec3::X * (width * (piece as f32 + 0.5) - 4.0)).into());
                world.add_water(WaterDef::new().at(center).size([width, 1e3]))?;
            }
        }
        Setting::Adrift => world.set_gravity(D::Vector::default())?,
        Setting::Floor => {
            let floor = Geometry::Box { half_extents: D::lower_vector(Vec3::new(3e5, 0.5, 400.0)) };
            world.add_body(BodyDef::fixed().shape(Shape::new(floor).offset(D::lower_vector(Vec3::NEG_Y))))?;
        }
    }
    for i in 0..case.count {
        let position = D::lower_point((4.0 * Vec3::new((i / rows) as f32, 0.0, (i % rows) as f32)).into());
        let id =
            world.add_body(BodyDef { shapes: case.shapes.clone(), ..BodyDef::dynamic().at(position).buoyancy(2.0) })?;
        if setting == Setting::Waves && case.pieces > 1 && i % (case.count / case.pieces) == 0 {
            world.add_exclusion(ExclusionDef::cuboid(D::lower_vector(Vec3::ONE)).owner(id))?;
        }
    }
    let executor = Executor::single();
    let mut time = |_| {
        let start = Instant::now();
        world.step_with(&executor);
        1e6 * start.elapsed().as_secs_f64()
    };
    let mut times: Vec<f64> = (0..120).map(&mut time).skip(60).collect();
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

/// Points spread evenly over a circle or sphere.
fn rock<D: Dim>(corners: usize) -> Result<Shape<D>, Error> {
    let corner = |i: usize| {
        let z = if D::DIMENSIONS == 2 { 0.0 } else { (2 * i + 1) as f32 / corners as f32 - 1.0 };
        let (sin, cos) = libm::sincosf(2.4 * i as f32);
        D::lower_vector(0.5 * (Vec3::new(cos, sin, 0.0) * (1.0 - z * z).sqrt()).with_z(z))
    };
    Shape::convex_hull(&(0..corners).map(corner).collect::<Vec<_>>())
}

fn cases<D: Dim>() -> Result<Vec<Case<D>>, Error> {
    let half_extents = D::lower_vector(Vec3::new(0.6, 0.3, 0.5));
    let (block, ball) = (Shape::new(Geometry::Box { half_extents }), Shape::ball(0.5));
    let capsule = Shape::capsule(0.3, 0.2);
    let beside = |shape: &Shape<D>, x: f32| shape.clone().offset(D::lower_vector(Vec3::X * x));
    let case = |name, shapes: &[Shape<D>]| Case { name, shapes: shapes.to_vec(), count: 5000, pieces: 1 };
    let mut cases = vec![
        case("boxes", std::slice::from_ref(&block)),
        case("balls", &[ball]),
        case("capsules", std::slice::from_ref(&capsule)),
        case("hulls of 8 corners", &[rock(8)?]),
        case("hulls of 32 corners", &[rock(32)?]),
        case("compounds of 3", &[block.clone(), beside(&capsule, -0.9), beside(&rock(8)?, 1.1)]),
    ];
    if D::DIMENSIONS == 2 {
        cases.push(case("rounded boxes", &[Shape::new(Geometry::RoundedBox { half_extents, radius: 0.1 })]));
    } else {
        let tapered = Geometry::TaperedCapsule { top_radius: 0.2, bottom_radius: 0.3, half_height: 0.2 };
        cases.push(case("cylinders", &[Shape::new(Geometry::Cylinder { radius: 0.4, half_height: 0.3 })]));
        cases.push(case("tapered capsules", &[Shape::new(tapered)]));
    }
    let boxes = |name| case(name, std::slice::from_ref(&block));
    cases.push(Case { pieces: 500, ..boxes("boxes, 500 waters and holds") });
    cases.extend([500, 50_000].map(|count| Case { count, ..boxes("boxes") }));
    Ok(cases)
}

fn report<D: Dim>(wanted: &str) -> Result<(), Error> {
    for case in cases::<D>()? {
        let name = format!("{}D {} {}", D::DIMENSIONS, case.count, case.name);
        if name.contains(wanted) {
            let [waves, adrift, floor] =
                [Setting::Waves, Setting::Adrift, Setting::Floor].map(|setting| step_time(&case, setting));
            let (waves, adrift, floor) = (waves?, adrift?, floor?);
            let added = waves - adrift;
            println!("{name:<36} waves {waves:>6.0}  adrift {adrift:>5.0}  added {added:>5.0}  floor {floor:>6.0} µs");
        }
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    report::<D2>(&wanted)?;
    report::<D3>(&wanted)
}
