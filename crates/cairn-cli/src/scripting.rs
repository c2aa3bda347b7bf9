//! Scripts, in a build that has them.

use anyhow::Result;
use cairn_scene::{App, Scene};

pub fn add_to(app: &mut App) -> Result<()> {
    app.add_system(cairn_lua::Scripts::new());
    Ok(())
}

/// A line for each script that is missing or broken.
pub fn faults(scene: &Scene) -> Vec<String> {
    cairn_lua::check(scene).iter().map(ToString::to_string).collect()
}

pub fn type_definitions() -> Result<String> {
    Ok(cairn_lua::type_definitions())
}
