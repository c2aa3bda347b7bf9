//! Sliding, sticking and rolling.

use crate::support::*;

in_2d_and_3d!(
    a_box_slides_down_a_slope_at_the_coulomb_rate,
    a_box_sticks_below_the_friction_angle,
    a_ball_rolls_down_a_slope_without_slipping,
    a_ball_with_locked_rotation_sticks_like_a_box,
    a_sliding_box_stops_at_the_braking_distance,
    frictions_mix_by_their_geometric_mean,
);

/// A body 1 m tall on a slope that falls toward +X, and the direction down it.
fn on_slope<D: Space>(degrees: f32, def: BodyDef<D>) -> (Scene<D>, BodyId, Vec3) {
    let mut scene = Scene::<D>::new().sleepless();
    let angle = -degrees.to_radians();
    scene.add(
        BodyDef::fixed().shape(D::floor().friction(def.shapes[0].friction.unwrap_or(0.6))).rotation(D::turn(angle)),
    );
    let slope = Quat::from_rotation_z(angle);
    let body = scene.add(def.at(D::place(slope * vec3(0.0, 0.5, 0.0))).rotation(D::turn(angle)));
    scene.run(30);
    (scene, body, slope * Vec3::X)
}

fn speed_gained_in_a_second<D: Space>(scene: &mut Scene<D>, body: BodyId) -> Vec3 {
    let before = scene.velocity(body);
    scene.run(60);
    scene.velocity(body) - before
}

fn a_box_slides_down_a_slope_at_the_coulomb_rate<D: Space>() {
    for (degrees, friction) in [(30.0, 0.0), (30.0, 0.2), (35.0, 0.6)] {
        for kind in [Convex::Box, Convex::Hull] {
            let (mut scene, body, down) = on_slope(degrees, dynamic(kind.shape::<D>(1.0).friction(friction), 0.0, 0.0));
            let (sin, cos) = degrees.to_radians().sin_cos();
            let rate = GRAVITY * (sin - friction * cos);
            let gain = speed_gained_in_a_second(&mut scene, body);
            assert_near!(gain, down * rate, 0.02 * rate, "for a {kind:?} on {degrees}° with friction {friction}");
        }
    }
}

fn a_box_sticks_below_the_friction_angle<D: Space>() {
    // Friction 0.6 holds up to 31°.
    for kind in [Convex::Box, Convex::Hull] {
        let (mut scene, body, _) = on_slope(28.0, dynamic(kind.shape::<D>(1.0), 0.0, 0.0));
        let start = scene.position(body);
        scene.run(300);
        assert_near!(scene.position(body), start, 1e-3, "for a {kind:?}");
    }
}

fn a_ball_rolls_down_a_slope_without_slipping<D: Space>() {
    let (mut scene, ball, down) = on_slope::<D>(20.0, dynamic(Shape::ball(0.5), 0.0, 0.0));
    let rate = GRAVITY * 20f32.to_radians().sin() / (1.0 + D::BALL_INERTIA);
    assert_near!(speed_gained_in_a_second(&mut scene, ball), down * rate, 0.01 * rate);
    assert_near!(-0.5 * scene.spin(ball).z / scene.velocity(ball).length(), 1.0, 0.01);
}

fn a_ball_with_locked_rotation_sticks_like_a_box<D: Space>() {
    let (mut scene, ball, _) = on_slope::<D>(20.0, dynamic(Shape::ball(0.5), 0.0, 0.0).lock_rotation(true));
    let start = scene.position(ball);
    scene.run(300);
    assert_near!(scene.position(ball), start, 1e-3);
    assert_eq!(scene.spin(ball), Vec3::ZERO);
}

/// How far a box slides from the given velocity.
fn slide<D: Space>(floor_friction: f32, box_friction: f32, velocity: Vec3) -> Vec3 {
    let mut scene = Scene::<D>::new();
    scene.add(BodyDef::fixed().shape(D::floor().friction(floor_friction)));
    let body = scene.add(dynamic(D::block(1.0, 0.4, 1.0).friction(box_friction), 0.0, 0.2));
    scene.run(10);
    scene.set_velocity(body, D::lower_vector(velocity)).unwrap();
    scene.run_until_asleep();
    scene.position(body).with_y(0.0)
}

fn a_sliding_box_stops_at_the_braking_distance<D: Space>() {
    let distance = 6.0 * 6.0 / (2.0 * 0.6 * GRAVITY);
    for heading in [Vec3::X, vec3(-1.0, 0.0, 1.0), vec3(2.0, 0.0, -1.0)] {
        let heading = D::flatten(heading).normalize();
        assert_near!(slide::<D>(0.6, 0.6, 6.0 * heading), distance * heading, 0.02 * distance);
    }
}

fn frictions_mix_by_their_geometric_mean<D: Space>() {
    let distance = 6.0 * 6.0 / (2.0 * 0.3 * GRAVITY);
    assert_near!(slide::<D>(0.1, 0.9, 6.0 * Vec3::X).x, distance, 0.02 * distance);
}

#[test]
fn friction_stops_a_box_that_twists_on_the_floor() {
    let mut scene = Scene::<D3>::with_floor();
    let body = scene.add(dynamic(D3::cube(1.0), 0.0, 0.5).angular_velocity(10.0 * Vec3::Y));
    scene.run(15);
    // The torque is μ m g r and the inertia m / 6. The mean arm r is 0.38 for even pressure and 0.71 on the corners.
    let arm = (10.0 - scene.spin(body).y) / (15.0 * STEP) / (6.0 * 0.6 * GRAVITY);
    assert!((0.36..0.74).contains(&arm), "friction acts at {arm} m");
    scene.run_until_asleep();
    assert_near!(scene.position(body), 0.5 * Vec3::Y, 0.01);
}
