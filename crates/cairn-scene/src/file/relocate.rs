//! Keeps the paths in components right when they go to a scene in another folder.

use super::files::Relocation;
use crate::{LuaScript, Scene, Tracked};
use cairn_components::{
    CharacterController, Collider, ColliderShape, Dimension, DimensionVisitor, ImportedShape, ShapeFile,
    for_each_dimension,
};
use hecs::EntityBuilder;
use std::path::Path;
use std::sync::Arc;

/// From one scene's folder to another's.
pub(crate) struct Mover(Option<Relocation>);

impl Mover {
    pub(crate) fn new(from: &Scene, to: &Scene) -> Self {
        let differ = from.folder() != to.folder();
        Self(differ.then(|| Relocation::new(from.folder(), to.folder().unwrap_or(Path::new(".")))).flatten())
    }

    pub(crate) fn apply(&self, components: &mut EntityBuilder) {
        let Some(relocation) = &self.0 else { return };
        if let Some(Tracked(script)) = components.get_mut::<&mut Tracked<LuaScript>>() {
            script.module = relocation.apply(&script.module);
        }
        for_each_dimension(Shapes { relocation, components });
    }
}

struct Shapes<'a> {
    relocation: &'a Relocation,
    components: &'a mut EntityBuilder,
}

impl DimensionVisitor for Shapes<'_> {
    fn visit<D: Dimension>(&mut self) {
        let relocate = |shape: &mut ColliderShape<D>| {
            if let ColliderShape::Imported(imported) = shape {
                let source =
                    ShapeFile { path: self.relocation.apply(&imported.source.path), ..imported.source.clone() };
                *imported = Arc::new(ImportedShape { source, pieces: imported.pieces.clone() });
            }
        };
        if let Some(Tracked(collider)) = self.components.get_mut::<&mut Tracked<Collider<D>>>() {
            collider.parts.iter_mut().for_each(|part| relocate(&mut part.shape));
        }
        if let Some(Tracked(character)) = self.components.get_mut::<&mut Tracked<CharacterController<D>>>() {
            relocate(&mut character.collider.shape);
        }
    }
}
