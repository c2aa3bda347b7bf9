//! Times queries on small and large worlds: `cargo run --release -p cairn-sim --example query_speed`.

use cairn_sim::glam::{Quat, Vec3};
use cairn_sim::*;
use fastrand::Rng;
use std::time::Instant;

const QUERIES: usize = 10_000;

fn main() -> Result<(), Error> {
    println!("Nanoseconds per query, and the share that hit");
    println!("| World | Ray | Cast ball | Cast capsule | Cast box | Overlap ball | Closest point |");
    println!("|---|---|---|---|---|---|---|");
    for count in [100, 10_000, 100_000] {
        scattered::<D2>(count)?;
        scattered::<D3>(count)?;
    }
    for side in [32, 512] {
        let height = |i: usize| libm::sinf(0.7 * (i % side) as f32) * libm::cosf(0.4 * (i / side) as f32);
        let mut world = World::new();
        let heights: Vec<f32> = (0..side * side).map(height).collect();
        world.add_body(BodyDef::fixed().shape(Shape::height_field(&heights, side, [1.0, 1.0])?))?;
        let (spread, name) = (0.4 * side as f32, format!("Terrain, {} triangles", 2 * (side - 1) * (side - 1)));
        report(&name, &world, |place, way| (place * Vec3::new(spread, 0.5, spread) + 2.5 * Vec3::Y, way.with_y(-0.5)));
    }
    Ok(())
}

fn any_vector(rng: &mut Rng) -> Vec3 {
    2.0 * Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 1.0
}

/// Boxes, balls and capsules of about 1 m, some 3 m apart.
fn scattered<D: Dim>(count: usize) -> Result<(), Error> {
    let (mut world, mut rng) = (World::<D>::new(), Rng::with_seed(1));
    let spread = 1.5 * libm::powf(count as f32, 1.0 / D::DIMENSIONS as f32);
    let shapes = [block(0.5), Shape::ball(0.5), Shape::capsule(0.3, 0.5)];
    for index in 0..count {
        let position = D::lower_point((spread * any_vector(&mut rng)).as_dvec3());
        let turn = Quat::from_scaled_axis(D::lift_spin(D::lower_spin(3.0 * any_vector(&mut rng))));
        world.add_body(
            BodyDef::fixed().at(position).rotation(D::lower_rotation(turn)).shape(shapes[index % 3].clone()),
        )?;
    }
    report(&format!("{}D, {count} bodies", D::DIMENSIONS), &world, |place, way| (spread * place, way));
    Ok(())
}

fn block<D: Dim>(half: f32) -> Shape<D> {
    Shape::new(Geometry::Box { half_extents: D::lower_vector(Vec3::splat(half)) })
}

/// `path` makes an origin and a direction of two random vectors.
fn report<D: Dim>(name: &str, world: &World<D>, path: impl Fn(Vec3, Vec3) -> (Vec3, Vec3)) {
    let (mut rng, filter, upright) = (Rng::with_seed(2), QueryFilter::new(), D::Rotation::default());
    let paths = (0..QUERIES).map(|_| path(any_vector(&mut rng), any_vector(&mut rng)));
    let paths: Vec<_> = paths.map(|(origin, way)| (D::lower_point(origin.as_dvec3()), D::lower_vector(way))).collect();
    let time = |query: &dyn Fn(D::Point, D::Vector) -> Result<bool, Error>| {
        let run = |_| {
            let start = Instant::now();
            let hits = paths.iter().filter(|&&(origin, way)| query(origin, way) == Ok(true)).count();
            (start.elapsed().as_nanos() as usize / QUERIES, 100 * hits / QUERIES)
        };
        let (best, share) = (0..3).map(run).min().unwrap_or_default();
        print!(" {best} ({share}%) |");
    };
    print!("| {name} |");
    time(&|origin, way| Ok(world.cast_ray(Ray::new(origin, way, 50.0)?, filter).is_some()));
    for shape in [Shape::ball(0.3), Shape::capsule(0.3, 0.6), block(0.3)] {
        time(&|origin, way| Ok(world.cast_shape(&shape, upright, Ray::new(origin, way, 5.0)?, filter)?.is_some()));
    }
    time(&|origin, _| Ok(!world.overlap_ball(2.0, origin, filter)?.is_empty()));
    time(&|origin, _| Ok(world.closest_to_point(origin, 50.0, filter)?.is_some()));
    println!();
}
