//! Momentum and restitution.

use crate::support::*;

in_2d_and_3d!(
    a_head_on_collision_gives_the_textbook_velocities,
    a_glancing_collision_keeps_momentum_and_angular_momentum,
    a_perfect_ball_keeps_its_height,
    a_half_elastic_ball_rises_a_quarter_and_comes_to_rest,
    no_shape_bounces_higher_than_it_fell,
    a_fast_ball_rebounds_by_its_restitution,
    a_perfect_ball_keeps_its_speed_in_a_closed_room,
    a_row_of_balls_passes_the_speed_along,
    a_row_of_touching_balls_gains_no_energy,
    a_ball_bounces_off_a_crate_as_off_the_floor,
    friction_acts_through_the_whole_bounce,
    welded_boxes_bounce_as_one,
    a_ball_rebounds_from_a_hinged_door,
);

fn bouncy<D: Space>(shape: Shape<D>, restitution: f32) -> Shape<D> {
    shape.friction(0.0).restitution(restitution)
}

fn a_head_on_collision_gives_the_textbook_velocities<D: Space>() {
    for kind in Convex::ALL {
        for restitution in [0.0, 0.5, 1.0] {
            let mut scene = Scene::<D>::weightless();
            // The larger restitution counts, so one shape's is enough.
            let light = dynamic(bouncy(kind.shape(1.0), restitution), -2.0, 0.0).mass(1.0);
            let light = scene.add(light.velocity(D::vector(6.0, 0.0, 0.0)));
            let heavy = dynamic(bouncy(kind.shape(1.0), 0.0), 2.0, 0.0).mass(3.0);
            let heavy = scene.add(heavy.velocity(D::vector(1.0, 0.0, 0.0)));
            scene.run(60);

            let (light, heavy) = (scene.velocity(light), scene.velocity(heavy));
            assert_near!(light + 3.0 * heavy, 9.0 * Vec3::X, 0.009, "for {kind:?} at {restitution}");
            assert_near!(heavy.x - light.x, 5.0 * restitution, 0.05, "for {kind:?} at {restitution}");
        }
    }
}

fn a_glancing_collision_keeps_momentum_and_angular_momentum<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let ball = dynamic(Shape::ball(0.5).restitution(0.5), -2.0, 0.4).mass(2.0).velocity(D::vector(3.0, 0.0, 0.0));
    let ball = scene.add(ball);
    let cube = scene.add(dynamic(D::cube(1.0), 0.0, 0.0).mass(3.0).rotation(D::turn(0.3)));
    let totals = |scene: &Scene<D>| {
        let (mut linear, mut angular) = (Vec3::ZERO, Vec3::ZERO);
        for (id, mass, inertia) in [(ball, 2.0, 0.25 * D::BALL_INERTIA), (cube, 3.0, 1.0 / 6.0)] {
            linear += mass * scene.velocity(id);
            angular += mass * (scene.position(id).cross(scene.velocity(id)) + inertia * scene.spin(id));
        }
        (linear, angular)
    };
    let before = totals(&scene);
    scene.run(90);
    assert!(scene.spin(cube).length() > 0.1, "the blow must turn the cube");
    assert_near!(totals(&scene).0, before.0, 0.001 * before.0.length());
    assert_near!(totals(&scene).1, before.1, 0.02 * before.1.length());
}

/// Drops a shape 0.5 m tall by 2 m, and lists how high it rises after each bounce.
fn bounce_heights<D: Space>(kind: Convex, restitution: f32, steps: usize) -> (Scene<D>, Vec<f32>) {
    let mut scene = Scene::<D>::new();
    scene.add(BodyDef::fixed().shape(bouncy(D::floor(), restitution)));
    let body = scene.add(dynamic(bouncy(kind.shape(0.5), restitution), 0.0, 2.25));
    let (mut heights, mut was_rising) = (Vec::new(), false);
    scene.watch(steps, |scene| {
        let rising = scene.velocity(body).y > 0.0;
        if was_rising && !rising {
            heights.push(scene.position(body).y - 0.25);
        }
        was_rising = rising;
    });
    (scene, heights)
}

fn a_perfect_ball_keeps_its_height<D: Space>() {
    let (_, heights) = bounce_heights::<D>(Convex::Ball, 1.0, 1200);
    assert!(heights.iter().all(|&height| height <= 2.04) && heights[9] >= 1.8, "{heights:?}");
}

fn a_half_elastic_ball_rises_a_quarter_and_comes_to_rest<D: Space>() {
    let (scene, heights) = bounce_heights::<D>(Convex::Ball, 0.5, 600);
    assert_near!(heights[0], 0.5, 0.05);
    assert_eq!(scene.awake_count(), 0);
}

fn no_shape_bounces_higher_than_it_fell<D: Space>() {
    for kind in Convex::ALL {
        let (_, heights) = bounce_heights::<D>(kind, 1.0, 1200);
        assert!(heights[0] >= 1.8 && heights.iter().all(|&height| height <= 2.04), "{kind:?}: {heights:?}");
    }
}

fn a_fast_ball_rebounds_by_its_restitution<D: Space>() {
    for speed in [5.0, 30.0, 200.0] {
        for start in 0..10 {
            let mut scene = Scene::<D>::weightless();
            scene.add(fixed(bouncy(D::block(1.0, 10.0, 10.0), 0.8), 0.6, 0.0));
            let x = -speed * STEP * (2.0 + 0.1 * start as f32);
            let ball = scene.add(dynamic(bouncy(Shape::ball(0.1), 0.8), x, 0.0).velocity(D::vector(speed, 0.0, 0.0)));
            scene.run(10);
            assert_near!(scene.velocity(ball) / speed, -0.8 * Vec3::X, 0.01, "at {speed} m/s from start {start}");
        }
    }
}

