//! What is wrong with a component, and the range checks that find it.

use cairn_sim::Error;
use std::fmt::LowerExp;

/// A field whose value cannot be simulated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{}` {reason}", self.path())]
pub struct Fault {
    /// The component, by its name in scene files. Empty if the field is not a component's.
    pub component: &'static str,
    /// Which part, if the component is a collider with several.
    pub part: Option<usize>,
    /// The field, by its name in scene files. Empty if the component as a whole is at fault.
    pub field: &'static str,
    /// What is wrong, as the rest of a sentence: "must be above 0, but is -1".
    pub reason: String,
}

impl Fault {
    /// A fault of a field that belongs to no component, or to one that is named later by [`Fault::within`].
    pub fn new(field: &'static str, reason: impl Into<String>) -> Self {
        Self { component: "", part: None, field, reason: reason.into() }
    }

    /// Names the component.
    pub fn within(self, component: &'static str) -> Self {
        Self { component, ..self }
    }

    /// Where the fault is, such as `Collider2D[1].radius`.
    pub fn path(&self) -> String {
        let part = self.part.map(|index| format!("[{index}]")).unwrap_or_default();
        let dot = if self.component.is_empty() || self.field.is_empty() { "" } else { "." };
        format!("{}{part}{dot}{}", self.component, self.field)
    }

    pub(crate) fn on<K>(self, entity: K) -> Problem<K> {
        Problem { entity, fault: self }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid { field, reason } => Self::new(field, reason),
            other => Self::new("", format!("was refused: {other}")),
        }
    }
}

/// A fault, and the entity that has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem<K> {
    /// The entity.
    pub entity: K,
    /// What is wrong with it.
    pub fault: Fault,
}

/// A world takes in no larger number.
const LARGEST: f64 = 1e9;

/// Refuses a number that no world takes in.
pub fn finite<T: Copy + Into<f64> + LowerExp>(field: &'static str, values: &[T]) -> Result<(), Fault> {
    match values.iter().find(|&&value| !(-LARGEST..=LARGEST).contains(&value.into())) {
        Some(value) => Err(Fault::new(field, format!("must be a number within ±{LARGEST:e}, but has {value:e}"))),
        None => Ok(()),
    }
}

/// A fault of a field, unless something `holds`.
pub fn require(holds: bool, field: &'static str, reason: impl FnOnce() -> String) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::new(field, reason())) }
}
