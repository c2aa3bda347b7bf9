//! One-way platforms, conveyors and rolling resistance.

use crate::support::*;

in_2d_and_3d!(
    a_one_way_platform_is_passed_from_below_and_carries_from_above,
    a_jump_that_falls_short_drops_back,
    a_jump_that_barely_clears_lands,
    a_row_of_one_way_tiles_is_one_platform,
    a_one_way_platform_is_passed_from_the_side,
    a_one_way_platform_stops_a_fast_fall,
    the_solid_side_turns_with_the_body,
    a_conveyor_brings_a_box_to_its_speed,
    a_conveyor_that_starts_wakes_its_load,
    rolling_resistance_stops_a_ball_at_its_rate,
    rolling_resistance_holds_a_ball_on_a_gentle_slope,
);

/// Their top is at y = 0.
fn platforms<D: Space>() -> [Shape<D>; 2] {
    let slab = D::block(4.0, 0.2, 4.0).offset(D::vector(0.0, -0.1, 0.0));
    [slab, D::surface(&[vec2(-2.0, 0.0), vec2(0.0, 0.0), vec2(2.0, 0.0)], 1.0)].map(|shape| shape.one_way(OneWay::Up))
}

fn throw<D: Space>(platform: &Shape<D>, kind: Convex, from: Vec2, velocity: Vec2) -> (Scene<D>, BodyId) {
    let mut scene = Scene::<D>::new();
    scene.add(BodyDef::fixed().shape(platform.clone()));
    let def = dynamic(kind.shape(0.5), from.x, from.y).velocity(D::lower_vector(velocity.extend(0.0)));
    let body = scene.add(def);
    (scene, body)
}

fn cases<D: Space>() -> impl Iterator<Item = (Shape<D>, Convex)> {
    platforms().into_iter().flat_map(|platform| Convex::ALL.map(|kind| (platform.clone(), kind)))
}

fn a_one_way_platform_is_passed_from_below_and_carries_from_above<D: Space>() {
    for (platform, kind) in cases::<D>() {
        for speed in [6.0, 7.0, 20.0] {
            let (mut scene, body) = throw(&platform, kind, vec2(0.3, -1.0), speed * Vec2::Y);
            scene.run(30);
            assert_near!(scene.velocity(body).y, speed - 0.5 * GRAVITY, 0.001, "for a {kind:?}");
            assert_eq!(scene.phases(), [], "for a {kind:?} at {speed}");
            scene.run_until_asleep();
            assert_near!(scene.position(body), vec3(0.3, 0.25, 0.0), 0.02, "for a {kind:?} at {speed}");
            assert_eq!(scene.phases(), [Phase::Enter], "for a {kind:?} at {speed}");
        }
    }
}

fn a_jump_that_falls_short_drops_back<D: Space>() {
    for (platform, kind) in cases::<D>() {
        for apex in [-0.2, 0.0, 0.15] {
            let speed = (2.0 * GRAVITY * (apex + 1.0)).sqrt();
            let (mut scene, body) = throw(&platform, kind, vec2(0.3, -1.0), speed * Vec2::Y);
            scene.run(60);
            assert_near!(scene.velocity(body).y, speed - GRAVITY, 0.001, "for a {kind:?} that reaches {apex}");
        }
    }
}

fn a_one_way_platform_is_passed_from_the_side<D: Space>() {
    for (platform, kind) in cases::<D>() {
        let (mut scene, body) = throw(&platform, kind, vec2(-3.0, -0.05), vec2(30.0, 0.0));
        scene.run(12);
        assert_near!(scene.velocity(body), vec3(30.0, -0.2 * GRAVITY, 0.0), 0.001, "for a {kind:?}");
    }
}

fn a_one_way_platform_stops_a_fast_fall<D: Space>() {
    for (platform, kind) in cases::<D>() {
        let (mut scene, body) = throw(&platform, kind, vec2(0.3, 7.0), vec2(0.0, -120.0));
        scene.run(60);
        assert_near!(scene.position(body).y, 0.25, 0.01, "for a {kind:?}");
    }
}

fn the_solid_side_turns_with_the_body<D: Space>() {
    for (side, passes) in [(-1.0, false), (1.0, true)] {
        let mut scene = Scene::<D>::weightless();
        let gate = D::block(4.0, 0.2, 4.0).one_way(OneWay::Toward(D::vector(0.0, 1.0, 0.0)));
        scene.add(BodyDef::fixed().shape(gate).rotation(D::turn(FRAC_PI_2)));
        let ball = scene.add(dynamic(Shape::ball(0.25), side, 0.0).velocity(D::vector(-3.0 * side, 0.0, 0.0)));
        scene.run(60);
        assert_near!(scene.position(ball).x, if passes { -2.0 } else { -0.35 }, 0.01);
    }
}

