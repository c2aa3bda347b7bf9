//! Passes on what happened in a step, as messages and to observers.

use crate::plugin::Simulation;
use bevy_app::App;
use bevy_ecs::prelude::*;
use cairn_components::{Fault, Problem};
use cairn_sim::Phase;
use std::collections::HashSet;

/// A message: two shapes began, went on or ceased to touch.
pub type Contact = cairn_components::Contact<Entity>;
/// A message: one shape struck another, and either collider asked for `hit_events`.
pub type Hit = cairn_components::Hit<Entity>;
/// A message: a joint bore more than it can.
pub type BrokenJoint = cairn_components::BrokenJoint<Entity>;
/// A message: a body fell asleep or woke.
pub type SleepChange = cairn_components::SleepChange<Entity>;

/// For observers of a body's entity: one of its shapes began to touch another, or to overlap a sensor.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct ContactStarted {
    /// The body's entity.
    pub entity: Entity,
    /// With that entity as A.
    pub contact: Contact,
}

/// For observers of a body's entity: one of its shapes ceased to touch another. Either entity may be gone.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct ContactEnded {
    /// The body's entity.
    pub entity: Entity,
    /// With that entity as A.
    pub contact: Contact,
}

/// A message, which is also logged as an error: something cannot be simulated.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct PhysicsFault {
    /// `None` for the settings.
    pub entity: Option<Entity>,
    /// The field, and what is wrong with it.
    pub fault: Fault,
}

pub(crate) fn register(app: &mut App) {
    app.add_message::<Contact>().add_message::<Hit>().add_message::<BrokenJoint>().add_message::<SleepChange>();
    app.add_message::<PhysicsFault>();
}

pub(crate) fn publish(
    simulation: Res<Simulation>,
    mut contacts: MessageWriter<Contact>,
    mut hits: MessageWriter<Hit>,
    mut joints: MessageWriter<BrokenJoint>,
    mut sleepers: MessageWriter<SleepChange>,
    mut commands: Commands,
) {
    let events = simulation.physics.step_events();
    hits.write_batch(events.hits());
    joints.write_batch(events.joints_broken());
    sleepers.write_batch(events.sleep_changes());
    for contact in events.contacts() {
        contacts.write(contact);
        for contact in [contact, contact.reversed()] {
            match contact.phase {
                Phase::Enter => commands.trigger(ContactStarted { entity: contact.a, contact }),
                Phase::Exit => commands.trigger(ContactEnded { entity: contact.a, contact }),
                Phase::Stay => {}
            }
        }
    }
}

/// Applies the changes that were read, and reports those that cannot be.
pub(crate) fn report_faults(
    simulation: ResMut<Simulation>,
    names: Query<NameOrEntity>,
    mut messages: MessageWriter<PhysicsFault>,
) {
    let Simulation { physics, mirror, faults } = simulation.into_inner();
    let unbuilt = physics.take_problems(mirror).into_iter();
    faults.extend(unbuilt.map(|Problem { entity, fault }| PhysicsFault { entity: Some(entity), fault }));
    // The transform of a new entity is read twice.
    let mut reported = HashSet::new();
    for message in faults.drain(..).filter(|message| reported.insert((message.entity, message.fault.path()))) {
        match message.entity.and_then(|entity| names.get(entity).ok()) {
            Some(name) => log::error!("entity {name}: {}", message.fault),
            None => log::error!("{}", message.fault),
        }
        messages.write(message);
    }
}
