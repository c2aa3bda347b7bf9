//! Copies Cairn's components to the mirror, as they are added, changed and removed.

use crate::edits::{Edits, for_each_edit};
use crate::plugin::Simulation;
use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemId;
use bevy_transform::components::Transform;
use cairn_components::{CharacterController, Collider, Joint, Rigidbody, Vehicle, Water, WaterExclusion};
use cairn_components::{Dimension, DimensionVisitor, PhysicsComponent, for_each_dimension};

/// Returns the systems that read each kind's changes.
pub(crate) fn register(app: &mut App) -> Vec<SystemId> {
    let mut registry = for_each_dimension(Registry { app, readers: Vec::new() });
    registry.add::<Vehicle>();
    registry.add::<Water>();
    registry.readers
}

struct Registry<'a> {
    app: &'a mut App,
    readers: Vec<SystemId>,
}

impl Registry<'_> {
    fn add<T: Component + PhysicsComponent + Clone>(&mut self) {
        // It is refused only if such an entity exists already. One without a transform is at its parent.
        _ = self.app.try_register_required_components::<T, Transform>();
        self.app.add_observer(admit::<T>).add_observer(remove::<T>);
        self.readers.push(self.app.register_system(read::<T>));
    }
}

impl DimensionVisitor for Registry<'_> {
    fn visit<D: Dimension>(&mut self) {
        self.add::<Rigidbody<D>>();
        self.add::<Collider<D>>();
        self.add::<CharacterController<D>>();
        self.add::<Joint<D, Entity>>();
        self.add::<WaterExclusion<D>>();
    }
}

/// Bodies are built in the order of spawning. That of a query would depend on the entities' other components.
fn admit<T: Component>(added: On<Add, T>, mut simulation: ResMut<Simulation>) {
    simulation.mirror.admit(added.entity);
}

fn remove<T: Component + PhysicsComponent>(removed: On<Remove, T>, simulation: ResMut<Simulation>) {
    let Simulation { physics, mirror, .. } = simulation.into_inner();
    if let Some(row) = mirror.rows.get_mut(removed.entity) {
        row.remove::<T>();
        physics.note(removed.entity, T::CHANGE);
        mirror.prune(Some(removed.entity), |entity| physics.forget(entity));
    }
}

fn read<T: Component + PhysicsComponent + Clone>(edits: Edits<T>, mut simulation: ResMut<Simulation>) {
    for_each_edit(&edits, |entity, component| match component.check() {
        Ok(()) => {
            simulation.mirror.admit(entity).put(component.clone());
            simulation.physics.note(entity, T::CHANGE);
        }
        Err(fault) => simulation.refuse(Some(entity), fault),
    });
}
