//! Draws a scene on the graphics card.
//!
//! The [`Model`] is what there is to draw, as meshes and their instances, and needs no card. Shapes of one form share a
//! mesh, so a frame only rewrites the poses of those that move. The [`Gpu`] draws it.

mod bodies;
mod gpu;
mod marks;
mod meshes;
mod pipelines;
mod water;

pub use bodies::drawn_pose;
pub use gpu::Gpu;
pub use marks::{as_chain, side_ticks};

use crate::editor::Workspace;
use crate::viewport::{Lens, Overlays};
use bodies::Bodies;
use bytemuck::{Pod, Zeroable};
use cairn_sim::{D2, D3};
use eframe::egui::Color32;
use glam::{DVec3, Quat, Vec3};
use marks::Marks;
use meshes::{MeshId, Meshes};
use std::ops::Range;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 3],
    /// Zero for what is not lit.
    normal: [f32; 3],
}

impl Vertex {
    fn new(position: Vec3, normal: Vec3) -> Self {
        Self { position: position.into(), normal: normal.into() }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    /// From [`Model::origin`].
    position: [f32; 3],
    /// Of its faces and of its lines, in sRGB with straight alpha.
    fill: [u8; 4],
    rotation: [f32; 4],
    scale: [f32; 3],
    outline: [u8; 4],
}

impl Instance {
    fn new(scale: Vec3, fill: [u8; 4], outline: [u8; 4]) -> Self {
        Self { position: [0.0; 3], fill, rotation: Quat::IDENTITY.into(), scale: scale.into(), outline }
    }
}

fn tint(colour: Color32, alpha: u8) -> [u8; 4] {
    [colour.r(), colour.g(), colour.b(), alpha]
}

/// Instances of one mesh.
struct Batch {
    mesh: MeshId,
    is_sensor: bool,
    instances: Range<u32>,
}

#[derive(Default)]
struct Group {
    instances: Vec<Instance>,
    batches: Vec<Batch>,
    /// Whether the card has yet to get the instances.
    is_new: bool,
}

#[derive(Default)]
pub struct Model {
    /// Near the camera, so that `f32` is exact enough far from the world's own origin.
    origin: DVec3,
    up: Vec3,
    meshes: Meshes,
    /// The static and the moving bodies of 2D, then of 3D.
    bodies: [Bodies; 4],
    marks: Marks,
}

impl Model {
    pub fn update(&mut self, workspace: &Workspace, lens: &Lens, overlays: &Overlays) {
        let scene = workspace.scene();
        if self.origin.distance(lens.focus) > 100.0 * lens.span() {
            self.origin = if lens.is_flat { lens.focus.with_z(0.0) } else { lens.focus };
        }
        self.up = scene.settings().up_3d.normalize_or(Vec3::Y);
        let frame =
            bodies::Frame { scene, epoch: workspace.document.epoch, origin: self.origin, shows_sleep: overlays.sleep };
        let [flat_static, flat_moving, solid_static, solid_moving] = &mut self.bodies;
        let rebuilt = flat_static.update::<D2>(&frame, false, &mut self.meshes)
            | flat_moving.update::<D2>(&frame, true, &mut self.meshes)
            | solid_static.update::<D3>(&frame, false, &mut self.meshes)
            | solid_moving.update::<D3>(&frame, true, &mut self.meshes);
        if rebuilt {
            self.meshes.keep_only(self.bodies.iter().flat_map(|bodies| &bodies.group.batches).map(|batch| batch.mesh));
        }
        self.marks.update(scene, lens, overlays, self.origin);
    }
}
