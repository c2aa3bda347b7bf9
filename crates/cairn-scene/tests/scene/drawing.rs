//! The poses to draw between steps.

use crate::*;
use cairn_scene::App;

in_2d_and_3d!(
    what_moves_steadily_is_drawn_steadily_at_any_frame_rate,
    a_teleport_or_a_frame_hooks_write_is_drawn_at_once,
    a_paused_scene_is_drawn_still,
);

const STEP: f64 = 1.0 / 60.0;

fn drawn(app: &App, id: &str) -> DVec3 {
    app.scene().drawn_pose(find(app.scene(), id)).unwrap().position
}

/// Each of its entities moves at 3 m/s along X, in its own way.
fn parade<D: Dimension>(interpolate: bool) -> App {
    let character = |id, y, fields| json!({ "id": id, "components": { "Transform": { "position": [0, y] }, D::CHARACTER: fields } });
    let mut scene = load_with(
        json!({ "gravity_2d": [0, 0], "gravity_3d": [0, 0, 0], "interpolate": interpolate }),
        json!([
            block::<D>("body", [0.0, 0.0], json!({ "velocity": xy::<D>(3.0, 0.0) }), json!({})),
            { "id": "sprite", "parent": "body" },
            under("body", platform::<D>("follower", 0.0, 3.0)),
            platform::<D>("platform", 0.0, 6.0),
            platform::<D>("slider", 0.0, 9.0),
            { "id": "cloud" },
            { "id": "camera", "parent": "cloud", "components": { "Transform": { "position": [0, 0, 5] } } },
            character("driven", 12, json!({ "gravity": 0, "velocity": xy::<D>(3.0, 0.0) })),
            character("steered", 15, json!({ "driven": false })),
        ]),
    );
    scene.sync().unwrap();
    let mut app = App::new(scene);
    app.on_fixed_update(|game| {
        let scene = game.scene_mut();
        ["platform", "cloud"].into_iter().for_each(|id| shift(scene, id, 3.0 * STEP, 0.0));
        scene.move_and_slide::<D>(find(scene, "slider"), vector::<D>(3.0 / 60.0, 0.0))?;
        scene.move_character::<D>(find(scene, "steered"), vector::<D>(3.0 / 60.0, 0.0)).map(drop)
    });
    app
}

const PARADE: [&str; 9] = ["body", "sprite", "follower", "platform", "slider", "cloud", "camera", "driven", "steered"];

fn what_moves_steadily_is_drawn_steadily_at_any_frame_rate<D: Dimension>() {
    for (frame_time, interpolate) in [(0.007, true), (0.041, true), (0.007, false)] {
        let mut app = parade::<D>(interpolate);
        for frame in 1..=60 {
            app.frame(frame_time).unwrap();
            let (time, steps) = (f64::from(frame_time) * f64::from(frame), app.scene().step_count() as f64);
            let expected = 3.0 * if interpolate && steps > 0.0 { time - STEP } else { steps * STEP };
            for id in PARADE {
                assert!((drawn(&app, id).x - expected).abs() < 1e-4, "{id} is at {} in frame {frame}", drawn(&app, id));
            }
        }
        assert_eq!(drawn(&app, "camera").z, 5.0);
    }
}

fn a_teleport_or_a_frame_hooks_write_is_drawn_at_once<D: Dimension>() {
    for (id, teleports) in
        ["body", "platform", "cloud", "driven", "steered"].into_iter().flat_map(|id| [(id, false), (id, true)])
    {
        let mut app = parade::<D>(true);
        app.frame(0.06).unwrap();
        let (scene, place) = (app.scene_mut(), DVec3::new(-20.0, 1.0, 0.0));
        if teleports {
            scene.set_position::<D>(find(scene, id), D::lower_point(place))
        } else {
            scene.insert(find(scene, id), Transform::at(-20.0, 1.0, 0.0))
        }
        .unwrap();
        assert_near(drawn(&app, id).distance(place), 0.0, 1e-6);
        assert_eq!(app.frame(0.001).unwrap(), 0);
        assert_near(drawn(&app, id).distance(place), 0.0, 1e-6);
    }

    let mut app = App::new(load(json!([platform::<D>("platform", 0.0, 0.0), loose::<D>("box", 0.0, 9.0)])));
    app.frame(0.02).unwrap();
    shift(app.scene_mut(), "platform", 1.0, 0.0);
    app.on_fixed_update(|game| {
        shift(game.scene_mut(), "box", 7.0, 0.0);
        Ok(())
    });
    assert_eq!(app.frame(0.02).unwrap(), 1);
    assert_eq!((drawn(&app, "platform").x, drawn(&app, "box").x), (1.0, 7.0));
}

fn a_paused_scene_is_drawn_still<D: Dimension>() {
    let mut app = parade::<D>(true);
    app.frame(0.06).unwrap();
    app.scene_mut().set_paused(true);
    for _ in 0..20 {
        app.frame(0.011).unwrap();
        assert_near(drawn(&app, "body").x, 9.0 * STEP, 1e-6);
    }
}
