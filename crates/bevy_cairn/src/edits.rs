//! Finds the components that the game has changed.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

/// Naming `Disabled` keeps such entities in the query.
pub(crate) type Edits<'w, 's, T> = Query<'w, 's, (Entity, Ref<'static, T>, Has<Disabled>)>;

pub(crate) fn for_each_edit<T: Component>(edits: &Edits<T>, mut visit: impl FnMut(Entity, &T)) {
    // Mostly there is none. A pass over the bare ticks, without a branch, finds that out several times sooner.
    let is_quiet = edits.contiguous_iter().is_ok_and(|mut tables| {
        tables.all(|(_, column, _)| {
            let age = |tick: &Tick| column.this_run_tick().get().wrapping_sub(tick.get());
            let last_run = age(&column.last_run_tick());
            !column.changed_ticks_slice().iter().fold(false, |any, tick| any | (age(tick) < last_run))
        })
    });
    if !is_quiet {
        edits.iter().filter(|(_, edit, _)| edit.is_changed()).for_each(|(entity, edit, _)| visit(entity, &edit));
    }
}
