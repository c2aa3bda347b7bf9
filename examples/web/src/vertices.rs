//! A debug drawing as WebGL takes it: x, y, z, red, green and blue for each vertex.

use cairn::glam::Vec3;
use cairn::{DebugDrawing, DebugKind, DebugTriangle};

const SUN: Vec3 = Vec3::new(0.27, 0.8, 0.53);

pub fn of_triangles(drawing: &DebugDrawing) -> Vec<f32> {
    let lit = |&DebugTriangle { corners: [a, b, c], kind, .. }: &DebugTriangle| {
        let light = 0.7 + 0.35 * (b - a).cross(c - a).normalize_or_zero().dot(SUN);
        [a, b, c].map(|corner| vertex(corner, color(kind).lerp(Vec3::ONE, 0.45) * light))
    };
    drawing.triangles.iter().flat_map(lit).flatten().collect()
}

pub fn of_lines(drawing: &DebugDrawing) -> Vec<f32> {
    drawing.lines.iter().flat_map(|line| line.ends.map(|end| vertex(end, 0.6 * color(line.kind)))).flatten().collect()
}

fn color(kind: DebugKind) -> Vec3 {
    Vec3::from(kind.color().map(f32::from)) / 255.0
}

fn vertex(position: Vec3, color: Vec3) -> [f32; 6] {
    [position.x, position.y, position.z, color.x, color.y, color.z]
}
