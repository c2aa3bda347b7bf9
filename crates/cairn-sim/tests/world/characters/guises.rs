//! One course at other sizes, rates, tilts and distances from the origin, and meshes that move.

use super::*;

in_2d_and_3d!(runs_a_course_in_any_guise, is_pushed_aside_by_the_tip_of_a_mesh, crowds_know_their_contacts);

#[derive(Clone, Copy, Debug)]
struct Guise {
    /// Of the character and the course, in a world of metres.
    size: f32,
    rate: f32,
    turn: Quat,
    origin: DVec3,
}

/// Stairs up, a slope down, a swinging platform's own ride, a slope that is too steep.
fn run_course<D: Space>(guise: Guise, build: Build, mesh: bool, speed: f32) {
    let (Guise { size, rate, turn, origin }, case) = (guise, format!("{guise:?} {build:?} {mesh} {speed}"));
    let place = |local: Vec3| D::lower_point(origin + (turn * local * size).as_dvec3());
    let (up, rotation) = (D::lower_vector(turn * Vec3::Y), D::lower_rotation(turn));
    let mut world = World::<D>::with_settings(Settings { fixed_timestep: 1.0 / rate, ..Settings::default() }).unwrap();
    let mut profile = vec![vec2(-4.0, 0.0)];
    profile.extend((0..10).flat_map(|i| [i, i + 1].map(|level| vec2(0.3 * i as f32, 0.2 * level as f32))));
    profile.extend([vec2(4.0, 2.0), vec2(7.0, 0.0), vec2(9.0, 0.0), vec2(11.0, 2.0), vec2(12.0, 2.0), vec2(15.0, 6.0)]);
    let scaled: Vec<Vec2> = profile.iter().map(|&point| point * size).collect();
    let ground = BodyDef::kinematic().at(place(Vec3::ZERO)).rotation(rotation);
    let mut shapes = vec![D::surface(&scaled, 2.0 * size)];
    if !mesh {
        let prism = |ends: &[Vec2]| {
            let outline = [ends[0], ends[1], ends[0].with_y(-size), ends[1].with_y(-size)];
            D::hull(&[-4.0, 4.0].map(|z| outline.map(|corner| corner.extend(z * size))).concat()).unwrap()
        };
        shapes = scaled.windows(2).filter(|ends| ends[1].x > ends[0].x).map(prism).collect();
    }
    let ground = world.add_body(BodyDef { shapes, ..ground }).unwrap();
    let def = CharacterDef::new(build.shape().scaled(D::lower_vector(Vec3::splat(size))).unwrap());
    let def =
        def.at(place(vec3(-1.0, HALF + SKIN, 0.0))).rotation(rotation).up(up).driven(true).gravity(-GRAVITY * size);
    let def = def.max_slope_degrees(47.0).step_offset(0.35 * size).snap_to_ground(0.3 * size).skin_width(SKIN * size);
    let player = world.add_character(def).unwrap();
    let feet = |world: &World<D>| {
        let offset = D::lift_point(world[player].position()) - D::lift_point(world[ground].position());
        turn.inverse() * offset.as_vec3() / size - Vec3::Y * (HALF + SKIN)
    };
    let mut step = 0;
    let mut go = |world: &mut World<D>, velocity: f32, distance: f32, swings: bool| {
        for _ in 0..(distance / speed * rate).round() as usize {
            step += usize::from(swings);
            let out = 2.0 * (1.0 - (2.0 * step as f32 / rate).cos());
            world.move_kinematic(ground, place(vec3(out, out, 0.0)), rotation, 1.0 / rate).unwrap();
            world.walk(player, D::lower_vector(turn * Vec3::X * velocity * size)).unwrap();
            world.step_with(&Executor::single());
            assert!(world.character(player).unwrap().is_grounded(), "{case} at {}", feet(world));
        }
        feet(world)
    };
    for swings in [false, true] {
        assert_near!(go(&mut world, speed, 4.5, swings), vec3(3.5, 2.0, 0.0), 0.03, "{case} {swings}");
        let stop = go(&mut world, speed, 10.5, swings);
        assert!((11.6..12.0).contains(&stop.x) && (stop.y - 2.0).abs() < 0.01, "{case} {swings} {stop}");
        let slope = go(&mut world, -speed, 6.0, swings);
        assert_near!(go(&mut world, 0.0, 6.0, swings), slope, 1e-3, "{case} {swings}");
        let end = go(&mut world, -speed, 7.5, swings);
        assert_near!(end, vec3(stop.x - 13.5, 0.0, 0.0), 0.03, "{case} {swings}");
        let start = D::lift_point(world[player].position()) + (turn * Vec3::X * (-1.0 - end.x) * size).as_dvec3();
        world.set_position(player, D::lower_point(start)).unwrap();
        world.step();
    }
}

