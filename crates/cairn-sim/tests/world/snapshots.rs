//! Snapshots and clones.

use crate::support::*;

in_2d_and_3d!(
    a_restored_world_continues_bit_for_bit,
    rollback_in_every_step_changes_nothing,
    the_bytes_are_the_same_on_every_executor,
    a_restore_fires_no_events_and_keeps_what_waits,
    the_very_next_query_sees_a_restore,
    geometry_is_shared_in_memory_and_written_once,
    known_geometry_is_left_out,
    broken_bytes_are_refused_with_their_cause,
    wrong_bytes_under_a_right_checksum_do_not_panic,
    a_clone_is_untouched_by_its_original,
    the_hash_sees_the_smallest_change,
);

/// A kinematic pusher ploughs into 200 bodies, some jointed and some asleep, beside a sensor.
fn plough<D: Space>(rows: usize) -> (Scene<D>, Vec<BodyId>) {
    let mut scene = Scene::<D>::with_floor();
    scene.add(fixed(D::tiled_floor(10.0, 1.0), 5.0, 0.05));
    scene.add(fixed(D::cube(4.0).sensor(true), 8.0, 2.0));
    let def = |i: usize| dynamic(Convex::ALL[i / 5 % 4].shape(0.5), 1.1 * (i / 5) as f32, 0.3 + 0.5 * (i % 5) as f32);
    let bodies: Vec<BodyId> = (0..5 * rows).map(|i| scene.add(def(i))).collect();
    for pair in bodies.chunks(10) {
        let hinge = JointDef::revolute(pair[0], pair[1]).anchors(D::vector(0.0, 0.25, 0.0), D::vector(0.0, -0.25, 0.0));
        scene.add_joint(hinge.limits(-0.5, 0.5)).unwrap();
    }
    scene.add(kinematic(D::block(1.0, 4.0, 6.0), -4.0, 2.0).velocity(D::vector(4.0, 0.0, 0.0)));
    (scene, bodies)
}

/// Plays on with pushes, spawns and removals. Returns all that a game could see of it.
fn play<D: Space>(world: &mut World<D>, bodies: &[BodyId], steps: usize, executor: &Executor) -> Vec<String> {
    let play_step = |_| {
        let (step, mut made) = (world.step_count() as usize, None);
        if step.is_multiple_of(10) {
            world.remove_body(bodies[step / 2 + 3]).unwrap();
            let new = world.add_body(dynamic(Shape::ball(0.3), 0.05 * step as f32, 4.0)).unwrap();
            made = Some((new, world.add_joint(JointDef::rope(new, bodies[step / 2 + 4])).unwrap()));
        }
        world.apply_force(bodies[0], D::vector(1.0, 0.0, 0.0)).unwrap();
        world.step_with(executor);
        let events = world.events();
        format!("{made:?} {} {:?} {:?}", world.state_hash(), events.contacts(), events.sleep_changes())
    };
    (0..steps).map(play_step).collect()
}

fn a_restored_world_continues_bit_for_bit<D: Space>() {
    let (mut scene, bodies) = plough::<D>(40);
    scene.run(90);
    assert!((10..200).contains(&scene.awake_count()), "{} bodies are awake", scene.awake_count());
    // The exits of this removal are still to be reported.
    scene.remove_body(bodies[1]).unwrap();
    let (snapshot, mut clone) = (scene.snapshot(), scene.clone());
    let unbroken = play(&mut scene, &bodies, 270, &Executor::single());

    assert!(play(&mut clone, &bodies, 270, &Executor::single()) == unbroken);
    for executor in [Executor::single(), Executor::new(4).unwrap()] {
        scene.restore(&snapshot);
        assert!(play(&mut scene, &bodies, 270, &executor) == unbroken);
        let mut other = World::from(Snapshot::<D>::from_bytes(&snapshot.to_bytes()).unwrap());
        assert!(play(&mut other, &bodies, 270, &executor) == unbroken);
    }
}

