//! Chains and triangle meshes: smooth over their inner edges, solid at real ones, and one-sided.

use crate::support::*;

in_2d_and_3d!(
    every_shape_slides_over_inner_edges,
    a_ball_rolls_over_inner_edges,
    a_spinning_ball_settles_into_rolling,
    a_box_that_lands_and_slides_enters_once,
    a_box_slides_down_a_tiled_slope_as_on_a_plane,
    a_real_ledge_stops_a_box,
    a_ball_rests_in_a_valley,
    a_plank_rests_on_a_ridge,
    a_ball_keeps_its_energy_in_a_bowl,
    the_first_and_last_facets_collide,
    bodies_pass_from_behind_and_land_in_front,
    a_surface_turns_with_its_body,
);

fn on<D: Space>(ground: Shape<D>) -> Scene<D> {
    let mut scene = Scene::new();
    scene.add(BodyDef::fixed().shape(ground));
    scene
}

/// Asserts that a frictionless body 0.8 m tall slides undisturbed, with one contact.
fn assert_glides<D: Space>(ground: &Shape<D>, kind: Convex, velocity: Vec3, steps: usize, case: &str) {
    let mut scene = on(ground.clone());
    let body = scene.add(dynamic(kind.shape(0.8).friction(0.0), 0.0, 0.4).velocity(D::lower_vector(velocity)));
    scene.watch(steps, |scene| {
        let (now, step) = (scene.velocity(body), scene.step_count());
        assert_near!(now.with_y(0.0), velocity, 0.05, "for a {kind:?} {case} at step {step}");
        assert_near!(now.y, 0.0, 0.02, "for a {kind:?} {case} at step {step}");
        assert_near!(scene.tilt(body), 0.0, 0.5, "for a {kind:?} {case} at step {step}");
    });
    assert_eq!(scene.phases(), [Phase::Enter], "for a {kind:?} {case}");
}

fn every_shape_slides_over_inner_edges<D: Space>() {
    for cell in [1.0, 0.25, 0.1] {
        let profile: Vec<Vec2> = (0..(34.0 / cell) as u32).map(|i| vec2(i as f32 * cell - 2.0, 0.0)).collect();
        let ground = D::surface(&profile, cell.max(0.25));
        for kind in Convex::ALL {
            assert_glides(&ground, kind, 5.0 * Vec3::X, 360, &format!("on {cell} m cells"));
        }
    }
}

#[test]
fn loose_triangles_are_as_smooth_as_indexed_ones_in_any_direction() {
    let mut vertices = Vec::new();
    for cell in 0..32 * 32 {
        let corner = 0.5 * vec3((cell % 32 - 16) as f32, 0.0, (cell / 32 - 16) as f32);
        let offsets = [Vec3::ZERO, Vec3::Z, Vec3::X, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
        vertices.extend(offsets.map(|offset| corner + 0.5 * offset));
    }
    let triangles: Vec<[u32; 3]> = (0..vertices.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]).collect();
    let ground = Shape::mesh(&vertices, &triangles).unwrap();
    for degrees in [0.0, 20.0, 45.0, 135.0, 250f32] {
        for kind in Convex::ALL {
            let velocity = Quat::from_rotation_y(degrees.to_radians()) * (5.0 * Vec3::X);
            assert_glides(&ground, kind, velocity, 80, &format!("heading {degrees}°"));
        }
    }
}

fn a_ball_rolls_over_inner_edges<D: Space>() {
    for (cell, restitution) in [(2.0, 0.0), (0.25, 0.0), (0.25, 0.8)] {
        let mut scene = on(D::tiled_floor(40.0, cell));
        let def = dynamic(Shape::ball(0.1).restitution(restitution), 0.0, 0.1);
        let ball = scene.add(def.velocity(D::vector(4.0, 0.0, 0.0)).angular_velocity(D::spin(-40.0)));
        scene.watch(480, |scene| assert_near!(scene.position(ball).y, 0.1, 0.002, "on {cell} m cells"));
        assert_near!(scene.velocity(ball), 4.0 * Vec3::X, 0.04, "on {cell} m cells");
        assert_eq!(scene.phases(), [Phase::Enter]);
    }
}

