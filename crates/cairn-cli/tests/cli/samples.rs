//! The scenes under `scenes/` do what they are there to show.

use crate::{cairn, report, repository, stdout};

/// The final position of each body whose id starts with `prefix`.
fn positions(scene: &str, prefix: &str) -> Vec<Vec<f64>> {
    let report = report(repository(), &format!("scenes/{scene}.json --steps 900"));
    let bodies =
        report["bodies"].as_array().unwrap().iter().filter(|body| body["id"].as_str().unwrap().starts_with(prefix));
    let positions: Vec<_> = bodies.map(|body| serde_json::from_value(body["position"].clone()).unwrap()).collect();
    assert!(!positions.is_empty());
    positions
}

#[test]
fn every_scene_is_valid_and_can_be_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let files = repository().join("scenes").read_dir().unwrap().map(|file| file.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "json")) {
        for arguments in ["check", "render --steps 30 --width 64 --height 36 -o out.png"] {
            let mut command = cairn(&folder, arguments);
            command.arg(&file);
            assert!(!stdout(command).is_empty());
        }
    }
}

#[test]
fn the_cannonball_takes_the_top_off_the_pyramid() {
    assert!(positions("pyramid_2d", "box").iter().all(|position| (0.45..8.0).contains(&position[1])));
}

#[test]
fn the_bridge_carries_its_cargo() {
    assert!(positions("bridge_2d", "cargo").iter().all(|position| position[1] > -3.0));
}

#[test]
fn every_domino_falls() {
    assert!(positions("dominoes_3d", "domino").iter().all(|position| (0.05..0.5).contains(&position[1])));
}

#[test]
fn the_wrecking_ball_brings_down_the_top_of_the_tower() {
    let top_row = positions("wrecking_ball_3d", "brick_8");
    assert!(top_row.iter().filter(|position| (0.25..3.0).contains(&position[1])).count() > top_row.len() / 2);
}

#[test]
fn the_rocks_stay_in_the_valley() {
    assert!(positions("rockfall_3d", "rock").iter().all(|position| (-0.5..3.5).contains(&position[1])));
}

#[test]
fn the_truck_takes_its_cargo_over_the_bridge_and_the_piston_keeps_its_balls() {
    assert!(positions("machines_2d", "cargo").iter().all(|position| position[0] > 7.0 && position[1] > 0.0));
    assert!(positions("machines_2d", "ball").iter().all(|position| position[1] > 5.5));
}

#[test]
fn the_crane_knocks_every_dummy_off_its_stand() {
    let torsos = (0..4).flat_map(|dummy| positions("crane_3d", &format!("dummy_{dummy}_torso")));
    assert_eq!(torsos.filter(|position| (0.15..0.8).contains(&position[1])).count(), 4);
}

#[test]
fn the_platformer_hero_reaches_the_top_and_the_climber_the_highest_shelf() {
    let [hero, climber, cargo] = ["hero", "climber", "crate"].map(|id| positions("platformer_2d", id).remove(0));
    assert!((hero[0] - 490.75).abs() < 0.01 && hero[1] < 89.0 && climber[1] < 73.0 && cargo[0] > 340.0);
}

#[test]
fn the_runner_finishes_the_obstacle_course() {
    let [runner, rider, hopper] = ["runner", "rider", "hopper"].map(|id| positions("obstacle_course_3d", id).remove(0));
    assert!((runner[0] - 19.68).abs() < 0.001 && (runner[1] - 0.92).abs() < 0.001);
    assert!(((rider[0] - 3.0).hypot(rider[2] - 3.8) - 1.2).abs() < 0.001 && hopper[0] < 9.0);
}

#[test]
fn the_boat_keeps_its_cargo_and_the_flotsam_floats() {
    let boat = &positions("boat_3d", "boat")[0];
    let is_aboard = |cargo: &Vec<f64>| (0..3).all(|axis| (cargo[axis] - boat[axis]).abs() < [2.5, 0.7, 2.5][axis]);
    assert!(boat[1].abs() < 0.7 && positions("boat_3d", "cargo").iter().all(is_aboard));
    assert!(positions("boat_3d", "flotsam").iter().all(|position| position[1].abs() < 0.8));
}

#[test]
fn the_car_keeps_circling_over_the_hills() {
    let report = report(repository(), "scenes/car_3d.json --steps 900");
    let car = report["bodies"].as_array().unwrap().iter().find(|body| body["id"] == "car").unwrap();
    let [position, velocity] =
        ["position", "velocity"].map(|key| serde_json::from_value::<[f64; 3]>(car[key].clone()).unwrap());
    assert!(position[0].hypot(position[2]) < 11.0 && velocity[0].hypot(velocity[2]) > 4.0);
}
