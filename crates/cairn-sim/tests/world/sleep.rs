//! Falling asleep, and everything that must end it.

use crate::support::*;

in_2d_and_3d!(
    a_stack_sleeps_and_keeps_its_exact_pose,
    a_step_lists_the_bodies_that_it_moved,
    sleep_can_be_forbidden_for_a_world_or_a_body,
    a_touch_wakes_a_stack_and_no_other,
    each_call_that_disturbs_a_body_wakes_it,
    sleepers_fall_when_their_ledge_is_removed_or_moved,
    sleepers_fall_when_the_box_below_is_removed_or_moved,
    a_static_body_moved_into_a_sleeper_pushes_it_out,
    a_creeping_kinematic_body_wakes_what_rests_or_hangs_on_it,
    a_sleeper_falls_when_its_joint_or_anchor_is_removed,
    a_new_joint_wakes_its_sleeper,
    a_pile_sleeps_once_a_restless_body_has_left_it,
);

fn sleeping_stack<D: Space>(count: usize) -> (Scene<D>, Vec<BodyId>) {
    let mut scene = Scene::<D>::with_floor();
    let stack = scene.add_stack(0.0, count);
    scene.run_until_asleep();
    (scene, stack)
}

#[track_caller]
fn assert_fall_freely<D: Space>(scene: &mut Scene<D>, bodies: &[BodyId]) {
    let before = scene.clone();
    scene.run(30);
    for &body in bodies {
        assert_near!(before.position(body).y - scene.position(body).y, 1.23, 0.1);
    }
}

fn a_stack_sleeps_and_keeps_its_exact_pose<D: Space>() {
    let (mut scene, stack) = sleeping_stack::<D>(10);
    assert_near!(scene.position(stack[9]), 9.5 * Vec3::Y, 0.05);
    let before = scene.clone();
    scene.run(100);
    for body in stack {
        assert!(scene[body].is_sleeping());
        assert_eq!(scene[body].position(), before[body].position());
        assert_eq!(scene[body].quaternion(), before[body].quaternion());
        assert_eq!((scene.velocity(body), scene.spin(body)), (Vec3::ZERO, Vec3::ZERO));
    }
}

fn a_step_lists_the_bodies_that_it_moved<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let body = scene.add(dynamic(D::cube(1.0), 0.0, 1.0));
    let mut was_asleep = false;
    scene.watch(300, |scene| {
        let moved: Vec<BodyId> = scene.moved_bodies().map(Body::id).collect();
        assert_eq!(moved, if was_asleep { vec![] } else { vec![body] }, "at step {}", scene.step_count());
        was_asleep = scene[body].is_sleeping();
    });
    assert!(was_asleep);
}

fn sleep_can_be_forbidden_for_a_world_or_a_body<D: Space>() {
    let mut scene = Scene::<D>::with_floor().sleepless();
    scene.add_stack(0.0, 2);
    scene.run(300);
    assert_eq!(scene.awake_count(), 2);

    let mut scene = Scene::<D>::with_floor();
    let (below, apart) = (scene.add_stack(0.0, 1)[0], scene.add_stack(5.0, 1)[0]);
    let restless = scene.add(dynamic(D::cube(1.0), 0.0, 1.5).allow_sleep(false));
    scene.run(300);
    assert_eq!([restless, below, apart].map(|body| scene[body].is_sleeping()), [false, false, true]);
}

fn a_touch_wakes_a_stack_and_no_other<D: Space>() {
    let (mut scene, stack) = sleeping_stack::<D>(3);
    let other = scene.add_stack(5.0, 3);
    scene.run_until_asleep();
    let ball = dynamic(Shape::ball(0.25), -2.0, 2.5).mass(1.0).gravity_scale(0.0);
    scene.add(ball.velocity(D::vector(5.0, 0.0, 0.0)));
    scene.run(5);
    assert_eq!(scene.awake_count(), 1);
    scene.run(20);
    assert!(scene.position(stack[2]).x > 0.1, "the top box is only at {}", scene.position(stack[2]));
    assert!(stack.iter().all(|&body| !scene[body].is_sleeping()));
    assert!(other.iter().all(|&body| scene[body].is_sleeping()));
}

fn each_call_that_disturbs_a_body_wakes_it<D: Space>() {
    let (asleep, stack) = sleeping_stack::<D>(2);
    type Call<D> = fn(&mut World<D>, BodyId) -> Result<(), Error>;
    let calls: [Call<D>; 5] = [
        |world, body| world.wake(body),
        |world, body| world.apply_impulse(body, D::vector(0.1, 0.0, 0.0)),
        |world, body| world.set_velocity(body, D::vector(0.1, 0.0, 0.0)),
        |world, body| world.set_angular_velocity(body, D::spin(0.1)),
        |world, body| world.set_pose(body, D::point(0.1, 1.5, 0.0), D::turn(0.0)),
    ];
    for (index, call) in calls.into_iter().enumerate() {
        let mut scene = asleep.clone();
        call(&mut scene, stack[1]).unwrap();
        assert!(!scene[stack[1]].is_sleeping(), "after call {index}");
        scene.run(1);
        assert_eq!(scene.awake_count(), 2, "after call {index}");
        scene.run_until_asleep();
    }
}

