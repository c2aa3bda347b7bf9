//! The fields of the settings and of each component. A new component needs a table here and a line in `registry`.

mod character;
mod collider;
mod draft;
mod joint;
pub(super) mod layers;
mod links;
mod rigidbody;
mod settings;
mod shape;
mod simple;
mod vehicle;
mod water;

/// What a table needs.
mod prelude {
    pub(super) use crate::file::form::{Form, Kind, Table};
    pub(super) use crate::file::kinds::Number::{Any, Between, NotNegative, Positive};
    pub(super) use crate::file::kinds::*;
    pub(super) use crate::file::vectors::*;
    pub(super) use cairn_components::{Dimension, Fault};
    pub(super) use serde_json::{Value as Json, json};
}
