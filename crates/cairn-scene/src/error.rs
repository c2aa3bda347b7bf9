//! Why a call on a scene was refused.

use cairn_components::{Fault, require};
use hecs::Entity;

/// A refused call.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The entity is not in this scene.
    #[error("entity {0:?} has been removed")]
    Removed(Entity),
    /// Another entity has this id.
    #[error("the id {} is in use", quote(.0))]
    DuplicateId(String),
    /// Something on an entity cannot be simulated.
    #[error("entity {}: {fault}", id.as_deref().map_or_else(|| format!("{entity:?}"), quote))]
    Invalid {
        /// The entity.
        entity: Entity,
        /// Its id, if it has one.
        id: Option<String>,
        /// The field, and what is wrong with it.
        fault: Box<Fault>,
    },
    /// A scene file, or a value in the spelling of one.
    #[error(transparent)]
    Load(#[from] crate::LoadError),
    /// Anything else, as a sentence.
    #[error("{0}")]
    Refused(String),
    /// A physics setting, a frame time or another argument is out of range.
    #[error("{0}")]
    Settings(Fault),
}

/// A user's text for a message: in quotes, with control characters escaped, and cut short if it is long.
pub(crate) fn quote(text: &str) -> String {
    const MOST_CHARACTERS: usize = 80;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

pub(crate) fn not_empty(field: &'static str, text: &str) -> Result<(), Fault> {
    require(!text.is_empty(), field, || "must not be empty".into())
}

impl From<cairn_sim::Error> for Error {
    fn from(error: cairn_sim::Error) -> Self {
        Self::Settings(error.into())
    }
}
