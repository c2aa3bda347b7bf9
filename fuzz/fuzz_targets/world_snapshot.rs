#![no_main]

use cairn_fuzz::{STEPS, played_scenes, seed, with_header, without_header};
use cairn_scene::{Dimension, Scene};
use cairn_sim::{D2, D3, Snapshot, World};

libfuzzer_sys::fuzz_target!(
    init: seed("world_snapshot", played_scenes().flat_map(|scene| [contents::<D2>(&scene), contents::<D3>(&scene)])),
    |contents: &[u8]| {
        run::<D2>(contents);
        run::<D3>(contents);
    }
);

fn kind<D: Dimension>() -> String {
    format!("{}D world", D::DIMENSIONS)
}

fn contents<D: Dimension>(scene: &Scene) -> Vec<u8> {
    without_header(&kind::<D>(), &scene.world::<D>().snapshot().to_bytes())
}

fn run<D: Dimension>(contents: &[u8]) {
    let Ok(snapshot) = Snapshot::<D>::from_bytes(&with_header(&kind::<D>(), contents)) else { return };
    let mut world = World::new();
    world.restore(&snapshot);
    (0..STEPS).for_each(|_| world.step());
    world.snapshot().to_bytes();
}