fn a_perfect_ball_keeps_its_speed_in_a_closed_room<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    for side in [-2.5, 2.5] {
        scene.add(fixed(bouncy(D::block(1.0, 6.0, 6.0), 1.0), side, 0.0));
        scene.add(fixed(bouncy(D::block(6.0, 1.0, 6.0), 1.0), 0.0, side));
    }
    let ball = scene.add(dynamic(bouncy(Shape::ball(0.1), 1.0), 0.0, 0.0).velocity(D::vector(24.0, 18.0, 0.0)));
    scene.watch(3600, |scene| assert!(scene.position(ball).abs().max_element() < 2.0, "{}", scene.position(ball)));
    assert_near!(scene.velocity(ball).length(), 30.0, 0.3);
}

/// Five perfect 1 kg balls, of which the first moves at 2 m/s.
fn row_of_balls<D: Space>(gap: f32) -> (Scene<D>, [BodyId; 5]) {
    let mut scene = Scene::<D>::weightless();
    let ball = |i: usize| dynamic(bouncy(Shape::ball(0.25), 1.0), i as f32 * (0.5 + gap), 0.0).mass(1.0);
    let balls = std::array::from_fn(|i| scene.add(ball(i)));
    scene.set_velocity(balls[0], D::vector(2.0, 0.0, 0.0)).unwrap();
    (scene, balls)
}

fn a_row_of_balls_passes_the_speed_along<D: Space>() {
    for (gap, speed) in [0.05, 0.025].into_iter().flat_map(|gap| [2.0, 5.0, 20.0].map(|speed| (gap, speed))) {
        let (mut scene, balls) = row_of_balls::<D>(gap);
        scene.set_velocity(balls[0], D::vector(speed, 0.0, 0.0)).unwrap();
        scene.run(120);
        let shares = balls.map(|ball| scene.velocity(ball).x / speed);
        for (share, expected) in shares.into_iter().zip([0.0, 0.0, 0.0, 0.0, 1.0]) {
            assert_near!(share, expected, 0.02, "in {shares:?}, {gap} apart at {speed}");
        }
    }
}

fn a_row_of_touching_balls_gains_no_energy<D: Space>() {
    let (mut scene, balls) = row_of_balls::<D>(0.0);
    scene.watch(120, |scene| {
        let velocities = balls.map(|ball| scene.velocity(ball));
        assert_near!(velocities.iter().sum::<Vec3>(), 2.0 * Vec3::X, 0.002, "at step {}", scene.step_count());
        let energy: f32 = velocities.iter().map(|velocity| 0.5 * velocity.length_squared()).sum();
        assert!(energy <= 2.02, "{energy} J");
    });
}

fn a_ball_bounces_off_a_crate_as_off_the_floor<D: Space>() {
    for mass in [0.05, 0.5, 1.0] {
        let mut scene = Scene::<D>::with_floor();
        scene.add(dynamic(D::cube(1.0), 0.0, 0.5));
        let ball = scene.add(dynamic(Shape::ball(0.25).restitution(0.8), 0.0, 3.25).mass(mass));
        scene.run(45);
        let mut apex = 0.0_f32;
        scene.watch(50, |scene| apex = apex.max(scene.position(ball).y - 1.25));
        assert_near!(apex, 0.64 * 2.0, 0.1, "for {mass} kg");
    }
}

fn friction_acts_through_the_whole_bounce<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    scene.add(BodyDef::fixed().shape(D::floor().friction(0.1)));
    let ball = dynamic(Shape::ball(0.25).restitution(0.8).friction(0.1), 0.0, 1.0);
    let ball = scene.add(ball.velocity(D::vector(10.0, -5.0, 0.0)));
    scene.run(30);
    // It slides throughout, under a tenth of the impulse that turns 5 m/s into 4.
    assert_near!(scene.velocity(ball), vec3(9.1, 4.0, 0.0), 0.02);
}

fn welded_boxes_bounce_as_one<D: Space>() {
    for restitution in [0.5, 1.0] {
        let mut scene = Scene::<D>::with_floor();
        let [lower, upper] = [2.25, 2.75].map(|y| scene.add(dynamic(bouncy(D::cube(0.5), restitution), 0.0, y)));
        scene.add_joint(JointDef::fixed(lower, upper)).unwrap();
        scene.run(45);
        let mut apex = 0.0_f32;
        scene.watch(60, |scene| apex = apex.max(scene.position(lower).y - 0.25));
        assert_near!(apex / (2.0 * restitution * restitution), 0.95, 0.07, "at {restitution}");
    }
}

fn a_ball_rebounds_from_a_hinged_door<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let frame = scene.add(BodyDef::fixed());
    let door = scene.add(dynamic(D::block(1.0, 0.05, 1.0).offset(D::vector(0.5, 0.0, 0.0)), 0.0, 0.0).mass(3.0));
    scene.add_joint(JointDef::revolute(frame, door)).unwrap();
    let ball = dynamic(bouncy(Shape::ball(0.1), 1.0), 0.3, 0.5).mass(1.0).velocity(D::vector(0.0, -10.0, 0.0));
    let ball = scene.add(ball);
    scene.run(4);
    // About its hinge the door has 1 kg·m², so at 0.3 m it feels like 11.1 kg.
    assert_near!(scene.velocity(ball).y, 10.0 * 10.1 / 12.1, 0.4);
}
