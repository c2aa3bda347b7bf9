#![no_main]

use cairn_fuzz::{STEPS, scenes, seed};
use cairn_scene::Scene;

libfuzzer_sys::fuzz_target!(
    init: seed("scene", scenes().iter().flat_map(|scene| [scene.to_json(), scene.to_ron()]).map(|text| text.unwrap().into())),
    |bytes: &[u8]| {
        // It is not to open the machine's files.
        if bytes.windows(4).any(|word| word == b"file") {
            return;
        }
        for loaded in [Scene::from_json(bytes), Scene::from_ron(bytes)] {
            match loaded {
                Ok(scene) => round_trip(scene),
                Err(error) => assert!(error.line().is_some() || error.reason().contains("UTF"), "{}", error.report()),
            }
        }
    }
);

fn round_trip(mut scene: Scene) {
    let json = scene.to_json().unwrap();
    let mut again = Scene::from_ron(scene.to_ron().unwrap()).unwrap();
    assert_eq!(again.to_json().unwrap(), json);

    // A copy has no file's spelling to fall back on.
    let mut copy = Scene::new();
    copy.set_settings_value(&scene.settings_value()).unwrap();
    copy.instantiate_scene(&scene, "", None).unwrap();
    let mut plain = Scene::from_json(copy.to_json().unwrap()).unwrap();

    let [first, others @ ..] = [&mut scene, &mut again, &mut plain]
        .map(|scene| ((0..STEPS).all(|_| scene.step().is_ok()), scene.state_hash()));
    assert_eq!(others, [first; 2]);
}