fn a_spinning_ball_settles_into_rolling<D: Space>() {
    let mut scene = on(D::tiled_floor(20.0, 0.25));
    let ball = scene.add(dynamic(Shape::ball(0.5), 0.0, 0.5).angular_velocity(D::spin(-30.0)));
    scene.watch(180, |scene| assert_near!(scene.position(ball).y, 0.5, 0.002));
    // Friction keeps the angular momentum about the point of contact.
    let speed = 30.0 * 0.5 * D::BALL_INERTIA / (1.0 + D::BALL_INERTIA);
    assert_near!(scene.velocity(ball).x, speed, 0.02 * speed);
    assert_near!(scene.velocity(ball).z, 0.0, speed * 0.5f32.to_radians());
}

fn a_box_that_lands_and_slides_enters_once<D: Space>() {
    for start in 0..5 {
        let mut scene = on(D::tiled_floor(20.0, 0.25));
        let def = dynamic(D::cube(1.0).friction(0.0), 0.05 * start as f32, 1.0);
        let body = scene.add(def.velocity(D::vector(3.0, 0.0, 0.0)));
        scene.run(240);
        assert_eq!(scene.phases(), [Phase::Enter], "from start {start}");
        assert_near!(scene.velocity(body), 3.0 * Vec3::X, 0.03, "from start {start}");
    }
}

fn a_box_slides_down_a_tiled_slope_as_on_a_plane<D: Space>() {
    let (angle, friction) = (-30f32.to_radians(), 0.3);
    let down = Vec2::from_angle(angle);
    let profile: Vec<Vec2> = (-8..40).map(|i| 0.25 * i as f32 * down).collect();
    let mut scene = on(D::surface(&profile, 0.25).friction(friction));
    let start = 0.4 * down.perp();
    let body = scene.add(dynamic(D::cube(0.8).friction(friction), start.x, start.y).rotation(D::turn(angle)));
    scene.run(120);
    let speed = 2.0 * GRAVITY * (-down.y - friction * down.x);
    assert_near!(scene.velocity(body), speed * down.extend(0.0), 0.02 * speed);
}

fn a_real_ledge_stops_a_box<D: Space>() {
    let mut scene = on(D::surface(&[vec2(-2.0, 0.0), vec2(3.0, 0.0), vec2(3.0, 0.05), vec2(9.0, 0.05)], 1.0));
    let def = dynamic(D::cube(0.8).friction(0.0), 0.0, 0.4).lock_rotation(true);
    let body = scene.add(def.velocity(D::vector(5.0, 0.0, 0.0)));
    scene.run(60);
    assert_near!(scene.position(body), vec3(2.6, 0.4, 0.0), 0.02);
}

fn a_ball_rests_in_a_valley<D: Space>() {
    for slope in [0.2, 1.0, 3.0] {
        let mut scene = on(D::surface(&[vec2(-2.0, 2.0 * slope), Vec2::ZERO, vec2(2.0, 2.0 * slope)], 1.0));
        let height = 0.5 * f32::hypot(1.0, slope);
        let ball = scene.add(dynamic(Shape::ball(0.5), 0.0, height + 0.5));
        scene.run_until_asleep();
        assert_near!(scene.position(ball), height * Vec3::Y, 0.01, "between slopes of {slope}");
    }
}

fn a_plank_rests_on_a_ridge<D: Space>() {
    let peaks = [vec2(-2.0, -1.0), vec2(-1.0, 0.0), vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(2.0, -1.0)];
    let planks = [D::block(3.0, 0.2, 1.0), D::hull(&box_corners(vec3(1.5, 0.1, 0.5))).unwrap()];
    for plank in planks.into_iter().chain([Shape::capsule(0.1, 1.5).rotation(D::turn(FRAC_PI_2))]) {
        let mut scene = on(D::surface(&peaks, 1.0));
        let plank = scene.add(dynamic(plank, 0.2, 0.5));
        scene.run_until_asleep();
        assert_near!(scene.position(plank), vec3(0.2, 0.1, 0.0), 0.01);
    }
}

fn a_ball_keeps_its_energy_in_a_bowl<D: Space>() {
    let profile: Vec<Vec2> = (0..=180).map(|degrees| -5.0 * Vec2::from_angle((degrees as f32).to_radians())).collect();
    let mut scene = on(D::surface(&profile, 1.0));
    let start = -4.75 * Vec2::from_angle(30f32.to_radians());
    let ball = scene.add(dynamic(Shape::ball(0.25).friction(0.0), start.x, start.y));
    let mut highest = f32::MIN;
    scene.watch(180, |scene| {
        if scene.position(ball).x > 0.0 {
            highest = highest.max(scene.position(ball).y);
        }
    });
    // Each 1° fold takes sin²(1°) of the kinetic energy, which over 120 folds is 6 cm of height.
    assert!((-0.15..0.01).contains(&(highest - start.y)), "it rose to {highest} from {}", start.y);
}

