//! Shapes and entities from the files of other programs. Each `Err` string is the rest of a sentence about the file.

#[cfg(feature = "import")]
mod enabled;
#[cfg(feature = "import")]
mod gltf;
#[cfg(feature = "import")]
mod model;
#[cfg(feature = "import")]
mod picture;
#[cfg(feature = "import")]
mod tiled;

use super::context::Context;
use super::{TiledMap, files};
use crate::Scene;
use crate::error::quote;
use cairn_components::{ColliderShape, Conversion, Dimension, Fault, ImportedShape, ShapeFile};
use cairn_sim::{Geometry, Hull};
use std::path::Path;
use std::sync::Arc;

/// A convex decomposition as a file keeps it, since finding one is slow and may differ between platforms.
#[derive(Clone)]
pub(super) struct Baked<D: Dimension> {
    pub(super) checksum: u32,
    pub(super) hulls: Vec<Vec<D::Vector>>,
}

/// The entities of a map, as a scene file.
pub(super) struct MapDocument {
    pub(super) document: serde_json::Value,
    /// About what its text would take.
    pub(super) bytes: usize,
}

impl<D: Dimension> Baked<D> {
    pub(super) fn of(checksum: u32, pieces: &[Geometry<D>]) -> Self {
        let points =
            |piece: &Geometry<D>| if let Geometry::Hull(hull) = piece { hull.points().to_vec() } else { Vec::new() };
        Self { checksum, hulls: pieces.iter().map(points).collect() }
    }

    fn pieces(&self) -> Result<Vec<Geometry<D>>, cairn_sim::Error> {
        self.hulls.iter().map(|points| Hull::new(points).map(Geometry::from)).collect()
    }
}

pub(super) fn is_picture(path: &str) -> bool {
    files::has_extension(Path::new(path), "png")
}

pub(super) fn shape<D: Dimension>(
    mut source: ShapeFile,
    baked: Option<Baked<D>>,
    context: Context,
) -> Result<ColliderShape<D>, Fault> {
    let (checksum, pieces) = match baked.filter(|baked| !baked.hulls.is_empty()) {
        Some(baked) if context.is_dry => (baked.checksum, baked.pieces()?),
        None if context.is_dry => (0, Vec::new()),
        baked => enabled::pieces(&source, baked, context.scene.files())
            .map_err(|reason| Fault::new("file", format!("is {}, which {reason}", quote(&source.path))))?,
    };
    if let Conversion::Decomposition { checksum: slot, .. } = &mut source.conversion {
        *slot = checksum;
    }
    Ok(ColliderShape::Imported(Arc::new(ImportedShape { source, pieces })))
}

pub(super) fn map(map: &TiledMap, scene: &Scene) -> Result<Arc<MapDocument>, String> {
    enabled::map(map, scene)
}

#[cfg(not(feature = "import"))]
mod enabled {
    use super::*;

    const ABSENT: &str = "cannot be read by this build: turn on Cairn's `import` feature";

    pub(super) fn pieces<D: Dimension>(
        _: &ShapeFile,
        _: Option<Baked<D>>,
        _: files::Files,
    ) -> Result<(u32, Vec<Geometry<D>>), String> {
        Err(ABSENT.into())
    }

    pub(super) fn map(_: &TiledMap, _: &Scene) -> Result<Arc<MapDocument>, String> {
        Err(ABSENT.into())
    }
}
