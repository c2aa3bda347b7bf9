use super::*;

/// A box as a mesh, with its top at y = 0.
fn mesh_slab(width: f32, length: f32) -> Shape<D3> {
    let ring = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)];
    let vertices = [0.0, -1.0].map(|y| ring.map(|(x, z)| vec3(x * width, y, z * length)));
    let sides = (0..4).flat_map(|i| [[i, i + 4, (i + 1) % 4 + 4], [i, (i + 1) % 4 + 4, (i + 1) % 4]]);
    Shape::mesh(vertices.as_flattened(), &sides.chain([[0, 1, 2], [0, 2, 3]]).collect::<Vec<_>>()).unwrap()
}

#[test]
fn brakes_hold_it_still_on_a_slope() {
    for (hertz, heading, input) in [
        (30.0, 0.0, pedals().brake(1.0)),
        (60.0, 0.8, pedals().brake(1.0).steering(0.7)),
        (60.0, FRAC_PI_2, pedals()),
        (240.0, PI, pedals().handbrake(1.0)),
    ] {
        let (mut scene, slope) = (Scene::new().at_rate(hertz).sleepless(), Quat::from_rotation_x(20_f32.to_radians()));
        scene.add(BodyDef::fixed().rotation(slope).shape(slab(100.0, 100.0)));
        let body = chassis().at(slope * Vec3::Y * RIDE_HEIGHT).rotation(slope * Quat::from_rotation_y(heading));
        let car = scene.add_car(body, car());
        scene.drive_for(car, input, 4.0);
        let parked = scene.position(car);
        assert_near!(parked, slope * Vec3::Y * RIDE_HEIGHT, 0.1);
        scene.drive_for(car, input, 30.0);
        assert_near!(scene.position(car), parked, 1e-3, "with {input:?}");
    }
}

#[test]
fn a_released_car_wakes_and_rolls_down() {
    let (mut scene, slope) = (Scene::new(), Quat::from_rotation_x(-0.1));
    scene.add(BodyDef::fixed().rotation(slope).shape(slab(100.0, 100.0)));
    let car = scene.add_car(chassis().at(slope * Vec3::Y * RIDE_HEIGHT).rotation(slope), car());
    scene.drive_for(car, pedals().brake(1.0), 3.0);
    scene.drive(car, pedals().brake(1.0)).unwrap();
    assert!(scene[car].is_sleeping());
    scene.drive_for(car, pedals(), 3.0);
    assert_near!(scene.speed(car), 3.0 * GRAVITY * (0.1_f32.sin() - 0.015) / 1.03, 0.03);
}

#[test]
fn seams_of_flat_ground_cannot_be_felt() {
    let field = BodyDef::fixed().shape(Shape::height_field(&[0.0; 100 * 100], 100, [0.9, 0.9]).unwrap());
    let tile = |i: i32| slab(1.8, 1.8).offset([1.8 * (i % 9 - 4) as f32, -0.5, -1.8 * (i / 9 - 3) as f32]);
    let tiles = (0..9 * 25).fold(BodyDef::fixed(), |body, i| body.shape(tile(i)));
    let path = |ground: BodyDef<D3>| {
        let (mut scene, mut path) = (Scene::new(), Vec::new());
        scene.add(ground);
        let car = scene.add_car(chassis().velocity([0.0, 0.0, -10.0]), car());
        for steering in [0.0, 0.1, -0.1] {
            scene.drive(car, pedals().steering(steering)).unwrap();
            scene.watch(60, |scene| path.push(scene.velocity(car)));
        }
        path
    };
    let smooth = path(BodyDef::fixed().shape(slab(100.0, 100.0)));
    for ground in [field, tiles] {
        path(ground).iter().zip(&smooth).for_each(|(&actual, &smooth)| assert_near!(actual, smooth, 0.01));
    }
}

