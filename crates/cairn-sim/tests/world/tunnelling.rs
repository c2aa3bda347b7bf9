//! Fast bodies against thin static geometry.

use crate::support::*;

in_2d_and_3d!(
    nothing_passes_a_thin_box,
    nothing_passes_a_thin_hull,
    nothing_passes_a_chain_or_mesh,
    a_spinning_rod_does_not_pass_a_wall,
    a_body_knocked_into_a_wall_does_not_pass_it,
    a_ricochet_does_not_pass_the_next_wall,
    a_near_miss_changes_nothing,
);

/// A 5 cm box in the plane x = 0.
fn box_wall<D: Space>() -> Shape<D> {
    D::block(0.05, 400.0, 400.0)
}

/// A surface in the plane x = 0 that faces -X.
fn mesh_wall<D: Space>() -> Shape<D> {
    D::surface(&[-200.0, -1.0, -0.25, 0.0, 0.25, 1.0, 200.0].map(|y| vec2(0.0, y)), 100.0)
}

/// Runs the scene, and asserts that the body hits something and stays at negative X.
fn assert_stopped<D: Space>(scene: &mut Scene<D>, body: BodyId, case: &str) {
    scene.watch(20, |scene| {
        assert!(scene.position(body).x < 0.0, "{case} is at {} at step {}", scene.position(body), scene.step_count());
    });
    assert!(scene.log.iter().any(|event| event.b.body == body), "{case} reported no contact");
}

fn shoot_everything_at<D: Space>(wall: Shape<D>) {
    let mut rng = Rng::with_seed(1);
    for kind in Convex::ALL {
        for (size, metres_per_step) in [(0.04, 0.2), (0.04, 2.0), (0.2, 2.0), (1.0, 2.0), (0.2, 5.0)] {
            for shot in 0..10 {
                let mut scene = Scene::<D>::weightless();
                scene.add(BodyDef::fixed().shape(wall.clone()));
                // The first shot is square and still. The others slant and tumble.
                let wildness = if shot == 0 { 0.0 } else { 1.0 };
                let travel = metres_per_step * (0.5 * wildness * any_vector(&mut rng)).with_x(1.0);
                let start = -size * Vec3::X - travel * (1.0 + 0.1 * shot as f32);
                let def = BodyDef::dynamic().shape(kind.shape(size)).at(D::place(start));
                let def = if shot == 0 { def } else { def.rotation(D::any_rotation(&mut rng)) };
                let spin = D::lower_spin(20.0 * wildness * any_vector(&mut rng));
                let body = scene.add(def.velocity(D::lower_vector(travel / STEP)).angular_velocity(spin));
                let case = format!("shot {shot} of a {size} m {kind:?} at {metres_per_step} m a step");
                assert_stopped(&mut scene, body, &case);
            }
        }
    }
}

fn nothing_passes_a_thin_box<D: Space>() {
    shoot_everything_at(box_wall::<D>());
}

fn nothing_passes_a_thin_hull<D: Space>() {
    shoot_everything_at(D::hull(&box_corners(vec3(0.025, 200.0, 200.0))).unwrap());
}

fn nothing_passes_a_chain_or_mesh<D: Space>() {
    shoot_everything_at(mesh_wall::<D>());
}

fn a_spinning_rod_does_not_pass_a_wall<D: Space>() {
    let mut rng = Rng::with_seed(2);
    for (name, wall) in [("box", box_wall::<D>()), ("mesh", mesh_wall())] {
        for shot in 0..40 {
            let mut scene = Scene::<D>::weightless();
            scene.add(BodyDef::fixed().shape(wall.clone()));
            let rod = if shot % 2 == 0 { D::block(0.05, 2.0, 0.05) } else { Shape::capsule(0.025, 1.0) };
            let def = dynamic(rod, -3.0 - 2.0 * rng.f32(), 0.0).rotation(D::any_rotation(&mut rng));
            let spin = D::lower_spin(25.0 * any_vector(&mut rng));
            let rod = scene.add(def.velocity(D::vector(120.0, 0.0, 0.0)).angular_velocity(spin));
            assert_stopped(&mut scene, rod, &format!("shot {shot} at a {name}"));
        }
    }
}

fn a_body_knocked_into_a_wall_does_not_pass_it<D: Space>() {
    for (name, wall) in [("box", box_wall::<D>()), ("mesh", mesh_wall())] {
        for kind in Convex::ALL {
            let mut scene = Scene::<D>::weightless();
            scene.add(BodyDef::fixed().shape(wall.clone()));
            // The target is still when the step begins, so only the blow tells how far it will go.
            let target = scene.add(dynamic(kind.shape(0.1), -0.5, 0.0).mass(1.0));
            let hammer = dynamic(D::cube(1.0).restitution(1.0), -1.11, 0.0).mass(1.0);
            scene.add(hammer.velocity(D::vector(100.0, 0.0, 0.0)));
            assert_stopped(&mut scene, target, &format!("a {kind:?} knocked at a {name}"));
        }
    }
}

fn a_ricochet_does_not_pass_the_next_wall<D: Space>() {
    for (name, wall) in [("box", box_wall::<D>()), ("mesh", mesh_wall())] {
        for shot in 0..10 {
            let mut scene = Scene::<D>::weightless();
            scene.add(BodyDef::fixed().shape(wall.clone()));
            // The ramp turns a fall into a slide toward the wall, within one step.
            scene.add(fixed(D::floor().friction(0.0), -0.5, 0.0).rotation(D::turn(-PI / 4.0)));
            let ball = dynamic(Shape::ball(0.05), -0.5, 2.2 + 0.2 * shot as f32);
            let ball = scene.add(ball.velocity(D::vector(0.0, -120.0, 0.0)));
            assert_stopped(&mut scene, ball, &format!("shot {shot} at a {name}"));
        }
    }
}

fn a_near_miss_changes_nothing<D: Space>() {
    for speed in [5.0, 50.0] {
        for start in 0..10 {
            let mut scene = Scene::<D>::weightless();
            scene.add(fixed(D::cube(1.0), 0.5, -0.5));
            let x = -speed * STEP * (3.0 + 0.1 * start as f32);
            let ball = scene.add(dynamic(Shape::ball(0.02), x, 0.03).velocity(D::vector(speed, 0.0, 0.0)));
            scene.run(30);
            assert_near!(scene.velocity(ball) / speed, Vec3::X, 0.001, "at {speed} m/s from start {start}");
            assert_eq!(scene.phases(), [], "at {speed} m/s from start {start}");
        }
    }
}
