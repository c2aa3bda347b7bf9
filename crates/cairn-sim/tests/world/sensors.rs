//! Shapes that report overlaps and never push.

use crate::support::*;

in_2d_and_3d!(
    a_sensor_reports_the_steps_of_overlap_and_pushes_nothing,
    a_sensor_sees_at_once_what_is_thrown_into_it,
    a_sensor_sees_what_its_type_allows,
    sensors_ignore_each_other_and_their_own_body,
    a_sleeper_is_seen_and_not_woken,
    a_visitor_stays_inside_whatever_becomes_of_it,
    each_way_to_part_ends_exactly_the_broken_pairs,
    a_body_can_become_a_sensor_and_solid_again,
    a_foot_sensor_finds_the_ground_once,
    a_sensor_that_grows_or_moves_finds_sleepers,
);

fn a_sensor_reports_the_steps_of_overlap_and_pushes_nothing<D: Space>() {
    for (zone, visitor) in Convex::ALL.into_iter().flat_map(|zone| Convex::ALL.map(|visitor| (zone, visitor))) {
        let mut scene = Scene::<D>::weightless();
        let body = scene.add(dynamic(visitor.shape(1.0), 0.0, 2.025).velocity(D::vector(0.0, -3.0, 0.0)));
        let sensor = scene.add(fixed(zone.shape::<D>(2.0).sensor(true), 0.0, 0.0));
        scene.run(90);
        let events: Vec<_> =
            scene.log.iter().map(|event| (event.step, event.phase, event.a.body, event.b.body)).collect();
        assert_eq!(
            events,
            [(11, Phase::Enter, sensor, body), (71, Phase::Exit, sensor, body)],
            "{visitor:?} in {zone:?}"
        );
        assert!(scene.log.iter().all(|event| event.sensor && event.point().is_none()));
        assert_eq!(scene.velocity(body), -3.0 * Vec3::Y);
    }
}

fn a_sensor_sees_at_once_what_is_thrown_into_it<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let [left, entered] = [0.0, 1.0].map(|x| scene.add(fixed(D::cube(0.5).sensor(true), x, 0.0)));
    let ball = scene.add(dynamic(Shape::ball(0.1), 0.0, 0.0).mass(1.0));
    scene.run(2);
    scene.apply_force(ball, D::vector(5760.0, 0.0, 0.0)).unwrap();
    scene.run(1);
    assert_near!(scene.position(ball).x, 1.0, 0.2);
    assert!(scene.are_touching(entered, ball) && !scene.are_touching(left, ball));
}

fn a_sensor_sees_what_its_type_allows<D: Space>() {
    const TYPES: [BodyType; 3] = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic];
    for types @ [own, other] in TYPES.into_iter().flat_map(|own| TYPES.map(|other| [own, other])) {
        let mut scene = Scene::<D>::weightless();
        let sensor = scene.add(dynamic(D::cube(2.0).sensor(true), 0.0, 0.0).body_type(own));
        let visitor = scene.add(dynamic(D::cube(1.0), 0.5, 0.0).body_type(other));
        scene.run_until_asleep();
        let seen = types != [BodyType::Static; 2];
        assert_eq!((scene.log.len(), scene.are_touching(visitor, sensor)), (seen.into(), seen), "{types:?}");
        assert_eq!(scene.position(visitor), 0.5 * Vec3::X);
    }
}

fn sensors_ignore_each_other_and_their_own_body<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    scene.add(fixed(D::cube(2.0).sensor(true), 2.0, 0.0));
    let body = scene.add(dynamic(D::cube(1.0), 0.0, 0.0).shape(Shape::ball(2.0).sensor(true)));
    scene.run(10);
    assert_eq!((scene.phases(), scene[body].mass()), (vec![], 1.0));
}