fn a_conveyor_brings_a_box_to_its_speed<D: Space>() {
    for belt in [D::floor(), D::tiled_floor(10.0, 1.0)] {
        let (mut scene, velocity) = (Scene::<D>::new(), D::flatten(vec3(3.0, 0.0, 0.4)));
        scene.add(BodyDef::fixed().shape(belt.surface_velocity(D::lower_vector(velocity))));
        let body = scene.add(dynamic(D::block(1.0, 0.4, 1.0), 0.0, 0.2));
        scene.run(15);
        assert_near!(scene.velocity(body), velocity.normalize() * 0.6 * GRAVITY * 0.25, 0.05);
        scene.run(105);
        assert_near!(scene.velocity(body), velocity, 0.01);
    }
}

fn a_conveyor_that_starts_wakes_its_load<D: Space>() {
    for speed in [0.01, 2.0] {
        let mut scene = Scene::<D>::new();
        let belt = scene.add(BodyDef::fixed().shape(D::floor()));
        let body = scene.add(dynamic(D::cube(1.0), 0.0, 0.5));
        scene.run_until_asleep();
        scene.edit_shape(belt, 0, |belt| belt.surface_velocity = D::vector(speed, 0.0, 0.0)).unwrap();
        scene.run(300);
        assert_near!(scene.velocity(body).x, speed, 0.01 * speed);
    }
}

fn rolling_resistance_stops_a_ball_at_its_rate<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let ball = dynamic(Shape::ball(0.25).rolling_resistance(0.1), 0.0, 0.25).velocity(D::vector(2.0, 0.0, 0.0));
    let ball = scene.add(ball.angular_velocity(D::spin(-8.0)));
    scene.run_until_asleep();
    let braking = 0.1 * GRAVITY / (1.0 + D::BALL_INERTIA);
    assert_near!(scene.position(ball).x, 2.0 / braking, 0.03);
}

fn rolling_resistance_holds_a_ball_on_a_gentle_slope<D: Space>() {
    for (slope, rolls) in [(0.08, false), (0.12, true)] {
        let mut scene =
            Scene::<D>::with_floor().with(|settings| settings.gravity = D::vector(10.0 * slope, -10.0, 0.0));
        let ball = scene.add(dynamic(Shape::ball(0.25).rolling_resistance(0.1), 0.0, 0.25));
        scene.run(180);
        assert_eq!(scene.position(ball).x > 0.01, rolls, "{} on {slope}", scene.position(ball));
    }
}

fn a_jump_that_barely_clears_lands<D: Space>() {
    for (platform, kind) in cases::<D>() {
        for clearance in [0.03, 0.06, 0.1, 0.2] {
            let speed = (2.0 * GRAVITY * (1.27 + clearance)).sqrt();
            let (mut scene, body) = throw(&platform, kind, vec2(0.3, -1.0), speed * Vec2::Y);
            scene.run(90);
            assert_near!(scene.position(body).y, 0.25, 0.005, "for a {kind:?} that clears it by {clearance}");
        }
    }
}

fn a_row_of_one_way_tiles_is_one_platform<D: Space>() {
    let mut row = Scene::<D>::new();
    (-2..20).for_each(|i| _ = row.add(fixed(D::block(0.5, 0.2, 4.0).one_way(OneWay::Up), 0.5 * i as f32, -0.1)));
    for (kind, apex) in Convex::ALL.into_iter().flat_map(|kind| [0.1, 0.25, 0.33, 0.6].map(|apex| (kind, apex))) {
        for pace in [0.7, 2.1, 3.5] {
            let (mut scene, speed) = (row.clone(), (2.0 * GRAVITY * (apex + 1.5)).sqrt());
            let def = dynamic(kind.shape(0.8).friction(0.0), 0.0, -1.5).lock_rotation(true);
            let body = scene.add(def.velocity(D::vector(pace, speed, 0.0)));
            scene.run(90);
            let fall = if apex > 0.4 { 0.0 } else { speed - 1.5 * GRAVITY };
            assert_near!(scene.velocity(body), vec3(pace, fall, 0.0), 0.02, "for a {kind:?} that reaches {apex}");
        }
    }
}
