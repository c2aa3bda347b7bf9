//! Why a scene file or a value was refused, and where.

use crate::error::quote;
use std::fmt;
use std::path::{Path, PathBuf};

pub(super) type Read<T> = Result<T, LoadError>;

/// Reading stops once it has found this many faults.
const MOST_FAULTS: usize = 50;

/// The faults of a refused scene file or value.
///
/// It prints the first, as ``level.json:12: entity "crate": `Collider3D.radius` must be …``, and its getters are about
/// that one. [`LoadError::report`] shows them all.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct LoadError(Vec<Details>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Details {
    file: Option<PathBuf>,
    spot: Option<Spot>,
    /// The offset in the outermost file, which orders the faults.
    rank: usize,
    entity: Option<String>,
    field: Option<String>,
    reason: String,
}

/// A place in a text.
#[derive(Clone, Debug, PartialEq)]
struct Spot {
    line: usize,
    /// The part of the line that lies before the place, and the rest. Both are cut short.
    excerpt: [String; 2],
}

impl Spot {
    fn new(text: &str, offset: usize) -> Self {
        const REACH: usize = 70;
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let shown = |mark: char| if mark.is_control() { ' ' } else { mark };
        let lead: Vec<char> = before.chars().rev().take_while(|&mark| mark != '\n').take(REACH).map(shown).collect();
        let lead: String = lead.into_iter().rev().collect();
        let rest: String = after.chars().take_while(|&mark| mark != '\n').take(REACH).map(shown).collect();
        let line = 1 + before.bytes().filter(|&byte| byte == b'\n').count();
        Self { line, excerpt: [lead.trim_start().into(), rest.trim_end().into()] }
    }
}

impl LoadError {
    pub(super) fn new(reason: impl Into<String>) -> Self {
        Self(vec![Details { reason: reason.into(), ..Details::default() }])
    }

    pub(super) fn at(mut self, text: &str, offset: usize) -> Self {
        self.0[0].spot = Some(Spot::new(text, offset));
        self.ranked(offset)
    }

    pub(super) fn ranked(mut self, rank: usize) -> Self {
        self.0.iter_mut().for_each(|fault| fault.rank = rank);
        self
    }

    pub(super) fn about(mut self, entity: Option<&str>, field: String) -> Self {
        self.0[0].entity = entity.map(String::from);
        self.0[0].field = Some(field).filter(|field| !field.is_empty());
        self
    }

    /// For the faults of a value that was given by itself: names the entity and the component that it was for.
    pub(super) fn within(mut self, entity: Option<&str>, component: &str) -> Self {
        for fault in &mut self.0 {
            let field = fault.field.take().unwrap_or_default();
            let dot = if component.is_empty() || field.is_empty() || field.starts_with('[') { "" } else { "." };
            fault.field = Some(format!("{component}{dot}{field}")).filter(|field| !field.is_empty());
            fault.entity = fault.entity.take().or(entity.map(String::from));
        }
        self
    }

    /// Names the file of the faults that have none yet.
    pub(super) fn in_file(mut self, path: &Path) -> Self {
        self.0.iter_mut().for_each(|fault| _ = fault.file.get_or_insert_with(|| path.into()));
        self
    }

    /// The file, if the scene came from one.
    pub fn file(&self) -> Option<&Path> {
        self.0[0].file.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0[0].spot.as_ref().map(|spot| spot.line)
    }

    /// The id of the entity at fault.
    pub fn entity(&self) -> Option<&str> {
        self.0[0].entity.as_deref()
    }

    /// The field at fault, such as `Collider2D[1].radius` or `physics.fixed_timestep`.
    pub fn field(&self) -> Option<&str> {
        self.0[0].field.as_deref()
    }

    /// What is wrong. If there is a field, this is the rest of a sentence about it.
    pub fn reason(&self) -> &str {
        &self.0[0].reason
    }

    /// Each fault by itself, in the order of the file. There are at most 50.
    pub fn all(&self) -> impl ExactSizeIterator<Item = Self> {
        self.0.iter().map(|fault| Self(vec![fault.clone()]))
    }

    /// All the faults for people to read, each with the line that it is on.
    pub fn report(&self) -> String {
        let mut lines = Vec::new();
        for fault in &self.0 {
            // A file's name may hold a line break.
            lines.push(format!("error: {fault}").replace('\n', "\\n"));
            if let Some(Spot { line, excerpt: [lead, rest] }) = &fault.spot
                && !(lead.is_empty() && rest.is_empty())
            {
                lines.push(format!("{line:>7} | {lead}{rest}"));
                lines.push(format!("{:>7} | {}^", "", " ".repeat(lead.chars().count())));
            }
        }
        match self.0.len() {
            1 => {}
            MOST_FAULTS => lines.push(format!("stopped after {MOST_FAULTS} errors")),
            count => lines.push(format!("{count} errors")),
        }
        lines.join("\n")
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.len() - 1 {
            0 => self.0[0].fmt(formatter),
            others => write!(formatter, "{} (and {others} more)", self.0[0]),
        }
    }
}

impl fmt::Display for Details {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file.as_deref().map(Path::display), &self.spot) {
            (Some(file), Some(Spot { line, .. })) => write!(formatter, "{file}:{line}: ")?,
            (Some(file), None) => write!(formatter, "{file}: ")?,
            (None, Some(Spot { line, .. })) => write!(formatter, "line {line}: ")?,
            (None, None) => {}
        }
        if let Some(entity) = &self.entity {
            write!(formatter, "entity {}: ", quote(entity))?;
        }
        if let Some(field) = &self.field {
            write!(formatter, "`{field}` ")?;
        }
        formatter.write_str(&self.reason)
    }
}

/// Gathers faults, so that reading can go on after one.
#[derive(Default)]
pub(super) struct Faults {
    found: Vec<Details>,
    /// Counts repeats too, as from a file that is instanced many times.
    met: usize,
}

impl Faults {
    pub(super) fn add(&mut self, error: LoadError) {
        for fault in error.0 {
            self.met += 1;
            let repeats = |other: &Details| *other == Details { rank: other.rank, ..fault.clone() };
            if self.found.len() < MOST_FAULTS && !self.found.iter().any(repeats) {
                self.found.push(fault);
            }
        }
    }

    pub(super) fn note<T>(&mut self, outcome: Read<T>) -> Option<T> {
        outcome.map_err(|error| self.add(error)).ok()
    }

    pub(super) fn count(&self) -> usize {
        self.met
    }

    /// Whether it is time to stop looking.
    pub(super) fn is_full(&self) -> bool {
        self.met >= MOST_FAULTS
    }

    pub(super) fn finish(mut self) -> Read<()> {
        if self.found.is_empty() {
            return Ok(());
        }
        self.found.sort_by_key(|fault| fault.rank);
        Err(LoadError(self.found))
    }
}
