//! How the types that cannot derive it are written and read.

use crate::lanes::{Record, as_floats_mut};
use crate::math::{Size, Vector};
use crate::{Curve, Dim, Hull, Mesh, MeshSource};
use rustc_hash::FxHashMap;
use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;

/// In the order of the keys, since that of a hash map differs between machines.
pub fn sorted<K: Ord + Serialize, V: Serialize, S: Serializer>(
    map: &FxHashMap<K, V>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    map.iter().collect::<BTreeMap<_, _>>().serialize(serializer)
}

/// Implements `Serialize` and `Deserialize` for a [`Record`].
macro_rules! saved_as_floats {
    ($record:ty, $parameter:ident: $bound:path) => {
        impl<$parameter: $bound> serde::Serialize for $record {
            fn serialize<To: serde::Serializer>(&self, to: To) -> Result<To::Ok, To::Error> {
                $crate::snapshot::write_floats($crate::lanes::as_floats(std::slice::from_ref(self)), to)
            }
        }

        impl<'de, $parameter: $bound> serde::Deserialize<'de> for $record {
            fn deserialize<From: serde::Deserializer<'de>>(from: From) -> Result<Self, From::Error> {
                $crate::snapshot::read_floats(from)
            }
        }
    };
}
pub(crate) use saved_as_floats;

saved_as_floats!(Vector<f32, S>, S: Size);

pub(crate) fn write_floats<S: Serializer>(floats: &[f32], serializer: S) -> Result<S::Ok, S::Error> {
    let mut tuple = serializer.serialize_tuple(floats.len())?;
    floats.iter().try_for_each(|float| tuple.serialize_element(float))?;
    tuple.end()
}

pub(crate) fn read_floats<'de, R: Record, S: Deserializer<'de>>(deserializer: S) -> Result<R, S::Error> {
    let mut record = [R::default()];
    deserializer.deserialize_tuple(R::FLOATS, Floats(as_floats_mut(&mut record)))?;
    Ok(record[0])
}

struct Floats<'a>(&'a mut [f32]);

impl<'de> Visitor<'de> for Floats<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} numbers", self.0.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<(), A::Error> {
        for float in self.0 {
            *float = numbers.next_element()?.ok_or_else(|| A::Error::custom("a number is missing"))?;
        }
        Ok(())
    }
}

/// What is prepared is saved as what it was made from, and checked and prepared again when it is read.
macro_rules! saved_as_source {
    ($prepared:ident, $source:ty, |$this:ident| $write:expr, |$read:pat_param| $prepare:expr) => {
        impl<D: Dim> Serialize for $prepared<D> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $this = self;
                $write.serialize(serializer)
            }
        }

        impl<'de, D: Dim> Deserialize<'de> for $prepared<D> {
            fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
                let $read = <$source>::deserialize(deserializer)?;
                $prepare.map_err(S::Error::custom)
            }
        }
    };
}

saved_as_source!(Mesh, MeshSource, |mesh| mesh.source(), |source| Self::from_source(source));
saved_as_source!(Curve, (Vec<D::Vector>, bool), |curve| (curve.points(), curve.is_looped()), |(points, looped)| {
    Self::new(&points, looped)
});
saved_as_source!(Hull, Vec<D::Vector>, |hull| hull.points(), |points| match points[..] {
    [start, end] => Self::segment(start, end),
    _ => Self::new(&points),
});
