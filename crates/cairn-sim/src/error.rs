//! Why a call was refused.

/// A refused call. The world is as it was before the call.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument, or a field of a definition, has a value that cannot be simulated.
    #[error("`{field}` {reason}")]
    Invalid {
        /// The argument or field, by its name in scene files.
        field: &'static str,
        /// What is wrong, as the rest of a sentence: "must be above 0, but is -1".
        reason: String,
    },
    /// The id names something that has been removed.
    #[error("the {0} has been removed")]
    Stale(&'static str),
    /// The operating system refused to start a thread.
    #[error("could not start threads: {0}")]
    Threads(String),
}

/// Shortens the signatures in the tables of [`Entry`](crate::world::Entry).
pub(crate) type Outcome<T = ()> = Result<T, Error>;

impl Error {
    pub(crate) fn invalid(field: &'static str, reason: impl Into<String>) -> Self {
        Self::Invalid { field, reason: reason.into() }
    }

    #[cold]
    fn out_of_range(field: &'static str, most: f64, value: f64) -> Self {
        Self::invalid(field, format!("must be a number within ±{most:e}, but has {value:e}"))
    }

    #[cold]
    fn against(rule: &str, field: &'static str, value: f32) -> Self {
        Self::invalid(field, format!("{rule}, but is {value}"))
    }
}

/// The largest size of any number that a world takes in. Products of a few such numbers still fit an `f32`.
pub(crate) const LARGEST: f64 = 1e9;

/// Refuses NaN, infinity and numbers past [`LARGEST`].
#[inline]
pub(crate) fn finite<T: Into<f64>>(field: &'static str, values: impl IntoIterator<Item = T>) -> Result<(), Error> {
    within(LARGEST, field, values)
}

#[inline]
pub(crate) fn within<T: Into<f64>>(
    most: f64,
    field: &'static str,
    values: impl IntoIterator<Item = T>,
) -> Result<(), Error> {
    match values.into_iter().map(Into::into).find(|value| value.is_nan() || value.abs() > most) {
        Some(value) => Err(Error::out_of_range(field, most, value)),
        None => Ok(()),
    }
}

#[inline]
pub(crate) fn positive(field: &'static str, value: f32) -> Result<(), Error> {
    finite(field, [value])?;
    require(value > 0.0, field, "must be above 0", value)
}

#[inline]
pub(crate) fn not_negative(field: &'static str, value: f32) -> Result<(), Error> {
    finite(field, [value])?;
    require(value >= 0.0, field, "must be 0 or more", value)
}

#[inline]
pub(crate) fn require(holds: bool, field: &'static str, rule: &str, value: f32) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::against(rule, field, value)) }
}

/// The unit vector, which must exist.
pub(crate) fn direction(field: &'static str, vector: glam::Vec3) -> Result<glam::Vec3, Error> {
    finite(field, vector.to_array())?;
    vector
        .as_dvec3()
        .try_normalize()
        .map(|unit| unit.as_vec3())
        .ok_or_else(|| Error::invalid(field, "must not be zero"))
}

/// Returns the broken rule from a check of a world's inner structure.
macro_rules! ensure {
    ($holds:expr, $($rule:tt)*) => {
        if !$holds {
            return Err(format!($($rule)*));
        }
    };
}
pub(crate) use ensure;
