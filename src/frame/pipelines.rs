//! The states of the one draw shader. What it outputs is fixed at compile time, so measuring costs nothing when off.

use super::shaders::Slot;
use super::{Method, Target};
use crate::crowd::gpu::Vertex;

/// The counting pass adds up in this: the widest format that every device can blend.
pub(super) const COUNTS_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// What the draw stages bind.
pub(super) const DRAW_SLOTS: [Slot; 9] = {
    use Slot::*;
    [View, Coats, Creatures, Joints, Vertices, Entries, Batches, CountedModel, Pattern]
};

/// Which shells are drawn, and how. The default method uses the first three.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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

/// What fragments write. The debug views come last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Output {
    Picture,
    Counts,
    /// Counts of just the fragments that plain shells discard.
    Discards,
    Shells,
    Levels,
    Boost,
    Lengths,
}

impl Output {
    pub const ALL: [Self; 7] =
        [Self::Picture, Self::Counts, Self::Discards, Self::Shells, Self::Levels, Self::Boost, Self::Lengths];
}

pub(super) fn compile(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    layout: &wgpu::BindGroupLayout,
    target: Target,
    (state, output): (State, Output),
) -> wgpu::RenderPipeline {
    let (vertex, fragment) = state.entry_points();
    let outer = state == State::OuterShells;
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some("pelage draw"),
        bind_group_layouts: &[Some(layout)],
        immediate_size: 0,
    });
    let vertices = [Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &Vertex::ATTRIBUTES,
    })];
    let constants = [("OUTPUT", f64::from(output as u32))];
    let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let (format, blend) = if matches!(output, Output::Counts | Output::Discards) {
        let add =
            wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
        (COUNTS_FORMAT, Some(wgpu::BlendState { color: add, alpha: add }))
    } else {
        (target.color, outer.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING))
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(&format!("pelage {fragment}")),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: options.clone(),
            buffers: if outer { &[] } else { &vertices },
        },
        primitive: wgpu::PrimitiveState {
            cull_mode: (state != State::PlainShells).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            depth_write_enabled: Some(!outer && output != Output::Discards),
            ..depth_test(target)
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: options,
            targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
        }),
        multiview_mask: None,
        cache: None,
    })
}

pub(super) fn depth_test(target: Target) -> wgpu::DepthStencilState {
    use wgpu::CompareFunction::{Greater, Less};
    wgpu::DepthStencilState {
        format: target.depth,
        depth_write_enabled: Some(false),
        depth_compare: Some(if target.reversed_depth { Greater } else { Less }),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

pub(super) fn draw_binding(slot: Slot) -> wgpu::BindGroupLayoutEntry {
    use wgpu::{BindingType, BufferBindingType, ShaderStages};
    let buffer =
        |ty| BindingType::Buffer { ty, has_dynamic_offset: slot == Slot::Batches, min_binding_size: None };
    let (visibility, ty) = match slot {
        Slot::View => (ShaderStages::VERTEX_FRAGMENT, buffer(BufferBindingType::Uniform)),
        Slot::Coats | Slot::Batches => (ShaderStages::VERTEX, buffer(BufferBindingType::Uniform)),
        Slot::CountedModel => (ShaderStages::FRAGMENT, buffer(BufferBindingType::Uniform)),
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
