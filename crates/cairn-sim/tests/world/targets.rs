//! Kinematic bodies that are sent to a pose.

use crate::support::*;

in_2d_and_3d!(
    a_body_reaches_its_target_in_time_and_stops,
    a_target_in_every_frame_carries_a_rider,
    a_body_on_its_way_pushes_what_it_meets,
    a_new_order_replaces_the_target,
    only_a_kinematic_body_takes_a_target,
);

fn a_body_reaches_its_target_in_time_and_stops<D: Space>() {
    let mut rng = Rng::with_seed(6);
    for duration in [0.001, STEP, 0.04, 0.5, 1.234] {
        let mut scene = Scene::<D>::new();
        let body = scene.add(kinematic(D::cube(1.0), 1.0, 0.0).rotation(D::any_rotation(&mut rng)));
        scene.run_until_asleep();
        let (target, rotation) = (D::flatten(3.0 * any_vector(&mut rng)), D::any_rotation(&mut rng));
        scene.move_kinematic(body, D::place(target), rotation, duration).unwrap();
        assert_near!(scene.velocity(body) * duration.max(STEP), target - Vec3::X, 1e-4);
        for steps in [(duration / STEP - 1e-3).ceil() as usize, 100] {
            scene.run(steps);
            assert_near!(scene.position(body), target, 1e-4, "in {duration} s");
            assert_near!(
                scene[body].quaternion() * Vec3::ONE,
                D::lift_rotation(rotation) * Vec3::ONE,
                1e-4,
                "in {duration} s"
            );
            assert_eq!((scene.velocity(body), scene.spin(body)), (Vec3::ZERO, Vec3::ZERO));
        }
        assert!(scene[body].is_sleeping());
    }
}

fn a_target_in_every_frame_carries_a_rider<D: Space>() {
    for way in [0.5 * Vec3::X, Vec3::Y] {
        let mut scene = Scene::<D>::new();
        let lift = scene.add(kinematic(D::block(4.0, 1.0, 4.0), 0.0, -0.5));
        let rider = scene.add_stack(0.0, 1)[0];
        scene.run_until_asleep();
        for step in 1..=400 {
            let target = way * (1.0 - (2.0 * step as f32 * STEP).cos()) - 0.5 * Vec3::Y;
            scene.move_kinematic(lift, D::place(target), D::turn(0.0), STEP).unwrap();
            scene.run(1);
            assert_near!(scene.position(rider) - scene.position(lift), Vec3::Y, 0.01, "at step {step}");
        }
        assert_eq!(scene.phases(), [Phase::Enter]);
    }
}

fn a_body_on_its_way_pushes_what_it_meets<D: Space>() {
    for duration in [STEP, 1.0] {
        let mut scene = Scene::<D>::weightless();
        let ram = scene.add(kinematic(D::block(0.2, 2.0, 2.0), 0.0, 0.0));
        let ball = scene.add(dynamic(Shape::ball(0.2), 1.0, 0.0));
        scene.run_until_asleep();
        scene.move_kinematic(ram, D::point(2.0, 0.0, 0.0), D::turn(0.0), duration).unwrap();
        scene.run(60);
        assert!(scene.position(ball).x > 2.28, "the ball is at {}", scene.position(ball));
        assert_near!(scene.position(ram), 2.0 * Vec3::X, 1e-4);
    }
}

fn a_new_order_replaces_the_target<D: Space>() {
    type Order<D> = fn(&mut World<D>, BodyId) -> Result<(), Error>;
    let orders: [(Order<D>, Vec3); 6] = [
        (|world, body| world.move_kinematic(body, D::point(0.0, 3.0, 0.0), D::turn(0.0), 1.0), vec3(0.0, 3.0, 0.0)),
        (|world, body| world.set_velocity(body, D::vector(0.0, 1.0, 0.0)), vec3(1.0, 2.0, 0.0)),
        (|world, body| world.set_position(body, D::point(-5.0, 0.0, 0.0)), vec3(-5.0, 0.0, 0.0)),
        (|world, body| world.edit_body(body, |def| def.position = D::point(-5.0, 0.0, 0.0)), vec3(-5.0, 0.0, 0.0)),
        (|world, body| world.sleep(body), vec3(1.0, 0.0, 0.0)),
        (|world, body| world.set_sensor(body, true), vec3(2.0, 0.0, 0.0)),
    ];
    for (index, (order, end)) in orders.into_iter().enumerate() {
        let mut scene = Scene::<D>::new();
        let body = scene.add(kinematic(D::cube(1.0), 0.0, 0.0));
        scene.move_kinematic(body, D::point(2.0, 0.0, 0.0), D::turn(0.0), 1.0).unwrap();
        scene.run(30);
        order(&mut scene, body).unwrap();
        scene.run(120);
        assert_near!(scene.position(body), end, 1e-4, "after order {index}");
    }
}

fn only_a_kinematic_body_takes_a_target<D: Space>() {
    let mut scene = Scene::<D>::new();
    let [fixed, kinematic, dynamic] =
        [BodyDef::fixed(), BodyDef::kinematic(), BodyDef::dynamic()].map(|def| scene.add(def));
    let mut refusal =
        |body, x, duration| refused_field(scene.move_kinematic(body, D::point(x, 0.0, 0.0), D::turn(0.0), duration));
    assert_eq!([refusal(fixed, 1.0, 1.0), refusal(dynamic, 1.0, 1.0)], ["body_type"; 2]);
    assert_eq!([refusal(kinematic, f32::NAN, 1.0), refusal(kinematic, 1.0, 0.0)], ["position", "duration"]);
}
