//! Each setting, and each field of a rigidbody or collider, has its effect on a run.

use crate::*;
use cairn_scene::{Collider, PhysicsSettings, Rigidbody};
use cairn_sim::{Executor, Hooks, Settings};
use glam::{Mat3, Vec3};

in_2d_and_3d!(
    every_setting_reaches_the_world,
    defaults_follow_the_unit_and_the_up_direction,
    a_frame_runs_whole_steps_and_is_drawn_between_them,
    locks_deny_their_motion,
    a_centre_of_mass_scales_with_its_entity_and_an_inertia_does_not,
    a_body_can_be_disabled_or_kept_awake,
    a_continuous_body_hits_a_thin_moving_one,
    solver_steps_stiffen_a_stack,
    a_conveyor_carries_and_a_mirror_reverses_it,
    rolling_resistance_stops_a_ball,
    a_one_way_platform_blocks_from_its_side_alone,
    the_pre_solve_hook_sees_the_colliders_that_ask_for_it,
    an_edit_keeps_the_body_its_exact_pose_its_joint_and_its_contacts,
);

fn every_setting_reaches_the_world<D: Dimension>() {
    let [gravity, up] = D::GRAVITY_AND_UP;
    let physics = json!({
        gravity: xy::<D>(30.0, 0.0), up: xy::<D>(-1.0, 0.0), "units_per_meter": 2, "fixed_timestep": 0.01, "substeps": 6,
        "max_steps_per_frame": 3, "interpolate": false, "allow_sleep": false, "sleep_speed": 0.5, "sleep_time": 2,
        "hit_speed": 7, "bounce_speed": 8, "max_speed": 9,
    });
    let mut scene = load_with(physics, json!([block::<D>("box", [0.0, 0.0], json!({}), json!({}))]));
    let expected = Settings::<D> {
        stay_events: false,
        gravity: D::lower_vector(30.0 * Vec3::X),
        up: D::lower_vector(Vec3::NEG_X),
        units_per_meter: 2.0,
        fixed_timestep: 0.01,
        substeps: 6,
        max_steps_per_frame: 3,
        interpolate: false,
        allow_sleep: false,
        sleep_speed: 0.5,
        sleep_time: 2.0,
        hit_speed: 7.0,
        bounce_speed: 8.0,
        max_speed: 9.0,
    };
    assert_eq!(*scene.world::<D>().settings(), expected);
    play(&mut scene, 100);
    assert_near(velocity::<D>(&scene, "box").x, 9.0, 1e-3);

    let refused = scene.set_settings(PhysicsSettings::default()).unwrap_err();
    assert!(refused.to_string().contains("`units_per_meter`"), "{refused}");
    assert_eq!(
        [scene.world::<cairn_sim::D2>().settings().substeps, scene.world::<cairn_sim::D3>().settings().substeps],
        [6; 2]
    );
}

fn defaults_follow_the_unit_and_the_up_direction<D: Dimension>() {
    let settings = |physics| *load_with(physics, json!([])).world::<D>().settings();
    assert_eq!(settings(json!({})), Settings::default());
    assert_eq!(settings(json!({ "preset": "pixels" })), Settings::pixels());
    let sideways = json!({ "units_per_meter": 100, D::GRAVITY_AND_UP[1]: xy::<D>(2.0, 0.0) });
    assert_eq!(settings(sideways), Settings::in_units(100.0, D::lower_vector(2.0 * Vec3::X)));

    let tile = json!({ "half_extents": vec![32; D::DIMENSIONS] });
    let entities = json!([
        block::<D>("tile", [0.0, 300.0], Value::Null, tile.clone()),
        block::<D>("box", [0.0, 0.0], json!({}), tile)
    ]);
    let mut scene = load_with(json!({ "preset": "pixels" }), entities);
    play(&mut scene, 150);
    assert_near(position(&scene, "box").y, 236.0, 0.5);
    assert_near(scene.body::<D>(find(&scene, "box")).unwrap().mass(), 1.0, 1e-5);
}

fn a_frame_runs_whole_steps_and_is_drawn_between_them<D: Dimension>() {
    for (interpolate, drawn) in [(true, 0.15), (false, 0.2)] {
        let moving =
            block::<D>("box", [0.0, 0.0], json!({ "velocity": xy::<D>(1.0, 0.0), "gravity_scale": 0 }), json!({}));
        let physics = json!({ "fixed_timestep": 0.1, "max_steps_per_frame": 3, "interpolate": interpolate });
        let mut scene = load_with(physics, json!([moving]));
        assert_eq!(scene.advance(0.25), Ok(2));
        assert_near(position(&scene, "box").x, 0.2, 1e-5);
        assert_near(scene.drawn_pose(find(&scene, "box")).unwrap().position.x, drawn, 1e-5);
        assert_eq!((scene.advance(9.0), scene.step_count()), (Ok(3), 5));
        assert!(scene.advance(-1.0).unwrap_err().to_string().contains("`frame_time`"));
    }
}