fn the_first_and_last_facets_collide<D: Space>() {
    let mut scene = on(D::tiled_floor(2.0, 1.0));
    let balls = [-1.9, 1.9].map(|x| scene.add(dynamic(Shape::ball(0.25), x, 1.0)));
    let beyond = scene.add(dynamic(Shape::ball(0.25), 2.45, 1.0));
    scene.run(60);
    for ball in balls {
        assert_near!(scene.position(ball).y, 0.25, 0.005);
    }
    assert!(scene.position(beyond).y < -3.0);
}

fn bodies_pass_from_behind_and_land_in_front<D: Space>() {
    for kind in Convex::ALL {
        let mut scene = on(D::tiled_floor(2.0, 0.5));
        let body = scene.add(dynamic(kind.shape(0.5), 0.1, -1.0).velocity(D::vector(0.0, 8.0, 0.0)));
        scene.run(30);
        assert_near!(scene.velocity(body), (8.0 - 0.5 * GRAVITY) * Vec3::Y, 0.01, "for a {kind:?}");
        scene.run_until_asleep();
        assert_near!(scene.position(body).y, 0.25, 0.005, "for a {kind:?}");
    }
}

fn a_surface_turns_with_its_body<D: Space>() {
    let mut scene = Scene::<D>::new();
    scene.add(BodyDef::fixed().shape(D::tiled_floor(2.0, 1.0)).rotation(D::turn(PI)));
    // Turned twice, this one faces up again, 3 m lower.
    let lower = D::tiled_floor(2.0, 1.0).rotation(D::turn(PI)).offset(D::vector(0.0, 3.0, 0.0));
    scene.add(BodyDef::fixed().shape(lower).rotation(D::turn(PI)));
    let ball = scene.add(dynamic(Shape::ball(0.25), 0.3, 1.0));
    scene.run(90);
    assert_near!(scene.position(ball), vec3(0.3, -2.75, 0.0), 0.01);
}

#[test]
fn a_clockwise_loop_keeps_bodies_in_and_the_reverse_keeps_them_out() {
    let mut square = [vec2(-2.0, -2.0), vec2(-2.0, 2.0), vec2(2.0, 2.0), vec2(2.0, -2.0)];
    for (start, rest) in [(0.0, -1.75), (3.0, 2.25)] {
        let mut scene = on(Shape::chain(&square, true).unwrap());
        let ball = scene.add(dynamic(Shape::ball(0.25), 0.0, start));
        scene.run_until_asleep();
        assert_near!(scene.position(ball).y, rest, 0.005);
        square.reverse();
    }
}

#[test]
fn a_double_sided_mesh_blocks_from_both_sides() {
    let vertices = [vec3(-2.0, 0.0, -2.0), vec3(-2.0, 0.0, 2.0), vec3(2.0, 0.0, 2.0), vec3(2.0, 0.0, -2.0)];
    let sheet = Shape::mesh(&vertices, &[[0, 1, 2], [0, 2, 3], [2, 1, 0], [3, 2, 0]]).unwrap();
    for side in [1.0, -1.0] {
        let mut scene = on(sheet.clone());
        let body = scene.add(dynamic(D3::cube(0.5), 0.0, side).gravity_scale(side));
        scene.run_until_asleep();
        assert_near!(scene.position(body), 0.25 * side * Vec3::Y, 0.01);
    }
}

#[test]
fn a_chain_skips_repeated_points() {
    let [a, b, c] = [Vec2::ZERO, Vec2::X, Vec2::Y];
    let facets = |points: &[Vec2], looped| Mesh::chain(points, looped).unwrap().facets().collect::<Vec<_>>();
    assert_eq!(facets(&[a, a, b, b, c], false), [[a, b, b], [b, c, c]]);
    assert_eq!(facets(&[a, b, c, a], true), [[a, b, b], [b, c, c], [c, a, a]]);
}

#[test]
fn a_mesh_skips_triangles_without_area() {
    let vertices = [Vec3::ZERO, Vec3::X, Vec3::Y, 2.0 * Vec3::X, Vec3::X];
    let mesh = Mesh::new(&vertices, &[[0, 0, 1], [0, 1, 3], [0, 1, 2], [1, 4, 2]]).unwrap();
    assert_eq!(mesh.facets().collect::<Vec<_>>(), [[Vec3::ZERO, Vec3::X, Vec3::Y]]);
}
