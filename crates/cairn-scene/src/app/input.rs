//! Keys and the pointer, as the host reports them.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Key {
    /// The numbers of its last press and release.
    pressed: u64,
    released: u64,
}

/// What the player does. The host writes it between frames, and hooks read it.
///
/// A key has any name, such as `"space"`, `"left"` or `"a"`. Buttons are keys: `"mouse_left"`, `"mouse_right"`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Input {
    keys: BTreeMap<String, Key>,
    pointer: Vec2,
    viewport: Option<Vec2>,
    /// Presses and releases are numbered from 1.
    pub(super) changes: u64,
    /// How many of them the running hook saw the last time.
    pub(super) seen: u64,
}

impl Input {
    /// Reports that a key went down. Nothing happens if it is down already.
    pub fn press(&mut self, key: &str) {
        if !self.is_down(key) {
            self.changes = self.changes.saturating_add(1);
            self.keys.entry(key.into()).or_default().pressed = self.changes;
        }
    }

    /// Reports that a key went up.
    pub fn release(&mut self, key: &str) {
        if let Some(key) = self.keys.get_mut(key).filter(|key| key.pressed > key.released) {
            self.changes = self.changes.saturating_add(1);
            key.released = self.changes;
        }
    }

    /// Reports where the pointer is, in pixels from the picture's top left corner. What is not finite is ignored.
    pub fn set_pointer(&mut self, pointer: impl Into<Vec2>) {
        self.pointer = Some(pointer.into()).filter(|pointer| pointer.is_finite()).unwrap_or(self.pointer);
    }

    /// Reports the picture's size in pixels. What is not finite and above 0 is ignored.
    pub fn set_viewport(&mut self, size: impl Into<Vec2>) {
        self.viewport = Some(size.into()).filter(|size| size.is_finite() && size.min_element() > 0.0).or(self.viewport);
    }

    /// Whether a key is held.
    pub fn is_down(&self, key: &str) -> bool {
        self.keys.get(key).is_some_and(|key| key.pressed > key.released)
    }

    /// Whether a key went down since the scene's last step, or in a frame hook since the last frame. A press waits for
    /// the next step, however short it is.
    pub fn was_pressed(&self, key: &str) -> bool {
        self.keys.get(key).is_some_and(|key| key.pressed > self.seen)
    }

    /// Whether it went up in that time.
    pub fn was_released(&self, key: &str) -> bool {
        self.keys.get(key).is_some_and(|key| key.released > self.seen)
    }

    /// Where the pointer is.
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// The picture's size. 960 by 540 until the host says otherwise.
    pub fn viewport(&self) -> Vec2 {
        self.viewport.unwrap_or(Vec2::new(960.0, 540.0))
    }
}
