//! No spin, bounce or stack makes energy.

use crate::support::*;

in_2d_and_3d!(
    tumbling_shapes_never_gain_energy,
    bouncy_bodies_in_a_room_never_gain_energy,
    a_spinning_rod_falls_and_comes_to_rest,
    a_small_ball_rolls_at_any_speed,
    a_slow_fall_is_no_rest,
);

fn angular_momentum<D: Space>(scene: &Scene<D>, id: BodyId) -> Vec3 {
    let turn = scene[id].quaternion();
    turn * (D::lift_inertia(scene[id].inertia()) * (turn.inverse() * scene.spin(id)))
}

fn energy<D: Space>(scene: &Scene<D>) -> f32 {
    let gravity = D::lift_vector(scene.settings().gravity);
    let of = |id: BodyId| {
        let per_kilogram = 0.5 * scene.velocity(id).length_squared() - gravity.dot(scene.position(id));
        scene[id].mass() * per_kilogram + 0.5 * angular_momentum(scene, id).dot(scene.spin(id))
    };
    scene.bodies().map(|body| of(body.id())).sum()
}

fn awkward_shapes<D: Space>() -> Vec<Shape<D>> {
    let thin = [D::block(0.05, 2.0, 0.05), D::block(2.0, 0.04, 0.4), Shape::capsule(0.03, 0.8)];
    thin.into_iter().chain(Convex::ALL.map(|kind| kind.shape(0.5))).collect()
}

fn tumbling_shapes_never_gain_energy<D: Space>() {
    let mut rng = Rng::with_seed(1);
    for (number, shape) in awkward_shapes::<D>().into_iter().enumerate() {
        for (restitution, friction) in [0.0, 0.5, 0.9, 1.0].into_iter().flat_map(|e| [(e, 0.0), (e, 0.6)].repeat(4)) {
            let mut scene = Scene::<D>::with_floor();
            let def = dynamic(shape.clone().restitution(restitution).friction(friction), 0.0, 3.0);
            let def = def.rotation(D::any_rotation(&mut rng));
            scene.add(def.angular_velocity(D::lower_spin(8.0 * any_vector(&mut rng))));
            let start = energy(&scene);
            let mut least = start;
            scene.watch(600, |scene| {
                let (now, step) = (energy(scene), scene.step_count());
                let case = format_args!("shape {number} at {restitution} and {friction}, step {step}");
                assert!(now < 1.02 * start && now < least + 0.05 * start, "{now} J after {start} and {least}: {case}");
                least = least.min(now);
            });
        }
    }
}

fn bouncy_bodies_in_a_room_never_gain_energy<D: Space>() {
    let (mut rng, mut scene) = (Rng::with_seed(2), Scene::<D>::weightless());
    for (axis, side) in Vec3::AXES[..D::DIMENSIONS].iter().flat_map(|&axis| [(axis, -4.5), (axis, 4.5)]) {
        let size = 10.0 - 9.0 * axis;
        scene.add(BodyDef::fixed().at(D::place(axis * side)).shape(D::block(size.x, size.y, size.z)));
    }
    for (i, shape) in awkward_shapes::<D>().into_iter().cycle().take(9).enumerate() {
        let def = dynamic(shape.restitution(1.0), 2.4 * (i % 3) as f32 - 2.4, 2.4 * (i / 3) as f32 - 2.4);
        scene.add(def.mass(1.0 + i as f32).friction(0.0).velocity(D::lower_vector(8.0 * any_vector(&mut rng))));
    }
    let start = energy(&scene);
    scene.watch(1800, |scene| assert!(energy(scene) < 1.01 * start, "{} J after {start}", energy(scene)));
}

fn a_spinning_rod_falls_and_comes_to_rest<D: Space>() {
    for (thickness, rate) in [(0.04, 30.0), (0.02, 10.0), (0.1, 60.0)] {
        let mut scene = Scene::<D>::with_floor();
        let rod = dynamic(D::block(thickness, 2.0, thickness), 0.0, 1.5).rotation(D::turn(0.3));
        let rod = scene.add(rod.angular_velocity(D::lower_spin(vec3(0.0, rate, 0.2 * rate))));
        scene.run(900);
        assert!(scene[rod].is_sleeping(), "{thickness} m at {rate} rad/s: {}", scene.spin(rod));
        assert_near!(scene.position(rod).y, 0.5 * thickness, 0.003);
    }
}

