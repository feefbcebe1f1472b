//! The pipelines and the strand pattern: all that views have in common.

use std::sync::{Arc, OnceLock};

use wgpu::util::DeviceExt;

use super::shaders::{self, Slot};
use super::stages::STAGES;
use super::{Method, Target};
use crate::Result;
use crate::coat::pattern;
use crate::crowd::gpu::Vertex;
use crate::error::ensure;

/// What the draw stages bind.
pub(super) const DRAW_SLOTS: [Slot; 8] = {
    use Slot::*;
    [View, Coats, Creatures, Joints, Vertices, Entries, Batches, Pattern]
};

/// Pipelines for one kind of [`Target`]. Make one at start-up, and [views](crate::View) from it.
#[derive(Clone)]
pub struct Renderer(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub pattern: wgpu::TextureView,
    pub stages: [wgpu::ComputePipeline; STAGES.len()],
    pub draw_layout: wgpu::BindGroupLayout,
    draw_module: wgpu::ShaderModule,
    pub target: Target,
    states: [OnceLock<wgpu::RenderPipeline>; 5],
}

/// The states of the one draw shader. The default method uses the first three.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    InnerShell,
    DistantShell,
    OuterShells,
    PlainShells,
    Skin,
}

impl State {
    pub fn opaque(method: Method, distant: bool) -> Self {
        match method {
            Method::Adaptive if distant => Self::DistantShell,
            Method::Adaptive => Self::InnerShell,
            Method::Classic | Method::Reference => Self::PlainShells,
            Method::Bare => Self::Skin,
        }
    }

    fn entry_points(self) -> (&'static str, &'static str) {
        match self {
            Self::InnerShell => ("inner_shell", "fill_coat"),
            Self::DistantShell => ("distant_shell", "fill_distant"),
            Self::OuterShells => ("outer_shell", "fill_gap"),
            Self::PlainShells => ("plain_shell", "cut_out"),
            Self::Skin => ("plain_shell", "bare_skin"),
        }
    }
}

impl Renderer {
    /// Compiles the shaders. The device needs no optional feature, and no limit above the defaults.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, target: Target) -> Result<Self> {
        let color = target.color.guaranteed_format_features(device.features());
        let blendable = color.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE)
            && color.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
            && target.color.has_color_aspect();
        ensure!(blendable, "{:?} is not a colour format that can be drawn to with blending", target.color);
        ensure!(target.depth.has_depth_aspect(), "{:?} is not a depth format", target.depth);

        let module = |label, source: String| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
        };
        let cull_module = module("pelage cull", shaders::cull());
        let stages = STAGES.map(|stage| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&format!("pelage {}", stage.entry_point)),
                layout: None,
                module: &cull_module,
                entry_point: Some(stage.entry_point),
                compilation_options: Default::default(),
                cache: None,
            })
        });
        let shared = Shared {
            device: device.clone(),
            queue: queue.clone(),
            pattern: pattern_texture(device, queue),
            stages,
            draw_layout: device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some("pelage draw"),
                entries: &DRAW_SLOTS.map(draw_binding),
            }),
            draw_module: module("pelage draw", shaders::draw()),
            target,
            states: Default::default(),
        };
        // The default method must not stall the first frame. The others are compiled if they are used.
        for state in [State::InnerShell, State::DistantShell, State::OuterShells] {
            shared.pipeline(state);
        }
        Ok(Self(Arc::new(shared)))
    }
}

impl Shared {
    pub fn pipeline(&self, state: State) -> &wgpu::RenderPipeline {
        self.states[state as usize].get_or_init(|| self.compile(state))
    }

    fn compile(&self, state: State) -> wgpu::RenderPipeline {
        let (vertex, fragment) = state.entry_points();
        let outer = state == State::OuterShells;
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("pelage draw"),
            bind_group_layouts: &[Some(&self.draw_layout)],
            immediate_size: 0,
        });
        let vertices = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &Vertex::ATTRIBUTES,
        })];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("pelage {fragment}")),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.draw_module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: if outer { &[] } else { &vertices },
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: (state != State::PlainShells).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: self.target.depth,
                depth_write_enabled: Some(!outer),
                depth_compare: Some(if self.target.reversed_depth {
                    wgpu::CompareFunction::Greater
                } else {
                    wgpu::CompareFunction::Less
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &self.draw_module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format: self.target.color,
                    blend: outer.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn draw_binding(slot: Slot) -> wgpu::BindGroupLayoutEntry {
    use wgpu::{BindingType, BufferBindingType, ShaderStages};
    let buffer =
        |ty| BindingType::Buffer { ty, has_dynamic_offset: slot == Slot::Batches, min_binding_size: None };
    let (visibility, ty) = match slot {
        Slot::View => (ShaderStages::VERTEX_FRAGMENT, buffer(BufferBindingType::Uniform)),
        Slot::Coats | Slot::Batches => (ShaderStages::VERTEX, buffer(BufferBindingType::Uniform)),
        Slot::Pattern => {
            let sample_type = wgpu::TextureSampleType::Uint;
            let view_dimension = wgpu::TextureViewDimension::D3;
            (
                ShaderStages::FRAGMENT,
                BindingType::Texture { sample_type, view_dimension, multisampled: false },
            )
        }
        _ => (ShaderStages::VERTEX, buffer(BufferBindingType::Storage { read_only: true })),
    };
    wgpu::BindGroupLayoutEntry { binding: slot as u32, visibility, ty, count: None }
}

fn pattern_texture(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("pelage pattern"),
        size: wgpu::Extent3d {
            width: pattern::SIDE,
            height: pattern::SIDE,
            depth_or_array_layers: pattern::SIDE,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D3,
        format: wgpu::TextureFormat::R32Uint,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture = device.create_texture_with_data(
        queue,
        &descriptor,
        Default::default(),
        pattern::bake().as_flattened(),
    );
    texture.create_view(&Default::default())
}
