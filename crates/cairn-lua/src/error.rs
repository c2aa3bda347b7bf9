//! What went wrong in a script, and where.

use std::fmt;

/// A script that is missing, does not compile, or failed as it ran.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptError {
    /// The file, from the scene's folder.
    pub file: String,
    /// The line, from 1.
    pub line: Option<u32>,
    /// The id of the entity whose script it is.
    pub entity: Option<String>,
    /// The cause.
    pub message: String,
}

impl ScriptError {
    pub(crate) fn in_file(file: &str, message: impl fmt::Display) -> Self {
        Self { file: file.into(), line: None, entity: None, message: message.to_string() }
    }

    pub(crate) fn of_syntax(file: &str, error: &mlua::Error) -> Self {
        let mlua::Error::SyntaxError { message, .. } = error else { return Self::in_file(file, error) };
        match split_line(message.trim_start_matches(':')) {
            Some((line, message)) => Self { line: Some(line), ..Self::in_file(file, message) },
            None => Self::in_file(file, message),
        }
    }

    pub(crate) fn of_entity(self, id: &str) -> Self {
        Self { entity: Some(id.into()), ..self }
    }
}

/// Takes apart text such as `12: message`.
pub(crate) fn split_line(text: &str) -> Option<(u32, &str)> {
    let (line, message) = text.split_once(": ")?;
    Some((line.parse().ok()?, message))
}

impl fmt::Display for ScriptError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(formatter, ":{line}")?;
        }
        if let Some(entity) = &self.entity {
            write!(formatter, ": entity {entity:?}")?;
        }
        write!(formatter, ": {}", self.message)
    }
}

impl std::error::Error for ScriptError {}

impl From<ScriptError> for mlua::Error {
    fn from(error: ScriptError) -> Self {
        Self::external(error)
    }
}
