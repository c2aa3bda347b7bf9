//! Chaotic worlds, large enough for threads to share.
//!
//! They use no trigonometry of the standard library and no random `usize`, which differ between platforms.

use crate::space::*;
use cairn_sim::glam::{vec2, vec3};
use cairn_sim::*;
use fastrand::Rng;

fn assorted<D: Space>(rng: &mut Rng) -> Shape<D> {
    let shape = match rng.u8(..4) {
        0 => D::block(0.4 + 0.3 * rng.f32(), 0.5, 0.6),
        1 => Shape::ball(0.2 + 0.15 * rng.f32()),
        2 => Shape::capsule(0.15, 0.2),
        _ => D::hull(&(0..rng.u64(6..16)).map(|_| 0.35 * any_vector(rng)).collect::<Vec<_>>()).unwrap(),
    };
    shape.restitution(if rng.u8(..8) == 0 { 0.6 } else { 0.0 })
}

/// A heap of assorted shapes, stirred by a paddle in a bumpy trough, with jointed chains,
/// a fast shot, and small stacks that fall asleep to one side.
pub fn rockslide<D: Space>() -> World<D> {
    let (mut rng, mut world) = (Rng::with_seed(7), World::<D>::new());
    let (across, deep, count) = if D::DIMENSIONS == 2 { (50, 1, 1200) } else { (12, 10, 960) };
    let half = 0.4 * across as f32 + 1.0;
    let ground = |i: i32| vec2(half * i as f32 / 10.0, if i.abs() > 10 { 12.0 } else { 0.3 * rng.f32() });
    world.add_body(fixed(D::surface(&(-11..=11).map(ground).collect::<Vec<_>>(), 4.0), 0.0, 0.0)).unwrap();
    world.add_body(kinematic(D::block(4.0, 0.3, 6.0), 0.0, 2.6).angular_velocity(D::spin(2.0))).unwrap();
    let mut previous = None;
    for i in 0..count {
        let (x, z, layer) = (i % across, i / across % deep, i / (across * deep));
        let place = 0.8 * vec3((x - across / 2) as f32, layer as f32 + 4.0, (z - deep / 2) as f32);
        let mut def = BodyDef::dynamic().at(D::place(place + 0.03 * any_vector(&mut rng))).shape(assorted(&mut rng));
        if i % 17 == 0 {
            def = def.shape(Shape::ball(0.15).offset(D::vector(0.2, 0.2, 0.0))).angular_damping(0.5);
        }
        let body = world.add_body(def).unwrap();
        if let Some(previous) = previous.replace(body).filter(|_| layer % 4 == 3 && x % 6 != 0) {
            let joint = match x % 3 {
                0 => JointDef::revolute(previous, body).limits(-0.4, 0.4),
                1 if D::DIMENSIONS == 3 => JointDef::spherical(previous, body),
                _ => JointDef::revolute(previous, body),
            };
            world.add_joint(joint.anchors(D::vector(0.4, 0.0, 0.0), D::vector(-0.4, 0.0, 0.0))).unwrap();
        }
    }
    world.add_body(dynamic(Shape::ball(0.1).density(500.0), 1.0, 150.0).velocity(D::vector(0.0, -120.0, 0.0))).unwrap();
    world.add_body(fixed(D::block(400.0, 1.0, 4.0), 250.0, -0.5)).unwrap();
    for i in 0..300 {
        world.add_body(dynamic(D::cube(1.0), 60.0 + 2.0 * (i / 2) as f32, 0.5 + (i % 2) as f32)).unwrap();
    }
    world
}

/// More contacts on one body than there are colours.
pub fn tray<D: Space>() -> World<D> {
    let mut world = World::<D>::new();
    let across = if D::DIMENSIONS == 2 { 500 } else { 25 };
    world.add_body(fixed(D::floor(), 0.0, 0.0)).unwrap();
    world
        .add_body(dynamic(D::block(0.3 * across as f32 + 1.0, 0.4, 8.0), 0.0, 0.3).velocity(D::vector(2.0, 0.0, 0.0)))
        .unwrap();
    for i in 0..500 {
        let place = D::point(0.3 * (i % across - across / 2) as f32, 0.65, 0.3 * (i / across - 10) as f32);
        world.add_body(BodyDef::dynamic().at(place).shape(D::cube(0.2))).unwrap();
    }
    world
}

