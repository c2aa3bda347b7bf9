use super::*;

#[test]
fn a_sleeping_car_falls_when_its_ground_goes() {
    type Edit = fn(&mut Scene<D3>, BodyId) -> Result<(), Error>;
    let edits: [Edit; 6] = [
        |scene, ground| scene.remove_body(ground),
        |scene, ground| scene.set_enabled(ground, false),
        |scene, ground| scene.set_position(ground, [50.0, 0.0, 0.0]),
        |scene, ground| scene.set_filter(ground, Filter::new(1, 0)),
        |scene, ground| scene.set_sensor(ground, true),
        |scene, ground| scene.set_shape(ground, 0, slab(1.0, 1.0).offset([9.0, 0.0, 0.0])),
    ];
    for ground in [BodyDef::fixed(), BodyDef::kinematic(), BodyDef::dynamic().locks(Locks::all()).mass(MASS)] {
        for edit in edits {
            let mut scene = Scene::new();
            let (ground, car) = (scene.add(ground.clone().shape(slab(9.0, 9.0))), scene.add_car(chassis(), car()));
            scene.run_until_asleep();
            edit(&mut scene, ground).unwrap();
            scene.validate().unwrap();
            scene.run(30);
            assert_near!(scene.position(car).y, RIDE_HEIGHT - 0.125 * GRAVITY, 0.02);
        }
    }
}

#[test]
fn only_a_change_under_its_wheels_wakes_it() {
    let mut scene = road();
    let car = scene.add_car(chassis(), car());
    scene.run_until_asleep();
    let mat = scene.add(BodyDef::fixed().at([30.0, 0.05, 0.0]).shape(slab(9.0, 9.0)));
    scene.watch(5, |scene| assert!(scene[car].is_sleeping()));
    scene.set_position(mat, [0.0, 0.05, 0.0]).unwrap();
    scene.run_until_asleep();
    assert_near!(scene.position(car).y, RIDE_HEIGHT + 0.05, 0.003);
    assert_eq!(scene.treads(car)[0].shape.body, mat);

    scene.drive_for(car, pedals().steering(1.0), 3.0);
    assert!(scene[car].is_sleeping() && scene.wheel(car, 1).unwrap().steering > 0.6);
}

#[test]
fn a_car_on_its_roof_sleeps_once_its_wheels_stop() {
    let mut scene = road();
    let car = scene.add_car(chassis().at([0.0, 0.3, 0.0]).rotation(Quat::from_rotation_z(PI)), car());
    scene.drive_for(car, pedals().throttle(1.0), 2.0);
    assert!(scene.wheels(car).all(|wheel| wheel.contact.is_none() && wheel.spin > 100.0));
    scene.drive_for(car, pedals(), 8.0);
    assert!(scene[car].is_sleeping());
}

#[test]
fn wheels_rest_while_the_chassis_is_disabled_or_not_dynamic() {
    let mut scene = Scene::new();
    scene.add(BodyDef::kinematic().shape(slab(400.0, 400.0)));
    let car = scene.add_car(chassis(), car());
    for (body_type, enabled) in [(BodyType::Static, true), (BodyType::Kinematic, true), (BodyType::Dynamic, false)] {
        scene.drive_for(car, pedals().throttle(1.0), 1.0);
        assert!(scene.speed(car) > 5.0);
        scene
            .edit_body(car, |def| (def.body_type, def.enabled, def.velocity) = (body_type, enabled, Vec3::ZERO))
            .unwrap();
        scene.set_angular_velocity(car, Vec3::ZERO).unwrap();
        let place = scene.position(car);
        scene.run(30);
        assert!(scene.position(car) == place && scene.wheels(car).all(|wheel| wheel.contact.is_none()));
        scene.edit_body(car, |def| (def.body_type, def.enabled) = (BodyType::Dynamic, true)).unwrap();
    }
    scene.run(1);
    let mut other = scene.clone();
    other.remove_vehicle(car).unwrap();
    other.run_until_asleep();
    assert_near!(other.position(car).y, 0.3, 0.01);

    scene.remove_body(car).unwrap();
    scene.run(1);
    assert_eq!((scene.vehicles().len(), scene.wheels(car).count()), (0, 0));
    assert_eq!(scene.drive(car, pedals()), Err(Error::Stale("body")));
}

