//! Scripts, as a game's author writes them.

mod cairn_modules;
mod demi_bodies;
mod demi_events;
mod demi_queries;
mod docs;
mod errors;
mod language;
mod life;
mod sandbox;
mod snapshots;

use cairn_lua::{Limits, Scripts};
use cairn_scene::{App, Level, Scene};
use serde_json::{Value, json};
use tempfile::TempDir;

struct Game {
    folder: TempDir,
    app: App,
}

impl Game {
    /// A scene with the layers `ground` and `enemy`, in a folder with these files.
    fn new(entities: Value, files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let scene = json!({ "physics": { "layers": ["ground", "enemy"] }, "entities": entities }).to_string();
        for (name, text) in files.iter().chain(&[("scene.json", &*scene)]) {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        Self { app: app_in(&folder), folder }
    }

    /// Each file is the script of an entity of its name.
    fn of_scripts(scripts: &[(&str, &str)]) -> Self {
        let is_script = |name: &&str| !name.contains('/');
        let entities =
            scripts.iter().map(|script| script.0).filter(is_script).map(|name| scripted(&name[..name.len() - 4], name));
        Self::new(entities.collect(), scripts)
    }

    fn steps(&mut self, count: u32) -> &mut Self {
        (0..count).for_each(|_| self.app.step().unwrap());
        self
    }

    /// Takes the log, with `!` before each error.
    fn log(&mut self) -> Vec<String> {
        let log = self.app.context_mut().log.drain(..);
        log.map(|message| format!("{}{}", if message.level == Level::Error { "!" } else { "" }, message.text)).collect()
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.folder.path().join(name), text).unwrap();
    }
}

fn app_in(folder: &TempDir) -> App {
    let mut app = App::new(Scene::load(folder.path().join("scene.json")).unwrap());
    app.add_system(Scripts::new().with_limits(Limits { work: 200_000, memory: 16 << 20 }));
    app
}

fn scripted(id: &str, module: &str) -> Value {
    json!({ "id": id, "components": { "LuaScript": { "module": module } } })
}

/// On one line, so that the lines of a test are those in its errors.
const HELPERS: &str = "local function wait(steps) for _ = 1, steps or 1 do coroutine.yield() end end \
    local function same(a, b) if a ~= b then error(`{a} is not {b}`, 2) end end \
    local function near(a, b, by) if not (math.abs(a - b) <= (by or 1e-4)) then error(`{a} is not near {b}`, 2) end end \
    local function list(...) local all = table.pack(...) for i = 1, all.n do all[i] = tostring(all[i]) end return table.concat(all, ' ') end ";

/// Runs Lua in the fixed hooks of a scene until it ends. It can `wait(steps)`, and has `same`, `near` and `list`.
#[track_caller]
fn check_with(entities: Value, files: &[(&str, &str)], test: &str) -> Game {
    let script = format!(
        "{HELPERS} local test = coroutine.wrap(function() {test}\n print('done') while true do wait() end end)
        return {{ on_fixed_update = function() test() end }}"
    );
    let mut entities = entities.as_array().unwrap().clone();
    entities.push(scripted("test", "test.lua"));
    let mut game = Game::new(entities.into(), &[files, &[("test.lua", &*script)]].concat());
    (0..1000).find(|_| !game.steps(1).app.context().log.is_empty());
    assert_eq!(game.log(), ["done"]);
    game
}

#[track_caller]
fn check(entities: Value, test: &str) {
    check_with(entities, &[], test);
}

/// An entity at a place of 2 or 3 numbers, with a box of side 1. `collider` and `body` have further fields, and a `body`
/// of null leaves it without one.
fn block(id: &str, position: &[f64], mut collider: Value, body: Value) -> Value {
    let dimensions = position.len();
    let fields = collider.as_object_mut().unwrap();
    if !fields.contains_key("shape") {
        fields.insert("shape".into(), "box".into());
        fields.entry("half_extents").or_insert(vec![0.5; dimensions].into());
    }
    let mut components = json!({ "Transform": { "position": position }, format!("Collider{dimensions}D"): collider });
    if !body.is_null() {
        components[format!("Rigidbody{dimensions}D")] = body;
    }
    json!({ "id": id, "components": components })
}

/// On the layer `ground`, with its top at 0.
fn floor(dimensions: usize) -> Value {
    let collider = json!({ "half_extents": &[20.0, 0.5, 20.0][..dimensions], "layer": "ground" });
    block("floor", &[0.0, -0.5, 0.0][..dimensions], collider, Value::Null)
}