fn rollback_in_every_step_changes_nothing<D: Space>() {
    let ((mut scene, bodies), executor) = (plough::<D>(20), Executor::single());
    let (unbroken, mut snapshot) = (play(&mut scene.clone(), &bodies, 150, &executor), Snapshot::default());
    for expected in unbroken {
        scene.snapshot_into(&mut snapshot);
        scene.set_gravity(D::vector(5.0, 5.0, 0.0)).unwrap();
        scene.add(fixed(D::cube(3.0), 1.0, 1.0));
        scene.advance(2.5 * STEP).unwrap();
        scene.restore(&snapshot);
        assert!(play(&mut scene, &bodies, 1, &executor) == [expected]);
    }
}

fn the_bytes_are_the_same_on_every_executor<D: Space>() {
    // Large enough for several threads.
    let (scene, bodies) = plough::<D>(160);
    let bytes = |executor: Executor| {
        let mut scene = scene.clone();
        play(&mut scene, &bodies, 70, &executor);
        scene.snapshot().to_bytes()
    };
    let expected = bytes(Executor::single());
    assert!(Snapshot::<D>::from_bytes(&expected).unwrap().to_bytes() == expected);
    assert!(bytes(Executor::new(3).unwrap()) == expected, "on 3 threads");
    for simd in [Simd::Scalar, Simd::Sse] {
        assert!(bytes(Executor::single().with_simd(simd)) == expected, "with {simd:?}");
    }
}

fn a_restore_fires_no_events_and_keeps_what_waits<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let stack = scene.add_stack(0.0, 2);
    let ball = scene.add(dynamic(Shape::ball(0.5), 5.0, 5.0).mass(1.0).gravity_scale(0.0));
    let lift = scene.add(kinematic(D::cube(1.0), -5.0, 5.0));
    scene.advance(1.75 * STEP).unwrap();
    scene.apply_force(ball, D::vector(60.0, 0.0, 0.0)).unwrap();
    scene.move_kinematic(lift, D::point(-5.0, 6.0, 0.0), D::turn(0.0), STEP).unwrap();
    let (snapshot, drawn) = (scene.snapshot(), scene.drawn_pose(stack[1]));
    for snapshot in [Snapshot::from_bytes(&snapshot.to_bytes()).unwrap(), snapshot] {
        scene.remove_body(stack[0]).unwrap();
        scene.run(1);
        scene.remove_body(stack[1]).unwrap();
        scene.restore(&snapshot);
        assert!(scene.events().contacts().is_empty() && scene.drain_events().is_empty());
        assert!(scene.are_touching(stack[0], stack[1]) && scene.drawn_pose(stack[1]) == drawn);
        assert_eq!(scene.advance(2.5 * STEP), Ok(3));
        assert!(scene.events().contacts().is_empty());
        assert_near!(scene.velocity(ball), Vec3::X, 1e-5);
        assert_near!(scene.position(lift).y, 6.0, 1e-5);
    }
}

fn the_very_next_query_sees_a_restore<D: Space>() {
    let (down, all) = (Ray::new(5.0 * Vec3::Y, -Vec3::Y, 10.0).unwrap(), QueryFilter::new());
    let see = |world: &World<D>| {
        let hits = [world.cast_ray(down, all), world.cast_ball(0.25, down, all).unwrap()];
        let inside = world.overlap_point(D::point(0.0, 0.4, 0.0), all).unwrap().len();
        (hits.map(|hit| hit.map(|hit| (1000.0 * hit.distance).round())), inside)
    };
    for def in [BodyDef::fixed(), BodyDef::dynamic()] {
        let mut world = World::<D>::new();
        let empty = world.snapshot();
        let body = world.add_body(def.shape(D::cube(1.0))).unwrap();
        let placed = world.snapshot();
        for snapshot in [Snapshot::from_bytes(&placed.to_bytes()).unwrap(), placed] {
            world.set_shape(body, 0, D::cube(0.5)).unwrap();
            assert_eq!(see(&world), ([Some(4750.0), Some(4500.0)], 0));
            world.set_enabled(body, false).unwrap();
            assert_eq!(see(&world), ([None; 2], 0));
            world.restore(&snapshot);
            assert_eq!(see(&world), ([Some(4500.0), Some(4250.0)], 1));
        }
        world.restore(&empty);
        assert_eq!(see(&world), ([None; 2], 0));
    }
}

