//! Each kind of joint, and each of its fields, read from a file and run.

use crate::*;
use cairn_scene::Joint;
use cairn_sim::{D3, JointState};

in_2d_and_3d!(
    each_joint_holds_a_weight_where_its_fields_say,
    motors_reach_their_goals,
    gears_racks_and_pulleys_pass_motion_on,
    a_broken_joint_is_reported_once_and_returns_when_it_is_edited,
);

fn joint<D: Dimension>(id: &str, [a, b]: [&str; 2], mut fields: Value) -> Value {
    (fields["body_a"], fields["body_b"]) = (json!(a), json!(b));
    json!({ "id": id, "components": { D::JOINT: fields } })
}

fn post<D: Dimension>() -> Value {
    block::<D>("post", [0.0, 0.0], Value::Null, json!({ "sensor": true }))
}

/// A damped box of 1 kg that starts at (2, 0), joined to a post at the origin.
fn hung<D: Dimension>(fields: Value) -> Scene {
    let weight = block::<D>("box", [2.0, 0.0], json!({ "linear_damping": 3 }), json!({}));
    load(json!([post::<D>(), weight, joint::<D>("joint", ["post", "box"], fields)]))
}

fn state<D: Dimension>(scene: &Scene, id: &str) -> JointState<D> {
    scene.joint_state(find(scene, id)).unwrap()
}

fn each_joint_holds_a_weight_where_its_fields_say<D: Dimension>() {
    let (xy, spring) = (xy::<D>, json!({ "frequency": 1, "damping_ratio": 0.5 }));
    let (sag, down) = (9.81 / std::f64::consts::TAU.powi(2), |angle: f64| [2.0 * angle.cos(), -2.0 * angle.sin()]);
    let quarter = std::f64::consts::FRAC_PI_2;
    let mut cases = vec![
        (json!({ "type": "fixed" }), [2.0, 0.0]),
        (json!({ "type": "fixed", "spring": spring }), [2.0, -sag]),
        (json!({ "type": "fixed", "angular_spring": spring }), [2.0, 0.0]),
        (json!({ "type": "revolute", "pivot": xy(1.0, 0.0) }), [1.0, -1.0]),
        (json!({ "type": "revolute", "limits": [-0.5, 0] }), down(0.5)),
        (json!({ "type": "revolute", "friction": 25 }), [2.0, 0.0]),
        (json!({ "type": "prismatic", "axis": xy(0.0, 1.0), "limits": [-1, 0] }), [2.0, -1.0]),
        (
            json!({ "type": "prismatic", "frame_a": quarter, "frame_b": quarter, "limits": [-1, 0], "limit_spring": spring }),
            [2.0, -1.0 - sag],
        ),
        (json!({ "type": "distance" }), [0.0, -2.0]),
        (json!({ "type": "distance", "rope": true, "length": 3 }), [0.0, -3.0]),
        (json!({ "type": "distance", "limits": [1, 2.5] }), [0.0, -2.5]),
        (json!({ "type": "distance", "spring": spring }), [0.0, -2.0 - sag]),
        (json!({ "type": "wheel", "spring": spring }), [2.0, -sag]),
        (
            json!({ "type": "mouse", "anchor_b": xy(0.0, 0.0), "target": xy(4.0, 1.0), "spring": spring, "max_force": 99 }),
            [4.0, 1.0 - sag],
        ),
        (json!({ "type": "motor", "linear_motor": { "position": xy(3.0, 1.0), "frequency": 1 } }), [3.0, 1.0 - sag]),
        (json!({ "type": "six_dof", "linear_axes": { "y": [-0.7, 0] }, "angular_axes": { "z": "free" } }), [2.0, -0.7]),
        (json!({ "type": "six_dof", "linear_axes": { "y": "free" }, "linear_friction": 12 }), [2.0, 0.0]),
        (json!({ "type": "path", "path": { "points": [xy(2.0, 0.0), xy(4.0, -2.0)], "loop": false } }), [4.0, -2.0]),
    ];
    if D::DIMENSIONS == 3 {
        cases.extend([
            (json!({ "type": "spherical" }), [0.0, -2.0]),
            (json!({ "type": "cone", "axis": [1, 0, 0], "half_angle": 0.6 }), down(0.6)),
            (
                json!({ "type": "swing_twist", "axis": [1, 0, 0], "swing_limits": [0.3, 0.9], "limits": [-1, 1] }),
                down(0.3),
            ),
        ]);
    }
    for (fields, [x, y]) in cases {
        let mut scene = hung::<D>(fields.clone());
        play(&mut scene, 600);
        let (found, force) = (position(&scene, "box"), D::lift_vector(state::<D>(&scene, "joint").force));
        assert!(
            found.distance(DVec3::new(x, y, 0.0)) < 0.03 && (force.y - 9.81).abs() < 0.1,
            "{fields}: {found} {force}"
        );
    }
}

