//! What events say, the events that must be asked for, handlers, and asking without events.

use crate::support::*;
use std::cell::RefCell;

in_2d_and_3d!(
    a_solid_pair_needs_a_dynamic_body,
    a_contact_gives_its_points_depth_impulse_and_normal,
    an_enter_gives_the_impulse_of_the_impact,
    stay_events_come_in_every_step_between_enter_and_exit,
    an_impact_gives_one_hit_with_its_speed,
    a_hit_needs_a_request_and_enough_speed,
    a_plank_that_falls_over_hits_with_its_other_end,
    bodies_report_falling_asleep_and_waking,
    a_slide_over_many_cells_is_one_touch,
    handlers_get_their_topic_from_their_side,
    a_handler_can_change_the_world,
    touches_can_be_listed_without_events,
    new_user_data_ends_the_old_touches,
);

fn a_solid_pair_needs_a_dynamic_body<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    for x in [0.0, 0.5] {
        scene.add(kinematic(D::cube(1.0), x, 0.2).velocity(D::vector(0.1, 0.0, 0.0)));
    }
    scene.run(10);
    assert_eq!(scene.phases(), []);
}

fn a_contact_gives_its_points_depth_impulse_and_normal<D: Space>() {
    for ground in [D::floor(), D::tiled_floor(2.0, 4.0)] {
        for floor_first in [true, false] {
            let mut scene = Scene::<D>::new().sleepless();
            let mut defs =
                [BodyDef::fixed().shape(ground.clone()), dynamic(D::cube(1.0).stay_events(true), 0.7, 0.4).mass(3.0)];
            defs.rotate_left(usize::from(!floor_first));
            let [a, b] = defs.map(|def| scene.add(def));
            scene.run(1);
            let depth = 0.5 - scene.position(if floor_first { b } else { a }).y;
            scene.run(119);
            let (enter, stay, up) = (scene.log[0], scene.log[119], if floor_first { Vec3::Y } else { -Vec3::Y });
            assert_eq!((enter.a.body, enter.b.body, enter.other(b).unwrap().body), (a, b, a));
            assert_near!(enter.penetration(), depth, 1e-3);
            assert_near!(D::lift_vector(enter.normal), up, 1e-4);
            assert_near!(D::lift_vector(stay.seen_from(b).unwrap().normal), -up, 1e-4);
            assert_near!(stay.impulse, 3.0 * GRAVITY * STEP, 0.005);
            assert_eq!(stay.points().count(), 2 * D::DIMENSIONS - 2);
            for point in stay.points() {
                let from_middle = D::lift_point(point.position).as_vec3() - 0.7 * Vec3::X;
                assert_near!(from_middle.abs().max_element(), 0.5, 0.01);
                assert_near!(from_middle.y.abs() + point.penetration.abs(), 0.0, 0.003);
            }
        }
    }
}

fn an_enter_gives_the_impulse_of_the_impact<D: Space>() {
    for (restitution, start) in
        [0.0, 0.5].into_iter().flat_map(|restitution| (0..10).map(move |start| (restitution, start)))
    {
        let mut scene = Scene::<D>::weightless();
        scene.add(BodyDef::fixed().shape(D::floor()));
        let ball =
            dynamic(Shape::ball(0.5).restitution(restitution).stay_events(true), 0.0, 1.0 + 0.011 * start as f32);
        scene.add(ball.mass(2.0).velocity(D::vector(0.0, -6.0, 0.0)));
        scene.run(30);
        assert!(scene.log[0].impulse > 0.0 && scene.log[0].points().count() == 1);
        let total: f32 = scene.log.iter().map(|event| event.impulse).sum();
        assert_near!(total, 12.0 * (1.0 + restitution), 0.3, "from start {start}");
    }
}

fn stay_events_come_in_every_step_between_enter_and_exit<D: Space>() {
    for (sensor, on_floor) in [(false, false), (false, true), (true, true)] {
        let mut scene = Scene::<D>::new();
        scene.add(BodyDef::fixed().shape(D::floor().stay_events(on_floor).sensor(sensor)));
        let def = dynamic(D::cube(1.0).stay_events(!on_floor), 0.0, 0.499).gravity_scale(f32::from(!sensor));
        let body = scene.add(def);
        scene.run(100);
        scene.set_mass(body, 2.0).unwrap();
        scene.run(100);
        assert!(scene[body].is_sleeping());
        scene.set_position(body, D::point(0.0, 9.0, 0.0)).unwrap();
        scene.run(5);
        assert_eq!(scene.phases(), [&[Phase::Enter][..], &[Phase::Stay; 199], &[Phase::Exit]].concat());
        assert!(scene.log.iter().zip(1..).all(|(event, step)| event.step == step));
    }
}

