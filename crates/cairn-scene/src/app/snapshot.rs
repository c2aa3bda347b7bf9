//! An app's state at one moment: its scenes, its input, and what its systems hold.

use super::scenes::Place;
use super::{App, Input, SceneId, Scenes, SystemState};
use crate::Error;
use crate::snapshot::{ReadScene, Writer, pack};
use cairn_sim::KnownGeometry;
use std::cell::Cell;
use std::fmt;

const KIND: &str = "running app";

/// All that decides an app's future, but for what its closures hold.
pub struct AppSnapshot {
    scenes: Scenes,
    input: (Input, u64),
    systems: Vec<SavedSystem>,
}

/// The scenes that it has started, and its state.
type SavedSystem = (Vec<SceneId>, Option<Box<dyn SystemState>>);

impl AppSnapshot {
    /// The scenes as they were, to read.
    pub fn scenes(&self) -> &Scenes {
        &self.scenes
    }

    /// Bytes for an app with the same systems and registered types, on any machine.
    ///
    /// # Errors
    /// If a component or a system's state cannot be held. The error names it.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        self.to_bytes_without(&KnownGeometry::new())
    }

    /// Like [`to_bytes`](Self::to_bytes), but only names the hulls and meshes that the receiver has.
    pub fn to_bytes_without(&self, known: &KnownGeometry) -> Result<Vec<u8>, Error> {
        let failure = Cell::new(None);
        let scenes: Vec<_> =
            self.scenes.all.iter().map(|(place, scene)| (place, Writer { scene, failure: &failure })).collect();
        let systems = self
            .systems
            .iter()
            .map(|(started, state)| Ok((started, state.as_ref().map(|state| state.to_bytes()).transpose()?)));
        let systems = systems.collect::<Result<Vec<_>, Error>>()?;
        pack(known, KIND, &(scenes, self.scenes.added, &self.input, systems), &failure)
    }
}

impl fmt::Debug for AppSnapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("AppSnapshot").field("scenes", &self.scenes).finish_non_exhaustive()
    }
}

impl App {
    /// The present state, to [`restore`](Self::restore) later or to turn into bytes. Take it between frames.
    ///
    /// # Errors
    /// If a system holds something that cannot be copied. The error names it.
    pub fn snapshot(&mut self) -> Result<AppSnapshot, Error> {
        let systems =
            self.systems.iter_mut().map(|slot| Ok((slot.started.clone(), slot.system.snapshot(&mut self.context)?)));
        let systems = systems.collect::<Result<_, Error>>()?;
        Ok(AppSnapshot {
            scenes: self.context.scenes.clone(),
            input: (self.context.input.clone(), self.input_seen),
            systems,
        })
    }

    /// Returns to a snapshot of an app with the same systems. It runs no hook and causes no event.
    pub fn restore(&mut self, snapshot: &AppSnapshot) -> Result<(), Error> {
        self.check_system_count(snapshot.systems.len())?;
        self.replace_scenes(snapshot.scenes.clone());
        (self.context.input, self.input_seen) = snapshot.input.clone();
        self.systems.iter_mut().zip(&snapshot.systems).try_for_each(|(slot, (started, state))| {
            slot.started.clone_from(started);
            state.as_ref().map_or(Ok(()), |state| slot.system.restore(&mut self.context, &**state))
        })
    }

    /// Reads what [`AppSnapshot::to_bytes`] wrote. Each scene takes its folder and registered types from the one of its
    /// name here, or else from the oldest.
    pub fn read_snapshot(&self, bytes: &[u8]) -> Result<AppSnapshot, Error> {
        self.read_snapshot_with(bytes, &KnownGeometry::new())
    }

    /// Like [`read_snapshot`](Self::read_snapshot), and takes each hull and mesh that `known` has from there.
    pub fn read_snapshot_with(&self, bytes: &[u8], known: &KnownGeometry) -> Result<AppSnapshot, Error> {
        type Read<'a> = (Vec<(Place, ReadScene<'a>)>, u64, (Input, u64), Vec<(Vec<SceneId>, Option<&'a [u8]>)>);
        let (scenes, added, input, systems) = known.unpack::<Read>(KIND, bytes)?;
        self.check_system_count(systems.len())?;
        let own = &self.context.scenes;
        let all = scenes.into_iter().map(|(place, scene)| {
            let model = own.find(&place.name).and_then(|id| own.get(id)).unwrap_or(self.scene());
            Ok((place, scene.into_scene(model)?))
        });
        let scenes = Scenes { all: all.collect::<Result<_, Error>>()?, added };
        if scenes.iter().next().is_none() {
            return Err(Error::Refused("the bytes hold no scene".into()));
        }
        let systems = self.systems.iter().zip(systems).map(|(slot, (started, bytes))| {
            Ok((started, bytes.map(|bytes| slot.system.read_state(bytes)).transpose()?))
        });
        Ok(AppSnapshot { scenes, input, systems: systems.collect::<Result<_, Error>>()? })
    }

    fn check_system_count(&self, count: usize) -> Result<(), Error> {
        if count == self.systems.len() {
            Ok(())
        } else {
            Err(Error::Refused("the snapshot is of an app with other systems".into()))
        }
    }
}
