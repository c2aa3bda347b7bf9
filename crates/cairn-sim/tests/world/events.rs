//! Enter and exit events.

use crate::support::*;

in_2d_and_3d!(
    an_enter_comes_when_the_shapes_touch_and_names_them,
    bounces_alternate_enter_and_exit,
    sleeping_and_waking_report_nothing,
    a_removal_or_teleport_ends_exactly_the_broken_pairs,
    a_body_removed_right_after_its_enter_gets_its_exit,
    events_come_in_order_of_creation_then_shape,
    shapes_of_one_body_never_touch,
    a_world_can_ask_for_all_stays_and_moves_no_differently,
    an_event_names_the_part_that_a_ray_finds_there,
);

fn an_enter_comes_when_the_shapes_touch_and_names_them<D: Space>() {
    let mut scene = Scene::<D>::new();
    let falling = dynamic(Shape::ball(0.1).offset(D::vector(0.0, 1.0, 0.0)), 0.0, 2.5).user_data(1);
    let ball = scene.add(falling.shape(Shape::ball(0.5).user_data(2)).lock_rotation(true));
    let floor = scene.add(BodyDef::fixed().shape(D::floor().user_data(4)).user_data(3));
    scene.watch(120, |scene| {
        let started = scene.events().contacts_started().count();
        assert_eq!((scene.events().contacts().len(), scene.events().contacts_ended().count()), (started, 0));
    });

    let [event] = &scene.log[..] else { panic!("{:?}", scene.log) };
    let names = |side: &ShapeRef| (side.body, side.index, side.body_user_data, side.user_data);
    assert_eq!((event.phase, names(&event.a), names(&event.b)), (Phase::Enter, (ball, 1, 1, 2), (floor, 0, 3, 4)));
    // A fall of 2 m takes 38.3 steps.
    assert!((39..=40).contains(&event.step), "at step {}", event.step);
}

fn bounces_alternate_enter_and_exit<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    scene.add(dynamic(Shape::ball(0.25).restitution(1.0), 0.0, 2.25));
    // It lands at 0.64 s and then every 1.28 s.
    scene.run(300);
    assert_eq!(scene.phases(), [[Phase::Enter, Phase::Exit]; 4].concat());
}

fn sleeping_and_waking_report_nothing<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let stack = scene.add_stack(0.0, 3);
    scene.run_until_asleep();
    scene.wake(stack[0]).unwrap();
    scene.run_until_asleep();
    assert_eq!(scene.phases(), [Phase::Enter; 3]);
}

fn a_removal_or_teleport_ends_exactly_the_broken_pairs<D: Space>() {
    for steps in [5, 300] {
        let mut resting = Scene::<D>::new();
        let ledge = resting.add(fixed(D::cube(2.0), 0.0, -1.0).user_data(1));
        let ball = resting.add(dynamic(Shape::ball(0.5).user_data(3), 0.0, 0.5).user_data(2));
        resting.add(fixed(D::cube(2.0), 5.0, -1.0));
        resting.add_stack(5.0, 2);
        resting.run(steps);
        resting.log.clear();

        for (body, remove) in [(ball, true), (ledge, true), (ball, false), (ledge, false)] {
            let mut scene = resting.clone();
            if remove {
                scene.remove_body(body).unwrap();
                // A new body in the freed place must not lend the event its name.
                scene.add(fixed(D::cube(1.0).user_data(9), 50.0, 0.0).user_data(9));
            } else {
                scene.set_pose(body, D::point(-20.0, 0.0, 0.0), D::turn(0.0)).unwrap();
            }
            scene.run(10);
            let [exit] = &scene.log[..] else { panic!("{:?}", scene.log) };
            assert_eq!((exit.phase, exit.step, exit.a.body, exit.b.body), (Phase::Exit, steps as u64 + 1, ledge, ball));
            assert_eq!((exit.a.body_user_data, exit.b.body_user_data, exit.b.user_data), (1, 2, 3));
        }
    }
}

