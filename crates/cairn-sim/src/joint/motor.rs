//! Springs and motors.

use crate::Error;
use crate::error::{not_negative, positive};

/// A damped spring. Its stiffness follows from the mass that it moves, so it needs no retuning when that changes.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Spring {
    /// Undamped oscillations per second. Default: 2.
    pub frequency: f32,
    /// 0 rings on, and 1 settles soonest without overshoot. Default: 1.
    pub damping_ratio: f32,
}

impl Default for Spring {
    fn default() -> Self {
        Self::new(2.0, 1.0)
    }
}

impl Spring {
    /// A spring of this frequency, in hertz.
    pub const fn new(frequency: f32, damping_ratio: f32) -> Self {
        Self { frequency, damping_ratio }
    }

    pub(super) fn check(&self, field: &'static str) -> Result<(), Error> {
        part(field, "frequency", positive(field, self.frequency))?;
        part(field, "damping_ratio", not_negative(field, self.damping_ratio))
    }
}

/// What a [`Motor`] aims at.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Goal<Position = f32, Speed = Position> {
    /// It drives to this speed, as hard as it may.
    Speed(Speed),
    /// It springs to this position.
    Position(Position),
}

/// Drives a joint's second body against its first.
///
/// ```
/// use cairn_sim::*;
///
/// let engine: Motor = Motor::speed(10.0).max_force(200.0);
/// let servo: Motor = Motor::position(1.5).spring(Spring::new(5.0, 1.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Motor<Position = f32, Speed = Position> {
    /// A speed or a position.
    pub goal: Goal<Position, Speed>,
    /// What pulls toward a position. A speed has no use for it.
    pub spring: Spring,
    /// The greatest force, or torque if it turns. Default: no limit.
    pub max_force: Option<f32>,
}

impl<Position, Speed> Motor<Position, Speed> {
    /// A motor that drives to a speed.
    pub fn speed(speed: Speed) -> Self {
        Self { goal: Goal::Speed(speed), spring: Spring::default(), max_force: None }
    }

    /// A motor that springs to a position.
    pub fn position(position: Position) -> Self {
        Self { goal: Goal::Position(position), spring: Spring::default(), max_force: None }
    }

    /// Sets the spring.
    pub fn spring(self, spring: Spring) -> Self {
        Self { spring, ..self }
    }

    /// Sets the greatest force or torque.
    pub fn max_force(self, max_force: f32) -> Self {
        Self { max_force: Some(max_force), ..self }
    }

    /// The same motor with its goal in other terms.
    pub fn map<P, S>(self, position: impl FnOnce(Position) -> P, speed: impl FnOnce(Speed) -> S) -> Motor<P, S> {
        let goal = match self.goal {
            Goal::Speed(value) => Goal::Speed(speed(value)),
            Goal::Position(value) => Goal::Position(position(value)),
        };
        Motor { goal, spring: self.spring, max_force: self.max_force }
    }
}

impl Motor<Result<(), Error>> {
    /// For a motor whose goal has been mapped to its check.
    pub(super) fn check(self, field: &'static str) -> Result<(), Error> {
        match self.goal {
            Goal::Speed(checked) => part(field, "speed", checked)?,
            Goal::Position(checked) => part(field, "position", checked)?,
        }
        self.spring.check(field)?;
        part(field, "max_force", not_negative(field, self.max_force.unwrap_or(0.0)))
    }
}

/// Says which part of a field is at fault.
fn part(field: &'static str, name: &str, checked: Result<(), Error>) -> Result<(), Error> {
    checked.map_err(|error| match error {
        Error::Invalid { reason, .. } => Error::invalid(field, format!("has a `{name}` that {reason}")),
        other => other,
    })
}
