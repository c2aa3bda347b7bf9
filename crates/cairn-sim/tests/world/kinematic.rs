//! Bodies that move by their velocity alone.

use crate::support::*;

in_2d_and_3d!(
    a_kinematic_body_follows_its_velocity_through_everything,
    a_platform_carries_its_rider,
    a_lift_keeps_its_rider_on_a_swaying_path,
    a_pusher_moves_a_sleeping_box_and_is_not_slowed,
    a_bat_returns_a_perfect_ball_at_twice_its_speed,
);

fn a_kinematic_body_follows_its_velocity_through_everything<D: Space>() {
    let mut scene = Scene::<D>::new();
    scene.add(fixed(D::cube(1.0), 2.0, 0.0));
    scene.add(kinematic(D::cube(1.0), 4.0, 0.0));
    let def = kinematic(D::cube(1.0), 0.0, 0.0).velocity(D::vector(6.0, 0.0, 0.0)).angular_velocity(D::spin(40.0));
    let body = scene.add(def);
    scene.run(60);
    assert_near!(scene.position(body), 6.0 * Vec3::X, 1e-4);
    assert_near!(scene.angle(body), 40.0 - 6.0 * TAU, 1e-3);
    assert_eq!(scene.phases(), []);
}

fn a_platform_carries_its_rider<D: Space>() {
    for shape in [D::floor(), D::tiled_floor(2.0, 0.5)] {
        let mut scene = Scene::<D>::new();
        let platform = scene.add(kinematic(shape, 0.0, 0.0).velocity(D::vector(2.0, 0.0, 0.0)));
        let rider = scene.add(dynamic(D::block(1.0, 0.4, 1.0), 0.0, 0.2));
        scene.run(600);
        assert_near!(scene.velocity(rider), 2.0 * Vec3::X, 0.01);
        // It slips back by v² / (2 μ g) while friction brings it up to speed.
        let slip = 2.0 * 2.0 / (2.0 * 0.6 * GRAVITY);
        assert_near!(scene.position(rider) - scene.position(platform), vec3(-slip, 0.2, 0.0), 0.02);
    }
}

fn a_lift_keeps_its_rider_on_a_swaying_path<D: Space>() {
    let mut scene = Scene::<D>::new();
    let lift = scene.add(kinematic(D::block(4.0, 1.0, 4.0), 0.0, -0.5));
    let rider = scene.add(dynamic(D::block(1.0, 0.4, 1.0), 0.0, 0.2));
    for step in 0..600 {
        // The acceleration is at most 1 m/s², well within what friction and gravity can give.
        let speed = (step as f32 * STEP).sin();
        scene.set_velocity(lift, D::vector(speed, speed, 0.0)).unwrap();
        scene.run(1);
        assert_near!(scene.position(rider) - scene.position(lift), 0.7 * Vec3::Y, 0.01, "at step {step}");
    }
}

fn a_pusher_moves_a_sleeping_box_and_is_not_slowed<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let cargo = scene.add(dynamic(D::cube(1.0), 0.0, 0.5).mass(1000.0));
    scene.run_until_asleep();
    let pusher = scene.add(kinematic(D::cube(2.0), -2.5, 1.0).velocity(D::vector(1.0, 0.0, 0.0)));
    scene.run(240);
    assert_eq!(scene.velocity(pusher), Vec3::X);
    assert_near!(scene.position(pusher), vec3(1.5, 1.0, 0.0), 1e-3);
    assert_near!(scene.position(cargo), vec3(3.0, 0.5, 0.0), 0.02);
}

fn a_bat_returns_a_perfect_ball_at_twice_its_speed<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    scene.add(kinematic(D::cube(1.0), -2.0, 0.0).velocity(D::vector(5.0, 0.0, 0.0)));
    let ball = scene.add(dynamic(Shape::ball(0.25).restitution(1.0), 0.0, 0.0));
    scene.run(30);
    assert_near!(scene.velocity(ball), 10.0 * Vec3::X, 0.1);
}

#[test]
fn a_turntable_carries_its_rider_around() {
    let mut scene = Scene::<D3>::new();
    let table = scene.add(kinematic(D3::block(6.0, 1.0, 6.0), 0.0, -0.5).angular_velocity(Vec3::Y));
    let rider = scene.add(dynamic(D3::cube(0.5), 1.0, 0.25).velocity(-Vec3::Z).angular_velocity(Vec3::Y));
    scene.watch(600, |scene| assert_near!(scene.position(rider), scene.locate(table, vec3(1.0, 0.75, 0.0)), 0.02));
}