fn motors_reach_their_goals<D: Dimension>() {
    let spin = if D::DIMENSIONS == 2 { json!(2) } else { json!([0, 0, 2]) };
    let centre = xy::<D>(2.0, 0.0);
    for (fields, read, expected) in [
        (
            json!({ "type": "prismatic", "motor": { "speed": 1.5, "max_force": 50 } }),
            (|state| state.speed) as fn(JointState<D>) -> f32,
            1.5,
        ),
        (json!({ "type": "prismatic", "motor": { "position": -1, "frequency": 3 } }), |state| state.position, -1.0),
        (json!({ "type": "revolute", "pivot": centre, "motor": { "position": 8 } }), |state| state.angle, 8.0),
        (
            json!({ "type": "revolute", "pivot": centre, "start_angle": 6, "limits": [0, 9] }),
            |state| state.angle,
            std::f64::consts::TAU,
        ),
        (json!({ "type": "wheel", "motor": { "speed": -4 } }), |state| state.angular_speed, -4.0),
        (json!({ "type": "motor", "angular_motor": { "position": 1 } }), |state| state.angle, 1.0),
        (json!({ "type": "motor", "angular_motor": { "speed": spin } }), |state| state.angular_speed, 2.0),
    ] {
        let mut scene = hung::<D>(fields);
        play(&mut scene, 180);
        assert_near(read(state(&scene, "joint")), expected, 0.02);
    }
}

fn gears_racks_and_pulleys_pass_motion_on<D: Dimension>() {
    let (xy, part) = (xy::<D>, |id, x| block::<D>(id, [x, 0.0], json!({}), json!({})));
    let above = [xy(10.0, 5.0), xy(12.0, 5.0)];
    let mut scene = load(json!([
        post::<D>(),
        part("driver", 2.0),
        part("driven", 4.0),
        part("rack", 6.0),
        part("light", 10.0),
        block::<D>("heavy", [12.0, 0.0], json!({ "mass": 3 }), json!({})),
        joint::<D>(
            "engine",
            ["post", "driver"],
            json!({ "type": "revolute", "pivot": xy(2.0, 0.0), "motor": { "speed": 3 } })
        ),
        joint::<D>("axle", ["post", "driven"], json!({ "type": "revolute", "pivot": xy(4.0, 0.0) })),
        joint::<D>("rail", ["post", "rack"], json!({ "type": "prismatic" })),
        joint::<D>("gear", ["driver", "driven"], json!({ "type": "gear", "ratio": 2 })),
        joint::<D>(
            "teeth",
            ["driven", "rack"],
            json!({ "type": "rack_and_pinion", "ratio": 3, "axis_b": xy(-1.0, 0.0) })
        ),
        joint::<D>("rope", ["light", "heavy"], json!({ "type": "pulley", "ground_anchors": above })),
    ]));
    play(&mut scene, 60);
    assert_near(state::<D>(&scene, "axle").speed, -1.5, 0.01);
    assert_near(velocity::<D>(&scene, "rack").x, 0.5, 0.01);
    assert_near(velocity::<D>(&scene, "light").y, 9.81 / 2.0, 0.05);
}

fn a_broken_joint_is_reported_once_and_returns_when_it_is_edited<D: Dimension>() {
    for (field, limit) in [("break_force", 9), ("break_torque", 15)] {
        let mut scene = hung::<D>(json!({ "type": "fixed", "pivot": xy::<D>(0.0, 0.0), field: limit, "user_data": 4 }));
        let weld = find(&scene, "joint");
        let breaks: Vec<_> = (0..30)
            .flat_map(|_| scene.step().map(|()| scene.events().joints_broken().collect::<Vec<_>>()).unwrap())
            .collect();
        assert_eq!(breaks.iter().map(|broken| broken.entity).collect::<Vec<_>>(), [weld]);
        assert!(breaks[0].force > 9.0 || breaks[0].torque > 15.0);
        assert!(position(&scene, "box").y < -0.3 && scene.joint_state::<D>(weld).is_none());
        assert_eq!(scene.get::<Joint<D, Entity>>(weld).unwrap().user_data, 4);

        scene
            .edit(weld, |joint: &mut Joint<D, Entity>| (joint.break_force, joint.break_torque) = (None, None))
            .unwrap();
        play(&mut scene, 120);
        assert_near(position(&scene, "box").y, 0.0, 0.03);
    }
}

#[test]
fn a_socket_takes_a_motor_to_a_quaternion() {
    let mut scene = hung::<D3>(
        json!({ "type": "spherical", "pivot": [2, 0, 0], "angular_motor": { "position": [0.5, 0.5, 0.5, 0.5] } }),
    );
    play(&mut scene, 180);
    assert_near(state::<D3>(&scene, "joint").rotation.angle_between(glam::Quat::from_array([0.5; 4])), 0.0, 0.01);
}