fn a_sleeper_is_seen_and_not_woken<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let body = scene.add_stack(0.0, 1)[0];
    scene.run_until_asleep();
    scene.log.clear();
    let placed = scene.add(fixed(Shape::ball(0.3).sensor(true), 0.0, 1.0));
    scene.add(kinematic(Shape::ball(0.3).sensor(true), -2.0, 1.0).velocity(D::vector(4.0, 0.0, 0.0)));
    scene.watch(60, |scene| assert!(scene[body].is_sleeping()));
    scene.remove_body(placed).unwrap();
    scene.run(1);
    assert_eq!(scene.phases(), [Phase::Enter, Phase::Enter, Phase::Exit, Phase::Exit]);
    assert!(scene[body].is_sleeping());
}

fn a_visitor_stays_inside_whatever_becomes_of_it<D: Space>() {
    for def in [BodyDef::fixed(), BodyDef::kinematic()] {
        let mut scene = Scene::<D>::with_floor();
        let zone = scene.add(def.at(D::point(0.0, 2.0, 0.0)).shape(D::cube(4.0).sensor(true)));
        let body = scene.add(dynamic(D::cube(1.0), 0.0, 6.0));
        scene.run(600);
        assert!(scene[body].is_sleeping());
        type Edit<D> = fn(&mut World<D>, BodyId, BodyId) -> Result<(), Error>;
        let edits: [Edit<D>; 9] = [
            |world, _, body| world.wake(body),
            |world, _, body| world.set_body_type(body, BodyType::Kinematic),
            |world, _, body| world.set_body_type(body, BodyType::Dynamic),
            |world, _, body| world.set_shape(body, 0, Shape::ball(0.5)),
            |world, _, body| world.set_position(body, D::point(1.0, 2.0, 0.0)),
            |world, _, body| world.set_filter(body, Filter::new(2, 1)),
            |world, zone, _| world.edit_shape(zone, 0, |shape| shape.geometry = Geometry::Ball { radius: 3.0 }),
            |world, zone, _| world.set_body_type(zone, BodyType::Static),
            |world, _, body| world.set_mass(body, 3.0).and_then(|()| world.sleep(body)),
        ];
        let inside = |scene: &Scene<D>| {
            scene.are_touching(zone, body) && scene.contacts_of(zone).iter().any(|c| c.b.body == body)
        };
        for (index, edit) in edits.into_iter().enumerate() {
            edit(&mut scene, zone, body).unwrap();
            assert!(inside(&scene), "right after edit {index}");
            scene.watch(100, |scene| assert!(inside(scene), "after edit {index}"));
        }
        assert_eq!(scene.log.iter().filter(|event| event.sensor && event.b.body == body).count(), 1);
    }
}

fn each_way_to_part_ends_exactly_the_broken_pairs<D: Space>() {
    type Edit<D> = fn(&mut World<D>, BodyId) -> Result<(), Error>;
    let edits: [Edit<D>; 7] = [
        |world, body| world.remove_body(body),
        |world, body| world.set_enabled(body, false),
        |world, body| world.set_position(body, D::point(50.0, 50.0, 0.0)),
        |world, body| world.set_filter(body, Filter::new(1, 0)),
        |world, body| world.remove_shape(body, 0).map(drop),
        |world, body| world.edit_shape(body, 0, |shape| shape.offset = D::vector(0.0, 50.0, 0.0)),
        |world, body| world.set_mass(body, 2.0).and_then(|()| world.remove_body(body)),
    ];
    for steps in [1, 300] {
        let mut resting = Scene::<D>::new();
        resting.add(BodyDef::fixed().shape(D::floor().user_data(10)).user_data(1));
        let zone = resting.add(fixed(D::block(4.0, 2.0, 4.0).sensor(true).user_data(20), 0.0, 1.0).user_data(2));
        let ball = resting.add(dynamic(Shape::ball(0.5).user_data(30), -1.0, 0.5).user_data(3));
        resting.add(dynamic(Shape::ball(0.5).user_data(40), 1.0, 0.5).user_data(4));
        resting.run(steps);
        assert_eq!(std::mem::take(&mut resting.log).len(), 4);
        for (index, edit) in edits.into_iter().enumerate() {
            for (body, pairs) in [(ball, [(1, 3), (2, 3)]), (zone, [(2, 3), (2, 4)])] {
                let mut scene = resting.clone();
                edit(&mut scene, body).unwrap();
                scene.run(5);
                let found: Vec<_> =
                    scene.log.iter().map(|exit| (exit.a.body_user_data, exit.b.body_user_data)).collect();
                assert_eq!(found, pairs, "after edit {index} at step {steps}");
                for (exit, (a, b)) in scene.log.iter().zip(pairs) {
                    assert_eq!((exit.phase, exit.step, exit.sensor), (Phase::Exit, steps as u64 + 1, a == 2));
                    assert_eq!((exit.a.user_data, exit.b.user_data), (10 * a, 10 * b));
                }
            }
        }
    }
}

