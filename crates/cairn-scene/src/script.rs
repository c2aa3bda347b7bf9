//! An entity's script, as data.

use crate::error::not_empty;
use cairn_components::Fault;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Gives an entity an instance of a Lua script.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LuaScript {
    /// The script's file, relative to the scene's [folder](crate::Scene::folder).
    pub module: String,
    /// What the instance starts with.
    #[serde(with = "crate::own::as_text")]
    pub properties: Map<String, Value>,
}

impl LuaScript {
    /// Its name in scene files.
    pub const NAME: &'static str = "LuaScript";

    /// A script without properties.
    pub fn new(module: impl Into<String>) -> Self {
        Self { module: module.into(), properties: Map::new() }
    }

    /// Refuses a script that names no file.
    pub fn check(&self) -> Result<(), Fault> {
        not_empty("module", &self.module).map_err(|fault| fault.within(Self::NAME))
    }
}
