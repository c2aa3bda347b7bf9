//! Layers, groups and hooks.

use crate::support::*;
use std::cell::{Cell, RefCell};

in_2d_and_3d!(
    shapes_meet_only_if_each_is_in_the_mask_of_the_other,
    a_filter_change_applies_from_the_next_step,
    two_bodies_pass_through_each_other_until_told_otherwise,
    a_hook_keeps_chosen_pairs_apart,
    a_hook_can_change_its_answer,
    pre_solve_sees_the_contact_and_can_disable_it,
    a_refused_contact_lets_a_bullet_through,
);

fn run_with<D: Space>(scene: &mut Scene<D>, steps: usize, hooks: Hooks<D>) {
    for _ in 0..steps {
        scene.step_with_hooks(&Executor::single(), &hooks);
        let events = scene.events().contacts().to_vec();
        scene.log.extend(events);
    }
    scene.validate().unwrap();
}

fn shapes_meet_only_if_each_is_in_the_mask_of_the_other<D: Space>() {
    let (all, last) = (Filter::default(), 1 << 63);
    let cases = [
        (all, all, true),
        (Filter::new(0b10, 0b100), Filter::new(0b110, 0b11), true),
        (Filter::new(last, last), Filter::new(last, u64::MAX), true),
        (all, Filter::new(0b10, 0b10), false),
        (Filter::new(0b10, 0b10), all, false),
        (Filter::new(0, u64::MAX), all, false),
        (all.group(3), all.group(3), false),
        (all.group(3), all.group(4), true),
    ];
    for (below, above, meet) in cases {
        for (ground, speed) in [(D::floor(), 1.0), (D::tiled_floor(2.0, 1.0), 200.0), (D::floor().sensor(true), 1.0)] {
            let mut scene = Scene::<D>::new();
            let solid = !ground.sensor;
            scene.add(BodyDef::fixed().shape(ground.filter(below)));
            let ball =
                scene.add(dynamic(Shape::ball(0.2).filter(above), 0.3, 0.5).velocity(D::vector(0.0, -speed, 0.0)));
            scene.run(30);
            assert_eq!(
                (!scene.log.is_empty(), scene.position(ball).y > 0.0),
                (meet, meet && solid),
                "{below:?} {above:?}"
            );
        }
    }
}

fn a_filter_change_applies_from_the_next_step<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let [a, b] = [0.0, 0.8].map(|x| scene.add(dynamic(D::cube(1.0).filter(Filter::default().group(1)), x, 0.0)));
    scene.run_until_asleep();
    scene.set_filter(a, Filter::default()).unwrap();
    assert!(!scene.are_touching(a, b));
    scene.run(1);
    assert!(scene.are_touching(a, b) && scene.position(b).x > 0.8);
    scene.set_filter(b, Filter::new(1, 0)).unwrap();
    scene.run(1);
    assert_eq!(scene.phases(), [Phase::Enter, Phase::Exit]);
}

fn a_hook_keeps_chosen_pairs_apart<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    scene.add(fixed(D::block(20.0, 0.5, 2.0).sensor(true), 0.0, 1.0));
    let [ghost, solid] = [1, 2].map(|team| scene.add(dynamic(Shape::ball(0.2).user_data(team), team as f32, 2.0)));
    let ghosts = Vec::from([1]);
    let hook = |a: &ShapeRef, b: &ShapeRef| {
        assert!(a.body < b.body);
        !ghosts.contains(&b.user_data)
    };
    run_with(&mut scene, 60, Hooks::new().should_collide(&hook));
    assert_near!(scene.velocity(ghost).y, -GRAVITY, 1e-3);
    assert_near!(scene.position(solid).y, 0.2, 0.005);
    assert_eq!(scene.log.iter().map(|event| event.b.body).collect::<Vec<_>>(), [solid; 3]);
}