fn hits<D: Space>(scene: &mut Scene<D>, steps: usize) -> Vec<HitEvent<D>> {
    let mut hits = Vec::new();
    scene.watch(steps, |scene| hits.extend(scene.events().hits()));
    hits
}

fn an_impact_gives_one_hit_with_its_speed<D: Space>() {
    for (kind, speed, restitution) in [(Convex::Ball, 3.0, 0.0), (Convex::Box, 20.0, 0.0), (Convex::Ball, 200.0, 0.6)] {
        for (start, ground) in (0..20).zip([D::floor(), D::tiled_floor(2.0, 0.25)].iter().cycle()) {
            let mut scene = Scene::<D>::weightless();
            scene.add(BodyDef::fixed().shape(ground.clone().hit_events(start % 4 < 2)));
            let shape = kind.shape::<D>(0.5).restitution(restitution).hit_events(start % 4 >= 2);
            let height = 0.25 + speed * STEP * (2.0 + 0.05 * start as f32);
            scene.add(dynamic(shape, 0.3, height).velocity(D::vector(0.0, -speed, 0.0)));
            let found = hits(&mut scene, 20);
            let [hit] = found[..] else { panic!("{} hits at {speed} m/s from start {start}", found.len()) };
            assert_near!(hit.speed, speed, 0.01 * speed, "from start {start}");
            assert_near!(D::lift_vector(hit.normal), Vec3::Y, 1e-3);
            assert_near!(
                D::lift_point(hit.point().unwrap()).as_vec3(),
                0.3 * Vec3::X,
                0.05,
                "at {speed} m/s from start {start}"
            );
        }
    }
}

fn a_hit_needs_a_request_and_enough_speed<D: Space>() {
    for (asked, speed, threshold, count) in
        [(true, 1.2, 1.0, 1), (false, 5.0, 1.0, 0), (true, 0.8, 1.0, 0), (true, 4.0, 5.0, 0)]
    {
        let mut scene = Scene::<D>::weightless().with(|settings| settings.hit_speed = threshold);
        // Only the approach counts, and not the speed that they share.
        let ball = |x, speed| dynamic(Shape::ball(0.5).hit_events(asked), x, 0.0).velocity(D::vector(speed, 9.0, 0.0));
        scene.add(ball(0.0, 3.0 + speed));
        scene.add(ball(1.2, 3.0));
        assert_eq!(hits(&mut scene, 60).len(), count, "at {speed} m/s");
    }
}

fn a_plank_that_falls_over_hits_with_its_other_end<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    scene.add(dynamic(D::block(2.0, 0.1, 1.0).hit_events(true), 0.0, 0.7).rotation(D::turn(0.7)));
    let found = hits(&mut scene, 120);
    assert!(found.len() == 1 && found[0].speed > 3.0, "{found:?}");
}

fn bodies_report_falling_asleep_and_waking<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let stack = [0.5, 1.5].map(|y| scene.add(dynamic(D::cube(1.0), 0.0, y).user_data(8)));
    let mut changes = Vec::new();
    let mut run = |scene: &mut Scene<D>| {
        scene.watch(100, |scene| {
            for change in scene.events().sleep_changes() {
                assert_eq!((change.step, change.user_data), (scene.step_count(), 8));
                assert_eq!(scene[change.body].is_sleeping(), change.asleep);
                changes.push((change.body, change.asleep));
            }
        });
    };
    run(&mut scene);
    scene.wake(stack[1]).unwrap();
    run(&mut scene);
    scene.remove_body(stack[1]).unwrap();
    run(&mut scene);
    let both = |asleep| stack.map(|body| (body, asleep));
    assert_eq!(changes, [both(true), both(false), both(true), [(stack[0], false), (stack[0], true)]].concat());
}

fn a_slide_over_many_cells_is_one_touch<D: Space>() {
    for (kind, speed) in Convex::ALL.into_iter().flat_map(|kind| [0.5, 3.0, 12.0].map(|speed| (kind, speed))) {
        let mut scene = Scene::<D>::new();
        scene.add(BodyDef::fixed().shape(D::tiled_floor(4.0 * speed + 2.0, 0.3).friction(0.0)));
        scene.add(dynamic(kind.shape(0.7), 0.0, 0.85).velocity(D::vector(speed, 0.0, 0.0)));
        scene.run(240);
        assert_eq!(scene.phases(), [Phase::Enter], "for a {kind:?} at {speed} m/s");
    }
}

