//! Lua scripts for Cairn's scenes: Luau in a sandbox, the same on every machine, and part of snapshots.
//!
//! Give entities a [`LuaScript`](cairn_scene::LuaScript), and add [`Scripts`] to the [`App`](cairn_scene::App).
//! [`check`] compiles a scene's scripts without running them, and [`type_definitions`] lists all that they can call.
//! Games reach this crate as `cairn::lua`, with the `lua` feature of `cairn-physics`.
//!
//! ```
//! use cairn_lua::Scripts;
//! use cairn_scene::{App, LuaScript, Scene};
//!
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//! std::fs::write(folder.join("hello.lua"), "return { on_start = function(self) print('Hello from', self.id) end }")?;
//! let mut scene = Scene::new();
//! scene.set_folder(folder);
//! let greeter = scene.spawn_with_id("greeter")?;
//! scene.insert(greeter, LuaScript::new("hello.lua"))?;
//!
//! let mut app = App::new(scene);
//! app.add_system(Scripts::new());
//! app.step()?;
//! assert_eq!(app.context().log[0].text, "Hello from\tgreeter");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(clippy::disallowed_methods, clippy::iter_over_hash_type)]
// The modules for bodies are generic, and a build with neither dimension uses none.
#![cfg_attr(not(any(feature = "2d", feature = "3d")), allow(dead_code))]

mod api;
mod budget;
mod error;
mod folder;
mod host;
mod instances;
mod json;
mod modules;
mod random;
mod reload;
mod sandbox;
mod scripts;
mod source;
mod state;
mod subscriptions;

pub use api::type_definitions;
pub use budget::Limits;
pub use error::ScriptError;
pub use scripts::{Scripts, check};
