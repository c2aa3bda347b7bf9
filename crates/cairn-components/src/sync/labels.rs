//! The `user_data` of components. A world's own holds the entities, so these are kept beside it.

use cairn_sim::{BodyId, Phase, ShapeRef};
use rustc_hash::FxHashMap;

/// What a rigidbody and its colliders say.
#[derive(Default)]
pub(super) struct Label {
    pub(super) body: u64,
    /// By shape, as far as the last that is not 0.
    pub(super) shapes: Vec<u64>,
}

/// Only bodies that have user data are listed.
#[derive(Default)]
pub(super) struct Labels {
    present: FxHashMap<BodyId, Label>,
    /// As they were in the last step, of the bodies that were edited or removed since.
    replaced: FxHashMap<BodyId, Label>,
    /// The same for the step before, which the last step's exits look back to.
    earlier: FxHashMap<BodyId, Label>,
}

impl Labels {
    pub(super) fn set(&mut self, body: BodyId, label: Label) {
        let before = if label.body == 0 && label.shapes.is_empty() {
            self.present.remove(&body)
        } else {
            self.present.insert(body, label)
        };
        if let Some(before) = before {
            self.replaced.entry(body).or_insert(before);
        }
    }

    /// After a step.
    pub(super) fn age(&mut self) {
        std::mem::swap(&mut self.replaced, &mut self.earlier);
        self.replaced.clear();
    }

    pub(super) fn apply(&self, shape: ShapeRef, phase: Phase) -> ShapeRef {
        let lists = &[&self.earlier, &self.replaced, &self.present][usize::from(phase != Phase::Exit)..];
        let label = lists.iter().find_map(|list| list.get(&shape.body));
        let user_data = label.and_then(|label| label.shapes.get(shape.index as usize)).copied().unwrap_or(0);
        ShapeRef { body_user_data: label.map_or(0, |label| label.body), user_data, ..shape }
    }
}
