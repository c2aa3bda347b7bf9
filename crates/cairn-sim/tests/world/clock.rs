//! Frames of any length, and the poses to draw between steps.

use crate::support::*;

in_2d_and_3d!(
    a_frame_runs_the_whole_steps_that_fit,
    frames_of_any_length_give_the_same_bits_as_steps,
    a_long_frame_drops_what_is_past_its_budget,
    a_frame_keeps_the_events_of_all_its_steps,
    a_frame_without_a_step_moves_nothing_and_keeps_what_waits,
    a_force_before_each_step_acts_in_each,
    the_drawn_pose_is_exactly_one_step_behind_the_frames,
    a_teleported_or_new_body_is_drawn_where_it_is,
    an_edit_does_not_make_the_drawn_pose_jump,
    a_frame_lists_each_body_that_it_moved_once,
);

fn drawn<D: Space>(scene: &Scene<D>, body: BodyId) -> (Vec3, Quat) {
    let (position, rotation) = scene.drawn_pose(body).unwrap();
    (D::lift_point(position).as_vec3(), D::lift_rotation(rotation))
}

fn a_frame_runs_the_whole_steps_that_fit<D: Space>() {
    let mut scene = Scene::<D>::new().with(|settings| settings.fixed_timestep = 0.01);
    let steps = [0.025, 0.004, 0.001, 0.0, 0.039].map(|time| scene.advance(time).unwrap());
    assert_eq!((steps, scene.step_count(), scene.dropped_time()), ([2, 0, 1, 0, 3], 6, 0.0));
    assert_near!(scene.step_fraction(), 0.9, 1e-4);

    for frames_per_second in [20, 30, 60, 144, 240] {
        let mut scene = Scene::<D>::new();
        (0..100 * frames_per_second).for_each(|_| _ = scene.advance(1.0 / frames_per_second as f32));
        assert!((5999..=6000).contains(&scene.step_count()), "{} at {frames_per_second} Hz", scene.step_count());
    }
    let mut scene = Scene::<D>::new();
    assert!((0..10_000).all(|_| scene.advance(STEP) == Ok(1)));
}

fn frames_of_any_length_give_the_same_bits_as_steps<D: Space>() {
    let (mut rng, mut framed) = (Rng::with_seed(1), Scene::<D>::with_floor());
    (0..6).for_each(|i| _ = framed.add(dynamic(D::cube(1.0), 0.3 * i as f32, 1.0 + 1.2 * i as f32)));
    let mut stepped = framed.clone();
    (0..100).for_each(|_| _ = framed.advance(0.05 * rng.f32()));
    stepped.run(framed.step_count() as usize);
    assert_eq!(framed.state_hash(), stepped.state_hash());
}

fn a_long_frame_drops_what_is_past_its_budget<D: Space>() {
    let mut scene = Scene::<D>::new();
    assert_eq!(scene.advance(1.0), Ok(5));
    assert_near!(scene.dropped_time() as f32, 55.0 * STEP, 1e-6);
    assert_eq!(scene.advance(STEP), Ok(1));

    let mut scene = scene.with(|settings| settings.max_steps_per_frame = 2);
    assert_eq!(scene.advance(3.5 * STEP), Ok(2));
    assert_near!(scene.dropped_time() as f32, 56.0 * STEP, 1e-6);
    assert_eq!(scene.advance(1e9), Ok(2));
    for bad in [f32::NAN, f32::INFINITY, -0.001] {
        assert_eq!(refused_field(scene.advance(bad)), "frame_time");
    }
}

fn a_frame_keeps_the_events_of_all_its_steps<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    for x in [0.5, 2.5] {
        scene.add(fixed(D::cube(0.5).sensor(true), x + 0.5, 0.0));
    }
    scene.add(dynamic(Shape::ball(0.1), 0.0, 0.0).velocity(D::vector(60.0, 0.0, 0.0)));
    assert_eq!(scene.advance(4.0 * STEP), Ok(4));
    let events: Vec<_> = scene.events().contacts().iter().map(|event| (event.step, event.phase)).collect();
    assert_eq!(events, [(1, Phase::Enter), (2, Phase::Exit), (3, Phase::Enter), (4, Phase::Exit)]);

    assert_eq!((scene.drain_events().len(), scene.drain_events().len()), (4, 0));
    assert_eq!((scene.events().triggers().count(), scene.events().collisions().count()), (4, 0));
    assert_eq!(scene.advance(0.1 * STEP), Ok(0));
    assert!(scene.events().contacts().is_empty());
}

