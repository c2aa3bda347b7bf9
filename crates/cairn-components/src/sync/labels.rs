//! What components say of a body and its shapes. A world's own user data holds the entities, so this is kept beside it,
//! and for as long as an event may name a shape that is gone.

use cairn_sim::{BodyId, ShapeRef};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct ShapeLabel {
    pub(super) user_data: u64,
    pub(super) layer: u64,
    pub(super) part: u32,
    pub(super) sensor: bool,
}

impl ShapeLabel {
    const PLAIN: Self = Self { user_data: 0, layer: 1, part: 0, sensor: false };
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Label {
    pub(super) body: u64,
    /// By shape, as far as the last that is not plain.
    shapes: Vec<ShapeLabel>,
}

impl Label {
    pub(super) fn new(body: u64) -> Self {
        Self { body, shapes: Vec::new() }
    }

    /// Shapes come in order.
    pub(super) fn add(&mut self, index: usize, shape: ShapeLabel) {
        if shape != ShapeLabel::PLAIN {
            self.shapes.resize(index, ShapeLabel::PLAIN);
            self.shapes.push(shape);
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Labels {
    /// Only those that differ from the default.
    #[serde(serialize_with = "cairn_sim::sorted")]
    present: FxHashMap<BodyId, Label>,
    /// Those that were replaced, oldest first, each after the last step in which it held.
    #[serde(serialize_with = "cairn_sim::sorted")]
    former: FxHashMap<BodyId, Vec<(u64, Label)>>,
}

impl Labels {
    /// For a new body.
    pub(super) fn add(&mut self, body: BodyId, label: Label) {
        if label != Label::default() {
            self.present.insert(body, label);
        }
    }

    /// `step` is the world's last.
    pub(super) fn replace(&mut self, body: BodyId, label: Label, step: u64) {
        let before = self.present.remove(&body).unwrap_or_default();
        if before != label {
            self.former.entry(body).or_default().push((step, before));
        }
        self.add(body, label);
    }

    /// Keeps only what the events after `step` can look back to.
    pub(super) fn forget_before(&mut self, step: u64) {
        self.former.retain(|_, labels| {
            labels.retain(|label| label.0 >= step);
            labels.dedup_by_key(|label| label.0);
            !labels.is_empty()
        });
    }

    /// The body's user data and the shape's label, as they were in a step.
    pub(super) fn read(&self, shape: ShapeRef, step: u64) -> (u64, ShapeLabel) {
        let former = self.former.get(&shape.body).and_then(|labels| labels.iter().find(|label| label.0 >= step));
        let label = former.map(|label| &label.1).or_else(|| self.present.get(&shape.body));
        let own = label.and_then(|label| label.shapes.get(shape.index as usize));
        (label.map_or(0, |label| label.body), own.copied().unwrap_or(ShapeLabel::PLAIN))
    }
}