fn a_hook_can_change_its_answer<D: Space>() {
    let mut scene = Scene::<D>::with_floor().sleepless();
    scene.add(fixed(D::cube(9.0).sensor(true), 0.0, 0.0));
    let body = scene.add_stack(0.0, 1)[0];
    let answer = Cell::new(true);
    let hook = |_: &ShapeRef, _: &ShapeRef| answer.get();
    for (allowed, steps, phase) in [(true, 60, Phase::Enter), (false, 3, Phase::Exit), (true, 60, Phase::Enter)] {
        answer.set(allowed);
        scene.log.clear();
        run_with(&mut scene, 1, Hooks::new().should_collide(&hook));
        assert_eq!(scene.phases(), [phase; 2]);
        run_with(&mut scene, steps, Hooks::new().should_collide(&hook));
        assert_eq!(scene.log.len(), 2);
        assert_near!(scene.velocity(body).y, if allowed { 0.0 } else { -4.0 * STEP * GRAVITY }, 0.01);
    }

    // A step without the hook refuses nothing.
    answer.set(false);
    run_with(&mut scene, 1, Hooks::new().should_collide(&hook));
    scene.run(1);
    assert_eq!(scene.contacts_of(body).len(), 2);
}

fn pre_solve_sees_the_contact_and_can_disable_it<D: Space>() {
    for on_floor in [false, true] {
        let mut scene = Scene::<D>::new().sleepless();
        let floor = scene.add(fixed(D::cube(2.0).pre_solve(on_floor), 0.0, -1.0));
        let ball = scene.add(dynamic(Shape::ball(0.5).pre_solve(!on_floor), 0.0, 0.5));
        scene.add(fixed(D::cube(2.0), 5.0, -1.0));
        let plain = scene.add_stack(5.0, 1)[0];
        let (seen, answer) = (RefCell::new(Vec::new()), Cell::new(true));
        let hook = |contact: &Contact<D>| {
            seen.borrow_mut().push(*contact);
            answer.get()
        };
        run_with(&mut scene, 20, Hooks::new().pre_solve(&hook));
        assert_eq!(seen.borrow().len(), 20);
        for contact in seen.take() {
            assert_eq!((contact.a.body, contact.b.body), (floor, ball));
            assert_near!(D::lift_vector(contact.normal), Vec3::Y, 1e-5);
            assert_near!(D::lift_point(contact.point().unwrap()).as_vec3(), Vec3::ZERO, 0.005);
        }
        answer.set(false);
        run_with(&mut scene, 1, Hooks::new().pre_solve(&hook));
        assert_near!(scene.velocity(ball).y, -GRAVITY * STEP, 1e-3);
        assert_near!(scene.velocity(plain).y, 0.0, 1e-3);
        answer.set(true);
        run_with(&mut scene, 30, Hooks::new().pre_solve(&hook));
        assert_near!(scene.position(ball).y, 0.5, 0.005);
    }
}

fn a_refused_contact_lets_a_bullet_through<D: Space>() {
    let (never, disable) = (|_: &ShapeRef, _: &ShapeRef| false, |_: &Contact<D>| false);
    for hooks in [Hooks::new().should_collide(&never), Hooks::new().pre_solve(&disable)] {
        for wall in [D::block(4.0, 0.05, 4.0), D::tiled_floor(2.0, 0.5)] {
            for start in 0..10 {
                let mut scene = Scene::<D>::weightless();
                scene.add(BodyDef::fixed().shape(wall.clone().pre_solve(true)));
                let height = 3.0 + 0.2 * start as f32;
                let ball = scene.add(dynamic(Shape::ball(0.1), 0.1, height).velocity(D::vector(0.0, -120.0, 0.0)));
                run_with(&mut scene, 5, hooks);
                assert_near!(scene.position(ball).y, height - 10.0, 1e-3);
                assert_eq!(scene.phases(), []);
            }
        }
    }
}

fn two_bodies_pass_through_each_other_until_told_otherwise<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let shelf = scene.add(fixed(D::block(4.0, 0.2, 4.0), 0.0, 1.9));
    let [ghost, other] = [-1.0, 1.0].map(|x| scene.add(dynamic(Shape::ball(0.5), x, 2.5)));
    scene.run_until_asleep();
    scene.set_passing(shelf, ghost, true).unwrap();
    scene.run(90);
    assert_near!(scene.position(ghost).y, 0.5, 0.005);
    assert_near!(scene.position(other).y, 2.5, 0.005);

    scene.set_passing(ghost, shelf, false).unwrap();
    scene.set_velocity(ghost, D::vector(0.0, 50.0, 0.0)).unwrap();
    scene.watch(30, |scene| assert!(scene.position(ghost).y < 1.35));

    scene.set_passing(ghost, other, true).unwrap();
    scene.remove_body(other).unwrap();
    assert_eq!(scene.passed_by(ghost), []);
    assert_eq!(refused_field(scene.set_passing(ghost, ghost, true)), "b");
}
