//! A restored app has the same future.

use crate::{Game, app_in, block, floor, scripted};
use serde_json::json;

/// Keeps its state in every place that Lua has, and lets all of it move the bodies.
const JUGGLER: &str = "local body, events, entity = require('cairn.body2d'), require('demi.events'), require('cairn.entity')
    local query, shared = require('demi.physics.query2d'), require('shared')
    local Base = {}
    Base.__index = Base
    function Base:wobble() return math.sin(self.ticks) end
    local Juggler = setmetatable({ ticks = 0 }, Base)
    local hits = 0
    local function depth(n) return if n == 0 then hits else depth(n - 1) + 1 end
    function Juggler:on_start()
        self.me, self.twins, self.bag, self.push = self, { shared.log, shared.log }, {}, body.apply_impulse
        self.bytes, self.frozen, self.place = buffer.create(8), table.freeze({ -0.0, '\\xff' }), vector.create(1, 2, 3)
        local own = 0
        self.add, self.get = function(n) own += n end, function() return own end
        self.makers = {}
        for _ = 1, 3 do self.makers[function() return self end] = true end
        events.subscribe('physics_collision_stay', function(contact) hits += 1 self.add(contact.normal_impulse) end)
    end
    function Juggler:on_fixed_update()
        self.ticks += 1
        world_clock = (world_clock or 0) + 1
        self.bag[`key {math.random(40)}`], self.bag[`key {math.random(40)}`] = math.random(), nil
        local sum, makers = 0, 0
        for _, value in self.bag do sum = sum * 0.7 + value end
        for maker in self.makers do makers += maker().ticks end
        table.insert(self.twins[1], shared.next())
        buffer.writef64(self.bytes, 0, buffer.readf64(self.bytes, 0) + sum)
        self.push(self.id, self.me:wobble() * sum * 0.1, if self.ticks % 20 == 0 then 2 else 0)
        if self.ticks % 7 == 0 then
            local subscription
            subscription = events.subscribe('physics_collision_enter', function() print('once', subscription, events.unsubscribe(subscription)) end)
            self.last = self.last and entity.remove(self.last) and nil or entity.spawn({ components = {
                Transform = { position = { math.random(), 2 } }, Rigidbody2D = {},
                Collider2D = { shape = 'circle', radius = 0.2 }, LuaScript = { module = 'spark.lua' } } })
        end
        local phases = ''
        for _, contact in query.contacts(self.id) do phases ..= contact.phase .. contact.other_entity_id end
        print(sum, makers, depth(2), self.get(), #self.twins[2], world_clock, buffer.readf64(self.bytes, 0), phases,
            table.isfrozen(self.frozen), 1 / self.frozen[1], self.frozen[2] == '\\xff', self.place, self.last)
    end
    return Juggler";

fn circus() -> Game {
    let juggler = |id: &str, x: f64| {
        let mut juggler = block(id, &[x, 0.6], json!({}), json!({}));
        juggler["components"]["LuaScript"] = json!({ "module": "juggler.lua" });
        juggler
    };
    let files = [
        ("juggler.lua", JUGGLER),
        ("shared.lua", "local n = 0 return { log = {}, next = function() n += 1 return n end }"),
        (
            "spark.lua",
            "return { on_start = function(self) print('spark', self.id) end, on_destroy = function() print('out') end }",
        ),
    ];
    Game::new(json!([floor(2), juggler("a", 0.0), juggler("b", 1.2)]), &files)
}

fn future(game: &mut Game) -> (Vec<String>, u64) {
    let log = game.steps(40).log();
    assert!(log.len() > 80 && log.iter().all(|line| !line.starts_with('!')), "{log:?}");
    (log, game.app.scene().state_hash())
}

