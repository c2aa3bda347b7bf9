//! The parts of the window around the viewport.

mod console;
mod inspector;
pub mod menu;
pub mod schema;
pub mod toolbar;
mod tree;

pub use console::Console;
pub use inspector::Inspector;
pub use tree::Tree;
