//! Chooses the reader for a file, and keeps what it makes.

use super::model::Model;
use super::{Baked, MapDocument, picture, tiled};
use crate::Scene;
use crate::file::TiledMap;
use crate::file::files::Files;
use cairn_components::{Conversion, Dimension, Fault, ShapeFile};
use cairn_sim::{Geometry, Hull, Mesh, MeshSource};
use glam::Vec3;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// With the checksum of what a decomposition was made from.
pub(super) fn pieces<D: Dimension>(
    source: &ShapeFile,
    baked: Option<Baked<D>>,
    files: Files,
) -> Result<(u32, Vec<Geometry<D>>), String> {
    let path = files.locate(&source.path);
    let surface =
        || files.make(&path, "model", || guarded(|| Model::read(&path, files)))?.surface(source.node.as_deref());
    let mesh = |source| Ok((0, vec![Mesh::from_source(source).map_err(unfit)?.into()]));
    let make = || match source.conversion {
        Conversion::HeightField { scale } => {
            let picture = files.make(&path, "heights", || picture::read(&path, files))?;
            mesh(MeshSource::HeightField(cairn_sim::HeightField { scale, ..(*picture).clone() }))
        }
        Conversion::Mesh => {
            surface().and_then(|(vertices, triangles)| mesh(MeshSource::Triangles { vertices, triangles }))
        }
        Conversion::Hull => {
            let points: Vec<_> = surface()?.0.into_iter().map(D::lower_vector).collect();
            Ok((0, vec![Hull::new(&points).map_err(unfit)?.into()]))
        }
        Conversion::Decomposition { tolerance, .. } => {
            let (vertices, triangles) = surface()?;
            let checksum = checksum(&vertices, &triangles, tolerance);
            let baked = match baked.filter(|baked| baked.checksum == checksum) {
                Some(baked) => baked,
                None => Baked { checksum, hulls: decompose::<D>(&vertices, &triangles, tolerance)? },
            };
            Ok((checksum, baked.pieces().map_err(unfit)?))
        }
    };
    files.make(&path, &format!("{:?} {:?}", source.node, source.conversion), make).map(Arc::unwrap_or_clone)
}

pub(super) fn map(map: &TiledMap, scene: &Scene) -> Result<Arc<MapDocument>, String> {
    let (files, settings) = (scene.files(), scene.settings());
    let path = files.locate(&map.file);
    let units = tiled::Units {
        pixels_per_unit: map.pixels_per_unit.or((settings.units_per_meter != 1.0).then_some(1.0)),
        is_y_down: settings.up_2d.y < 0.0,
    };
    let variant = format!("{:?} {units:?}", map.layers);
    files.make(&path, &variant, || guarded(|| tiled::read(&path, map.layers.as_deref(), units, files)))
}

/// The libraries trust their input in places that the checks before them may not cover.
fn guarded<T>(read: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err("is damaged".into()))
}

fn unfit(error: cairn_sim::Error) -> String {
    format!("makes no such shape: {}", Fault::from(error))
}

fn checksum(vertices: &[Vec3], triangles: &[[u32; 3]], tolerance: f32) -> u32 {
    let numbers = vertices.iter().flat_map(Vec3::to_array).chain([tolerance]).map(f32::to_bits);
    let mut hasher = flate2::Crc::new();
    numbers.chain(triangles.as_flattened().iter().copied()).for_each(|word| hasher.update(&word.to_le_bytes()));
    hasher.sum()
}

#[cfg(feature = "decomposition")]
fn decompose<D: Dimension>(
    vertices: &[Vec3],
    triangles: &[[u32; 3]],
    tolerance: f32,
) -> Result<Vec<Vec<D::Vector>>, String> {
    let shapes = guarded(|| cairn_sim::Shape::convex_decomposition(vertices, triangles, tolerance).map_err(unfit))?;
    let hulls = Baked::of(0, &shapes.into_iter().map(|shape| shape.geometry).collect::<Vec<_>>()).hulls;
    Ok(hulls.into_iter().map(|points| points.into_iter().map(D::lower_vector).collect()).collect())
}

#[cfg(not(feature = "decomposition"))]
fn decompose<D: Dimension>(_: &[Vec3], _: &[[u32; 3]], _: f32) -> Result<Vec<Vec<D::Vector>>, String> {
    Err("has no `baked` hulls that fit it, and finding them needs Cairn's `decomposition` feature".into())
}
