//! The formulas for round shapes against fine hulls, and many waters against few.

use super::{calm, pool, wet};
use crate::support::*;

in_2d_and_3d!(
    round_shapes_float_and_drag_like_fine_hulls,
    a_compound_is_the_sum_of_its_parts,
    many_waters_and_exclusions_act_as_each_would_alone,
    a_slab_floats_alike_in_any_guise,
);

/// The fraction under water, and the velocity and spin after a step.
fn outcome<D: Space>(shapes: &[Shape<D>], def: &BodyDef<D>) -> (f32, Vec3, Vec3) {
    let mut scene = calm::<D>();
    let def = def.clone().mass(1.0).inertia(D::lower_inertia(glam::Mat3::IDENTITY)).water_angular_drag(0.0);
    let id = scene.add(BodyDef { shapes: shapes.to_vec(), ..def.center_of_mass(D::Vector::default()).buoyancy(1.2) });
    let fraction = wet(&scene, id);
    scene.run(1);
    (fraction, scene.velocity(id), scene.spin(id))
}

/// Points on a circle or sphere, with its equator and poles among them.
fn ball_points<D: Space>(center: Vec3, radius: f32) -> Vec<Vec3> {
    let (rings, turns) = if D::DIMENSIONS == 2 { (200, 2) } else { (40, 80) };
    let point = |i: usize| {
        let ((across, y), (z, x)) =
            ((PI * (i / turns) as f32 / rings as f32).sin_cos(), (TAU * (i % turns) as f32 / turns as f32).sin_cos());
        center + radius * D::flatten(vec3(across * x, y, across * z))
    };
    (0..(rings + 1) * turns).map(point).collect()
}

fn round_shapes_float_and_drag_like_fine_hulls<D: Space>() {
    let balls = |bottom, top, half: f32| {
        [ball_points::<D>(-Vec3::Y * half, bottom), ball_points::<D>(Vec3::Y * half, top)].concat()
    };
    let mut cases = vec![(Geometry::Ball { radius: 0.5 }, balls(0.5, 0.5, 0.0))];
    for (radius, half_height) in [(0.3, 0.4), (0.05, 0.7), (0.5, 0.0)] {
        cases.push((Geometry::Capsule { radius, half_height }, balls(radius, radius, half_height)));
    }
    if D::DIMENSIONS == 2 {
        for (half, radius) in [(vec3(0.5, 0.2, 0.0), 0.2), (vec3(0.4, 0.0, 0.0), 0.3), (vec3(0.1, 0.6, 0.0), 0.02)] {
            let points = box_corners(half).map(|corner| ball_points::<D>(corner, radius)).concat();
            cases.push((Geometry::RoundedBox { half_extents: D::lower_vector(half), radius }, points));
        }
    } else {
        for (bottom_radius, top_radius, half_height) in [(0.4, 0.1, 0.3), (0.1, 0.45, 0.2), (0.2, 0.6, 0.1)] {
            let points = balls(bottom_radius, top_radius, half_height);
            cases.push((Geometry::TaperedCapsule { top_radius, bottom_radius, half_height }, points));
        }
        for (radius, half_height) in [(0.4, 0.5), (0.7, 0.03)] {
            let rim = |i: usize| Quat::from_rotation_y(TAU * i as f32 / 200.0) * vec3(radius, half_height, 0.0);
            cases
                .push((Geometry::Cylinder { radius, half_height }, (0..200).flat_map(|i| [rim(i), -rim(i)]).collect()));
        }
    }
    let (mut rng, tolerance) = (Rng::with_seed(4), if D::DIMENSIONS == 2 { 5e-5 } else { 2e-3 });
    for (geometry, points) in cases {
        let (round, hull) = (Shape::new(geometry), D::hull(&points).unwrap());
        for trial in 0..60 {
            let square = D::turn(trial as f32 * FRAC_PI_2 + [0.0, 1e-6, 1e-3][trial / 4 % 3]);
            let rotation = if trial < 24 { square } else { D::any_rotation(&mut rng) };
            let def = BodyDef::dynamic().at(D::point(0.0, rng.f32() - 0.5, 0.0)).rotation(rotation);
            let def = def.velocity(D::lower_vector(any_vector(&mut rng)));
            let [found, expected] = [&round, &hull].map(|shape| outcome(std::slice::from_ref(shape), &def));
            let case = format!("{:?} in trial {trial}", round.geometry);
            assert_near!(found.0, expected.0, tolerance, "{case}");
            // One may be just wet where the other is just dry.
            if found.0 > 0.01 {
                assert_near!(found.1, expected.1, 0.5 * tolerance, "{case}");
                assert_near!(found.2, expected.2, 0.5 * tolerance, "{case}");
            }
        }
    }
}

fn a_compound_is_the_sum_of_its_parts<D: Space>() {
    let (mut rng, half) = (Rng::with_seed(5), vec3(0.05, 0.3, 0.2));
    let slice = |i: usize| {
        let shape = if i.is_multiple_of(3) { D::hull(&box_corners(half)).unwrap() } else { D::block(0.1, 0.6, 0.4) };
        shape.offset(D::vector(0.1 * i as f32 - 1.45, 0.0, 0.0))
    };
    let mut slices: Vec<_> = (0..30).map(slice).collect();
    slices.push(Shape::ball(2.0).sensor(true));
    for _ in 0..50 {
        let def = BodyDef::dynamic().at(D::point(0.0, rng.f32() - 0.5, 0.0)).rotation(D::any_rotation(&mut rng));
        let [found, expected] =
            [&slices[..], &[D::block(3.0, 0.6, 0.4)]].map(|shapes| outcome(shapes, &def.clone().water_drag(0.0)));
        assert_near!(found.0, expected.0, 1e-5);
        assert_near!(found.1, expected.1, 1e-5);
        assert_near!(found.2, expected.2, 1e-5);
    }
}

