//! Why a scene file was refused, and where.

use crate::error::quote;
use std::fmt;
use std::path::{Path, PathBuf};

/// A refused scene file. It prints as ``level.json:12: entity "crate": `Collider3D.radius` must be …``.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct LoadError(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    file: Option<PathBuf>,
    line: Option<usize>,
    entity: Option<String>,
    field: Option<String>,
    reason: String,
}

impl LoadError {
    pub(super) fn new(line: Option<usize>, reason: impl Into<String>) -> Self {
        Self(Box::new(Details { file: None, line, entity: None, field: None, reason: reason.into() }))
    }

    pub(super) fn about(mut self, entity: Option<&str>, field: String) -> Self {
        self.0.entity = entity.map(String::from);
        self.0.field = Some(field).filter(|field| !field.is_empty());
        self
    }

    pub(super) fn in_file(mut self, path: &Path) -> Self {
        self.0.file = Some(path.into());
        self
    }

    /// The file, if the scene came from one.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The id of the entity at fault.
    pub fn entity(&self) -> Option<&str> {
        self.0.entity.as_deref()
    }

    /// The field at fault, such as `Collider2D[1].radius` or `physics.fixed_timestep`.
    pub fn field(&self) -> Option<&str> {
        self.0.field.as_deref()
    }

    /// What is wrong. If there is a field, this is the rest of a sentence about it.
    pub fn reason(&self) -> &str {
        &self.0.reason
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file().map(Path::display), self.line()) {
            (Some(file), Some(line)) => write!(formatter, "{file}:{line}: ")?,
            (Some(file), None) => write!(formatter, "{file}: ")?,
            (None, Some(line)) => write!(formatter, "line {line}: ")?,
            (None, None) => {}
        }
        if let Some(entity) = self.entity() {
            write!(formatter, "entity {}: ", quote(entity))?;
        }
        if let Some(field) = self.field() {
            write!(formatter, "`{field}` ")?;
        }
        formatter.write_str(self.reason())
    }
}

pub(super) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text[..offset].iter().filter(|&&byte| byte == b'\n').count()
}