/// Shapes of these kinds and the common ones, scaled and poured on the ground.
fn rubble<D: Space>(ground: Shape<D>, kinds: &[Shape<D>]) -> World<D> {
    let (mut rng, mut world) = (Rng::with_seed(8), World::<D>::new());
    world.add_body(BodyDef::fixed().shape(ground)).unwrap();
    let (across, deep) = if D::DIMENSIONS == 2 { (30, 1) } else { (6, 6) };
    for i in 0..360 {
        let place =
            vec3((i % across - across / 2) as f32, (i / (across * deep) + 2) as f32, (i / across % deep - 3) as f32);
        let shape =
            kinds.get(rng.u64(..kinds.len() as u64 + 1) as usize).cloned().unwrap_or_else(|| assorted(&mut rng));
        let factors = any_vector(&mut rng).map(|factor| 0.8 * factor.signum() + 0.2 * factor);
        let def = BodyDef::dynamic().at(D::place(place)).angular_velocity(D::lower_spin(3.0 * any_vector(&mut rng)));
        world.add_body(def.shape(shape.scaled(D::lower_vector(factors)).unwrap())).unwrap();
    }
    world
}

pub fn rubble_on_tiles() -> World<D2> {
    let tiles = Tilemap::from_fn(80, 6, [0.5, 0.5], |column, row| row <= column * column % 5).unwrap();
    let hook = [vec2(-0.3, -0.3), vec2(0.3, -0.3), vec2(0.3, 0.3), vec2(0.1, -0.1)];
    let mut kinds = Shape::concave_polygon(&hook, &[]).unwrap();
    kinds.extend([Shape::rounded_rect(0.8, 0.5, 0.15), Shape::segment([-0.3, -0.2], [0.3, 0.2]).unwrap()]);
    rubble(Shape::tilemap(tiles).offset([-20.0, -2.0]), &kinds)
}

pub fn rubble_on_terrain() -> World<D3> {
    let heights: Vec<f32> = (0..900).map(|i| 0.05 * (i * i % 7) as f32).collect();
    let kinds = [Shape::cylinder(0.3, 0.3), Shape::cylinder(0.4, 0.1), Shape::tapered_capsule(0.15, 0.25, 0.2)];
    rubble(Shape::height_field(&heights, 30, [0.8, 0.8]).unwrap(), &kinds)
}

/// Cars that circle and collide on rough ground, among loose boards.
pub fn rally() -> World<D3> {
    let (mut rng, mut world) = (Rng::with_seed(9), World::<D3>::new());
    let heights: Vec<f32> = (0..6400).map(|_| 0.15 * rng.f32()).collect();
    world.add_body(BodyDef::fixed().shape(Shape::height_field(&heights, 80, [1.5, 1.5]).unwrap())).unwrap();
    for i in 0..144 {
        let place = vec3(3.0 * (i % 12 - 6) as f32, 1.0, 6.0 * (i / 12 - 6) as f32);
        let car = world.add_body(BodyDef::dynamic().at(place).shape(Shape::cuboid(1.8, 0.6, 4.2)).mass(900.0)).unwrap();
        let [throttle, steering, handbrake] = any_vector(&mut rng).into();
        world.add_vehicle(car, VehicleDef::car(1.8, 0.6, 4.2)).unwrap();
        world
            .drive(car, VehicleInput { throttle: 2.0 * throttle, steering, handbrake: handbrake - 0.7, brake: 0.0 })
            .unwrap();
        let board = BodyDef::dynamic().at(place + vec3(0.9, -0.75, -2.5)).shape(Shape::cuboid(1.0, 0.1, 0.5));
        world.add_body(board.mass(20.0 * rng.f32())).unwrap();
    }
    world
}