fn handlers_get_their_topic_from_their_side<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    scene.add(fixed(D::block(9.0, 0.2, 9.0).sensor(true), 0.0, 1.0));
    let [ball, _] = [0.0, 2.0].map(|x| scene.add(dynamic(Shape::ball(0.2), x, 2.0)));
    let topics = [
        Topic::all(),
        Topic::triggers(),
        Topic::triggers().phase(Phase::Exit),
        Topic::collisions().of(ball),
        Topic::all(),
    ];
    let seen = topics.map(|_| RefCell::new(Vec::new()));
    let mut handlers = Handlers::new();
    let subscribe = |index: usize| {
        let seen = &seen[index];
        handlers.subscribe(topics[index], move |_, event: &ContactEvent<D>| seen.borrow_mut().push(*event))
    };
    let ids = [0, 1, 2, 3, 4].map(subscribe);
    assert!(handlers.unsubscribe(ids[4]) && !handlers.unsubscribe(ids[4]));
    for _ in 0..60 {
        scene.run(1);
        handlers.dispatch(&mut scene);
        handlers.dispatch(&mut scene);
    }
    assert_eq!(seen.each_ref().map(|events| events.borrow().len()), [6, 4, 2, 1, 0]);
    assert_eq!(*seen[0].borrow(), scene.log);
    let landing = seen[3].borrow()[0];
    assert_eq!(landing.a.body, ball);
    assert_near!(D::lift_vector(landing.normal), -Vec3::Y, 1e-5);
}

fn a_handler_can_change_the_world<D: Space>() {
    let mut scene = Scene::<D>::new();
    let floor = scene.add(BodyDef::fixed().shape(D::floor()));
    (0..3).for_each(|i| _ = scene.add(dynamic(D::cube(1.0), 3.0 * i as f32, 0.6)));
    let mut handlers = Handlers::new();
    handlers.subscribe(Topic::collisions().phase(Phase::Enter).of(floor), |world: &mut World<D>, event| {
        let place = D::lift_point(world[event.b.body].position()).as_vec3();
        world.remove_body(event.b.body).unwrap();
        let new = world.add_body(BodyDef::dynamic().shape(Shape::ball(0.2))).unwrap();
        world.set_position(new, D::place(place + 3.0 * Vec3::Y)).unwrap();
        world.add_joint(JointDef::fixed(floor, new)).unwrap();
    });
    for _ in 0..60 {
        scene.run(1);
        handlers.dispatch(&mut scene);
    }
    assert_eq!(scene.phases(), [[Phase::Enter; 3], [Phase::Exit; 3]].concat());
    assert_eq!((scene.body_count(), scene.joints().count()), (4, 3));
}

fn touches_can_be_listed_without_events<D: Space>() {
    let mut scene = Scene::<D>::new();
    let floor = scene.add(BodyDef::fixed().shape(D::floor()));
    let stack = scene.add_stack(0.0, 2);
    let zone = scene.add(fixed(Shape::ball(0.2).sensor(true), 0.0, 0.5));
    let near = scene.add(dynamic(D::cube(1.0), 1.015, 0.5));
    scene.run_until_asleep();
    let pairs =
        |contacts: Vec<Contact<D>>| contacts.iter().map(|contact| (contact.a.body, contact.b.body)).collect::<Vec<_>>();
    assert_eq!(pairs(scene.contacts()), [(floor, stack[0]), (floor, near), (stack[0], stack[1]), (zone, stack[0])]);
    assert_eq!(pairs(scene.contacts_of(stack[0])), [floor, stack[1], zone].map(|other| (stack[0], other)));
    assert_near!(D::lift_vector(scene.contacts_of(stack[0])[0].normal), -Vec3::Y, 1e-4);
    assert!(scene.are_touching(stack[0], floor) && scene.are_touching(stack[0], zone));
    assert!(!scene.are_touching(stack[0], near) && !scene.are_touching(floor, floor));
    scene.remove_body(stack[0]).unwrap();
    assert!(scene.contacts_of(stack[0]).is_empty() && !scene.are_touching(stack[0], floor));
}

fn new_user_data_ends_the_old_touches<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let body = scene.add(dynamic(D::cube(1.0), 0.0, 0.5).user_data(1));
    scene.run(5);
    scene.set_user_data(body, 2).unwrap();
    scene.run(5);
    let events: Vec<_> = scene.log.iter().map(|event| (event.phase, event.b.body_user_data)).collect();
    assert_eq!(events, [(Phase::Enter, 1), (Phase::Exit, 1), (Phase::Enter, 2)]);
}
