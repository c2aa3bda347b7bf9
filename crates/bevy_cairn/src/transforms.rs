//! Reads where the game has put entities, and writes where physics has.

use crate::ToCairn;
use crate::edits::{Edits, for_each_edit};
use crate::mirror::Mirror;
use crate::placement::{Moves, Placement, Pose};
use crate::plugin::Simulation;
use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec3A;
use bevy_transform::components::Transform;
use cairn_components::{Change, Entities, Transform as Exact, check_parent, world_pose};
use cairn_sim::glam::DVec2;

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

/// Leaves an entity where it last was, and not between two steps, unless the game has moved it since.
pub(crate) fn release_leavers(mut targets: Targets, mut simulation: ResMut<Simulation>) {
    for (entity, shown, last) in simulation.mirror.leavers.drain(..) {
        if let Ok((_, mut target)) = targets.get_mut(entity) {
            let written = Pose { translation: target.translation, rotation: target.rotation };
            let Pose { translation, rotation } = last.with_changes(shown, written);
            (target.translation, target.rotation) = (translation, rotation);
        }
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
        row.is_disabled = is_disabled;
        simulation.mirror.finish_move(entity);
        let mut parent = parent.map(ChildOf::parent).filter(|&parent| places.contains(parent));
        if let Some(Err(fault)) = parent.map(|parent| check_parent(&simulation.mirror, entity, parent)) {
            simulation.refuse(Some(entity), fault);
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

type Targets<'w, 's> = Query<'w, 's, (Entity, &'static mut Transform), Allow<Disabled>>;

/// Looking up an entity's `Transform` costs about as much as passing this many.
const LOOKUP_COST: usize = 4;

/// One system reads and writes, so that Bevy does not show it its own changes.
pub(crate) fn exchange(
    In(writing): In<Writing>,
    mut transforms: ParamSet<(Edits<Transform>, Targets)>,
    mut simulation: ResMut<Simulation>,
) {
    let is_smooth = simulation.mirror.in_fixed_step;
    for_each_edit(&transforms.p0(), |entity, transform| simulation.read_transform(entity, transform, is_smooth));
    let (Mirror { rows, moves, .. }, mut targets) = (&mut simulation.mirror, transforms.p1());
    moves.shown_at = match writing {
        Writing::Nothing => return,
        Writing::Poses => None,
        Writing::Between(share) => Some(share),
    };
    let moves = &*moves;
    if targets.iter().size_hint().1.is_some_and(|count| count < LOOKUP_COST * moves.entities.len()) {
        targets.iter_mut().for_each(|(entity, target)| show(rows.placement_mut(entity), moves, target));
    } else {
        for &entity in &moves.entities {
            if let Ok((_, target)) = targets.get_mut(entity) {
                show(rows.placement_mut(entity), moves, target);
            }
        }
    }
}

#[inline(always)]
fn show(placement: Option<&mut Placement>, moves: &Moves, mut target: Mut<Transform>) {
    let Some(placement) = placement.filter(|placement| placement.is_sound && placement.has_moved(moves)) else {
        return;
    };
    let Pose { translation, rotation } = placement.drawn(moves);
    // One branch for all seven numbers is far easier to predict than one for each.
    if Vec3A::from(target.translation).cmpne(translation.into()).any() | (target.rotation != rotation) {
        let target = &mut *target;
        (target.translation, target.rotation) = (translation, rotation);
    }
    // The test spares most placements a write to memory.
    if placement.is_ahead {
        placement.is_ahead = false;
    }
}

impl Simulation {
    /// Takes only what the game has changed. The rest may be rounded, or lie between two steps.
    fn read_transform(&mut self, entity: Entity, written: &Transform, is_smooth: bool) {
        if self.mirror.rows.get(entity).is_none() {
            return;
        }
        let (shown, former) = (self.mirror.shown(entity), self.mirror.transform(entity));
        let pose = Pose { translation: written.translation, rotation: written.rotation };
        let mut merged = Exact { scale: written.scale.to_cairn(), ..former };
        if shown == Some(pose) && merged == former {
            return;
        }
        for axis in (0..3).filter(|&axis| shown.is_none_or(|shown| shown.translation[axis] != pose.translation[axis])) {
            merged.position[axis] = pose.translation[axis].into();
        }
        if shown.is_none_or(|shown| shown.rotation != pose.rotation) {
            merged.rotation = pose.rotation.to_cairn();
        }

        let change = match merged.check() {
            Ok(()) => {
                let is_smooth = shown.is_some() && is_smooth && !self.physics.would_teleport(entity);
                self.mirror.move_ahead(entity, merged, is_smooth, Some(pose));
                shown.map_or(Change::Placement, |_| self.kind_of_move(entity, former, merged))
            }
            Err(fault) => {
                self.mirror.move_ahead(entity, former, false, None);
                self.refuse(Some(entity), fault);
                Change::Placement
            }
        };
        self.physics.note(entity, change);
    }

    fn kind_of_move(&self, entity: Entity, mut from: Exact, to: Exact) -> Change {
        from.position.z = to.position.z;
        let is_flat = |parent| world_pose(&self.mirror, parent).rotation.xyz().truncate() == DVec2::ZERO;
        if from == to && self.mirror.parent(entity).is_none_or(is_flat) { Change::Depth } else { Change::Transform }
    }
}
