//! Why a picture could not be made.

use std::io;
use std::path::{Path, PathBuf};

/// A refused call. No file was changed by it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is out of range.
    #[error("{0}")]
    Invalid(String),
    /// The file could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system or the encoder said.
        cause: io::Error,
    },
}

impl Error {
    pub(crate) fn write(path: &Path, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Write { path: path.into(), cause: io::Error::other(cause) }
    }
}
