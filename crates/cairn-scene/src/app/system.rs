//! What an app runs.

use super::Context;
use crate::Error;
use cairn_sim::Executor;
use std::any::Any;

/// A part of a game, such as its physics or its scripts. Each hook runs once for each attached scene.
///
/// A step runs `fixed_update` for every scene, then `simulate`, then `after_step`. A frame runs its steps, then `update`.
#[expect(unused_variables, reason = "the names document the hooks")]
pub trait System: Any {
    /// Before any other hook of a scene.
    fn start(&mut self, context: &mut Context) {}

    /// Before each step: the place for forces and moves.
    fn fixed_update(&mut self, context: &mut Context) {}

    /// Steps the scene. Only [`PhysicsModule`] does, unless a game replaces that to pass [hooks](cairn_sim::Hooks).
    fn simulate(&mut self, context: &mut Context) {}

    /// After each step: the place to read [`step_events`](crate::Scene::step_events).
    fn after_step(&mut self, context: &mut Context) {}

    /// Once in each frame, after its steps.
    fn update(&mut self, context: &mut Context) {}

    /// When play stops, the scene is unloaded or the system is removed. Detached scenes get it too.
    fn stop(&mut self, context: &mut Context) {}

    /// What the system must have back for the future to repeat, if anything. It is called once for all scenes.
    fn snapshot(&mut self, context: &mut Context) -> Result<Option<Box<dyn SystemState>>, Error> {
        Ok(None)
    }

    /// Returns to what `snapshot` or `read_state` gave. The scenes have been restored already.
    fn restore(&mut self, context: &mut Context, state: &dyn SystemState) -> Result<(), Error> {
        Ok(())
    }

    /// Reads what [`SystemState::to_bytes`] wrote.
    fn read_state(&self, bytes: &[u8]) -> Result<Box<dyn SystemState>, Error> {
        Err(Error::Refused("the bytes hold the state of a system that this app does not have in that place".into()))
    }
}

/// A [`System`]'s part of an app's snapshot.
pub trait SystemState: Any {
    /// Bytes for another machine, or an error that names what they cannot hold.
    fn to_bytes(&self) -> Result<Vec<u8>, Error>;
}

/// All of physics, as one system. Without it, or while it is disabled, hooks run and no body moves.
#[derive(Clone, Debug, Default)]
pub struct PhysicsModule {
    /// The threads and instruction set of its steps.
    pub executor: Executor,
}

impl System for PhysicsModule {
    fn simulate(&mut self, context: &mut Context) {
        if let Err(error) = context.scene_mut().step_with(&self.executor) {
            context.fail(error);
        }
    }
}
