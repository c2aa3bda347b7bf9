//! Once a world has grown to its work, a step on one thread allocates nothing.
#![cfg(all(feature = "2d", feature = "3d"))]

use cairn_sim::glam::{Quat, Vec3, vec3};
use cairn_sim::{
    BodyDef, CharacterDef, D2, D3, Dim, ExclusionDef, Executor, Geometry, JointDef, Shape, VehicleDef, VehicleInput,
    WaterDef, World,
};

fn block<D: Dim>(size: Vec3) -> Shape<D> {
    Shape::new(Geometry::Box { half_extents: D::lower_vector(0.5 * size) })
}

/// A dynamic body that stays awake.
fn body<D: Dim>(shape: Shape<D>, position: Vec3) -> BodyDef<D> {
    BodyDef { position: D::lower_point(position.as_dvec3()), ..BodyDef::dynamic().shape(shape).allow_sleep(false) }
}

fn stack<D: Dim>() -> World<D> {
    let mut world = World::new();
    world.add_body(BodyDef::fixed().shape(block(vec3(20.0, 1.0, 20.0)))).unwrap();
    for level in 1..=8 {
        world.add_body(body(block(Vec3::ONE), level as f32 * Vec3::Y)).unwrap();
    }
    world
}

fn chain<D: Dim>() -> World<D> {
    let mut world = World::new();
    let mut last = world.add_body(BodyDef::fixed()).unwrap();
    let (along, turn) = (Quat::from_rotation_z(-0.8) * Vec3::X, D::lower_rotation(Quat::from_rotation_z(-0.8)));
    for i in 0..20 {
        let link = body(block(vec3(0.5, 0.1, 0.1)), (0.25 + 0.5 * i as f32) * along).rotation(turn);
        let link = world.add_body(link).unwrap();
        let ends = [if i == 0 { 0.0 } else { 0.25 }, -0.25].map(|x| D::lower_vector(x * Vec3::X));
        world.add_joint(JointDef::revolute(last, link).anchors(ends[0], ends[1])).unwrap();
        last = link;
    }
    world
}

/// A closed, turning box of 100 bodies of every convex kind, whose contacts never stop starting and ending.
fn drum<D: Dim>() -> World<D> {
    let mut world = World::new();
    let mut drum = BodyDef::kinematic().angular_velocity(D::lower_spin(0.8 * Vec3::Z));
    let inside = vec3(9.0, 9.0, 2.0);
    for axis in &Vec3::AXES[..D::DIMENSIONS] {
        for side in [-0.5, 0.5] {
            let wall = block::<D>((inside + 2.0) * (1.0 - axis) + axis);
            drum = drum.shape(wall.offset(D::lower_vector(side * (inside + 1.0) * axis)));
        }
    }
    world.add_body(drum).unwrap();

    let corners = Vec3::AXES.map(|axis| [0.3 * axis, -0.3 * axis].map(D::lower_vector));
    let hull = Shape::convex_hull(corners.as_flattened()).unwrap();
    let shapes = [block(Vec3::splat(0.5)), Shape::ball(0.3), Shape::capsule(0.2, 0.15), hull];
    for i in 0..100 {
        let position = 0.8 * vec3((i % 10) as f32 - 4.5, (i / 10) as f32 - 4.5, 0.1 * (i % 3) as f32);
        world.add_body(body(shapes[i % 4].clone(), position)).unwrap();
    }
    world
}

/// Asserts that 300 steps after the warm-up allocate nothing. Returns how many events they had.
#[track_caller]
fn assert_steady<D: Dim>(mut world: World<D>, warm_up: usize) -> usize {
    let executor = Executor::single();
    (0..warm_up).for_each(|_| world.step_with(&executor));
    let mut events = 0;
    let allocations = allocation_counter::measure(|| {
        for _ in 0..300 {
            world.step_with(&executor);
            events += world.events().contacts().len();
        }
    });
    assert_eq!(allocations.count_total, 0, "in {}D", D::DIMENSIONS);
    assert!(world.awake_count() > 0);
    events
}

#[test]
fn an_awake_stack_allocates_nothing() {
    assert_steady(stack::<D2>(), 60);
    assert_steady(stack::<D3>(), 60);
}

#[test]
fn a_swinging_chain_allocates_nothing() {
    assert_steady(chain::<D2>(), 600);
    assert_steady(chain::<D3>(), 600);
}

#[test]
fn a_churning_drum_allocates_nothing() {
    assert!(assert_steady(drum::<D2>(), 3000) > 300);
    assert!(assert_steady(drum::<D3>(), 3000) > 300);
}

#[test]
fn characters_on_a_platform_allocate_nothing() {
    fn ferry<D: Dim>() -> World<D> {
        let mut world = World::new();
        let deck = BodyDef::kinematic().shape(block(vec3(20.0, 1.0, 20.0)));
        world.add_body(deck.velocity(D::lower_vector(Vec3::X))).unwrap();
        for x in [0.0, 0.62, 5.0] {
            let position = D::lower_point(vec3(x, 2.0, 0.0).as_dvec3());
            world.add_character(CharacterDef { position, ..CharacterDef::capsule(0.3, 0.6).driven(true) }).unwrap();
        }
        world
    }
    assert_steady(ferry::<D2>(), 60);
    assert_steady(ferry::<D3>(), 60);
}

fn harbour<D: Dim>() -> World<D> {
    let mut world = World::new();
    world.add_water(WaterDef::new().size([900.0, 50.0])).unwrap();
    for (i, shape) in [block(Vec3::splat(0.5)), Shape::ball(0.3), Shape::capsule(0.2, 0.15)].into_iter().enumerate() {
        let id = world.add_body(body(shape, Vec3::X * 100.0 * i as f32).buoyancy(2.0)).unwrap();
        world.add_exclusion(ExclusionDef::cuboid(D::lower_vector(Vec3::ONE)).owner(id)).unwrap();
    }
    world
}

#[test]
fn bodies_in_waves_allocate_nothing() {
    assert_steady(harbour::<D2>(), 600);
    assert_steady(harbour::<D3>(), 600);
}

#[test]
fn a_car_that_circles_on_and_off_a_platform_allocates_nothing() {
    let mut world = World::<D3>::new();
    world.add_body(BodyDef::fixed().shape(Shape::height_field(&[0.0; 900], 30, [2.0, 2.0]).unwrap())).unwrap();
    world.add_body(BodyDef::kinematic().shape(block(vec3(6.0, 0.1, 6.0)))).unwrap();
    let car = world.add_body(body(block(vec3(1.8, 0.6, 4.2)), Vec3::Y)).unwrap();
    world.add_vehicle(car, VehicleDef::car(1.8, 0.6, 4.2).top_speed(5.0)).unwrap();
    world.drive(car, VehicleInput::new().throttle(1.0).steering(1.0)).unwrap();
    assert_steady(world, 3000);
}
