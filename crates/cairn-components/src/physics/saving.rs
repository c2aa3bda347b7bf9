//! Copies the worlds of all dimensions, in memory and as bytes.

use super::Simulations;
use crate::Entities;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

/// `Vec<u8>` would be written byte by byte.
struct Bytes(Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(&self.0)
    }
}

impl<E: Entities> Clone for Simulations<E> {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|simulation| simulation.duplicate()).collect())
    }
}

impl<E: Entities> Serialize for Simulations<E> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let all: postcard::Result<Vec<_>> = self.0.iter().map(|simulation| simulation.write().map(Bytes)).collect();
        all.map_err(ser::Error::custom)?.serialize(to)
    }
}

impl<'de, E: Entities> Deserialize<'de> for Simulations<E> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (mut all, states) = (Self::default(), Vec::<&[u8]>::deserialize(from)?);
        let is_sound = states.len() == all.0.len()
            && all.0.iter_mut().zip(states).all(|(simulation, state)| simulation.read(state).is_some());
        if is_sound {
            Ok(all)
        } else {
            Err(de::Error::custom("a world is unsound, or of a dimension that this build lacks"))
        }
    }
}