/// Each call builds its geometry anew.
fn level<D: Space>(copies: usize) -> (Scene<D>, Vec<BodyId>) {
    let mut scene = Scene::<D>::new();
    let grounds = (0..copies).map(|i| scene.add(fixed(D::tiled_floor(500.0, 0.25), 0.0, -9.0 * i as f32))).collect();
    scene.add(dynamic(Convex::Hull.shape(1.0), 0.0, 1.0));
    scene.run(20);
    (scene, grounds)
}

fn mesh_of<D: Space>(world: &World<D>, body: BodyId) -> *const Mesh<D> {
    let Geometry::Mesh(mesh) = &world.shape(body, 0).unwrap().geometry else { panic!("no mesh") };
    &**mesh
}

fn geometry_is_shared_in_memory_and_written_once<D: Space>() {
    let (scene, grounds) = level::<D>(3);
    assert_eq!(mesh_of(scene.snapshot().world(), grounds[0]), mesh_of(&scene, grounds[0]));
    let bytes = scene.snapshot().to_bytes();
    assert!(bytes.len() < level::<D>(1).0.snapshot().to_bytes().len() + 2000);
    let read = Snapshot::<D>::from_bytes(&bytes).unwrap();
    assert_eq!(mesh_of(read.world(), grounds[0]), mesh_of(read.world(), grounds[2]));
}

fn known_geometry_is_left_out<D: Space>() {
    let ((mut sender, grounds), (mut receiver, _)) = (level::<D>(1), level::<D>(1));
    let [sent, held] = [&sender, &receiver].map(|scene| KnownGeometry::of(scene));
    let own_mesh = mesh_of(&receiver, grounds[0]);
    sender.add(dynamic(Convex::Hull.shape(0.7), 0.1, 2.0));
    sender.run(20);

    let bytes = sender.snapshot().to_bytes_without(&sent);
    assert!(bytes.len() < 4000 && sender.snapshot().to_bytes().len() > 16_000);
    assert!(sender.snapshot().to_bytes_without(&held) == bytes);
    assert!(Snapshot::<D>::from_bytes(&bytes).unwrap_err().to_string().contains("leave out a hull or mesh"));
    receiver.restore(&Snapshot::from_bytes_with(&bytes, &held).unwrap());
    assert_eq!(mesh_of(&receiver, grounds[0]), own_mesh);
    sender.run(60);
    receiver.run(60);
    assert_eq!(receiver.state_hash(), sender.state_hash());
}

fn broken_bytes_are_refused_with_their_cause<D: Space>() {
    let (mut scene, _) = plough::<D>(2);
    scene.run(60);
    let bytes = scene.snapshot().to_bytes();
    let refusal = |bytes: &[u8]| Snapshot::<D>::from_bytes(bytes).unwrap_err().to_string();
    for at in 0..bytes.len() {
        assert!(at < 48 || refusal(&bytes[..at]).contains("cut short by"));
        assert_eq!(refused_field(Snapshot::<D>::from_bytes(&bytes[..at])), "bytes");
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        assert!(refusal(&damaged).contains("checksum") || at < 48, "at {at}");
    }
    assert!(refusal(b"{\"format\": 1}").contains("do not begin as a Cairn snapshot"));
    assert!(refusal(&[&bytes[..], b"\r\n"].concat()).contains("past the end"));

    let (mut newer, version) = (bytes.clone(), env!("CARGO_PKG_VERSION"));
    newer[bytes.windows(version.len()).position(|part| part == version.as_bytes()).unwrap()] = b'9';
    assert_eq!(refusal(&newer), format!("`bytes` are from Cairn 9{}, but this is {version}", &version[1..]));
    let other = [World::<D3>::new().snapshot().to_bytes(), World::<D2>::new().snapshot().to_bytes()];
    assert!(refusal(&other[D::DIMENSIONS - 2]).contains(&format!("not a {}D world", D::DIMENSIONS)));
}