fn locks_deny_their_motion<D: Dimension>() {
    let spin = if D::DIMENSIONS == 2 { json!(2) } else { json!([2, 2, 2]) };
    let mut cases = vec![(json!("x"), [0.0, 1.0, 2.0]), (json!(["y", "rotation"]), [1.0, 0.0, 0.0])];
    cases.extend((D::DIMENSIONS == 3).then(|| (json!(["plane", "x"]), [0.0, 1.0, 2.0])));
    for (locks, expected) in cases {
        let rigidbody = json!({ "locks": locks, "velocity": xy::<D>(1.0, 1.0), "angular_velocity": spin });
        let mut scene = load_weightless(json!([block::<D>("box", [0.0, 0.0], rigidbody, json!({}))]));
        play(&mut scene, 60);
        let turning = D::lift_spin(scene.body::<D>(find(&scene, "box")).unwrap().angular_velocity()).z;
        let DVec3 { x, y, .. } = position(&scene, "box");
        assert_near(DVec3::new(x, y, turning.into()).distance(expected.into()), 0.0, 1e-3);
    }
}

fn a_centre_of_mass_scales_with_its_entity_and_an_inertia_does_not<D: Dimension>() {
    let rigidbody = json!({ "mass": 4, "center_of_mass": xy::<D>(0.75, 0.0), "inertia": 3 });
    let lopsided =
        with(block::<D>("box", [0.0, 1.0], rigidbody, json!({})), "components/Transform/scale", json!([-2, 2, 2]));
    let mut scene = load(json!([ground::<D>(json!({})), lopsided]));
    let body = scene.body::<D>(find(&scene, "box")).unwrap();
    assert_eq!(D::lift_point(body.center_of_mass()), DVec3::new(-1.5, 1.0, 0.0));
    assert!(D::lift_inertia(body.inertia()).abs_diff_eq(3.0 * Mat3::IDENTITY, 1e-5));
    play(&mut scene, 40);
    assert!(position(&scene, "box").x < -0.2, "it tips toward its centre of mass");
}

#[test]
fn a_3d_inertia_may_be_a_diagonal_or_a_matrix() {
    for (inertia, expected) in [
        (json!([1, 2, 3]), [[1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]]),
        (json!([[2, 1, 0], [1, 2, 0], [0, 0, 3]]), [[2.0, 1.0, 0.0], [1.0, 2.0, 0.0], [0.0, 0.0, 3.0]]),
    ] {
        let scene = load(json!([block::<cairn_sim::D3>("box", [0.0, 0.0], json!({ "inertia": inertia }), json!({}))]));
        let found = scene.body::<cairn_sim::D3>(find(&scene, "box")).unwrap().inertia();
        assert!(found.abs_diff_eq(Mat3::from_cols_array_2d(&expected), 1e-5), "{found}");
    }
}

fn a_body_can_be_disabled_or_kept_awake<D: Dimension>() {
    let mut scene = load(json!([
        ground::<D>(json!({})),
        block::<D>("frozen", [0.0, 3.0], json!({ "enabled": false }), json!({})),
        block::<D>("alert", [5.0, 0.5], json!({ "allow_sleep": false, "report_contacts": false }), json!({})),
    ]));
    let [frozen, alert] = ["frozen", "alert"].map(|id| find(&scene, id));
    play(&mut scene, 120);
    assert_eq!(position(&scene, "frozen").y, 3.0);
    assert!(
        !scene.body::<D>(alert).unwrap().is_sleeping() && !scene.get::<Rigidbody<D>>(alert).unwrap().report_contacts
    );
    scene.edit(frozen, |body: &mut Rigidbody<D>| body.enabled = true).unwrap();
    play(&mut scene, 120);
    assert_near(position(&scene, "frozen").y, 0.5, 0.01);
}

fn a_continuous_body_hits_a_thin_moving_one<D: Dimension>() {
    let size = |x: f64, rest: f64| json!({ "half_extents": &[x, rest, rest][..D::DIMENSIONS] });
    let shot = json!({ "continuous": true, "mass": 0.01, "velocity": xy::<D>(300.0, 0.0) });
    let mut scene = load_weightless(json!([
        block::<D>("shot", [-7.0, 0.0], shot, size(0.02, 0.02)),
        block::<D>("plate", [0.0, 0.0], json!({ "mass": 1 }), size(0.01, 0.5)),
    ]));
    assert!(scene.world::<D>().body_def(scene.body::<D>(find(&scene, "shot")).unwrap().id()).unwrap().continuous);
    play(&mut scene, 10);
    assert_near(velocity::<D>(&scene, "plate").x, 2.97, 0.1);
}