fn runs_a_course_in_any_guise<D: Space>() {
    let usual = Guise { size: 1.0, rate: 60.0, turn: Quat::IDENTITY, origin: DVec3::ZERO };
    let tilted = Quat::from_scaled_axis(D::lift_spin(D::lower_spin(vec3(0.7, 0.3, -1.9))));
    let guises = [
        Guise { size: 0.1, ..usual },
        Guise { size: 12.0, rate: 30.0, ..usual },
        Guise { rate: 240.0, origin: DVec3::splat(5000.0), ..usual },
        Guise { turn: tilted, origin: DVec3::splat(-5000.0), ..usual },
        Guise { size: 0.3, rate: 20.0, turn: tilted.inverse(), origin: DVec3::splat(1e6) },
    ];
    for (guise, (build, mesh)) in guises.into_iter().flat_map(|guise| variants().map(move |variant| (guise, variant))) {
        [1.5, 7.5].into_iter().for_each(|speed| run_course::<D>(guise, build, mesh, speed));
    }
}

fn is_pushed_aside_by_the_tip_of_a_mesh<D: Space>() {
    for (build, speed) in BUILDS.into_iter().flat_map(|build| [0.5, 4.0, 12.0].map(|speed| (build, speed))) {
        for height in [0.5, 0.9, 1.3] {
            let mut game = Game::landed(Scene::<D>::with_floor(), build, Vec3::ZERO);
            let blade = D::surface(&[vec2(-2.0, 0.2), Vec2::ZERO, vec2(-2.0, -0.2), vec2(-2.0, 0.2)], 0.5);
            game.add(kinematic(blade, -1.0, height).velocity(D::vector(speed, 0.0, 0.0)));
            game.run((3.0 / speed / STEP).round() as usize);
            assert_near!(game.feet(), vec3(2.32, 0.0, 0.0), 0.01, "{build:?} {speed} {height}");
        }
    }
}

fn crowds_know_their_contacts<D: Space>() {
    let (mut scene, mut rng) = (Scene::<D>::with_floor(), Rng::with_seed(1));
    let crowd: Vec<_> = (0..12).map(|i| scene.add_character(Build::Capsule.def(Vec3::X * i as f32)).unwrap()).collect();
    scene.add(dynamic(D::cube(1.0), 12.0, 0.5));
    for step in 0..100 {
        for &id in &crowd {
            _ = scene.walk(id, D::vector(9.0 * rng.f32() - 4.0, 0.0, 0.0));
        }
        if step % 30 == 29 {
            scene.remove_body(crowd[step / 10]).unwrap();
        }
        scene.run(1);
        for id in scene.bodies().map(|body| body.id()) {
            let expected: Vec<_> = scene.contacts().iter().filter_map(|contact| contact.seen_from(id)).collect();
            let found = scene.contacts_of(id);
            assert!(found.len() == expected.len() && expected.iter().all(|contact| found.contains(contact)));
        }
    }
}