fn a_small_ball_rolls_at_any_speed<D: Space>() {
    for (radius, speed) in [(0.008, 3.0), (0.021, 10.0), (0.03, 30.0)] {
        let mut scene = Scene::<D>::with_floor();
        let ball = dynamic(Shape::ball(radius), 0.0, radius).velocity(D::vector(speed, 0.0, 0.0));
        let ball = scene.add(ball.angular_velocity(D::spin(-speed / radius)));
        scene.run(120);
        assert_near!(scene.velocity(ball), speed * Vec3::X, 0.01 * speed, "with a radius of {radius}");
    }
}

#[test]
fn a_free_spin_keeps_its_angular_momentum_and_energy() {
    for spin in [vec3(0.1, 6.0, 0.0), vec3(3.0, 4.0, 5.0), vec3(20.0, 2.0, 10.0)] {
        let mut scene = Scene::<D3>::weightless();
        let body = scene.add(dynamic(D3::block(0.2, 1.0, 2.0), 0.0, 0.0).angular_velocity(spin));
        let (momentum, start) = (angular_momentum(&scene, body), energy(&scene));
        scene.watch(600, |scene| assert!(energy(scene) < 1.001 * start, "at {spin}"));
        assert_near!(angular_momentum(&scene, body), momentum, 0.03 * momentum.length(), "at {spin}");
    }
}

#[test]
fn a_spin_about_the_middle_axis_flips() {
    let mut scene = Scene::<D3>::weightless();
    let body = scene.add(dynamic(D3::block(0.2, 1.0, 2.0), 0.0, 0.0).angular_velocity(vec3(0.01, 6.0, 0.0)));
    let mut most = 0.0_f32;
    scene.watch(300, |scene| most = most.max(scene.tilt(body)));
    assert!(most > 170.0, "{most}°");
}

#[test]
fn a_hinged_top_precesses_at_the_textbook_rate() {
    let (arm, radius, rate) = (0.2, 0.3, 100.0);
    let mut scene = Scene::<D3>::new();
    let stand = scene.add(BodyDef::fixed());
    let wheel = dynamic(Shape::cylinder(radius, 0.02), arm, 0.0).rotation(D3::turn(-FRAC_PI_2));
    // Weight times arm, over the angular momentum.
    let precession = GRAVITY * arm / (0.5 * radius * radius * rate);
    let wheel = wheel.angular_velocity(vec3(rate, precession, 0.0)).velocity(vec3(0.0, 0.0, -precession * arm));
    let wheel = scene.add(wheel);
    scene.add_joint(JointDef::spherical(stand, wheel)).unwrap();
    scene.run(120);
    let heading = Vec2::from_angle(2.0 * precession);
    assert_near!(scene.position(wheel), arm * vec3(heading.x, 0.0, -heading.y), 0.1 * arm);
}

fn a_slow_fall_is_no_rest<D: Space>() {
    let mut scene = Scene::<D>::with_floor().with(|settings| settings.gravity = D::vector(0.0, -0.981, 0.0));
    let mote = scene.add(dynamic(D::cube(1.0), 10.0, 5.0).gravity_scale(0.02));
    let feather = scene.add(dynamic(D::cube(1.0), 20.0, 5.0).gravity_scale(0.1).linear_damping(5.0));
    let pole = scene.add(dynamic(Shape::capsule(0.1, 1.0), 0.0, 1.1).rotation(D::turn(0.02)));
    scene.run(600);
    assert_near!(scene.position(mote).y, 5.0 - 0.981, 0.01);
    assert_near!(scene.position(feather).y, 5.0 - 0.1962, 0.005);
    assert_near!(scene.tilt(pole), 90.0, 1.0);
}
