//! What scripts cannot do.

use crate::errors::{error_in_hook, error_of};
use crate::{Game, check, check_with, scripted};
use serde_json::json;

#[test]
fn there_are_no_files_processes_clock_or_loaders_and_the_library_is_frozen() {
    let test = "for _, name in { 'io', 'os', 'package', 'load', 'loadstring', 'dofile', 'getfenv', 'setfenv', 'collectgarbage', 'gcinfo', 'newproxy' } do
            same(_G[name], nil)
        end
        same(list(os, io, setfenv), 'nil nil nil')
        for _, frozen in { math, string, getmetatable(''), require('cairn.body2d') } do
            assert(not pcall(rawset, frozen, 'x', 1))
        end";
    check(json!([]), test);
}

#[test]
fn nothing_outside_the_scenes_folder_is_read() {
    let outside = tempfile::tempdir().unwrap();
    let [module, scene] = ["secret.lua", "secret.json"].map(|name| outside.path().join(name));
    std::fs::write(&module, "return 1").unwrap();
    std::fs::write(&scene, r#"{ "entities": [{ "id": "a" }] }"#).unwrap();
    let sibling = format!("../{}/secret", outside.path().file_name().unwrap().display());
    for name in [sibling.clone(), format!("x/../../{sibling}"), module.display().to_string()] {
        assert!(error_in_hook(&format!("require({name:?})")).ends_with("is outside the scene's folder"), "{name}");
    }
    for path in [sibling + ".json", scene.display().to_string()] {
        let test = format!(
            "same(#require('cairn.scene').instantiate({path:?}, 'x'), 0) same(require('cairn.scenes').load('x', {path:?}), false)"
        );
        check(json!([]), &test);
    }
}

#[test]
#[cfg(unix)]
fn a_link_that_leads_out_of_the_folder_is_refused() {
    let outside = tempfile::tempdir().unwrap();
    std::fs::write(outside.path().join("secret.lua"), "print('leaked') return {}").unwrap();
    let mut game =
        Game::new(json!([scripted("a", "link.lua"), scripted("b", "b.lua")]), &[("b.lua", "require('door.secret')")]);
    std::os::unix::fs::symlink(outside.path().join("secret.lua"), game.folder.path().join("link.lua")).unwrap();
    std::os::unix::fs::symlink(outside.path(), game.folder.path().join("door")).unwrap();
    let log = game.steps(1).log();
    assert!(log.len() == 2 && log.iter().all(|line| line.ends_with("is outside the scene's folder")), "{log:?}");
}

#[test]
fn an_endless_loop_is_an_error_wherever_it_is() {
    for code in [
        "while true do end",
        "repeat pcall(function() while true do end end) until false",
        "while true do xpcall(function() while true do end end, function() while true do end end) end",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "string.find(string.rep('a', 60), string.rep('a*', 30) .. 'b')",
        "table.sort({ 3, 2, 1 }, function() while true do end end)",
        "local text = '' while true do text ..= 'x' end",
        "while true do require('cairn.entity').spawn({}) end",
        "while true do require('cairn.events').subscribe('a', function() end) end",
        "while true do pcall(require, 'missing') end",
    ] {
        let error = error_in_hook(code);
        assert!(
            error.starts_with("bad.lua:2: entity \"bad\": ran past its limit of 200000 operations"),
            "{code}: {error}"
        );
    }
    assert!(error_of("while true do end", &[]).starts_with("bad.lua:1: entity \"bad\": ran past"));
    assert!(
        error_of("return setmetatable({}, { __index = function() while true do end end })", &[]).contains("ran past")
    );
}

#[test]
fn a_loop_is_stopped_at_the_same_turn_in_every_run_and_each_hook_has_the_whole_budget() {
    let runaway = "return { on_start = function() while true do turns = (turns or 0) + 1 end end }";
    let busy = "return { on_update = function() for _ = 1, 150000 do end print(turns) end }";
    let run = || Game::of_scripts(&[("a.lua", runaway), ("b.lua", busy)]).steps(3).log();
    let log = run();
    assert!(log == run() && log[1..] == [&*log[1]; 3] && log[1].parse::<u32>().unwrap() > 199_000, "{log:?}");
}

#[test]
fn runaway_memory_is_an_error_and_leaves_room_for_the_others() {
    for code in [
        "local text = 'x' while true do text ..= text end",
        "local _ = table.create(50000000, 0)",
        "local _ = buffer.create(1000000000)",
        "self.hoard = {} while true do table.insert(self.hoard, table.create(1000, 0)) end",
        "hoard = nil while true do hoard = { hoard, table.create(1000, 0) } end",
    ] {
        assert_eq!(error_in_hook(code), "bad.lua:2: entity \"bad\": not enough memory: the limit is 16 MiB", "{code}");
    }
}

#[test]
fn garbage_does_not_count_against_the_memory_limit() {
    check(json!([]), "for _ = 1, 200 do for _ = 1, 50 do local _ = table.create(1000, 0) end wait() end");
}

#[test]
fn a_value_that_no_component_can_hold_is_declined() {
    let test = "local entity = require('cairn.entity')
        local function reason(value) return select(2, entity.set_component('test', 'Own', value)) end
        local circle = {}
        circle[1] = circle
        assert(reason(circle):find('holds itself'))
        same(reason({ a = { 1, print } }), 'the value at .a[2] is a function, which a component cannot hold')
        same(reason({ speed = 0 / 0 }), 'the value at .speed is not finite')
        assert(reason({ 1, a = 2 }):find('must be a list'))";
    check_with(json!([]), &[], test);
}