#[test]
fn a_wheel_climbs_a_kerb_along_its_rim() {
    for kerb in [slab(20.0, 20.0), mesh_slab(20.0, 20.0)] {
        let mut scene = road();
        scene.add(BodyDef::fixed().at([0.0, 0.15, -12.0]).shape(kerb));
        let car = scene.add_car(chassis(), car().top_speed(0.5));
        scene.drive(car, pedals().throttle(1.0)).unwrap();
        let mut on_edge = 0;
        scene.watch(600, |scene| {
            let hub = scene.wheel(car, 0).unwrap().position.as_vec3();
            if (-1.98..-1.74).contains(&hub.z) {
                assert_near!(vec2(hub.y - 0.15, hub.z + 2.0).length(), RADIUS, 0.005);
                on_edge += 1;
            }
        });
        assert!(on_edge > 20);
        assert_near!(scene.position(car).y, RIDE_HEIGHT + 0.15, 0.01);
    }
}

#[test]
fn a_kerb_at_speed_is_a_mild_bump_wherever_the_steps_fall() {
    for (hertz, speed) in [(30.0, 10.0), (60.0, 5.0), (60.0, 15.0), (60.0, 35.0), (240.0, 15.0)] {
        for start in 0..8 {
            let mut scene = road().at_rate(hertz);
            let kerb = if start % 2 == 0 { slab(20.0, 8.0) } else { mesh_slab(20.0, 8.0) };
            scene.add(BodyDef::fixed().at([0.0, 0.12, -8.0 - 0.073 * start as f32]).shape(kerb));
            let car =
                scene.add_car(chassis().velocity([0.0, 0.0, -speed]), car_with(|wheel| wheel.rolling_resistance(0.0)));
            let context = format!("at {speed} m/s and {hertz} Hz, from start {start}");
            scene.watch(scene.steps_in(16.0 / speed + 1.0), |scene| {
                assert!(scene.velocity(car).y.abs() < 1.2 && scene.tilt(car) < 5.0, "it is thrown {context}");
            });
            // Each axle's dampers take at most twice its weight over the kerb's height, on the way up and down.
            let lost = 0.5 * (speed * speed - scene.speed(car).powi(2));
            assert!((-0.5..4.0 * GRAVITY * 0.12).contains(&lost), "it loses {lost} J/kg {context}");
        }
    }
}

#[test]
fn it_mounts_a_kerb_that_it_grazes_and_not_a_wall() {
    for (height, rise) in [(0.12, 0.12), (0.5, 0.0)] {
        for kerb in [slab(20.0, 200.0), mesh_slab(20.0, 200.0)] {
            let (mut scene, heading) = (road(), Quat::from_rotation_y(-0.08));
            scene.add(BodyDef::fixed().at([11.5, height, 0.0]).shape(kerb));
            let car = scene.add_car(chassis().rotation(heading).velocity(heading * vec3(0.0, 0.0, -15.0)), car());
            scene.watch(240, |scene| assert!(scene.tilt(car) < 7.0 && scene.velocity(car).y < 1.0));
            assert_near!(scene.position(car).y, RIDE_HEIGHT + rise, 0.01);
        }
    }
}

#[test]
fn coasting_over_hills_makes_no_energy_and_no_jolts() {
    let height = |i: usize| (0.2 * (i % 120) as f32).sin() * (0.15 * (i / 120) as f32).sin() * 0.7;
    let heights: Vec<f32> = (0..120 * 120).map(height).collect();
    for hertz in [30.0, 60.0, 240.0] {
        let mut scene = Scene::new().at_rate(hertz);
        scene.add(BodyDef::fixed().shape(Shape::height_field(&heights, 120, [1.0, 1.0]).unwrap()));
        let body = chassis().at([2.0, 1.2, 45.0]).velocity([0.0, 0.0, -10.0]);
        let car = scene.add_car(body, car_with(|wheel| wheel.rolling_resistance(0.0)));
        scene.run(scene.steps_in(1.0));
        let energy = |scene: &Scene<D3>| 0.515 * scene.velocity(car).length_squared() + GRAVITY * scene.position(car).y;
        let (start, mut before) = (energy(&scene), scene.velocity(car));
        scene.watch(scene.steps_in(7.0), |scene| {
            let change = scene.velocity(car) - std::mem::replace(&mut before, scene.velocity(car));
            assert!(change.length() * hertz < 0.6 * GRAVITY, "a jolt of {change} at {hertz} Hz");
            assert!((0.85 * start..1.02 * start).contains(&energy(scene)), "{} of {start}", energy(scene));
            assert!(matches!(scene.treads(car)[0].part, Some(MeshPart::Cell { .. })));
        });
    }
}