fn wrong_bytes_under_a_right_checksum_do_not_panic<D: Space>() {
    let (mut scene, bodies) = plough::<D>(2);
    if let Some(scene) = (&mut scene as &mut dyn std::any::Any).downcast_mut::<Scene<D3>>() {
        scene.add(BodyDef::kinematic().at([0.0, 0.0, 30.0]).shape(Shape::cuboid(9.0, 1.0, 9.0)));
        let car = scene.add(BodyDef::dynamic().at([0.0, 1.2, 30.0]).shape(Shape::cuboid(1.8, 0.6, 4.2)));
        scene.add_vehicle(car, VehicleDef::car(1.8, 0.6, 4.2)).unwrap();
        scene.drive(car, VehicleInput::new().throttle(0.3).steering(1.0)).unwrap();
    }
    scene.run(60);
    scene.remove_body(bodies[4]).unwrap();
    scene.set_body_type(bodies[9], BodyType::Static).unwrap();
    let (known, checksum) = (KnownGeometry::of(&scene), |bytes: &[u8]| xxhash_rust::xxh3::xxh3_64(bytes).to_le_bytes());
    let bytes = scene.snapshot().to_bytes_without(&known);
    let start = (8..64).find(|&start| bytes[start - 8..start] == checksum(&bytes[start..])).unwrap();
    let (mut rng, mut refused) = (Rng::with_seed(9), 0);
    for at in start..bytes.len() {
        let mut wrong = bytes.clone();
        wrong[at] ^= rng.choice([1, 1, 2, 4, 64, 128]).unwrap();
        let sum = checksum(&wrong[start..]);
        wrong[start - 8..start].copy_from_slice(&sum);
        match Snapshot::<D>::from_bytes_with(&wrong, &known) {
            Ok(snapshot) => World::from(snapshot).step_with(&Executor::single()),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > bytes.len() / 20);
}

fn a_clone_is_untouched_by_its_original<D: Space>() {
    let mut scene = Scene::<D>::new();
    let floor = scene.add(BodyDef::fixed().shape(D::floor()));
    let body = scene.add(dynamic(D::cube(1.0), 0.0, 2.0));
    scene.run(1);
    let mut clone = scene.clone();
    scene.set_pose(floor, D::point(0.0, -1.0, 0.0), D::turn(0.0)).unwrap();
    scene.run_until_asleep();
    clone.run_until_asleep();
    assert_near!(scene.position(body).y, -0.5, 0.005);
    assert_near!(clone.position(body).y, 0.5, 0.005);
}

fn the_hash_sees_the_smallest_change<D: Space>() {
    let hash = |[x, angle, speed, rate]: [f32; 4]| {
        let mut scene = Scene::<D>::new();
        let def = dynamic(D::cube(1.0), x, 0.0).rotation(D::turn(angle));
        scene.add(def.velocity(D::vector(speed, 0.0, 0.0)).angular_velocity(D::spin(rate)));
        scene.state_hash()
    };
    assert_eq!(hash([1.0; 4]), hash([1.0; 4]));
    for part in 0..4 {
        let mut changed = [1.0; 4];
        changed[part] += 4.0 * f32::EPSILON;
        assert_ne!(hash(changed), hash([1.0; 4]), "for part {part}");
    }
}
