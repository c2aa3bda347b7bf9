//! Keeps the paths in components right when they go to a file or a scene in another folder.

use super::files::or_here;
use crate::{LuaScript, Scene, Tracked};
use cairn_components::{
    CharacterController, Collider, ColliderShape, Dimension, DimensionVisitor, ImportedShape, ShapeFile,
    for_each_dimension,
};
use hecs::EntityBuilder;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// Makes relative paths right for another folder.
#[derive(Clone)]
pub(super) struct Relocation {
    from: PathBuf,
    to: PathBuf,
    /// A scene without a folder has read its files from the working directory. Its other paths stay as they are.
    only_existing: bool,
}

impl Relocation {
    /// `None` if the folders are the same.
    pub(super) fn new(from: Option<&Path>, to: &Path) -> Option<Self> {
        let real = |folder: &Path| or_here(folder).canonicalize().or_else(|_| std::path::absolute(folder)).ok();
        let only_existing = from.is_none();
        let (from, to) = (real(from.unwrap_or(Path::new(".")))?, real(to)?);
        (from != to).then_some(Self { from, to, only_existing })
    }

    pub(super) fn apply(&self, path: &str) -> String {
        let plain = PathBuf::from(path.replace('\\', "/"));
        if plain.has_root() || path.contains("://") || self.only_existing && !plain.exists() {
            return path.into();
        }
        let (mut whole, mut steps) = (self.from.clone(), plain.components().peekable());
        while let Some(step) = steps.next_if(|step| matches!(step, Component::ParentDir | Component::CurDir)) {
            _ = step == Component::ParentDir && whole.pop();
        }
        whole.extend(steps);
        pathdiff::diff_paths(&whole, &self.to).unwrap_or(whole).to_string_lossy().replace('\\', "/")
    }
}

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
