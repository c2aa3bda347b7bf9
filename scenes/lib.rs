//! The scenes of this folder and their scripts, for programs that carry them along.

/// A text file.
#[derive(Clone, Copy, Debug)]
pub struct File {
    /// From the folder of the scenes, with forward slashes.
    pub path: &'static str,
    /// What it holds.
    pub text: &'static str,
}

impl File {
    /// The path of a scene, without `.json`.
    pub fn name(&self) -> &'static str {
        self.path.trim_end_matches(".json")
    }
}

macro_rules! files {
    ($($path:literal,)*) => {
        &[$(File { path: $path, text: include_str!($path) }),*]
    };
}

/// By name.
pub const SCENES: &[File] = files![
    "boat_3d.json",
    "bridge_2d.json",
    "car_3d.json",
    "coins_2d.json",
    "crane_3d.json",
    "dominoes_3d.json",
    "machines_2d.json",
    "obstacle_course_3d.json",
    "platformer_2d.json",
    "pyramid_2d.json",
    "rockfall_3d.json",
    "wrecking_ball_3d.json",
];

/// The Lua files that the scenes load.
pub const SCRIPTS: &[File] = files![
    "scripts/boat.lua",
    "scripts/car.lua",
    "scripts/coins/coin.lua",
    "scripts/coins/ferry.lua",
    "scripts/coins/game.lua",
    "scripts/coins/gate.lua",
    "scripts/coins/hero.lua",
    "scripts/coins/stone.lua",
    "scripts/follow.lua",
    "scripts/keys.lua",
    "scripts/walker_2d.lua",
    "scripts/walker_3d.lua",
];

#[test]
fn every_scene_and_script_of_the_folder_is_listed() {
    let mut found = Vec::new();
    let mut paths = vec![std::path::PathBuf::from(".")];
    while let Some(path) = paths.pop() {
        paths.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        found.push(path.strip_prefix(".").unwrap().to_str().unwrap().replace('\\', "/"));
    }
    found.retain(|path| path.ends_with(".lua") || path.ends_with(".json") && !path.contains('/'));
    found.sort_by_key(|path| (path.ends_with(".lua"), path.clone()));
    assert_eq!(found, SCENES.iter().chain(SCRIPTS).map(|file| file.path).collect::<Vec<_>>());
}
