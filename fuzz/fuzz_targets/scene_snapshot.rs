#![no_main]

use cairn_fuzz::{STEPS, played_scenes, seed, with_header, without_header};
use cairn_scene::Scene;

libfuzzer_sys::fuzz_target!(
    init: seed("scene_snapshot", played_scenes().map(|scene| without_header("scene", &scene.snapshot().to_bytes().unwrap()))),
    |contents: &[u8]| {
        let mut scene = Scene::new();
        let Ok(snapshot) = scene.read_snapshot(&with_header("scene", contents)) else { return };
        scene.restore(&snapshot);
        for _ in 0..STEPS {
            _ = scene.step();
            _ = scene.contacts().count();
        }
        _ = (scene.to_json(), scene.snapshot().to_bytes());
        scene.entities().into_iter().for_each(|entity| _ = scene.despawn(entity));
        _ = scene.step();
    }
);
