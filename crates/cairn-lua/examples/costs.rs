//! What scripts cost: `cargo run --release -p cairn-lua --example costs`. Each figure is the best of several runs.

use cairn_lua::Scripts;
use cairn_scene::{App, PhysicsModule, Scene};
use cairn_sim::Executor;
use mlua::{Function, Lua, LuaString};
use serde_json::{Value, json};
use std::error::Error;
use std::time::Instant;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const CALLS: u32 = 100_000;

fn best(mut work: impl FnMut() -> Outcome) -> Outcome<f64> {
    (0..15).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        work()?;
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}

/// Balls that rest on a floor and never sleep. The first `scripted` have the script.
fn game(balls: usize, scripted: usize, script: &str) -> Outcome<App> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("ball.lua"), script)?;
    let ball = |index| {
        let mut components = json!({
            "Transform": { "position": [2 * index, 1.5] },
            "Rigidbody2D": { "allow_sleep": false },
            "Collider2D": { "shape": "circle", "radius": 0.5 },
        });
        if index < scripted {
            components["LuaScript"] = json!({ "module": "ball.lua" });
        }
        json!({ "id": format!("ball_{index}"), "components": components })
    };
    let floor =
        json!({ "id": "floor", "components": { "Collider2D": { "shape": "box", "half_extents": [2 * balls, 1] } } });
    let entities: Value = std::iter::once(floor).chain((0..balls).map(ball)).collect();
    let mut scene = Scene::from_json(json!({ "entities": entities }).to_string())?;
    scene.set_folder(folder.path());
    let mut app = App::new(scene);
    app.system_mut::<PhysicsModule>().ok_or("no physics")?.executor = Executor::single();
    app.add_system(Scripts::new());
    (0..3).try_for_each(|_| app.step())?;
    app.context().log.first().map_or(Ok(()), |message| Err(message.text.clone()))?;
    Ok(app)
}

fn step_time(app: &mut App) -> Outcome<f64> {
    best(|| Ok(app.step()?))
}

fn calls() -> Outcome {
    let lua = Lua::new();
    let get = lua.create_function(|_, _: LuaString| Ok(()))?;
    let add = lua.create_function(|_, _: (LuaString, f64, f64)| Ok(()))?;
    let turns = format!("for _ = 1, {CALLS} do get(id) add(id, 0.5, 0) end");
    let empty: Function = lua.load(format!("local get, add, id = ... {turns}")).into_function()?;
    let script = format!(
        "local body = require('demi.physics.rigidbody2d')
        return {{ on_fixed_update = function(self) local get, add, id = body.get_velocity, body.add_force, self.id {turns} end }}"
    );
    let mut app = game(1, 1, &script)?;
    let empty = best(|| Ok(empty.call((&get, &add, "ball_0"))?))? * 1e9 / f64::from(CALLS);
    let real = step_time(&mut app)? * 1e9 / f64::from(CALLS);
    println!("get_velocity and add_force: {real:.0} ns, {:.2} times two empty calls ({empty:.0} ns)", real / empty);
    Ok(())
}

fn crowd(count: usize) -> Outcome {
    let bare = step_time(&mut game(count, 0, "")?)?;
    println!("{count} bodies: a step without scripts takes {:.3} ms", bare * 1e3);
    let report = |what: &str, seconds: f64| println!("  {what}: {:.0} ns for each", seconds * 1e9 / count as f64);
    let push = "local body = require('demi.physics.rigidbody2d')
        return { on_fixed_update = function(self) body.add_force(self.id, -body.get_velocity(self.id), 0) end }";
    let listen = "return { on_start = function(self) self.count = 0
        require('cairn.events').subscribe('physics_collision_stay', function() self.count += 1 end, self.id) end }";
    for (what, script) in [
        ("a script without hooks", "return {}"),
        ("an empty hook", "return { on_fixed_update = function() end }"),
        ("a hook that reads and pushes its body", push),
        ("a handler of its stay event", listen),
    ] {
        report(what, step_time(&mut game(count, count, script)?)? - bare);
    }
    let mut app = game(count, count, listen)?;
    let snapshot = app.snapshot()?;
    report("a snapshot of those, with the scene", best(|| Ok(app.snapshot().map(drop)?))?);
    report("restoring it", best(|| Ok(app.restore(&snapshot)?))?);
    Ok(())
}

fn main() -> Outcome {
    calls()?;
    [1_000, 10_000].into_iter().try_for_each(crowd)
}
