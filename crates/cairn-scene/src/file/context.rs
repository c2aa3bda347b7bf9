//! What a field's spelling depends on besides its value: the scene's ids, layers and folder.

use super::relocate::Relocation;
use crate::Scene;
use hecs::Entity;
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) scene: &'a Scene,
    pub(super) frame: &'a Frame,
    /// Set when writing a file, which leaves defaults out and must keep every bit.
    pub(super) saving: Option<&'a Saving>,
    /// Whether what is read is only to be written again, so that no file needs to be opened.
    pub(super) is_dry: bool,
}

/// How the names in a document map to those of the scene that it is read into.
#[derive(Default)]
pub(super) struct Frame {
    /// Goes before each id.
    pub(super) prefix: String,
    /// The document's folder, from the scene's.
    pub(super) folder: String,
    /// The names that the document gives to its layer numbers, if it is not the scene's own.
    pub(super) layers: Vec<String>,
    /// Takes the entities that name no parent.
    pub(super) parent: Option<Entity>,
    /// Whether it is a caller's value and no file. An entity there needs no id, and its bits may name it.
    pub(super) is_call: bool,
}

pub(super) static CALL: Frame =
    Frame { prefix: String::new(), folder: String::new(), layers: Vec::new(), parent: None, is_call: true };

#[derive(Default)]
pub(super) struct Saving {
    /// For the entities that have none.
    pub(super) made_up_ids: HashMap<Entity, String>,
    pub(super) relocation: Option<Relocation>,
}

impl<'a> Context<'a> {
    pub(super) fn new(scene: &'a Scene, frame: &'a Frame) -> Self {
        Self { scene, frame, saving: None, is_dry: false }
    }

    /// What a file calls an entity.
    pub(super) fn id(&self, entity: Entity) -> Option<String> {
        let made_up = self.saving.and_then(|saving| saving.made_up_ids.get(&entity).cloned());
        made_up.or_else(|| self.scene.id(entity).filter(|_| self.scene.contains(entity)).map(|id| id.to_string()))
    }
}
