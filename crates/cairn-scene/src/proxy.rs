//! A stand-in for a body of another scene.

use crate::error::not_empty;
use cairn_components::Fault;
use serde::{Deserialize, Serialize};

/// Has its entity's kinematic body track a body of another scene of the same app.
///
/// The proxy pushes what is in its way, and nothing pushes the original back. While that is missing, it stays put.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proxy {
    /// The name of the other scene.
    pub scene: String,
    /// The id of the entity there.
    pub entity: String,
}

impl Proxy {
    /// Its name in scene files.
    pub const NAME: &'static str = "Proxy";

    /// Refuses a proxy that names no entity.
    pub fn check(&self) -> Result<(), Fault> {
        not_empty("entity", &self.entity).map_err(|fault| fault.within(Self::NAME))
    }
}
