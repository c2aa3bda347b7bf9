//! The order of a frame.

use crate::mirror::Mirror;
use crate::transforms::{self, Writing};
use crate::{PhysicsFault, components, events};
use bevy_app::FixedMainScheduleOrder;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ecs::system::SystemId;
use bevy_time::{Fixed, Time};
use cairn_components::{Fault, Physics, PhysicsSettings};
use cairn_sim::Executor;

/// Simulates the entities with Cairn's components, once in each of Bevy's fixed steps. It needs Bevy's `TimePlugin`.
///
/// [`PhysicsSettings`] and [`PhysicsThreads`] are resources. The length of a step is that of `Time<Fixed>`.
#[derive(Clone, Copy, Debug, Default)]
pub struct CairnPlugin;

/// The set in `FixedPostUpdate` that steps. What runs after it sees the step's transforms and messages.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PhysicsStep;

/// The threads that a step may use. The default is rayon's global pool.
#[derive(Resource, Clone, Debug, Default)]
pub struct PhysicsThreads(pub Executor);

/// Everything that physics knows. Systems reach it through [`Physics`](crate::Physics) and [`Queries`](crate::Queries).
#[derive(Resource, Default)]
pub struct Simulation {
    pub(crate) physics: Physics<Mirror>,
    pub(crate) mirror: Mirror,
    /// Those that are yet to be reported.
    pub(crate) faults: Vec<PhysicsFault>,
}

impl Simulation {
    pub(crate) fn refuse(&mut self, entity: Option<Entity>, fault: Fault) {
        self.faults.push(PhysicsFault { entity, fault });
    }
}

/// So that every fixed system of the game sees the poses of a step.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct BeforeFixedFirst;

/// A system for each kind of component.
#[derive(Resource)]
struct Readers(Vec<SystemId>);

impl Plugin for CairnPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Simulation>().init_resource::<PhysicsSettings>().init_resource::<PhysicsThreads>();
        events::register(app);
        transforms::register(app);
        app.world_mut().resource_mut::<FixedMainScheduleOrder>().insert_before(FixedFirst, BeforeFixedFirst);
        let readers = components::register(app);
        app.insert_resource(Readers(readers))
            .add_systems(BeforeFixedFirst, begin_fixed_step)
            .add_systems(FixedPostUpdate, (step, events::publish).chain().in_set(PhysicsStep))
            .add_systems(RunFixedMainLoop, draw.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
        #[cfg(feature = "gizmos")]
        crate::gizmos::register(app);
        #[cfg(feature = "mesh")]
        crate::mesh::register(app);
    }
}

fn read_settings(
    settings: Res<PhysicsSettings>,
    time: Res<Time<Fixed>>,
    mut last: Local<f32>,
    mut simulation: ResMut<Simulation>,
) {
    let fixed_timestep = time.timestep().as_secs_f32();
    if (std::mem::replace(&mut *last, fixed_timestep) != fixed_timestep || settings.is_changed())
        && let Err(fault) = simulation.physics.set_settings(PhysicsSettings { fixed_timestep, ..settings.clone() })
    {
        simulation.refuse(None, fault);
    }
}

/// Applies all that the game has changed, and writes transforms.
///
/// Its systems run at several points of a frame, and must see a change only at the first. So no schedule holds them.
fn sync(world: &mut World, writing: Writing) -> Result {
    world.run_system_cached(read_settings)?;
    for place in 0..world.resource::<Readers>().0.len() {
        world.run_system(world.resource::<Readers>().0[place])?;
    }
    world.run_system_cached(transforms::release_leavers)?;
    world.run_system_cached(transforms::read_places)?;
    world.run_system_cached_with(transforms::exchange, writing)?;
    Ok(world.run_system_cached(events::report_faults)?)
}

fn begin_fixed_step(world: &mut World) -> Result {
    sync(world, Writing::Poses)?;
    let mirror = &mut world.resource_mut::<Simulation>().into_inner().mirror;
    mirror.moves.begin_round();
    mirror.in_fixed_step = true;
    Ok(())
}

fn step(world: &mut World) -> Result {
    sync(world, Writing::Nothing)?;
    let PhysicsThreads(executor) = world.resource::<PhysicsThreads>().clone();
    let Simulation { physics, mirror, .. } = world.resource_mut::<Simulation>().into_inner();
    physics.step(mirror, &executor).map_err(|problem| problem.fault)?;
    Ok(world.run_system_cached_with(transforms::exchange, Writing::Poses)?)
}

fn draw(world: &mut World) -> Result {
    let share = world.resource::<Time<Fixed>>().overstep_fraction();
    sync(
        world,
        if world.resource::<PhysicsSettings>().interpolate { Writing::Between(share) } else { Writing::Poses },
    )?;
    world.resource_mut::<Simulation>().mirror.in_fixed_step = false;
    Ok(())
}
