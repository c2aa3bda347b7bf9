//! Prints what `golden.txt` holds, and `run` compares the two on other processors.
//!
//! A change that moves the first hash of a line changes every replay, and its commit says why. A test that fails
//! prints the new lines.

mod play;
#[allow(dead_code, reason = "the engine's own tests use the rest")]
#[path = "../../../crates/cairn-sim/tests/world/space.rs"]
mod space;
mod worlds;

use cairn_scene::{App, Scene};
use cairn_sim::{D2, D3, Executor, Simd};

fn report(executor: &Executor) -> Vec<String> {
    let mut lines = Vec::new();
    let mut add = |kind: &str, name: &str, hashes: play::Hashes| lines.push(format!("{kind:5} {name:18} {hashes}"));
    add("world", "rockslide_2d", play::world(worlds::rockslide::<D2>(), 200, executor));
    add("world", "rockslide_3d", play::world(worlds::rockslide::<D3>(), 150, executor));
    add("world", "tray_2d", play::world(worlds::tray::<D2>(), 60, executor));
    add("world", "tray_3d", play::world(worlds::tray::<D3>(), 60, executor));
    add("world", "rubble_on_tiles", play::world(worlds::rubble_on_tiles(), 150, executor));
    add("world", "rubble_on_terrain", play::world(worlds::rubble_on_terrain(), 120, executor));
    add("world", "rally", play::world(worlds::rally(), 200, executor));

    let samples = cairn_samples::SCENES.iter().map(|file| (file.name(), file.text));
    for (name, text) in samples.chain([("hierarchy", include_str!("../scenes/hierarchy.json"))]) {
        add("scene", name, play::app(App::new(Scene::from_json(text).unwrap()), executor));
    }

    #[cfg(not(target_family = "wasm"))]
    {
        let scripted = cairn_samples::SCENES.iter().filter(|file| file.text.contains("LuaScript"));
        for (folder, name) in scripted.map(|file| ("../../scenes", file.name())).chain([("scenes", "arithmetic")]) {
            let mut app = App::new(Scene::load(format!("{folder}/{name}.json")).unwrap());
            app.add_system(cairn_lua::Scripts::new());
            add("lua", name, play::app(app, executor));
        }
    }
    lines
}

#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = log)]
    fn print(text: &str);
}

#[cfg(not(target_family = "wasm"))]
fn print(text: &str) {
    println!("{text}");
}

fn main() {
    std::panic::set_hook(Box::new(|panic| print(&panic.to_string())));
    assert!(Simd::best() != Simd::Scalar, "the vector kernels are what is to be tested");
    print(&report(&Executor::default().timed()).join("\n"));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_golden_with_every_instruction_set(threads: usize) {
        for simd in Simd::available() {
            let (lines, golden) =
                (report(&Executor::new(threads).unwrap().with_simd(simd)), include_str!("../golden.txt"));
            println!("{}", lines.join("\n"));
            assert_eq!(lines.len(), golden.lines().count());
            lines.iter().zip(golden.lines()).for_each(|(line, golden)| assert_eq!(line, golden, "with {simd:?}"));
        }
    }

    #[test]
    fn one_thread_gives_the_golden_hashes() {
        assert_golden_with_every_instruction_set(1);
    }

    #[test]
    fn two_threads_give_the_golden_hashes() {
        assert_golden_with_every_instruction_set(2);
    }

    #[test]
    fn five_threads_give_the_golden_hashes() {
        assert_golden_with_every_instruction_set(5);
    }
}