fn solver_steps_stiffen_a_stack<D: Dimension>() {
    let sag = |rigidbody: Value| {
        let level = |i| {
            block::<D>(
                &format!("{i}"),
                [0.0, f64::from(i) + 0.5],
                if i == 0 { rigidbody.clone() } else { json!({}) },
                json!({}),
            )
        };
        let mut scene = load((0..10).map(level).chain([ground::<D>(json!({}))]).collect());
        play(&mut scene, 120);
        9.5 - position(&scene, "9").y
    };
    for field in ["solver_velocity_steps", "solver_position_steps"] {
        assert!(sag(json!({ field: 32 })).abs() < 0.25 * sag(json!({})));
    }
}

fn a_conveyor_carries_and_a_mirror_reverses_it<D: Dimension>() {
    for side in [1.0, -1.0] {
        let belt = with(
            ground::<D>(json!({ "surface_velocity": xy::<D>(2.0, 0.0) })),
            "components/Transform/scale",
            json!([side, 1]),
        );
        let mut scene = load(json!([belt, block::<D>("box", [0.0, 0.5], json!({}), json!({}))]));
        play(&mut scene, 90);
        assert_near(velocity::<D>(&scene, "box").x, 2.0 * side, 0.02);
    }
}

fn rolling_resistance_stops_a_ball<D: Dimension>() {
    for (resistance, rolls) in [(0.0, true), (0.1, false)] {
        let shape = json!({ "shape": if D::DIMENSIONS == 2 { "circle" } else { "sphere" }, "radius": 0.5 });
        let ball = block::<D>("ball", [0.0, 0.5], json!({ "velocity": xy::<D>(2.0, 0.0) }), json!({}));
        let ball = with(ball, &format!("components/{}", D::COLLIDER), shape);
        let mut scene = load(json!([ground::<D>(json!({ "rolling_resistance": resistance })), ball]));
        play(&mut scene, 240);
        assert_eq!(velocity::<D>(&scene, "ball").x > 0.05, rolls);
    }
}

fn a_one_way_platform_blocks_from_its_side_alone<D: Dimension>() {
    for (one_way, lands) in
        [(json!(true), true), (xy::<D>(0.0, 1.0), true), (xy::<D>(0.0, -1.0), false), (json!(false), false)]
    {
        let jumper = block::<D>("box", [0.0, -2.0], json!({ "velocity": xy::<D>(0.0, 9.0) }), json!({}));
        let mut scene = load(json!([ground::<D>(json!({ "one_way": one_way })), jumper]));
        play(&mut scene, 180);
        assert_eq!((position(&scene, "box").y - 0.5).abs() < 0.02, lands, "{one_way}");
    }
}

fn the_pre_solve_hook_sees_the_colliders_that_ask_for_it<D: Dimension>() {
    let cargo = |id, x, pre_solve| block::<D>(id, [x, 0.5], json!({}), json!({ "pre_solve": pre_solve }));
    let mut scene = load(json!([ground::<D>(json!({})), cargo("ghost", 0.0, true), cargo("box", 3.0, false)]));
    for _ in 0..60 {
        scene.step_with_hooks(&Executor::single(), &Hooks::<D>::new().pre_solve(&|_| false)).unwrap();
    }
    assert!(position(&scene, "ghost").y < -3.0);
    assert_near(position(&scene, "box").y, 0.5, 0.01);
}

fn an_edit_keeps_the_body_its_exact_pose_its_joint_and_its_contacts<D: Dimension>() {
    let rope = json!({ "type": "distance", "body_a": "ground", "body_b": "box", "rope": true, "length": 5 });
    let cargo = with(block::<D>("box", [0.0, 0.5], json!({}), json!({})), &format!("components/{}", D::JOINT), rope);
    let mut scene = load(json!([ground::<D>(json!({})), cargo]));
    let cargo = find(&scene, "box");
    let edits: [fn(&mut Scene, Entity) -> _; 4] = [
        |scene, cargo| scene.edit(cargo, |body: &mut Rigidbody<D>| body.mass = 7.0),
        |scene, cargo| scene.edit(cargo, |collider: &mut Collider<D>| collider.parts[0].friction = Some(0.1)),
        |scene, _| scene.edit(find(scene, "ground"), |collider: &mut Collider<D>| collider.parts[0].hit_events = true),
        |scene, cargo| scene.edit(cargo, |joint: &mut cairn_scene::Joint<D, Entity>| joint.length = Some(6.0)),
    ];
    let identity = |scene: &Scene| {
        let (body, joints) = (scene.body::<D>(cargo).unwrap(), scene.world::<D>().joints());
        (body.id(), body.position(), body.velocity(), joints.map(|(id, _)| id).collect::<Vec<_>>())
    };
    play(&mut scene, 20);
    for edit in edits {
        let before = identity(&scene);
        edit(&mut scene, cargo).unwrap();
        scene.sync().unwrap();
        assert_eq!(identity(&scene), before);
        for _ in 0..5 {
            scene.step().unwrap();
            assert_eq!(scene.contacts().count(), 0);
        }
    }
    assert_eq!(scene.body::<D>(cargo).unwrap().mass(), 7.0);
}
