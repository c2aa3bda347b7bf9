//! Instances, hooks, modules and reloading.

use crate::{Game, app_in, check_with, scripted};
use cairn_lua::Scripts;
use cairn_scene::{App, LuaScript, Scene};
use serde_json::json;

const DIARY: &str = "local Diary = {}
    for _, hook in { 'on_create', 'on_start', 'on_fixed_update', 'on_update', 'on_destroy' } do
        Diary[hook] = function(self, dt) print(`{self.id} {hook}{if dt then string.format(' %.4f', dt) else ''}`) end
    end
    return Diary";

#[test]
fn each_entity_has_its_own_table_locals_and_properties() {
    let script = "local calls = 0
        local Counter = { seen = {}, speed = 1, property_schema = { size = { type = 'number', default = 3 } } }
        function Counter:on_update()
            calls += 1
            table.insert(self.seen, true)
            print(self.id, self.entity_id, calls, #self.seen, self.speed, self.size, self.route and self.route[2].name)
        end
        return Counter";
    let mut b = scripted("b", "script://counter.lua");
    b["components"]["LuaScript"]["properties"] = json!({ "speed": 2.5, "size": 4, "route": [1, { "name": "é" }] });
    let mut game = Game::new(json!([scripted("a", "counter.lua"), b]), &[("counter.lua", script)]);
    assert_eq!(game.steps(2).log()[2..], ["a\ta\t2\t2\t1\t3\tnil", "b\tb\t2\t2\t2.5\t4\té"]);
}

#[test]
fn entities_whose_script_returns_a_shared_module_still_have_their_own_self() {
    let files =
        [("a.lua", "return require('class')"), ("b.lua", "return require('class')"), ("scripts/class.lua", DIARY)];
    assert_eq!(Game::of_scripts(&files).steps(1).log()[2..4], ["a on_start", "b on_start"]);
}

#[test]
fn hooks_run_in_order_and_a_frame_runs_its_steps_first() {
    let mut game = Game::of_scripts(&[("b.lua", DIARY), ("a.lua", DIARY)]);
    game.app.play().unwrap();
    assert_eq!(game.log(), ["b on_create", "a on_create", "b on_start", "a on_start"]);
    game.app.frame(0.04).unwrap();
    let step = ["b on_fixed_update 0.0167", "a on_fixed_update 0.0167"];
    assert_eq!(game.log(), [step, step, ["b on_update 0.0400", "a on_update 0.0400"]].concat());
    game.app.frame(0.001).unwrap();
    game.app.stop().unwrap();
    assert_eq!(game.log(), ["b on_update 0.0010", "a on_update 0.0010", "b on_destroy", "a on_destroy"]);
}

#[test]
fn a_step_runs_fixed_hooks_then_physics_then_events_then_frame_hooks() {
    let script = "local body, transform = require('cairn.body2d'), require('cairn.transform')
        local function say(when) print(when, string.format('%.1f', (transform.get_position('ball')))) end
        return {
            on_start = function()
                assert(body.get_mass('ball') == 1)
                require('cairn.events').subscribe('physics_trigger_enter', function() say('event') end, 'ball')
            end,
            on_fixed_update = function() say('fixed') body.set_velocity('ball', 6, 0) end,
            on_update = function() say('frame') end,
        }";
    let ball = crate::block("ball", &[0.0, 0.0], json!({}), json!({}));
    let zone = crate::block("zone", &[0.0, 0.0], json!({ "sensor": true }), json!(null));
    let mut game = Game::new(json!([scripted("s", "s.lua"), ball, zone]), &[("s.lua", script)]);
    assert_eq!(game.steps(1).log(), ["fixed\t0.0", "event\t0.1", "frame\t0.1"]);
}

#[test]
fn scripts_follow_their_components_and_the_active_flag() {
    let mut game = Game::of_scripts(&[
        ("a.lua", DIARY),
        ("scripts/speed.lua", "return { on_update = function(self) print(self.id, self.speed) end }"),
    ]);
    game.steps(1).log();
    let a = game.app.scene().find("a").unwrap();
    game.app.scene_mut().set_active(a, false).unwrap();
    assert!(game.steps(1).log().is_empty());
    game.app.scene_mut().set_active(a, true).unwrap();
    assert_eq!(game.steps(1).log().len(), 2);
    game.app.scene_mut().insert(a, LuaScript::new("scripts/speed.lua")).unwrap();
    assert_eq!(game.steps(1).log(), ["a on_destroy", "a\tnil"]);
    game.app
        .scene_mut()
        .edit(a, |script: &mut LuaScript| _ = script.properties.insert("speed".into(), 3.into()))
        .unwrap();
    assert_eq!(game.steps(1).log(), ["a\t3"]);
    game.app.scene_mut().despawn(a).unwrap();
    let unnamed = game.app.scene_mut().spawn();
    game.app.scene_mut().insert(unnamed, LuaScript::new("scripts/speed.lua")).unwrap();
    assert_eq!(game.steps(1).log(), [format!("#{}\tnil", unnamed.to_bits())]);
}

#[test]
fn a_spawned_script_is_created_at_once_and_a_removed_one_is_destroyed_while_its_entity_is_there() {
    let child = "local entity, events = require('cairn.entity'), require('cairn.events')
        return {
            on_create = function(self) self.stage = 'created' events.subscribe('ping', function() end) end,
            on_start = function(self) self.stage = 'started' end,
            on_destroy = function(self) events.emit('bye', { exists = entity.exists(self.id) }) entity.remove(self.id) end,
            add = function(self, a, b) return a + b, self.id end,
        }";
    let test = "local entity, script, events = require('cairn.entity'), require('cairn.script'), require('cairn.events')
        local parent = entity.spawn({})
        local id = entity.spawn({ parent = parent, components = { LuaScript = { module = 'child.lua' } } })
        same(list(parent, id, script.get(id).stage, script.call(id, 'add', 1, 2)), 'spawned_1 spawned_2 created 3 spawned_2')
        same(list(script.call(id, 'fly')), 'nil the script has no method \"fly\"')
        wait()
        same(list(script.get(id).stage, events.emit('ping')), 'started 1')
        local bye
        events.subscribe('bye', function(payload) bye = payload end)
        assert(entity.remove(parent) and bye.exists and not entity.exists(id))
        same(events.emit('ping'), 0)";
    check_with(json!([]), &[("child.lua", child)], test);
}

#[test]
fn modules_are_found_by_dotted_and_relative_names_and_run_once() {
    let files = [
        (
            "scripts/game/score.lua",
            "loads = (loads or 0) + 1 return { rules = require('./rules'), top = require('../../top') }",
        ),
        ("scripts/game/rules.luau", "return 'rules'"),
        ("scripts/kit/init.lua", "return 'kit'"),
        ("scripts/silent.lua", ""),
        ("top.lua", "return 'top'"),
    ];
    let test = "local score = require('game.score')
        same(score, require('scripts.game.score'))
        same(score, require('scripts/game/score.lua'))
        same(list(loads, _G.loads, score.rules, score.top, require('kit'), require('silent')), '1 1 rules top kit true')";
    check_with(json!([]), &files, test);
}

#[test]
fn a_byte_order_mark_and_any_line_ends_change_nothing() {
    for ending in ["\n", "\r\n", "\r"] {
        let script = "\u{feff}-- A comment.\nprint([[a\nb]])\nerror('here')".replace('\n', ending);
        assert_eq!(Game::of_scripts(&[("é.lua", &script)]).steps(1).log(), ["a\nb", "!é.lua:4: entity \"é\": here"]);
    }
}

#[test]
fn each_scene_has_its_own_globals_and_events() {
    let script = "count = (count or 0) + 1
        require('cairn.events').subscribe('ping', function() end)
        return { on_update = function() print(require('cairn.scenes').current(), count, require('cairn.events').emit('ping')) end }";
    let mut game = Game::of_scripts(&[("a.lua", script)]);
    let second = Scene::load(game.folder.path().join("scene.json")).unwrap();
    game.app.context_mut().scenes.add("second", second).unwrap();
    assert_eq!(game.steps(1).log(), ["main\t1\t1", "second\t1\t1"]);
}

fn reload(game: &mut Game, name: &str, text: &str) -> Result<(), String> {
    game.write(name, text);
    let (scripts, context) = game.app.system_and_context::<Scripts>().unwrap();
    scripts.reload(context, name).map_err(|error| error.to_string())
}

#[test]
fn a_reloaded_script_keeps_its_data_and_a_broken_version_is_refused() {
    let version = |step: u32| {
        format!(
            "local rule = require('rule')
            local Counter = {{ count = 0 }}
            require('cairn.events').subscribe('tick', function() Counter:report() end)
            function Counter:report() print(rule.name(), Counter.count) end
            function Counter:on_update() self.count += {step} require('cairn.events').emit('tick') end
            return Counter"
        )
    };
    let rule = |name: &str| format!("return {{ name = function() return '{name}' end }}");
    let mut game = Game::of_scripts(&[("a.lua", &version(1)), ("scripts/rule.lua", &rule("old"))]);
    assert_eq!(game.steps(1).log(), ["old\t1"]);
    reload(&mut game, "a.lua", &version(10)).unwrap();
    reload(&mut game, "scripts/rule.lua", &rule("new")).unwrap();
    assert_eq!(game.steps(1).log(), ["new\t11"]);
    assert!(reload(&mut game, "a.lua", "\nreturn {").unwrap_err().starts_with("a.lua:2: Expected"));
    assert_eq!(reload(&mut game, "a.lua", "error('no')").unwrap_err(), "a.lua:1: entity \"a\": no");

    let bytes = game.app.snapshot().unwrap().to_bytes().unwrap();
    game.app = app_in(&game.folder);
    game.app.restore(&game.app.read_snapshot(&bytes).unwrap()).unwrap();
    assert_eq!(game.steps(1).log(), ["new\t21"]);
}

#[test]
fn a_script_that_failed_starts_over_once_it_is_mended() {
    let mut game = Game::of_scripts(&[("a.lua", "return return")]);
    assert_eq!(game.steps(3).log().len(), 1);
    reload(&mut game, "a.lua", "return require('diary')").unwrap();
    assert!(game.steps(1).log()[0].contains("was not found"));
    let files = game.app.system::<Scripts>().unwrap().files(game.app.context().scene_id());
    assert_eq!(files, ["a.lua", "scripts/diary.lua"]);
    std::fs::create_dir(game.folder.path().join("scripts")).unwrap();
    reload(&mut game, "scripts/diary.lua", DIARY).unwrap();
    assert_eq!(game.steps(1).log()[..2], ["a on_create", "a on_start"]);
}

#[test]
fn a_step_allocates_nothing_for_a_scene_without_scripts_or_for_hooks_that_push_bodies() {
    let script = "local body = require('demi.physics.rigidbody2d')
        return { on_fixed_update = function() body.add_force('box', body.get_velocity('box')) end }";
    let body = crate::block("box", &[0.0, 0.5], json!({}), json!({ "allow_sleep": false }));
    let allocations = |app: &mut App| {
        app.system_mut::<cairn_scene::PhysicsModule>().unwrap().executor = cairn_sim::Executor::single();
        (0..100).for_each(|_| app.step().unwrap());
        allocation_counter::measure(|| (0..20).for_each(|_| app.step().unwrap())).count_total
    };
    assert_eq!(allocations(&mut Game::new(json!([crate::floor(2), body]), &[]).app), 0);
    let mut game = Game::new(json!([crate::floor(2), body, scripted("s", "s.lua")]), &[("s.lua", script)]);
    assert_eq!(allocations(&mut game.app), 0);
}