fn many_waters_and_exclusions_act_as_each_would_alone<D: Space>() {
    let tilted = Quat::from_scaled_axis(D::lift_spin(D::lower_spin(vec3(0.4, 0.3, 2.2))));
    for (turn, origin) in [(Quat::IDENTITY, DVec3::ZERO), (tilted, DVec3::splat(1e5))] {
        let (mut rng, mut scene) = (Rng::with_seed(6), Scene::<D>::new());
        let settings = Settings::in_units(1.0, D::lower_vector(turn * Vec3::Y));
        scene.set_settings(settings).unwrap();
        let place = |rng: &mut Rng| D::lower_point(origin + (any_vector(rng) * 30.0).round().as_dvec3());
        let water = |rng: &mut Rng| {
            let def = WaterDef::new().at(place(rng)).size([1.0 + 30.0 * rng.f32(), 20.0]).heading(rng.f32());
            def.depth([0.0, 5.0, 20.0][rng.usize(..3)]).buoyancy(rng.u32(..9) > 0)
        };
        let mut waters: Vec<_> = (0..60).map(|_| scene.add_water(water(&mut rng)).unwrap()).collect();
        let hold = ExclusionDef::<D>::cuboid(D::vector(9.0, 7.0, 25.0));
        let mut holds: Vec<_> =
            (0..25).map(|_| scene.add_exclusion(hold.clone().at(place(&mut rng))).unwrap()).collect();
        let ghost = Shape::ball(0.5).filter(Filter::new(1, 0));
        let body = BodyDef::dynamic().shape(ghost).buoyancy(2.0);
        let bodies: Vec<_> = (0..150).map(|_| scene.add(body.clone().at(place(&mut rng)))).collect();
        for round in 0..6 {
            // An edit leaves the waters to be tested one by one until the next step.
            scene.set_water(waters[round], water(&mut rng)).unwrap();
            scene.remove_water(waters.swap_remove(10 + round)).unwrap();
            scene.set_exclusion(holds[round], hold.clone().at(place(&mut rng))).unwrap();
            if round % 2 == 1 {
                scene.remove_exclusion(holds.swap_remove(10 + round)).unwrap();
            }
            let points: Vec<_> = (0..500).map(|_| place(&mut rng)).collect();
            let holders = |scene: &Scene<D>| points.iter().map(|&point| scene.water_at(point)).collect::<Vec<_>>();
            let expected = holders(&scene);
            let alone = |&id: &BodyId| {
                let (mut lone, at) = (Scene::<D>::new(), scene[id].position());
                lone.set_settings(settings).unwrap();
                lone.set_wave_time(scene.wave_time()).unwrap();
                if let Some(water) = scene.water_at(at).filter(|_| scene.exclusion_at(at).is_none()) {
                    lone.add_water(*scene.water(water).unwrap()).unwrap();
                }
                let def = body.clone().at(at).rotation(scene[id].rotation()).velocity(scene[id].velocity());
                let id = lone.add(def.angular_velocity(scene[id].angular_velocity()));
                lone.run(1);
                lone.velocity(id)
            };
            let velocities: Vec<_> = bodies.iter().map(alone).collect();
            scene.run(1);
            assert!(holders(&scene) == expected && expected.iter().flatten().count() > 100);
            bodies.iter().zip(velocities).for_each(|(&id, velocity)| assert_near!(scene.velocity(id), velocity, 1e-4));
        }
    }
}

fn a_slab_floats_alike_in_any_guise<D: Space>() {
    let tilted = Quat::from_scaled_axis(D::lift_spin(D::lower_spin(vec3(0.7, 0.3, -1.9))));
    let guises = [
        (1.0, 20.0, Quat::IDENTITY, 0.0),
        (1.0, 240.0, Quat::IDENTITY, 5000.0),
        (0.1, 60.0, tilted, -5000.0),
        (5.0, 30.0, tilted.inverse(), 1e6),
    ];
    for (size, rate, turn, far) in guises {
        let (origin, up) = (D::lift_point(D::lower_point(DVec3::splat(far))), turn * Vec3::Y);
        let hull = D::hull(&box_corners(vec3(1.0, 0.25, 1.0) * size)).unwrap();
        for (kind, slab) in [D::block(2.0 * size, 0.5 * size, 2.0 * size), hull].into_iter().enumerate() {
            let mut scene = pool(WaterDef::calm().at(D::lower_point(origin)).size([100.0 * size; 2])).0;
            scene
                .set_settings(Settings { fixed_timestep: 1.0 / rate, ..Settings::in_units(1.0, D::lower_vector(up)) })
                .unwrap();
            let def = BodyDef::dynamic().shape(slab).at(D::lower_point(origin + (up * size).as_dvec3())).buoyancy(4.0);
            let id = scene.add(def.rotation(D::lower_rotation(turn * Quat::from_rotation_z(0.35))));
            scene.run((20.0 * rate * size.sqrt().max(1.0)) as usize);
            let height = (D::lift_point(scene[id].position()) - origin).as_vec3().dot(up);
            assert_near!(height / size, 0.125, 0.01, "{size} {rate} {kind}");
            assert!((scene[id].quaternion() * Vec3::Y).cross(up).length() < 0.017, "{size} {rate} {kind}");
        }
    }
}
