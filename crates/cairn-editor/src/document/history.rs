//! Undo and redo, on snapshots. Those restore every entity under its own handle, so no kind of edit needs an inverse.

use super::snapshot_bytes;
use cairn_scene::{Scene, SceneSnapshot};
use std::collections::VecDeque;

/// The oldest states are dropped to keep within this, but the last always stays.
const BUDGET_BYTES: usize = 1 << 30;

struct State {
    /// Of the edit between this state and the present one's side.
    label: String,
    snapshot: SceneSnapshot,
    number: u64,
}

#[derive(Default)]
pub struct History {
    past: VecDeque<State>,
    future: VecDeque<State>,
    /// Whether the last edit may still go on.
    is_open: bool,
    /// Each state has a number, which tells whether it is the one in the file.
    present: u64,
    issued: u64,
    saved: u64,
}

impl History {
    pub fn has_unsaved_work(&self) -> bool {
        self.present != self.saved
    }

    pub fn note_saved(&mut self) {
        (self.saved, self.is_open) = (self.present, false);
    }

    /// What undo, or else redo, would do.
    pub fn next_label(&self, back: bool) -> Option<&str> {
        if back { &self.past } else { &self.future }.back().map(|state| &*state.label)
    }

    pub(super) fn is_open(&self, label: &str) -> bool {
        self.is_open && self.next_label(true) == Some(label)
    }

    pub fn close(&mut self) {
        self.is_open = false;
    }

    pub(super) fn push(&mut self, label: &str, before: SceneSnapshot) {
        let most = (BUDGET_BYTES / snapshot_bytes(before.scene()).max(1 << 16)).max(1);
        self.past.push_back(State { label: label.into(), snapshot: before, number: self.present });
        self.past.drain(..self.past.len().saturating_sub(most));
        self.future.clear();
        self.issued += 1;
        (self.present, self.is_open) = (self.issued, true);
    }

    pub(super) fn travel(&mut self, scene: &mut Scene, back: bool) {
        let (from, to) = if back { (&mut self.past, &mut self.future) } else { (&mut self.future, &mut self.past) };
        if let Some(State { label, snapshot, number }) = from.pop_back() {
            to.push_back(State { label, snapshot: scene.snapshot(), number: self.present });
            scene.restore(&snapshot);
            (self.present, self.is_open) = (number, false);
        }
    }
}