fn a_body_removed_right_after_its_enter_gets_its_exit<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let ball = scene.add(dynamic(Shape::ball(0.5), 0.0, 0.5));
    scene.run(1);
    scene.remove_body(ball).unwrap();
    scene.run(3);
    let events: Vec<_> = scene.log.iter().map(|event| (event.step, event.phase)).collect();
    assert_eq!(events, [(1, Phase::Enter), (2, Phase::Exit)]);
}

fn events_come_in_order_of_creation_then_shape<D: Space>() {
    let mut rng = Rng::with_seed(3);
    let mut scene = Scene::<D>::new();
    // Freed places are reused, so the order of creation is not that of storage.
    let mut spares: Vec<BodyId> = (0..12).map(|_| scene.add(BodyDef::dynamic())).collect();
    rng.shuffle(&mut spares);
    spares.into_iter().for_each(|body| scene.remove_body(body).unwrap());

    let foot = |x| D::cube(1.0).offset(D::vector(x, 0.0, 0.0));
    let mut defs: Vec<_> = (0..10).map(|i| dynamic(foot(1.0), 4.0 * i as f32, 0.5).shape(foot(-1.0))).collect();
    rng.shuffle(&mut defs);
    defs.insert(5, BodyDef::fixed().shape(D::floor()));
    let bodies: Vec<BodyId> = defs.into_iter().zip(0..).map(|(def, age)| scene.add(def.user_data(age))).collect();

    let order = |scene: &Scene<D>| -> Vec<_> {
        let key =
            |event: &ContactEvent<D>| (event.a.body_user_data, event.b.body_user_data, event.a.index, event.b.index);
        scene.events().contacts().iter().map(key).collect()
    };
    let older = (0..5).flat_map(|age| [(age, 5, 0, 0), (age, 5, 1, 0)]);
    let expected: Vec<_> = older.chain((6..11).flat_map(|age| [(5, age, 0, 0), (5, age, 0, 1)])).collect();
    scene.run(1);
    assert_eq!(order(&scene), expected);

    // Exits by removal and by parting fall into one order.
    for age in [9, 2, 7] {
        scene.remove_body(bodies[age]).unwrap();
    }
    scene.set_pose(bodies[5], D::point(0.0, -5.0, 0.0), D::turn(0.0)).unwrap();
    scene.run(1);
    assert_eq!(order(&scene), expected);
    assert_eq!(scene.events().contacts_ended().count(), 20);
}

fn shapes_of_one_body_never_touch<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let body = scene.add(dynamic(D::cube(1.0), 0.0, 0.0).shape(Shape::ball(0.5).offset(D::vector(0.3, 0.0, 0.0))));
    scene.run(10);
    assert_eq!(scene.phases(), []);
    assert_near!(scene.position(body), Vec3::ZERO, 1e-6);
}

fn a_world_can_ask_for_all_stays_and_moves_no_differently<D: Space>() {
    let mut quiet = Scene::<D>::with_floor();
    quiet.add_stack(0.0, 2);
    quiet.add(dynamic(D::cube(1.0).stay_events(true), 5.0, 0.5));
    quiet.run(10);
    quiet.log.clear();
    let (mut asking, settings) = (quiet.clone(), Settings { stay_events: true, ..*quiet.settings() });
    asking.set_settings(settings).unwrap();
    quiet.run(100);
    asking.run(100);
    assert_eq!((quiet.phases(), asking.phases()), (vec![Phase::Stay; 100], vec![Phase::Stay; 300]));
    assert_eq!(quiet.state_hash(), asking.state_hash());
}

fn an_event_names_the_part_that_a_ray_finds_there<D: Space>() {
    for x in [1.3, 2.6, 4.1] {
        let mut scene = Scene::<D>::new();
        scene.add(BodyDef::fixed().shape(D::tiled_floor(8.0, 0.5)));
        let below = Ray::new(D::point(x, 1.0, 0.2), D::vector(0.0, -1.0, 0.0), 2.0).unwrap();
        let expected = scene.cast_ray(below, QueryFilter::new()).unwrap().part.unwrap();
        scene.add(BodyDef::dynamic().at(D::point(x, 1.0, 0.2)).shape(Shape::ball(0.3)));
        scene.run(40);
        assert_eq!(scene.part_touched(&scene.log[0]), Some(expected));
    }
}
