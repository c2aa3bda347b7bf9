//! The fields of a world that decide its future, which are what a snapshot holds.

use super::World;
use crate::{Dim, Stats};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! state {
    ($($field:ident)*) => {
        impl<D: Dim> World<D> {
            /// Takes on the state of `source` in its own buffers, and has no events to read.
            pub(crate) fn copy_state(&mut self, source: &Self) {
                // A new field of the world must be listed below, or left out here.
                let Self { $($field,)* events, stats: _, scratch: _ } = source;
                $(self.$field.clone_from($field);)*
                self.events.clear();
                self.events.pending.clone_from(&events.pending);
                self.stats = Stats::default();
            }

            pub(crate) fn write_state<S, E>(&self, to: &mut S) -> Result<(), E>
            where
                for<'a> &'a mut S: Serializer<Ok = (), Error = E>,
            {
                $(self.$field.serialize(&mut *to)?;)*
                self.events.pending.serialize(to)
            }

            /// The result is not yet checked.
            pub(crate) fn read_state<'de, S, E>(from: &mut S) -> Result<Self, E>
            where
                for<'a> &'a mut S: Deserializer<'de, Error = E>,
            {
                let mut world = Self { $($field: Deserialize::deserialize(&mut *from)?,)* ..Self::default() };
                world.events.pending = Deserialize::deserialize(from)?;
                Ok(world)
            }
        }
    };
}

state!(
    settings step_count serial stores joints joint_adjacency watched_joints rejointed contacts islands characters
    vehicles waters clock forces targets passing locked_bodies fell_asleep forced_asleep
);