#[test]
fn a_snapshot_restores_to_the_same_future_in_memory_and_as_bytes_in_a_new_app() {
    for steps in [0, 1, 21, 28, 50] {
        let [mut game, mut untouched] = [circus(), circus()];
        game.steps(steps).log();
        untouched.steps(steps).log();
        let snapshot = game.app.snapshot().unwrap();
        let expected = future(&mut untouched);
        assert_eq!(future(&mut game), expected);
        game.app.restore(&snapshot).unwrap();
        assert!(game.log().is_empty());
        assert_eq!(future(&mut game), expected);

        // What was restored can be saved again.
        let mut bytes = snapshot.to_bytes().unwrap();
        for _ in 0..2 {
            game.app = app_in(&game.folder);
            game.app.restore(&game.app.read_snapshot(&bytes).unwrap()).unwrap();
            bytes = game.app.snapshot().unwrap().to_bytes().unwrap();
            assert_eq!(future(&mut game), expected);
        }
    }
}

#[test]
fn play_stop_play_gives_the_same_run() {
    let mut game = circus();
    let mut play = || {
        game.app.play().unwrap();
        let run = future(&mut game);
        game.app.stop().unwrap();
        (run, game.log())
    };
    assert_eq!(play(), play());
}

#[test]
fn an_error_after_a_restore_still_has_its_line() {
    let mut game = Game::of_scripts(&[(
        "a.lua",
        "return {\non_update = function(self)\nassert(not self.ran, 'twice')\nself.ran = true end }",
    )]);
    let snapshot = game.steps(1).app.snapshot().unwrap();
    game.app.restore(&snapshot).unwrap();
    assert_eq!(game.steps(2).log(), ["!a.lua:3: entity \"a\": twice"]);
}

#[test]
fn what_cannot_be_held_is_named() {
    for (code, named) in [
        ("self.jobs = { { task = coroutine.create(print) } }", "a.lua: entity \"a\": self.jobs[1].task is a coroutine"),
        ("self.words = string.gmatch('a', 'a')", "a.lua: entity \"a\": self.words is a function that Luau made"),
        ("task = coroutine.create(print)", "_G.task is a coroutine"),
        (
            "local task = coroutine.create(print) require('cairn.events').subscribe('go', function() print(task) end)",
            "a.lua: entity \"a\": the handler of \"go\" (its upvalue task) is a coroutine",
        ),
    ] {
        let mut game = Game::of_scripts(&[("a.lua", &format!("return {{ on_start = function(self) {code} end }}"))]);
        let error = game.steps(1).app.snapshot().err().unwrap().to_string();
        assert!(error.starts_with(named) && error.ends_with("which a snapshot cannot hold"), "{error}");
    }
}

#[test]
fn long_chains_of_tables_and_functions_are_held() {
    let script = "return { on_update = function(self)
        for _ = 1, 5000 do
            local inner = self.wrapper
            self.list, self.wrapper = { self.list }, function() return inner end
        end
        local links, list, wrapper = 0, self.list, self.wrapper
        while list do links, list, wrapper = links + 1, list[1], wrapper() end
        print(links, wrapper)
    end }";
    let mut game = Game::new(json!([scripted("a", "a.lua")]), &[("a.lua", script)]);
    let snapshot = game.steps(3).app.snapshot().unwrap();
    game.app.restore(&snapshot).unwrap();
    assert_eq!(game.steps(1).log()[3], "20000\tnil");
}

#[test]
fn damaged_state_is_refused_or_runs_and_never_panics() {
    use cairn_scene::System;
    let mut game = circus();
    let whole = game.steps(15).app.snapshot().unwrap();
    let (scripts, context) = game.app.system_and_context::<cairn_lua::Scripts>().unwrap();
    let bytes = scripts.snapshot(context).unwrap().unwrap().to_bytes().unwrap();
    let mut refused = 0;
    // The first part is the scripts' source.
    for at in (JUGGLER.len()..bytes.len()).step_by(11) {
        let mut damaged = bytes.clone();
        damaged[at] = damaged[at].wrapping_add(at as u8 % 7 + 1);
        game.app.restore(&whole).unwrap();
        let (scripts, context) = game.app.system_and_context::<cairn_lua::Scripts>().unwrap();
        refused += u32::from(scripts.read_state(&damaged).and_then(|state| scripts.restore(context, &*state)).is_err());
        _ = game.app.step();
    }
    assert!(refused > 10);
}
