//! Reads where the game has put entities, and writes where physics has.

use crate::mirror::Mirror;
use crate::plugin::Simulation;
use crate::{ToBevy, ToCairn};
use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use cairn_components::{Change, Entities, Fault};

pub(crate) fn register(app: &mut App) {
    app.add_observer(place_again::<Insert, ChildOf>).add_observer(leave_parent);
    app.add_observer(place_again::<Add, Disabled>).add_observer(place_again::<Remove, Disabled>);
}

fn place_again<E: EntityEvent, T: Component>(event: On<E, T>, mut simulation: ResMut<Simulation>) {
    if simulation.mirror.rows.get(event.event_target()).is_some() {
        simulation.mirror.unplaced.push(event.event_target());
    }
}

/// At once, since the parent may be about to be despawned.
fn leave_parent(event: On<Discard, ChildOf>, simulation: ResMut<Simulation>) {
    let Simulation { physics, mirror, .. } = simulation.into_inner();
    if let Some(former) = mirror.set_parent(event.entity, None) {
        mirror.unplaced.push(event.entity);
        physics.note(event.entity, Change::Placement);
        mirror.prune(Some(former), |entity| physics.forget(entity));
    }
}

type Place<'a> = (Option<&'a Transform>, Option<&'a ChildOf>, Has<Disabled>);

/// Reads the entities that are new to the mirror, or that have another parent or `Disabled`.
pub(crate) fn read_places(places: Query<Place>, mut simulation: ResMut<Simulation>) {
    while let Some(entity) = simulation.mirror.unplaced.pop() {
        let (Ok((transform, parent, is_disabled)), Some(row)) =
            (places.get(entity), simulation.mirror.rows.get_mut(entity))
        else {
            continue;
        };
        (row.is_disabled, row.before) = (is_disabled, None);
        let mut parent = parent.map(ChildOf::parent).filter(|&parent| places.contains(parent));
        if std::iter::successors(parent, |&above| simulation.mirror.parent(above)).any(|above| above == entity) {
            simulation
                .refuse(Some(entity), Fault::new("ChildOf", "makes a cycle: the entity would be its own ancestor"));
            parent = None;
        }
        simulation.mirror.set_parent(entity, parent);
        simulation.physics.note(entity, Change::Placement);
        simulation.read_transform(entity, transform.unwrap_or(&Transform::IDENTITY), false);
    }
}

/// What [`exchange`] writes to the entities that moved.
#[derive(Clone, Copy)]
pub(crate) enum Writing {
    Nothing,
    /// Where they are.
    Poses,
    /// Where they were after this share of the last step.
    Between(f32),
}

type Edits<'w, 's> = Query<'w, 's, (Entity, &'static Transform), (Changed<Transform>, Allow<Disabled>)>;
type Targets<'w, 's> = Query<'w, 's, &'static mut Transform, Allow<Disabled>>;

/// One system reads and writes, so that Bevy does not show it its own changes.
pub(crate) fn exchange(
    In(writing): In<Writing>,
    mut transforms: ParamSet<(Edits, Targets)>,
    mut simulation: ResMut<Simulation>,
) {
    let is_smooth = simulation.mirror.in_fixed_step;
    transforms.p0().iter().for_each(|(entity, transform)| simulation.read_transform(entity, transform, is_smooth));
    let share = match writing {
        Writing::Nothing => return,
        Writing::Poses => None,
        Writing::Between(share) => Some(share),
    };
    let (Mirror { rows, moved, .. }, mut targets) = (&mut simulation.mirror, transforms.p1());
    for &entity in &*moved {
        let Some(row) = rows.get_mut(entity) else { continue };
        let mut pose = row.transform.to_bevy();
        if let Some((before, share)) = row.before.zip(share).filter(|(before, _)| *before != pose) {
            pose.translation = before.translation + (pose.translation - before.translation) * share;
            pose.rotation = before.rotation.lerp(pose.rotation, share);
        }
        if let Some(shown) = row.shown.as_mut().filter(|shown| **shown != pose)
            && let Ok(mut target) = targets.get_mut(entity)
        {
            (*target, *shown) = (pose, pose);
        }
    }
}

impl Simulation {
    /// Takes only what the game has changed. The rest may be rounded, or lie between two steps.
    fn read_transform(&mut self, entity: Entity, written: &Transform, is_smooth: bool) {
        let Mirror { rows, moved, .. } = &mut self.mirror;
        let Some(row) = rows.get_mut(entity).filter(|row| row.shown.as_ref() != Some(written)) else { return };
        let (shown, mut merged) = (row.shown.take(), row.transform);
        for axis in
            (0..3).filter(|&axis| shown.is_none_or(|shown| shown.translation[axis] != written.translation[axis]))
        {
            merged.position[axis] = written.translation[axis].into();
        }
        if shown.is_none_or(|shown| shown.rotation != written.rotation) {
            merged.rotation = written.rotation.to_cairn();
        }
        merged.scale = written.scale.to_cairn();

        let outcome = merged.check();
        let is_move = shown.is_some() && outcome.is_ok();
        if outcome.is_ok() {
            row.note_move(is_move && is_smooth && !self.physics.would_teleport(entity), moved);
            (row.transform, row.shown) = (merged, Some(*written));
        }
        self.physics.note(entity, if is_move { Change::Transform } else { Change::Placement });
        outcome.unwrap_or_else(|fault| self.refuse(Some(entity), fault));
    }
}

impl Mirror {
    /// Once the entities that moved show where they are.
    pub(crate) fn begin_fixed_step(&mut self) {
        for entity in self.moved.drain(..) {
            self.rows.get_mut(entity).into_iter().for_each(|row| (row.before, row.is_listed) = (None, false));
        }
        self.in_fixed_step = true;
    }
}