fn sleepers_fall_when_their_ledge_is_removed_or_moved<D: Space>() {
    for def in [BodyDef::fixed(), BodyDef::kinematic()] {
        for shape in [D::floor(), D::tiled_floor(2.0, 0.5)] {
            let mut scene = Scene::<D>::new();
            let ledge = scene.add(def.clone().shape(shape));
            let stack = scene.add_stack(0.0, 3);
            scene.run_until_asleep();

            let mut moved = scene.clone();
            moved.set_pose(ledge, D::point(0.0, -50.0, 0.0), D::turn(0.0)).unwrap();
            assert_fall_freely(&mut moved, &stack);
            scene.remove_body(ledge).unwrap();
            assert_fall_freely(&mut scene, &stack);
        }
    }
}

fn sleepers_fall_when_the_box_below_is_removed_or_moved<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let base = scene.add(dynamic(D::cube(2.0), 0.0, 1.0));
    let above = [2.5, 3.5].map(|y| scene.add(dynamic(D::cube(1.0), 0.0, y)));
    scene.run_until_asleep();

    let mut moved = scene.clone();
    moved.set_pose(base, D::point(10.0, 1.0, 0.0), D::turn(0.0)).unwrap();
    assert_fall_freely(&mut moved, &above);
    scene.remove_body(base).unwrap();
    assert_fall_freely(&mut scene, &above);
}

fn a_static_body_moved_into_a_sleeper_pushes_it_out<D: Space>() {
    let (mut scene, stack) = sleeping_stack::<D>(1);
    let wall = scene.add(fixed(D::cube(2.0), -10.0, 1.0));
    scene.run(1);
    scene.set_pose(wall, D::point(-1.3, 1.0, 0.0), D::turn(0.0)).unwrap();
    scene.run_until_asleep();
    assert!(scene.position(stack[0]).x > 0.19, "the box is at {}", scene.position(stack[0]));
}

/// A ball asleep 1 m below the body that it hangs from.
fn hang<D: Space>(scene: &mut Scene<D>, from: BodyId) -> (BodyId, JointId) {
    let below = scene.position(from) - Vec3::Y;
    let ball = scene.add(dynamic(Shape::ball(0.2), below.x, below.y));
    let hinge = JointDef::revolute(from, ball).anchors(D::vector(0.0, 0.0, 0.0), D::vector(0.0, 1.0, 0.0));
    let joint = scene.add_joint(hinge).unwrap();
    scene.run_until_asleep();
    (ball, joint)
}

fn a_creeping_kinematic_body_wakes_what_rests_or_hangs_on_it<D: Space>() {
    let mut scene = Scene::<D>::new();
    let lift = scene.add(kinematic(D::block(2.0, 1.0, 2.0), 0.0, -0.5));
    let rider = scene.add_stack(0.0, 1)[0];
    let hook = scene.add(BodyDef::kinematic().at(D::point(5.0, 0.0, 0.0)));
    let (ball, _) = hang(&mut scene, hook);

    let before = scene.clone();
    for body in [lift, hook] {
        scene.set_velocity(body, D::vector(0.0, 0.01, 0.0)).unwrap();
    }
    scene.run(600);
    for body in [lift, rider, hook, ball] {
        assert_near!(scene.position(body).y - before.position(body).y, 0.1, 0.005, "for {body:?}");
    }
}

fn a_sleeper_falls_when_its_joint_or_anchor_is_removed<D: Space>() {
    let mut scene = Scene::<D>::new();
    let hook = scene.add(BodyDef::fixed());
    let (ball, joint) = hang(&mut scene, hook);

    let mut moved = scene.clone();
    moved.set_pose(hook, D::point(0.0, 0.2, 0.0), D::turn(0.0)).unwrap();
    moved.run(180);
    assert_near!(moved.position(ball).y, -0.8, 0.01);

    let mut unhooked = scene.clone();
    unhooked.remove_joint(joint).unwrap();
    assert_fall_freely(&mut unhooked, &[ball]);
    scene.remove_body(hook).unwrap();
    assert_fall_freely(&mut scene, &[ball]);
}

fn a_new_joint_wakes_its_sleeper<D: Space>() {
    let (mut scene, stack) = sleeping_stack::<D>(1);
    let crane = scene.add(BodyDef::kinematic().at(D::point(0.0, 1.0, 0.0)).velocity(D::vector(0.0, 1.0, 0.0)));
    let hinge = JointDef::revolute(crane, stack[0]).anchors(D::vector(0.0, 0.0, 0.0), D::vector(0.0, 0.5, 0.0));
    scene.add_joint(hinge).unwrap();
    scene.run(60);
    assert_near!(scene.position(stack[0]), 1.5 * Vec3::Y, 0.01);
}

fn a_pile_sleeps_once_a_restless_body_has_left_it<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let stack = scene.add_stack(0.0, 2);
    let ball = scene.add(dynamic(Shape::ball(0.25), 0.0, 2.25).velocity(D::vector(1.5, 0.0, 0.0)));
    scene.run(400);
    assert!(scene.position(ball).x > 3.0 && !scene[ball].is_sleeping());
    assert!(stack.iter().all(|&body| scene[body].is_sleeping()));
}
