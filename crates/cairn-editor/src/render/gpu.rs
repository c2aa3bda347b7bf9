//! Draws a model into a texture that the window shows.

use super::Model;
use super::meshes::MeshId;
use super::pipelines::{COLOUR_FORMAT, DEPTH_FORMAT, Pipelines, SAMPLES, SHADOW_TEXELS, Style, View, texture};
use crate::theme;
use crate::viewport::Lens;
use cairn_sim::Projection;
use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::*;
use glam::{Mat4, Quat, Vec3};
use rustc_hash::FxHashMap;

struct Target {
    size: [u32; 2],
    samples: TextureView,
    depth: TextureView,
    picture: TextureView,
    id: TextureId,
}

pub struct Gpu {
    state: RenderState,
    pipelines: Pipelines,
    target: Option<Target>,
    meshes: FxHashMap<MeshId, Option<Buffer>>,
    /// The instances of each group of bodies.
    groups: [Option<Buffer>; 4],
    /// The vertices and the instances of the marks.
    marks: [Option<Buffer>; 2],
}

impl Gpu {
    pub fn new(state: RenderState) -> Self {
        let pipelines = Pipelines::new(&state.device);
        Self {
            state,
            pipelines,
            target: None,
            meshes: FxHashMap::default(),
            groups: Default::default(),
            marks: Default::default(),
        }
    }

    pub fn draw(&mut self, model: &mut Model, lens: &Lens, has_outlines: bool, pixels_per_point: f32) -> TextureId {
        let largest = self.state.device.limits().max_texture_dimension_2d;
        let target = self.target(
            <[f32; 2]>::from(lens.rect.size()).map(|side| ((side * pixels_per_point).round() as u32).clamp(1, largest)),
        );
        self.upload(model, lens);
        let mut encoder = self.state.device.create_command_encoder(&Default::default());
        let depth = |view| {
            let depth_ops = Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Store });
            Some(RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
        };

        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            depth_stencil_attachment: depth(&self.pipelines.shadow_map),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipelines.shadows);
        pass.set_bind_group(0, &self.pipelines.bindings[0], &[]);
        self.draw_bodies(&mut pass, model, None, has_outlines);
        drop(pass);

        let [r, g, b, a] = theme::BACKDROP.to_normalized_gamma_f32().map(f64::from);
        let ops = Operations { load: LoadOp::Clear(Color { r, g, b, a }), store: StoreOp::Discard };
        let colour = [Some(RenderPassColorAttachment {
            view: &target.samples,
            resolve_target: Some(&target.picture),
            ops,
            depth_slice: None,
        })];
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments: &colour,
            depth_stencil_attachment: depth(&target.depth),
            ..Default::default()
        });
        (0..).zip(&self.pipelines.bindings).for_each(|(index, binding)| pass.set_bind_group(index, binding, &[]));
        for (style, pipeline) in Style::ALL.into_iter().zip(&self.pipelines.by_style) {
            pass.set_pipeline(pipeline);
            self.draw_bodies(&mut pass, model, Some(style), has_outlines);
            for (instance, (_, vertices)) in (0..).zip(&model.marks.draws).filter(|(_, draw)| draw.0 == style) {
                (0..)
                    .zip(self.marks.iter().flatten())
                    .for_each(|(slot, buffer)| pass.set_vertex_buffer(slot, buffer.slice(..)));
                pass.draw(vertices.clone(), instance..instance + 1);
            }
        }
        drop(pass);
        self.state.queue.submit([encoder.finish()]);
        self.target.insert(target).id
    }

    /// Without a style, for the shadow map.
    fn draw_bodies(&self, pass: &mut RenderPass, model: &Model, style: Option<Style>, has_outlines: bool) {
        let flat_groups = if style.is_none() { 2 } else { 0 };
        for (bodies, instances) in model.bodies.iter().zip(&self.groups).skip(flat_groups) {
            for batch in &bodies.group.batches {
                let mesh = &model.meshes.all[&batch.mesh];
                let vertices = match style {
                    None | Some(Style::Solid) if !batch.is_sensor => 0..mesh.first_line,
                    Some(Style::Glass) if batch.is_sensor => 0..mesh.first_line,
                    // A chain or segment is nothing but its lines.
                    Some(Style::Lines) if has_outlines || mesh.first_line == 0 => {
                        mesh.first_line..mesh.vertices.len() as u32
                    }
                    _ => continue,
                };
                if let (Some(corners), Some(instances)) = (&self.meshes[&batch.mesh], instances) {
                    pass.set_vertex_buffer(0, corners.slice(..));
                    pass.set_vertex_buffer(1, instances.slice(..));
                    pass.draw(vertices, batch.instances.clone());
                }
            }
        }
    }

    fn target(&mut self, size: [u32; 2]) -> Target {
        let (device, mut renderer) = (&self.state.device, self.state.renderer.write());
        match self.target.take() {
            Some(target) if target.size == size => target,
            old => {
                old.into_iter().for_each(|old| renderer.free_texture(&old.id));
                let picture = texture(device, size, COLOUR_FORMAT, 1);
                let id = renderer.register_native_texture(device, &picture, FilterMode::Nearest);
                Target {
                    size,
                    samples: texture(device, size, COLOUR_FORMAT, SAMPLES),
                    depth: texture(device, size, DEPTH_FORMAT, SAMPLES),
                    picture,
                    id,
                }
            }
        }
    }

    fn upload(&mut self, model: &mut Model, lens: &Lens) {
        let state = &self.state;
        state.queue.write_buffer(&self.pipelines.view, 0, bytemuck::bytes_of(&view(model, lens)));
        self.meshes.retain(|id, _| model.meshes.all.contains_key(id));
        for (&id, mesh) in &model.meshes.all {
            self.meshes.entry(id).or_insert_with(|| write(state, None, &mesh.vertices));
        }
        for (bodies, buffer) in model.bodies.iter_mut().zip(&mut self.groups) {
            if std::mem::take(&mut bodies.group.is_new) {
                *buffer = write(state, buffer.take(), &bodies.group.instances);
            }
        }
        let [vertices, instances] = std::mem::take(&mut self.marks);
        self.marks = [write(state, vertices, &model.marks.vertices), write(state, instances, &model.marks.instances)];
    }
}

