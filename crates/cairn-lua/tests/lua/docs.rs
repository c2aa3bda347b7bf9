//! The manual and the type definitions say what the modules do.

use crate::{Game, check};
use serde_json::json;
use std::path::{Path, PathBuf};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(path: &str) -> String {
    std::fs::read_to_string(repository().join(path)).unwrap().replace('\r', "")
}

#[test]
fn the_type_definitions_are_up_to_date() {
    assert!(read("docs/cairn.d.luau") == cairn_lua::type_definitions(), "run `cairn types > docs/cairn.d.luau`");
}

#[test]
fn the_definitions_and_the_manual_have_each_module_and_its_functions() {
    let (manual, mut test) = (read("docs/lua.md"), String::new());
    for module in cairn_lua::type_definitions().split("-- require(\"").skip(1) {
        let (name, rest) = module.split_once('"').unwrap();
        let lines = rest.lines().skip(2).take_while(|&line| line != "}").filter(|line| !line.starts_with("\t---"));
        let mut functions: Vec<_> = lines.map(|line| line.trim().split(':').next().unwrap()).collect();
        functions.sort();
        let row = manual.lines().find(|line| line.starts_with('|') && line.contains(&format!("`{name}`"))).expect(name);
        functions.iter().for_each(|function| assert!(row.contains(&format!("`{function}")), "{name}.{function}"));
        test += &format!("do local all = {{}} for name in require({name:?}) do table.insert(all, name) end ");
        test += &format!("same(list(unpack(all)), {:?}) end\n", functions.join(" "));
    }
    check(json!([]), &test);
}

#[test]
fn the_examples_in_the_manual_run_and_print_what_it_says() {
    let manual = read("docs/lua.md");
    let blocks = |language: &'static str| {
        manual.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
    };
    let files: Vec<_> =
        blocks("lua\n").map(|text| (text.lines().next().unwrap().trim_start_matches("-- "), text)).collect();
    let scene: serde_json::Value = serde_json::from_str(blocks("json\n").next().unwrap()).unwrap();
    let mut game = Game::new(scene["entities"].clone(), &files);
    game.steps(60).app.context_mut().input.press("space");
    assert_eq!(game.steps(120).log(), blocks("text\n").next().unwrap().lines().collect::<Vec<_>>());
}