#[test]
fn it_stands_on_every_kind_of_shape() {
    let hull = Shape::convex_hull(&box_corners(vec3(5.0, 50.0, 5.0))).unwrap();
    let lying = Quat::from_rotation_x(FRAC_PI_2);
    let round = [Shape::capsule(50.0, 5.0).rotation(lying), Shape::cylinder(50.0, 5.0).rotation(lying)];
    for shape in [hull, Shape::ball(50.0), Shape::cylinder(5.0, 50.0)].into_iter().chain(round) {
        let mut scene = Scene::new();
        scene.add(BodyDef::fixed().at([0.0, -50.0, 0.0]).shape(shape));
        let car = scene.add_car(chassis(), car());
        scene.run_until_asleep();
        assert_near!(scene.position(car), vec3(0.0, RIDE_HEIGHT - 0.012, 0.0), 0.016);
    }
}

#[test]
fn wheels_pass_through_sensors_and_other_layers() {
    let mut scene = road();
    scene.add(BodyDef::fixed().at([0.0, 0.1, 0.0]).shape(slab(9.0, 9.0).sensor(true)));
    scene.add(BodyDef::fixed().at([0.0, 0.1, 0.0]).shape(slab(9.0, 9.0).filter(Filter::new(2, 1))));
    let car = scene.add_car(chassis(), car().filter(Filter::new(1, 1)));
    scene.run_until_asleep();
    assert_near!(scene.position(car).y, RIDE_HEIGHT, 0.002);
}

#[test]
fn a_braked_car_rides_platforms_and_belts() {
    let mut scene = Scene::new();
    let platform = scene.add(BodyDef::kinematic().shape(slab(12.0, 12.0)));
    let car = scene.add_car(chassis().at([2.0, RIDE_HEIGHT, 0.0]), car());
    scene.drive_for(car, pedals().brake(1.0), 2.0);
    assert!(scene[car].is_sleeping());
    for step in 0..600 {
        let time = step as f32 * STEP;
        scene.set_velocity(platform, vec3(2.0 * time, 1.0 - time.cos(), 0.0)).unwrap();
        scene.set_angular_velocity(platform, 0.05 * time * Vec3::Y).unwrap();
        scene.run(1);
    }
    assert_near!(scene[platform].local_point(scene[car].position()), vec3(2.0, RIDE_HEIGHT, 0.0), 0.05);

    let mut scene = Scene::new();
    scene.add(BodyDef::fixed().shape(slab(50.0, 50.0).surface_velocity([1.0, 0.0, 2.0])));
    let car = scene.add_car(chassis(), super::car());
    scene.drive_for(car, pedals().brake(1.0), 3.0);
    assert_near!(scene.velocity(car), vec3(1.0, 0.0, 2.0), 0.01);
}

#[test]
fn driving_pushes_a_raft_back_and_keeps_momentum() {
    let mut scene = Scene::new();
    scene.add(BodyDef::fixed().at([0.0, -1.0, 0.0]).shape(slab(200.0, 200.0).friction(0.0)));
    let raft = scene.add(BodyDef::dynamic().shape(slab(30.0, 30.0)).mass(2.0 * MASS));
    let car = scene.add_car(chassis(), car());
    scene.drive(car, pedals().throttle(0.7).steering(0.3)).unwrap();
    scene.watch(100, |scene| {
        assert_near!((scene.velocity(car) + 2.0 * scene.velocity(raft)).with_y(0.0), Vec3::ZERO, 0.005);
    });
    assert!(scene.velocity(raft).length() > 2.0);
    scene.drive_for(car, pedals().brake(1.0), 5.0);
    assert!(scene[car].is_sleeping() && scene[raft].is_sleeping());
}

