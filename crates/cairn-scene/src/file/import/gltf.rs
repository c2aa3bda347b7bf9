//! The triangles of a glTF or GLB file's scene, where its nodes put them. The sums are in `f64`, which `glam` does in
//! plain scalar code, so every platform gets the same bits.

use super::model::{MOST_TRIANGLES, Model, Piece};
use crate::error::quote;
use crate::file::files::{Files, MOST_MEBIBYTES, folder_of};
use base64::Engine;
use glam::{DAffine3, DVec3, Mat4, Quat, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::scene::Transform;
use gltf::{Gltf, Node, Primitive, Semantic, buffer};
use std::path::Path;

const MOST_LEVELS: usize = 256;
/// These change how vertices are stored. No other extension matters to a collider.
const COMPRESSIONS: &[&str] =
    &["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_mesh_quantization"];

pub(super) fn read(bytes: &[u8], path: &Path, files: Files) -> Result<Model, String> {
    let broken = |error: gltf::Error| {
        format!("is not a sound glTF model: {}", error.to_string().chars().take(200).collect::<String>())
    };
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(broken)?;
    let mut json = document.into_json();
    if let Some(name) = json.extensions_required.drain(..).find(|name| COMPRESSIONS.contains(&name.as_str())) {
        return Err(format!("uses {name}: export it without compression"));
    }
    // The library's own check reads these before it has looked at them.
    let attributes = json.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|part| part.attributes.values());
    if attributes.into_iter().any(|index| index.value() >= json.accessors.len()) {
        return Err("is not a sound glTF model: a mesh names an accessor that is not there".into());
    }
    let document = gltf::Document::from_json(json).map_err(broken)?;

    let (mut blob, mut buffers, mut total) = (blob, Vec::new(), 0);
    for buffer in document.buffers() {
        let bytes = match buffer.source() {
            buffer::Source::Bin => blob.take().unwrap_or_default(),
            buffer::Source::Uri(uri) => fetch(uri, path, files)?,
        };
        total += bytes.len() as u64;
        crate::file::files::check_size(total, MOST_MEBIBYTES)?;
        buffers.push(bytes);
    }
    let scene = document.default_scene().or_else(|| document.scenes().next()).ok_or("has no scene")?;
    let mut walk =
        Walk { buffers, seen: vec![false; document.nodes().len()], names: Vec::new(), pieces: Vec::new(), corners: 0 };
    scene.nodes().try_for_each(|node| walk.node(&node, DAffine3::IDENTITY, 0))?;
    Ok(Model(walk.pieces))
}

fn fetch(uri: &str, model: &Path, files: Files) -> Result<Vec<u8>, String> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        return base64::prelude::BASE64_STANDARD.decode(data).map_err(|error| format!("has a damaged buffer: {error}"));
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let read = files.read(&folder_of(model).join(&*name), MOST_MEBIBYTES);
    read.map_err(|reason| format!("needs {}, which {reason}", quote(&name)))
}

struct Walk {
    buffers: Vec<Vec<u8>>,
    seen: Vec<bool>,
    /// Of the nodes that lead here.
    names: Vec<String>,
    pieces: Vec<Piece>,
    /// A mesh counts once for each node that has it.
    corners: usize,
}

impl Walk {
    fn node(&mut self, node: &Node, outer: DAffine3, level: usize) -> Result<(), String> {
        if std::mem::replace(&mut self.seen[node.index()], true) || level == MOST_LEVELS {
            return Err(format!("has nodes that are no tree, or that nest deeper than the limit of {MOST_LEVELS}"));
        }
        let place = outer
            * match node.transform() {
                Transform::Matrix { matrix } => DAffine3::from_mat4(Mat4::from_cols_array_2d(&matrix).as_dmat4()),
                Transform::Decomposed { translation, rotation, scale } => DAffine3::from_scale_rotation_translation(
                    Vec3::from(scale).into(),
                    Quat::from_array(rotation).as_dquat().normalize(),
                    Vec3::from(translation).into(),
                ),
            };
        let above = self.names.len();
        self.names.extend(node.name().map(|name| name.chars().take(256).collect()));
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            // A skinned mesh stands where its bones are bound, whatever its node says.
            self.primitive(&primitive, if node.skin().is_some() { DAffine3::IDENTITY } else { place })?;
        }
        node.children().try_for_each(|child| self.node(&child, place, level + 1))?;
        self.names.truncate(above);
        Ok(())
    }

    fn primitive(&mut self, primitive: &Primitive, place: DAffine3) -> Result<(), String> {
        let unsound = |what| format!("is not a sound glTF model: {what}");
        let mode = primitive.mode();
        let positions = primitive.get(&Semantic::Positions);
        let is_surface = matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
        let Some(positions) = positions.filter(|positions| is_surface && positions.count() > 0) else { return Ok(()) };
        let listed = primitive.indices();
        let are_indexes = |list: &gltf::Accessor| {
            list.dimensions() == Dimensions::Scalar
                && list.count() > 0
                && matches!(list.data_type(), DataType::U8 | DataType::U16 | DataType::U32)
        };
        if (positions.dimensions(), positions.data_type()) != (Dimensions::Vec3, DataType::F32)
            || !listed.iter().all(are_indexes)
        {
            return Err(unsound("its positions or indices have the wrong type"));
        }
        let count = positions.count().max(listed.as_ref().map_or(0, gltf::Accessor::count));
        self.corners = self.corners.saturating_add(count).saturating_add(self.names.len());
        if self.corners > 3 * MOST_TRIANGLES {
            return Err(format!("has more than the limit of {MOST_TRIANGLES} triangles"));
        }

        let cut_short = || unsound("a buffer is cut short");
        let reader = primitive.reader(|buffer| self.buffers.get(buffer.index()).map(Vec::as_slice));
        let placed = |point| place.transform_point3(DVec3::from(Vec3::from(point))).as_vec3();
        let vertices: Vec<_> = reader.read_positions().ok_or_else(cut_short)?.take(count).map(placed).collect();
        let indexes: Vec<u32> = match listed {
            Some(_) => reader.read_indices().ok_or_else(cut_short)?.into_u32().take(count).collect(),
            None => (0..vertices.len() as u32).collect(),
        };
        if indexes.iter().any(|&index| index as usize >= vertices.len()) {
            return Err(unsound("an index names no vertex"));
        }
        let threes = indexes.windows(3);
        let mut triangles: Vec<[u32; 3]> = match mode {
            Mode::TriangleStrip => {
                threes.enumerate().map(|(i, three)| [three[i % 2], three[1 - i % 2], three[2]]).collect()
            }
            Mode::TriangleFan => threes.map(|three| [indexes[0], three[1], three[2]]).collect(),
            _ => indexes.as_chunks().0.to_vec(),
        };
        if place.matrix3.determinant() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self.pieces.push(Piece { names: self.names.clone(), vertices, triangles });
        Ok(())
    }
}