fn a_body_can_become_a_sensor_and_solid_again<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let body = scene.add(dynamic(D::cube(1.0), 0.0, 0.5).shape(Shape::ball(0.1)).mass(1.0));
    scene.run_until_asleep();
    for sensor in [true, false] {
        scene.set_sensor(body, sensor).unwrap();
        scene.edit_shape(body, 1, |shape| shape.geometry = Geometry::Ball { radius: 0.2 }).unwrap();
        assert!(scene.shapes(body).all(|shape| shape.sensor == sensor));
        scene.run(3);
    }
    let events: Vec<_> = scene.log.iter().map(|event| (event.phase == Phase::Enter, event.sensor)).collect();
    assert_eq!(events, [(true, false), (false, false), (true, true), (true, false), (false, true)]);
}

fn a_foot_sensor_finds_the_ground_once<D: Space>() {
    for ground in [D::floor(), D::tiled_floor(14.0, 0.25)] {
        let mut scene = Scene::<D>::new();
        scene.add(BodyDef::fixed().shape(ground.friction(0.0)));
        let foot = D::cube(0.2).offset(D::vector(0.0, -0.45, 0.0)).sensor(true);
        let body = scene.add(dynamic(D::cube(0.9), 0.0, 1.0).shape(foot).velocity(D::vector(3.0, 0.0, 0.0)));
        scene.run(240);
        let events: Vec<_> = scene.log.iter().map(|event| (event.phase, event.sensor)).collect();
        assert_eq!(events, [(Phase::Enter, true), (Phase::Enter, false)]);
        assert_eq!((scene.log[0].a.body, scene.log[0].a.index), (body, 1));
        scene.apply_impulse(body, D::vector(0.0, 4.0, 0.0)).unwrap();
        scene.run(5);
        assert_eq!(scene.phases()[2..], [Phase::Exit; 2]);
    }
}

fn a_sensor_that_grows_or_moves_finds_sleepers<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let zone = scene.add(fixed(Shape::ball(1.0).sensor(true), 0.0, 0.0));
    // Their boxes overlap from the start.
    let body = scene.add(dynamic(Shape::ball(0.5), 1.1, 1.1));
    scene.run_until_asleep();
    for (x, radius, inside) in [(0.1, 1.0, true), (0.0, 1.0, false), (0.0, 1.1, true), (0.0, 1.02, false)] {
        if scene.position(zone).x == x {
            scene.set_shape(zone, 0, Shape::ball(radius).sensor(true)).unwrap();
        } else {
            scene.set_position(zone, D::point(x, 0.0, 0.0)).unwrap();
        }
        scene.run(1);
        assert_eq!((scene.are_touching(zone, body), scene[body].is_sleeping()), (inside, true), "at {x}, of {radius}");
    }
    assert_eq!(scene.stats().tests, 0);
    scene.run(20);
    assert_eq!(scene.stats().pairs, 0, "a sleeper in a sensor costs time");
}
