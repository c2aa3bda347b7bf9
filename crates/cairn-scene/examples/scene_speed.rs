//! What the scene layer adds to a bare world's step, and the time of its calls.
//!
//! `cargo run --release -p cairn-scene --example scene_speed`

use cairn_scene::*;
use cairn_sim::{BodyType, D2, D3, Executor, Geometry, Ray, World};
use glam::{DVec3, Vec3};
use std::hint::black_box;
use std::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    /// Stacks of ten that never sleep.
    Stacked,
    /// Far apart and weightless. This is the cheapest step that a moving body can have.
    Flying,
    /// Stacks of two, asleep, but for one body.
    Resting,
}

fn add_box<D: Dimension>(scene: &mut Scene, position: DVec3, half: Vec3, body: Rigidbody<D>) -> Entity {
    let entity = scene.spawn();
    scene.insert(entity, Transform { position, ..Transform::default() }).unwrap();
    scene.insert(entity, Collider::new(Geometry::<D>::Box { half_extents: D::lower_vector(half) })).unwrap();
    scene.insert(entity, body).unwrap();
    entity
}

fn build<D: Dimension>(layout: Layout, count: usize) -> Scene {
    let (mut scene, height) = (Scene::new(), if layout == Layout::Resting { 2 } else { 10 });
    let side = if D::DIMENSIONS == 2 { count } else { (count / height).isqrt() + 1 };
    let (gap, gravity_scale, speed) = if layout == Layout::Flying { (3.0, 0.0, 1.0) } else { (1.0, 1.0, 0.0) };
    add_box(&mut scene, DVec3::NEG_Y, Vec3::new(2e5, 1.0, 2e5), Rigidbody::<D>::new(BodyType::Static));
    for index in 0..count {
        let (stack, level) = (index / height, (index % height) as f64);
        let position = DVec3::new(3.0 * (stack % side) as f64, gap * (level + 0.5), 3.0 * (stack / side) as f64);
        let (velocity, allow_sleep) = (D::lower_vector(Vec3::X * speed), layout == Layout::Resting && index > 0);
        let body = Rigidbody::<D> { gravity_scale, velocity, allow_sleep, ..Rigidbody::default() };
        add_box(&mut scene, position, Vec3::splat(0.5), body);
    }
    (0..90).for_each(|_| scene.step().unwrap());
    scene
}

/// In microseconds.
fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    1e6 * start.elapsed().as_secs_f64()
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The two take turns in runs of 16 steps, so each has warm caches and both meet the same noise.
fn compare<D: Dimension>(layout: Layout, count: usize) {
    let (scene, executor) = (build::<D>(layout, count), Executor::single());
    let mut world = World::from(scene.world::<D>().snapshot());
    let mut app = App::new(scene.clone());
    app.system_mut::<PhysicsModule>().unwrap().executor = Executor::single();
    let (mut bare, mut ratios) = (Vec::new(), Vec::new());
    for _ in 0..15 {
        bare.push(time(|| (0..16).for_each(|_| world.step_with(&executor))) / 16.0);
        ratios.push(time(|| (0..16).for_each(|_| app.step().unwrap())) / 16.0 / bare[bare.len() - 1]);
    }
    assert_eq!(world.state_hash(), app.scene().state_hash());
    let (bare, extra) = (median(bare), median(ratios) - 1.0);
    println!("| {}D, {count} {layout:?} | {bare:.1} | {:.1} | {:.1}% |", D::DIMENSIONS, bare * extra, 100.0 * extra);
}

fn calls(count: usize) -> Vec<(&'static str, f64)> {
    let mut scene = build::<D3>(Layout::Stacked, count);
    let (boxes, mut times) = (scene.entities().split_off(1), Vec::new());
    scene.advance(0.02).unwrap();
    let mut each = |name, scene: &mut Scene, call: &dyn Fn(&mut Scene, Entity)| {
        let all = time(|| {
            boxes.iter().for_each(|&entity| call(scene, entity));
            scene.sync().unwrap();
        });
        times.push((name, all / count as f64));
    };
    each("`drawn_pose`", &mut scene, &|scene, entity| _ = black_box(scene.drawn_pose(entity)));
    each("`apply_force`", &mut scene, &|scene, entity| scene.apply_force::<D3>(entity, Vec3::Y).unwrap());
    each("A ray that ignores an entity", &mut scene, &|scene, entity| {
        let ray = Ray::new(scene.get::<Transform>(entity).unwrap().position, Vec3::NEG_Y, 2.0).unwrap();
        black_box(scene.space::<D3>().cast_ray(ray, EntityFilter::new().ignore(entity)));
    });
    each("Editing a transform", &mut scene, &|scene, entity| {
        scene.edit(entity, |transform: &mut Transform| transform.position.x += 0.01).unwrap();
    });
    each("Editing a rigidbody", &mut scene, &|scene, entity| {
        scene.edit(entity, |body: &mut Rigidbody3D| body.linear_damping = 0.1).unwrap();
    });
    each("Adding bounds", &mut scene, &|scene, entity| scene.insert(entity, Bounds::default()).unwrap());
    let (whole, snapshot) = (scene.clone(), scene.snapshot());
    each("`despawn`", &mut scene, &|scene, entity| scene.despawn(entity).unwrap());
    each("Spawning a box", &mut scene, &|scene, entity| {
        let position = DVec3::new(3.0 * f64::from(entity.id() % 300), 9.0, 3.0 * f64::from(entity.id() / 300));
        add_box(scene, position, Vec3::splat(0.5), Rigidbody3D::default());
    });
    let best = |work: &mut dyn FnMut()| (0..3).map(|_| time(&mut *work)).fold(f64::MAX, f64::min);
    times.push(("`snapshot`", best(&mut || _ = black_box(whole.snapshot()))));
    times.push(("`restore`", best(&mut || scene.restore(&snapshot))));
    let down = Ray::new([0.0, 20.0, 0.0], Vec3::NEG_Y, 30.0).unwrap();
    times.push((
        "A ray at bounds",
        best(&mut || _ = black_box(scene.cast_ray(down, RayTarget::Bounds, EntityFilter::new()))),
    ));
    times
}

fn main() {
    println!("| Bodies | Bare step, µs | An app adds, µs | Share |\n|---|---|---|---|");
    for (layout, count) in
        [(Layout::Stacked, 200), (Layout::Stacked, 10_000), (Layout::Flying, 10_000), (Layout::Resting, 100_000)]
    {
        compare::<D2>(layout, count);
        compare::<D3>(layout, count);
    }
    println!("\n| Call, µs | Among 1,000 bodies | Among 100,000 |\n|---|---|---|");
    for ((name, small), (_, large)) in calls(1_000).into_iter().zip(calls(100_000)) {
        println!("| {name} | {small:.2} | {large:.2} |");
    }
}