fn a_frame_without_a_step_moves_nothing_and_keeps_what_waits<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let resting = scene.add_stack(5.0, 1)[0];
    let ball = scene.add(dynamic(Shape::ball(0.5), 0.0, 5.0).mass(1.0).gravity_scale(0.0));
    let lift = scene.add(kinematic(D::cube(1.0), -5.0, 5.0));
    scene.run(2);
    scene.apply_force(ball, D::vector(60.0, 0.0, 0.0)).unwrap();
    scene.move_kinematic(lift, D::point(-5.0, 6.0, 0.0), D::turn(0.0), STEP).unwrap();
    scene.remove_body(resting).unwrap();

    let hash = scene.state_hash();
    assert_eq!([0.0, 0.6 * STEP].map(|time| scene.advance(time)), [Ok(0), Ok(0)]);
    assert_eq!((scene.state_hash(), scene.events().contacts().len()), (hash, 0));
    assert_eq!(scene.advance(2.6 * STEP), Ok(3));
    assert_near!(scene.velocity(ball), Vec3::X, 1e-5);
    assert_near!(scene.position(lift), vec3(-5.0, 6.0, 0.0), 1e-5);
    assert_eq!(scene.events().contacts_ended().count(), 1);
}

fn a_force_before_each_step_acts_in_each<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let ball = scene.add(dynamic(Shape::ball(0.5), 0.0, 0.0).mass(2.0));
    for _ in 0..25 {
        let thrust = |world: &mut World<D>| world.apply_force(ball, D::vector(6.0, 0.0, 0.0)).unwrap();
        scene.advance_with(0.04, &Executor::single(), &Hooks::new(), thrust).unwrap();
    }
    assert_near!(scene.velocity(ball), 3.0 * Vec3::X, 1e-4);
}

fn the_drawn_pose_is_exactly_one_step_behind_the_frames<D: Space>() {
    for def in [BodyDef::dynamic(), BodyDef::kinematic()] {
        let (mut rng, mut scene) = (Rng::with_seed(2), Scene::<D>::weightless());
        let def = def.shape(Shape::ball(0.5).offset(D::vector(1.0, 0.0, 0.0)));
        let body = scene.add(def.velocity(D::vector(3.0, 0.0, 0.0)).angular_velocity(D::spin(7.0)));
        let center = D::lift_point(scene[body].center_of_mass()).as_vec3();
        let mut time = STEP;
        scene.advance(STEP).unwrap();
        for _ in 0..100 {
            let frame = 0.03 * rng.f32();
            scene.advance(frame).unwrap();
            time += frame;
            let ((position, rotation), turn) = (drawn(&scene, body), Quat::from_rotation_z(7.0 * (time - STEP)));
            assert_near!(position, center + 3.0 * (time - STEP) * Vec3::X - turn * center, 1e-3);
            assert_near!(rotation * Vec3::X, turn * Vec3::X, 1e-3);
        }
        let scene = scene.with(|settings| settings.interpolate = false);
        assert_eq!(scene.drawn_pose(body), Some((scene[body].position(), scene[body].rotation())));
    }
}

fn a_teleported_or_new_body_is_drawn_where_it_is<D: Space>() {
    let mut scene = Scene::<D>::new();
    let [teleported, edited, removed] = [0.0, 2.0, 4.0].map(|x| scene.add(dynamic(D::cube(1.0), x, 0.0)));
    scene.advance(3.5 * STEP).unwrap();
    scene.set_position(teleported, D::point(9.0, 9.0, 0.0)).unwrap();
    scene.edit_body(edited, |def| def.position = D::point(-9.0, 9.0, 0.0)).unwrap();
    scene.remove_body(removed).unwrap();
    let (new, wall) = (scene.add(dynamic(D::cube(1.0), 0.0, 20.0)), scene.add(fixed(D::cube(1.0), 0.0, 30.0)));
    scene.advance(0.2 * STEP).unwrap();
    for body in [teleported, edited, new, wall] {
        assert_eq!(drawn(&scene, body).0, scene.position(body));
    }
    assert_eq!(scene.drawn_pose(removed), None);
}

fn an_edit_does_not_make_the_drawn_pose_jump<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let body = scene.add(dynamic(D::cube(1.0), 0.0, 0.0).velocity(D::vector(0.6, 0.0, 0.0)));
    scene.advance(3.5 * STEP).unwrap();
    let before = drawn(&scene, body).0;
    scene.set_mass(body, 5.0).unwrap();
    assert_eq!(drawn(&scene, body).0, before);
    scene.add_shape(body, D::cube(1.0).offset(D::vector(0.0, 8.0, 0.0))).unwrap();
    assert_near!(drawn(&scene, body).0, before, 0.6 * STEP);
}

fn a_frame_lists_each_body_that_it_moved_once<D: Space>() {
    let mut scene = Scene::<D>::with_floor().with(|settings| settings.max_steps_per_frame = 500);
    let body = scene.add(dynamic(D::cube(1.0), 0.0, 1.0));
    // It falls asleep twice within the frame.
    let nudge = |world: &mut World<D>| _ = (world.step_count() == 150).then(|| world.wake(body));
    scene.advance_with(5.0, &Executor::single(), &Hooks::new(), nudge).unwrap();
    assert!(scene[body].is_sleeping());
    assert_eq!(scene.moved_bodies().map(Body::id).collect::<Vec<_>>(), [body]);
}
