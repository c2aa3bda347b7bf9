//! The ways in which the card draws, and what they read.

use super::{Instance, Vertex};
use eframe::wgpu::*;

/// `egui` takes a picture in sRGB, stored as plain bytes.
pub(super) const COLOUR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub(super) const SAMPLES: u32 = 4;
pub(super) const SHADOW_TEXELS: u32 = 2048;

/// In the order in which they are drawn, after the shadows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    LinesBehind,
    Solid,
    Lines,
    Glass,
    LinesInFront,
}

impl Style {
    pub const ALL: [Self; 5] = [Self::LinesBehind, Self::Solid, Self::Lines, Self::Glass, Self::LinesInFront];
}

/// As in the shader.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct View {
    pub to_clip: [f32; 16],
    pub to_shadow: [f32; 16],
    pub sun: [f32; 4],
    pub eye: [f32; 4],
    pub up: [f32; 4],
    pub haze: [f32; 4],
}

pub(super) struct Pipelines {
    pub by_style: [RenderPipeline; Style::ALL.len()],
    pub shadows: RenderPipeline,
    pub view: Buffer,
    pub shadow_map: TextureView,
    /// Of the view, and of the shadow map.
    pub bindings: [BindGroup; 2],
}

pub(super) fn texture(
    device: &Device,
    [width, height]: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
) -> TextureView {
    let usage = TextureUsages::RENDER_ATTACHMENT
        | if sample_count == 1 { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() };
    let (size, dimension) = (Extent3d { width, height, depth_or_array_layers: 1 }, TextureDimension::D2);
    let texture = TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count,
        dimension,
        format,
        usage,
        view_formats: &[],
    };
    device.create_texture(&texture).create_view(&Default::default())
}

fn bind(device: &Device, resources: &[(BindingType, BindingResource)]) -> (BindGroupLayout, BindGroup) {
    let numbered = || (0..).zip(resources);
    let visibility = ShaderStages::VERTEX_FRAGMENT;
    let entries: Vec<_> =
        numbered().map(|(binding, &(ty, _))| BindGroupLayoutEntry { binding, visibility, ty, count: None }).collect();
    let layout = device.create_bind_group_layout(&BindGroupLayoutDescriptor { label: None, entries: &entries });
    let entries: Vec<_> =
        numbered().map(|(binding, (_, resource))| BindGroupEntry { binding, resource: resource.clone() }).collect();
    let group = device.create_bind_group(&BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
    (layout, group)
}

impl Pipelines {
    pub fn new(device: &Device) -> Self {
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let view = device.create_buffer(&BufferDescriptor {
            label: None,
            size: size_of::<View>() as u64,
            usage,
            mapped_at_creation: false,
        });
        let shadow_map = texture(device, [SHADOW_TEXELS; 2], DEPTH_FORMAT, 1);
        let (compare, filter) = (Some(CompareFunction::GreaterEqual), FilterMode::Linear);
        let shadow_test = device.create_sampler(&SamplerDescriptor {
            compare,
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        });

        let uniform =
            BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size: None };
        let depths = BindingType::Texture {
            sample_type: TextureSampleType::Depth,
            view_dimension: TextureViewDimension::D2,
            multisampled: false,
        };
        let (view_layout, view_binding) = bind(device, &[(uniform, view.as_entire_binding())]);
        let test = (BindingType::Sampler(SamplerBindingType::Comparison), BindingResource::Sampler(&shadow_test));
        let (shadow_layout, shadow_binding) =
            bind(device, &[(depths, BindingResource::TextureView(&shadow_map)), test]);

        let (module, layouts) =
            (device.create_shader_module(include_wgsl!("scene.wgsl")), [Some(&view_layout), Some(&shadow_layout)]);
        Self {
            by_style: Style::ALL.map(|style| pipeline(device, &module, &layouts, Some(style))),
            shadows: pipeline(device, &module, &layouts[..1], None),
            view,
            shadow_map,
            bindings: [view_binding, shadow_binding],
        }
    }
}

/// Without a style, it draws the shadow map.
fn pipeline(
    device: &Device,
    module: &ShaderModule,
    bind_group_layouts: &[Option<&BindGroupLayout>],
    style: Option<Style>,
) -> RenderPipeline {
    let (vertex, fragment, topology) = match style {
        None => ("cast_shadow", None, PrimitiveTopology::TriangleList),
        Some(Style::Solid | Style::Glass) => ("place_face", Some("shade_face"), PrimitiveTopology::TriangleList),
        Some(_) => ("place_line", Some("shade_line"), PrimitiveTopology::LineList),
    };
    let corners = vertex_attr_array![0 => Float32x3, 1 => Float32x3];
    let instances = vertex_attr_array![2 => Float32x3, 3 => Unorm8x4, 4 => Float32x4, 5 => Float32x3, 6 => Unorm8x4];
    let buffers = [
        Some(VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: VertexStepMode::Vertex,
            attributes: &corners,
        }),
        Some(VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: VertexStepMode::Instance,
            attributes: &instances,
        }),
    ];
    let targets = [Some(ColorTargetState {
        format: COLOUR_FORMAT,
        blend: Some(BlendState::ALPHA_BLENDING),
        write_mask: ColorWrites::COLOR,
    })];
    let is_tested = !matches!(style, Some(Style::LinesBehind | Style::LinesInFront));
    device.create_render_pipeline(&RenderPipelineDescriptor {
        label: Some(vertex),
        layout: Some(&device.create_pipeline_layout(&PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts,
            immediate_size: 0,
        })),
        vertex: VertexState {
            module,
            entry_point: Some(vertex),
            buffers: &buffers,
            compilation_options: Default::default(),
        },
        primitive: PrimitiveState { topology, ..Default::default() },
        depth_stencil: Some(DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(matches!(style, None | Some(Style::Solid))),
            depth_compare: Some(if is_tested { CompareFunction::GreaterEqual } else { CompareFunction::Always }),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: MultisampleState { count: if style.is_some() { SAMPLES } else { 1 }, ..Default::default() },
        fragment: fragment.map(|name| FragmentState {
            module,
            entry_point: Some(name),
            targets: &targets,
            compilation_options: Default::default(),
        }),
        multiview_mask: None,
        cache: None,
    })
}