#[test]
fn a_floating_raft_sinks_by_the_weight_of_the_car() {
    let mut scene = Scene::new();
    scene.add_water(WaterDef::calm()).unwrap();
    let raft = scene.add(BodyDef::dynamic().at([0.0, 0.5, 0.0]).shape(slab(6.0, 8.0)).mass(2.0 * MASS).buoyancy(4.0));
    let car = scene.add_car(chassis().at([0.0, RIDE_HEIGHT + 0.5, 0.0]), car());
    scene.drive_for(car, pedals().brake(1.0), 20.0);
    assert_near!(scene.submerged_fraction(raft).unwrap(), 1.5 / 4.0, 0.01);
}

#[test]
fn a_see_saw_tips_when_the_car_has_passed_its_middle() {
    let mut scene = road();
    let (post, tipped) = (scene.add(BodyDef::fixed().at([0.0, 0.6, -10.0])), Quat::from_rotation_x(0.09));
    let plank = BodyDef::dynamic().at([0.0, 0.6, -10.0]).rotation(tipped).shape(Shape::cuboid(3.0, 0.1, 12.0));
    let plank = scene.add(plank.mass(200.0));
    scene.add_joint(JointDef::revolute(post, plank).axis(Vec3::X)).unwrap();
    let car = scene.add_car(chassis(), car().top_speed(2.0));
    scene.drive(car, pedals().throttle(1.0)).unwrap();
    scene.watch(720, |scene| {
        let (z, slope) = (scene.position(car).z, (scene[plank].rotation() * -Vec3::Z).y);
        assert!(z < -10.0 || slope > 0.08, "it tips at {z}");
        assert!(z > -13.0 || slope < -0.08, "it has not tipped at {z}");
    });
    assert!(scene.position(car).z < -19.0 && scene.tilt(car) < 1.0);
}

#[test]
fn light_debris_is_run_over_and_not_shot_away() {
    for (mass, speed) in [(0.001, 10.0), (0.2, 2.0), (3.0, 15.0), (30.0, 5.0), (30.0, 30.0)] {
        let (mut scene, mut rng) = (road(), Rng::with_seed(5));
        let piece = |i: usize| {
            let shape = if i.is_multiple_of(3) { Shape::ball(0.05) } else { Shape::cuboid(0.3, 0.1, 0.2) };
            let place = vec3([-0.9, 0.9][i % 2] + 0.2 * (rng.f32() - 0.5), 0.05, -4.0 - 0.3 * i as f32);
            scene.add(BodyDef::dynamic().at(place).shape(shape).mass(mass))
        };
        let debris: Vec<BodyId> = (0..30).map(piece).collect();
        let car = scene.add_car(chassis().velocity([0.0, 0.0, -speed]), car().top_speed(speed));
        scene.drive(car, pedals().throttle(1.0)).unwrap();
        let mut climbed = false;
        scene.watch(scene.steps_in(20.0 / speed), |scene| {
            assert!(scene.tilt(car) < 8.0 && scene.velocity(car).y < 1.5, "debris of {mass} kg throws the car");
            for &piece in &debris {
                let (velocity, place) = (scene.velocity(piece), scene.position(piece));
                assert!(velocity.length() < 3.0 && place.y > 0.04, "{mass} kg is at {place} with {velocity}");
            }
            climbed |=
                scene.wheels(car).filter_map(|wheel| wheel.contact).any(|tread| debris.contains(&tread.shape.body));
        });
        assert!(climbed && scene.position(car).z < -15.0, "{mass} kg stop it at {}", scene.position(car));
    }
}

#[test]
fn it_parks_on_light_boards_and_sleeps() {
    for mass in [0.01, 2.0, 11.0, 20.0, 100.0] {
        let mut scene = road();
        for wheel in car().wheels {
            scene
                .add(BodyDef::dynamic().at(wheel.position.with_y(0.05)).shape(Shape::cuboid(0.5, 0.1, 0.5)).mass(mass));
        }
        let car = scene.add_car(chassis().at([0.0, RIDE_HEIGHT + 0.1, 0.0]), car());
        scene.run_until_asleep();
        assert_near!(scene.position(car), vec3(0.0, RIDE_HEIGHT + 0.1, 0.0), 0.01, "on {mass} kg");
    }
}
