//! An error names its file, line and entity, and stops only its script.

use crate::{Game, scripted};
use cairn_scene::Scene;
use serde_json::json;

/// The one error of a script, beside one that goes on.
#[track_caller]
pub fn error_of(script: &str, files: &[(&str, &str)]) -> String {
    let bystander = "return { on_update = function() local words = table.create(100, 'on') print(words[1]) end }";
    let log = Game::of_scripts(&[&[("bad.lua", script), ("good.lua", bystander)], files].concat()).steps(3).log();
    assert!(log.len() == 4 && log[1..] == ["on"; 3], "{log:?}");
    log[0].strip_prefix('!').unwrap().into()
}

/// That of code which starts on line 2, in a hook.
#[track_caller]
pub fn error_in_hook(code: &str) -> String {
    error_of(&format!("return {{ on_fixed_update = function(self)\n{code}\nend }}"), &[])
}

#[test]
fn an_error_of_any_kind_gives_its_place() {
    for (code, message) in [
        ("error('boom')", "boom"),
        ("error('boom', 0)", "boom"),
        ("error(setmetatable({}, { __tostring = function() return 'custom' end }))", "custom"),
        ("self.missing.x = 1", "attempt to index nil with 'x'"),
        ("local _ = nil ^ self", "attempt to perform arithmetic (pow) on nil and table"),
        ("for _ in pairs(nil) do end", "invalid argument #1 to 'pairs' (table expected, got nil)"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
        ("coroutine.wrap(function() error('inner') end)()", "inner"),
        (
            "require('cairn.body2d').set_velocity('good', 1, 'up')",
            "argument 3 of set_velocity (y) must be a number, but is string",
        ),
        (
            "require('cairn.query2d').cast_ray(0, 0, 1, 0, 1, { layer = 'a' })",
            "argument 6 of cast_ray (filter) cannot have layer = \"a\"",
        ),
        ("require('nothing')", "the module \"nothing\" was not found: there is no scripts/nothing.lua"),
        ("math.random(2, 1)", "math.random: the interval from 2 to 1 is empty or too wide"),
    ] {
        assert_eq!(error_in_hook(code), format!("bad.lua:2: entity \"bad\": {message}"));
    }
    assert!(error_in_hook("require('demi.audio')").contains("there are demi.events, demi.physics, "));
    assert!(error_in_hook("coroutine.yield()").starts_with("bad.lua:2: entity \"bad\": attempt to yield"));
}

#[test]
fn a_file_that_is_no_script_says_why() {
    assert!(error_of("local x = \n\n= 1", &[]).starts_with("bad.lua:3: entity \"bad\": Expected identifier"));
    assert_eq!(error_of("", &[]), "bad.lua: entity \"bad\": a script must return a table, but this one returns nil");
    assert!(error_of("return { on_start = 5 }", &[]).contains("a hook must be a function"));
    assert_eq!(error_of("\n\0", &[]), "bad.lua:2: entity \"bad\": has a zero byte");
    assert!(
        error_of(&format!("return {}{}", "{".repeat(200), "}".repeat(200)), &[]).contains("nest more than 150 deep")
    );
}

#[test]
fn an_error_in_a_module_names_the_module() {
    let error = |module| error_of("require('lib')", &[("scripts/lib.lua", module)]);
    assert_eq!(error("\nerror('deep')"), "scripts/lib.lua:2: entity \"bad\": deep");
    assert!(error("\n\nend").starts_with("scripts/lib.lua:3: entity \"bad\": Expected"));
    assert!(error("require('lib')").contains("in a circle: scripts/lib.lua, scripts/lib.lua"));
}

#[test]
fn a_failing_handler_or_method_stops_its_own_script_and_not_the_caller() {
    for failure in ["error('no')", "while true do end", "self:fail()"] {
        let victim = format!(
            "return {{ fail = function(self) {failure} end,
                on_create = function(self) require('cairn.events').subscribe('go', function() self:fail() end) end }}"
        );
        for call in ["require('cairn.events').emit('go')", "require('cairn.script').call('victim', 'fail')"] {
            let caller = format!("return {{ on_update = function() {call} print('on') end }}");
            let log = Game::of_scripts(&[("victim.lua", &victim), ("caller.lua", &caller)]).steps(2).log();
            assert!(log[0].starts_with("!victim.lua:1: entity \"victim\": ") && log[1..] == ["on"; 2], "{log:?}");
        }
    }
}

#[test]
fn events_that_emit_each_other_for_ever_are_an_error() {
    let code = "local events = require('cairn.events') events.subscribe('a', function() events.emit('a') end) events.emit('a')";
    assert_eq!(error_in_hook(code), "bad.lua:2: entity \"bad\": hooks, handlers and modules nest more than 32 deep");
}

#[test]
fn checking_finds_each_missing_or_broken_script_without_running_any() {
    let names =
        ["fine.lua", "broken.lua", "broken.lua", "missing.lua", "../outside.lua", "utf16.lua", "latin1.lua", "scripts"];
    let entities = names.iter().enumerate().map(|(index, name)| scripted(&index.to_string(), name)).collect();
    let game = Game::new(entities, &[("fine.lua", "error('ran')"), ("broken.lua", "\nif"), ("scripts/x", "")]);
    std::fs::write(game.folder.path().join("utf16.lua"), b"\xFF\xFEr\0").unwrap();
    std::fs::write(game.folder.path().join("latin1.lua"), b"\n-- \xE9").unwrap();
    let errors: Vec<_> = cairn_lua::check(game.app.scene()).iter().map(ToString::to_string).collect();
    assert!(errors[0].starts_with("broken.lua:2: entity \"1\": Expected"));
    let rest = [
        "missing.lua: entity \"3\": the file does not exist",
        "../outside.lua: entity \"4\": is outside the scene's folder",
        "utf16.lua: entity \"5\": is UTF-16: save it as UTF-8",
        "latin1.lua:2: entity \"6\": is not UTF-8",
        "scripts: entity \"7\": is not a file",
    ];
    assert_eq!(errors[1..], rest);

    let mut homeless = Scene::new();
    homeless.spawn_value(&json!({ "components": { "LuaScript": { "module": "a.lua" } } })).unwrap();
    assert_eq!(cairn_lua::check(&homeless)[0].message, "cannot be found: the scene has no folder");
}