/// Into the old buffer if that is large enough. What is empty, or more than the card takes, gets none and is not drawn.
fn write<T: bytemuck::Pod>(state: &RenderState, old: Option<Buffer>, items: &[T]) -> Option<Buffer> {
    let size =
        Some(size_of_val(items) as u64).filter(|size| (1..=state.device.limits().max_buffer_size).contains(size))?;
    let new = BufferDescriptor {
        label: None,
        size,
        usage: BufferUsages::VERTEX | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    };
    let buffer = old.filter(|old| old.size() >= size).unwrap_or_else(|| state.device.create_buffer(&new));
    state.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
    Some(buffer)
}

fn view(model: &Model, lens: &Lens) -> View {
    let (sun, span) =
        (Quat::from_rotation_arc(Vec3::Y, model.up) * Vec3::new(-0.25, 0.85, 0.46).normalize(), lens.span() as f32);
    // The map moves by whole texels and grows in steps, so that shadows do not crawl as the camera moves.
    let reach = (1.6 * span).log2().ceil().exp2();
    let (toward_sun, texel) = (Quat::from_rotation_arc(sun, Vec3::Z), 2.0 * reach / SHADOW_TEXELS as f32);
    let middle = (toward_sun * (lens.focus - model.origin).as_vec3() / texel).round() * texel;
    let to_box = Mat4::from_scale(Vec3::new(1.0, 1.0, 0.1) / reach)
        * Mat4::from_translation(-middle)
        * Mat4::from_quat(toward_sun);
    let is_flat = matches!(lens.viewpoint.projection, Projection::Orthographic { .. });
    View {
        to_clip: lens.matrix(model.origin).to_cols_array(),
        to_shadow: (Mat4::from_translation(0.5 * Vec3::Z) * to_box).to_cols_array(),
        sun: sun.extend(texel).into(),
        eye: (lens.viewpoint.position - model.origin).as_vec3().extend(span * if is_flat { 1e6 } else { 7.0 }).into(),
        up: model.up.extend(if is_flat { 1.000_01 } else { 1.002 }).into(),
        haze: theme::BACKDROP.to_normalized_gamma_f32(),
    }
}
