//! Stands in for `scripting.rs` in a build without Lua, which refuses scripts.

use anyhow::{Result, anyhow};
use cairn_scene::{App, LuaScript, Scene};

const REASON: &str = "this build of cairn has no Lua: turn on its feature `lua`";

pub fn add_to(app: &mut App) -> Result<()> {
    faults(app.scene()).pop().map_or(Ok(()), |fault| Err(anyhow!(fault)))
}

pub fn faults(scene: &Scene) -> Vec<String> {
    let fault = |entity| Some(format!("{}: {REASON}", scene.get::<LuaScript>(entity)?.module));
    scene.entities().into_iter().find_map(fault).into_iter().collect()
}

pub fn type_definitions() -> Result<String> {
    Err(anyhow!(REASON))
}
