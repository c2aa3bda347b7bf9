//! Bodies that touch nothing.

use crate::support::*;

in_2d_and_3d!(
    a_thrown_body_follows_a_parabola,
    gravity_scale_multiplies_gravity,
    a_free_body_keeps_its_velocity_and_spin,
    a_body_spins_about_its_centre_of_mass,
    damping_slows_exponentially,
    an_impulse_changes_velocity_at_once,
    a_static_body_ignores_its_velocity,
    a_teleport_keeps_velocity_and_hits_nothing_on_the_way,
    an_endless_fall_stays_finite,
);

fn a_thrown_body_follows_a_parabola<D: Space>() {
    for steps_per_second in [30, 60, 240] {
        let step = 1.0 / steps_per_second as f32;
        let mut scene = Scene::<D>::new().with(|settings| settings.fixed_timestep = step);
        let start = D::flatten(vec3(3.0, 4.0, -2.0));
        let ball = scene.add(dynamic(Shape::ball(0.5), 0.0, 0.0).velocity(D::lower_vector(start)));
        scene.run(steps_per_second);

        assert_eq!(scene.step_count(), steps_per_second as u64);
        assert_near!(scene.velocity(ball), start - GRAVITY * Vec3::Y, 1e-3);
        // A first-order integrator with substeps of h is off by g t h / 2.
        let lag = 0.5 * GRAVITY * step / scene.settings().substeps as f32;
        assert_near!(scene.position(ball), start - 0.5 * GRAVITY * Vec3::Y, lag + 1e-3);
    }
}

fn gravity_scale_multiplies_gravity<D: Space>() {
    for scale in [0.0, 2.0, -0.5] {
        let mut scene = Scene::<D>::new();
        let ball = scene.add(dynamic(Shape::ball(0.5), 0.0, 0.0).gravity_scale(scale));
        scene.run(60);
        assert_near!(scene.velocity(ball).y, -GRAVITY * scale, 1e-3);
    }
}

fn a_free_body_keeps_its_velocity_and_spin<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let def = dynamic(D::block(1.0, 2.0, 0.5), 0.0, 0.0);
    let body = scene.add(def.velocity(D::vector(1.0, 2.0, 0.0)).angular_velocity(D::spin(1.5)));
    scene.run(120);
    assert_near!(scene.velocity(body), vec3(1.0, 2.0, 0.0), 1e-4);
    assert_near!(scene.spin(body), 1.5 * Vec3::Z, 1e-4);
    assert_near!(scene.position(body), vec3(2.0, 4.0, 0.0), 1e-3);
    assert_near!(scene.angle(body), 3.0, 1e-3);
}

fn a_body_spins_about_its_centre_of_mass<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let shape = Shape::ball(0.5).offset(D::vector(2.0, 0.0, 0.0));
    let body = scene.add(dynamic(shape, 0.0, 0.0).angular_velocity(D::spin(PI)));
    scene.run(60);
    assert_near!(D::lift_point(scene[body].center_of_mass()).as_vec3(), 2.0 * Vec3::X, 1e-4);
    assert_near!(scene.position(body), 4.0 * Vec3::X, 2e-3);
}

fn damping_slows_exponentially<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let def = dynamic(Shape::ball(0.5), 0.0, 0.0).velocity(D::vector(10.0, 0.0, 0.0)).angular_velocity(D::spin(10.0));
    let ball = scene.add(def.linear_damping(0.5).angular_damping(1.0));
    scene.run(120);
    assert_near!(scene.velocity(ball).x / (10.0 * f32::exp(-1.0)), 1.0, 0.02);
    assert_near!(scene.spin(ball).z / (10.0 * f32::exp(-2.0)), 1.0, 0.02);
}

fn an_impulse_changes_velocity_at_once<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let body = scene.add(dynamic(D::cube(1.0), 0.0, 0.0).mass(4.0));
    scene.apply_impulse(body, D::vector(2.0, -8.0, 0.0)).unwrap();
    assert_near!(scene.velocity(body), vec3(0.5, -2.0, 0.0), 1e-6);
    scene.run(60);
    assert_near!(scene.position(body), vec3(0.5, -2.0, 0.0), 1e-4);
}

fn a_static_body_ignores_its_velocity<D: Space>() {
    let mut scene = Scene::<D>::new();
    let wall = scene.add(fixed(D::cube(1.0), 1.0, 2.0).velocity(D::vector(5.0, 0.0, 0.0)));
    scene.run(10);
    assert_eq!((scene.position(wall), scene.velocity(wall)), (vec3(1.0, 2.0, 0.0), Vec3::ZERO));
    assert!(!scene[wall].is_sleeping());
}

fn a_teleport_keeps_velocity_and_hits_nothing_on_the_way<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    scene.add(fixed(D::block(1.0, 10.0, 10.0), 5.0, 0.0));
    let ball = scene.add(dynamic(Shape::ball(0.1), 0.0, 0.0).velocity(D::vector(30.0, 0.0, 0.0)));
    scene.run(1);
    scene.set_pose(ball, D::point(10.0, 0.0, 0.0), D::turn(1.0)).unwrap();
    scene.run(2);
    assert_near!(scene.position(ball), 11.0 * Vec3::X, 1e-4);
    assert_near!(scene.angle(ball), 1.0, 1e-5);
    assert_eq!(scene.phases(), []);
}

fn an_endless_fall_stays_finite<D: Space>() {
    let mut scene = Scene::<D>::new();
    let spin = D::lower_spin(vec3(1.0, 2.0, 3.0));
    let body = scene.add(dynamic(D::block(1.0, 2.0, 3.0), 0.0, 0.0).angular_velocity(spin));
    scene.run(100_000);
    assert!(scene.position(body).is_finite() && scene.velocity(body).is_finite() && scene.spin(body).is_finite());
    assert!(scene.position(body).y < -10_000.0);
    assert_near!(scene[body].quaternion().length(), 1.0, 1e-4);
}
