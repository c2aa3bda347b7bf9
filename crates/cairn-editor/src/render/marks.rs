//! What is made anew in each frame: the grid, water, and the lines of contacts, joints and chains.

use super::pipelines::Style;
use super::{Instance, Vertex, tint, water};
use crate::theme;
use crate::viewport::{Lens, Overlays};
use cairn_scene::{Dimension, Pose, Scene};
use cairn_sim::{D2, D3, DebugDrawing, DebugKind, DebugOptions, Geometry, Mesh, MeshSource};
use eframe::egui::Color32;
use glam::{DQuat, DVec3, Vec3};
use std::ops::Range;

/// To each side of the focus.
const GRID_LINES: i32 = 100;

#[derive(Default)]
pub(super) struct Marks {
    pub vertices: Vec<Vertex>,
    /// Each draw has the instance of its own index, for its colour.
    pub draws: Vec<(Style, Range<u32>)>,
    pub instances: Vec<Instance>,
    origin: DVec3,
    drawing: DebugDrawing,
}

pub fn as_chain<D: Dimension>(geometry: &Geometry<D>) -> Option<&Mesh<D>> {
    match geometry {
        Geometry::Mesh(mesh) if matches!(mesh.source(), MeshSource::Chain { .. }) => Some(mesh),
        _ => None,
    }
}

/// From the middle of each edge of a chain toward the side that collides, which is its right.
pub fn side_ticks<D: Dimension>(chain: &Mesh<D>, pose: &Pose, length: f64) -> impl Iterator<Item = [DVec3; 2]> {
    chain.facets().map(move |[from, to, _]| {
        let [from, to] = [from, to].map(|end| pose.point_to_world(D::lift_vector(end).into()));
        [from.midpoint(to), from.midpoint(to) + (to - from).cross(DVec3::Z).normalize_or_zero() * length]
    })
}

impl Marks {
    pub fn update(&mut self, scene: &Scene, lens: &Lens, overlays: &Overlays, origin: DVec3) {
        self.vertices.clear();
        self.draws.clear();
        self.instances.clear();
        self.origin = origin;
        if overlays.grid {
            self.grid(scene, lens);
        }
        if lens.is_flat {
            water::add_flat(scene.world::<D2>(), lens, origin, &mut self.vertices);
        } else {
            water::add_surfaces(scene.world::<D3>(), lens, origin, &mut self.vertices);
        }
        self.finish(Style::Glass, tint(theme::WATER, if lens.is_flat { 110 } else { 185 }));
        for (is_on, kind, colour) in
            [(overlays.joints, DebugKind::Joint, theme::JOINT), (overlays.contacts, DebugKind::Contact, theme::CONTACT)]
        {
            if is_on {
                self.debug_lines::<D2>(scene, lens, kind);
                self.debug_lines::<D3>(scene, lens, kind);
                self.finish(Style::LinesInFront, tint(colour, 220));
            }
        }
        if overlays.chain_sides {
            self.chain_sides(scene, lens);
        }
    }

    fn line(&mut self, ends: [DVec3; 2]) {
        self.vertices.extend(ends.map(|end| Vertex::new((end - self.origin).as_vec3(), Vec3::ZERO)));
    }

    /// Makes a draw of the vertices since the last.
    fn finish(&mut self, style: Style, colour: [u8; 4]) {
        let first = self.draws.last().map_or(0, |draw| draw.1.end);
        if self.vertices.len() as u32 > first {
            self.draws.push((style, first..self.vertices.len() as u32));
            self.instances.push(Instance::new(Vec3::ONE, colour, colour));
        }
    }

    /// In steps of a power of ten of a metre. The finer lines fade as they close up.
    fn grid(&mut self, scene: &Scene, lens: &Lens) {
        let (settings, style) = (scene.settings(), if lens.is_flat { Style::LinesBehind } else { Style::Lines });
        let (unit, level) = (
            f64::from(settings.units_per_meter),
            DQuat::from_rotation_arc(DVec3::Y, settings.up_3d.as_dvec3().normalize_or(DVec3::Y)),
        );
        let axes = if lens.is_flat { [DVec3::X, DVec3::Y] } else { [level * DVec3::X, level * DVec3::Z] };
        let power = (lens.span() / unit / 6.0).log10();
        for (spacing, alpha) in [(power.floor(), 26.0 * (1.0 - power.rem_euclid(1.0))), (power.floor() + 1.0, 30.0)] {
            let spacing = unit * 10f64.powf(spacing);
            let middle: DVec3 = axes.iter().map(|axis| axis * (axis.dot(lens.focus) / spacing).round() * spacing).sum();
            for (along, across) in [(axes[0], axes[1]), (axes[1], axes[0])] {
                for line in -GRID_LINES..=GRID_LINES {
                    self.line(
                        [-GRID_LINES, GRID_LINES]
                            .map(|end| middle + (across * f64::from(line) + along * f64::from(end)) * spacing),
                    );
                }
            }
            self.finish(style, tint(Color32::WHITE, alpha as u8));
        }
        for axis in axes {
            self.line([-20.0, 20.0].map(|end| axis * (axis.dot(lens.focus) + end * lens.span())));
            self.finish(style, tint(theme::AXES[axis.abs().max_position()], 110));
        }
    }

    fn debug_lines<D: Dimension>(&mut self, scene: &Scene, lens: &Lens, kind: DebugKind) {
        let options = DebugOptions::<D>::new()
            .shapes(false)
            .contacts(kind == DebugKind::Contact)
            .joints(kind == DebugKind::Joint);
        let options = options.origin(D::lower_point(lens.focus)).max_distance((4.0 * lens.span()) as f32);
        let shift = (D::lift_point(options.origin) - self.origin).as_vec3();
        if scene.world().debug_draw(options, &mut self.drawing).is_ok() {
            self.vertices.extend(
                self.drawing.lines.iter().flat_map(|line| line.ends).map(|end| Vertex::new(end + shift, Vec3::ZERO)),
            );
        }
    }

    fn chain_sides(&mut self, scene: &Scene, lens: &Lens) {
        let world = scene.world::<D2>();
        for (body, shape) in world.bodies().flat_map(|body| world.shapes(body.id()).map(move |shape| (body, shape))) {
            if let Some(chain) = as_chain(&shape.geometry) {
                let rotation = DQuat::from_rotation_z((body.rotation() + shape.rotation).into());
                let pose = Pose { position: body.world_point(shape.offset).extend(0.0), rotation, scale: DVec3::ONE };
                side_ticks(chain, &pose, 9.0 * lens.scale_at(lens.focus)).for_each(|ends| self.line(ends));
            }
        }
        self.finish(Style::LinesInFront, tint(theme::SOLID_OUTLINE, 255));
    }
}
