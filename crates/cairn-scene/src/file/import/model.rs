//! The triangles of a 3D model, and the reading of OBJ.

use crate::error::quote;
use crate::file::files::{Files, MOST_MEBIBYTES, has_extension};
use crate::file::suggest::hint;
use crate::file::tree;
use glam::{DVec2, Vec3};
use std::path::Path;

/// As many as a mesh can have.
pub(super) const MOST_TRIANGLES: usize = 4_000_000;

pub(super) struct Model(pub(super) Vec<Piece>);

pub(super) struct Piece {
    /// Its own, and those of the nodes above it.
    pub(super) names: Vec<String>,
    pub(super) vertices: Vec<Vec3>,
    pub(super) triangles: Vec<[u32; 3]>,
}

impl Model {
    pub(super) fn read(path: &Path, files: Files) -> Result<Self, String> {
        let is_obj = has_extension(path, "obj");
        if !is_obj && !has_extension(path, "gltf") && !has_extension(path, "glb") {
            return Err("is no model that Cairn reads: its name must end in .obj, .gltf or .glb".into());
        }
        let bytes = files.read(path, MOST_MEBIBYTES)?;
        if tree::is_utf16(&bytes) {
            return Err("is UTF-16, or is not text: save it as UTF-8".into());
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        if is_obj { read_obj(bytes) } else { super::gltf::read(bytes, path, files) }
    }

    /// The vertices and triangles of all of it, or of what has this name. They keep the file's order.
    pub(super) fn surface(&self, name: Option<&str>) -> Result<(Vec<Vec3>, Vec<[u32; 3]>), String> {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for piece in self.0.iter().filter(|piece| name.is_none_or(|name| piece.names.iter().any(|own| own == name))) {
            let first = vertices.len() as u32;
            triangles.extend(piece.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
            vertices.extend(&piece.vertices);
        }
        match name {
            _ if !triangles.is_empty() => Ok((vertices, triangles)),
            Some(name) => {
                let names = self.0.iter().flat_map(|piece| &piece.names);
                Err(format!("has no faces under the name {}{}", quote(name), hint(name, names)))
            }
            None => Err("has no faces".into()),
        }
    }
}

fn read_obj(bytes: &[u8]) -> Result<Model, String> {
    // Comments and the names of materials come in any encoding, and the materials are not needed.
    let text = String::from_utf8_lossy(bytes);
    let lines = text
        .split(['\n', '\r'])
        .filter(|line| !line.is_empty())
        .map(|line| line.split('#').next().unwrap_or_default().trim());
    let lines = lines.filter(|line| !line.starts_with("mtllib") && !line.starts_with("usemtl"));
    let text: String =
        lines.flat_map(|line| line.strip_suffix('\\').map_or([line, "\n"], |start| [start, " "])).collect();

    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (models, _) = tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default()))
        .map_err(|error| format!("is not a sound OBJ model: {error}"))?;
    let piece = |tobj::Model { name, mesh }| {
        let vertices: Vec<_> = mesh.positions.chunks_exact(3).map(Vec3::from_slice).collect();
        let (mut triangles, mut arities, mut rest) = (Vec::new(), mesh.face_arities.iter(), &mesh.indices[..]);
        while let Some((face, later)) = rest.split_at_checked(arities.next().map_or(3, |&arity| arity as usize)) {
            triangulate(face, &vertices, &mut triangles);
            rest = later;
        }
        Piece { names: vec![name], vertices, triangles }
    };
    Ok(Model(models.into_iter().map(piece).collect()))
}

/// A fan would cover the hollow of a concave face, so such a face is cut by its ears.
fn triangulate(face: &[u32], vertices: &[Vec3], triangles: &mut Vec<[u32; 3]>) {
    let corner = |index: usize| vertices[face[index] as usize].as_dvec3() - vertices[face[0] as usize].as_dvec3();
    let fan = 1..face.len().saturating_sub(1);
    let areas = || fan.clone().map(|index| corner(index).cross(corner(index + 1)));
    let normal: glam::DVec3 = areas().sum();
    let Some(normal) = normal.try_normalize().filter(|&normal| areas().any(|area| area.dot(normal) < 0.0)) else {
        return triangles.extend(fan.map(|index| [face[0], face[index], face[index + 1]]));
    };
    let (across, along) = normal.any_orthonormal_pair();
    let flat = (0..face.len()).map(|index| DVec2::new(corner(index).dot(across), corner(index).dot(along)).to_array());
    let mut ears: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut ears);
    for &[a, b, c] in ears.as_chunks().0 {
        let is_upright = (corner(b) - corner(a)).cross(corner(c) - corner(a)).dot(normal) >= 0.0;
        triangles.push(if is_upright { [a, b, c] } else { [a, c, b] }.map(|index| face[index]));
    }
}