#[test]
fn an_edit_in_every_step_does_not_upset_it() {
    let mut scenes = [road(), road()];
    let [plain, car] = scenes.each_mut().map(|scene| scene.add_car(chassis(), car()));
    for step in 0..180 {
        scenes[1].edit_vehicle(car, |def| def.braking = step as f32).unwrap();
        scenes[1].set_user_data(car, step).unwrap();
        scenes.iter_mut().for_each(|scene| scene.drive_for(car, pedals().throttle(1.0).steering(0.2), STEP));
    }
    assert_near!(scenes[1].position(car), scenes[0].position(plain), 1e-3);
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let mut scene = road();
    let (car, bare) = (scene.add_car(chassis(), car()), scene.add(chassis().at([9.0, 1.0, 0.0])));
    let walker = scene.add_character(CharacterDef::capsule(0.3, 0.6).at([-9.0, 1.0, 0.0])).unwrap();
    let bytes = scene.snapshot().to_bytes();
    let good = super::car;
    let bad = [
        ("wheels", VehicleDef::new()),
        ("wheels", VehicleDef { wheels: vec![WheelDef::default(); 257], ..good() }),
        ("position", VehicleDef::car(f32::NAN, 1.0, 4.0)),
        ("radius", VehicleDef::car(2.0, 1.0, 0.0)),
        ("travel", car_with(|wheel| wheel.travel(-1.0))),
        ("frequency", car_with(|wheel| wheel.frequency(0.0))),
        ("steering", car_with(|wheel| wheel.steering(35.0))),
        ("friction", car_with(|wheel| wheel.friction(f32::INFINITY))),
        ("up", good().up(Vec3::ZERO)),
        ("forward", good().forward(Vec3::Y)),
        ("top_speed", good().top_speed(0.0)),
        ("stability", good().stability(2.0)),
    ];
    for (field, def) in bad {
        assert_eq!(refused_field(scene.add_vehicle(bare, def.clone())), field);
        assert_eq!(refused_field(scene.set_vehicle(car, def)), field);
    }
    let error = scene.edit_vehicle(car, |def| def.wheels[2].damping_ratio = -1.0).unwrap_err();
    assert_eq!(error.to_string(), "`damping_ratio` of wheel 2 must be from 0 to 100, but is -1");
    assert_eq!(refused_field(scene.drive(car, pedals().throttle(1.0).brake(f32::NAN))), "brake");
    for result in [scene.add_vehicle(car, good()), scene.add_vehicle(walker, good()), scene.drive(bare, pedals())] {
        assert_eq!(refused_field(result), "chassis");
    }
    assert!(scene.snapshot().to_bytes() == bytes);

    scene.drive(car, pedals().throttle(-2.0).brake(-1.0)).unwrap();
    assert_eq!(scene.vehicle_input(car), Ok(pedals().throttle(-1.0)));
}

#[test]
fn a_restore_in_mid_turn_continues_bit_for_bit() {
    let mut scene = road();
    scene.add(BodyDef::dynamic().at([0.0, 0.05, 0.0]).shape(Shape::cuboid(20.0, 0.1, 20.0)).mass(MASS));
    let car = scene.add_car(chassis().at([0.0, RIDE_HEIGHT + 0.1, 0.0]), car());
    scene.drive_for(car, pedals().throttle(1.0), 1.0);
    scene.drive_for(car, pedals().throttle(1.0).steering(1.0), 0.1);
    let snapshot = scene.snapshot();
    let finish = |world: &mut World<D3>| {
        (0..120).for_each(|_| world.step());
        (world.state_hash(), world.wheels(car).collect::<Vec<_>>())
    };
    let expected = finish(&mut scene);
    scene.remove_vehicle(car).unwrap();
    scene.restore(&snapshot);
    assert_eq!(finish(&mut scene), expected);
    assert_eq!(finish(&mut Snapshot::from_bytes(&snapshot.to_bytes()).unwrap().into()), expected);
}

#[test]
fn the_hash_sees_input_and_wheels() {
    let mut scene = Scene::weightless();
    let car = scene.add_car(chassis(), car());
    let (mut idle, before) = (scene.clone(), scene.state_hash());
    scene.drive(car, pedals().throttle(1.0)).unwrap();
    assert_ne!(scene.state_hash(), before);
    for scene in [&mut scene, &mut idle] {
        scene.run(5);
        scene.drive(car, pedals()).unwrap();
    }
    assert_eq!(scene.position(car), idle.position(car));
    assert_ne!(scene.state_hash(), idle.state_hash());
}

#[test]
fn debug_drawing_shows_the_wheels_on_the_ground() {
    let mut scene = road();
    let car = scene.add_car(chassis(), car());
    scene.run(10);
    let mut drawing = DebugDrawing::default();
    scene.debug_draw(DebugOptions::new().faces(true), &mut drawing).unwrap();
    let lines = drawing.lines.iter().filter(|line| line.body == car).flat_map(|line| line.ends);
    let faces = drawing.triangles.iter().filter(|face| face.body == car).flat_map(|face| face.corners);
    for points in [lines.collect::<Vec<_>>(), faces.collect()] {
        assert_near!(points.into_iter().fold(Vec3::MAX, Vec3::min), vec3(-0.9 - 0.3 * RADIUS, 0.0, -2.1), 0.005);
    }
}
