//! The states of the one draw shader. What it outputs is fixed at compile time, so measuring costs nothing when off.

use super::renderer::Shared;
use super::shaders::{Fragment, Slot};
use super::{Edges, Method, Target};
use crate::crowd::gpu::Vertex;

/// The counting pass adds up in this: the widest format that every device can blend.
pub(super) const COUNTS_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// What the draw stages bind.
pub(super) const DRAW_SLOTS: [Slot; 10] = {
    use Slot::*;
    [View, Coats, Creatures, Joints, Vertices, Entries, Poses, Batches, CountedModel, Pattern]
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
    Depth,
    Motion,
    Shells,
    Levels,
    Boost,
    Lengths,
}

impl Output {
    pub const ALL: [Self; 9] = [
        Self::Picture,
        Self::Counts,
        Self::Discards,
        Self::Depth,
        Self::Motion,
        Self::Shells,
        Self::Levels,
        Self::Boost,
        Self::Lengths,
    ];
}

impl Shared {
    /// Whether the lighting hook runs. A G-buffer takes debug views through it too.
    fn is_lit(&self, output: Output) -> bool {
        !matches!(output, Output::Counts | Output::Discards | Output::Depth | Output::Motion)
    }

    /// Depth passes leave the host's group out if they can, since it may hold their own attachment.
    pub(super) fn draw_binds_hooks(&self, output: Output) -> bool {
        self.hook_layout.is_some() && (self.is_lit(output) || self.sources.deformation.is_some())
    }

    pub(super) fn compile(&self, state: State, output: Output, fog: bool) -> wgpu::RenderPipeline {
        let (vertex, fragment) = state.entry_points();
        let (outer, counting) =
            (state == State::OuterShells, matches!(output, Output::Counts | Output::Discards));
        let dithered = outer && !counting && self.edges != Edges::Blended;
        let samples = if counting { 1 } else { self.target.samples };
        let lit = self.is_lit(output);
        let unmasked = if lit && self.sources.gbuffer { Fragment::GBuffer } else { Fragment::Color };
        let module = self.draw_module(
            if dithered && unmasked == Fragment::Color { Fragment::Masked } else { unmasked },
            lit,
        );
        let constants = [
            ("OUTPUT", output as u32),
            ("DITHERED", dithered.into()),
            ("SAMPLES", samples),
            ("FOG", fog.into()),
        ];
        let constants = constants.map(|(name, value)| (name, f64::from(value)));
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let vertices = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &Vertex::ATTRIBUTES,
        })];
        let writes_depth =
            if outer { dithered && self.edges == Edges::Opaque } else { output != Output::Discards };
        let targets = self.color_targets(output, outer && !dithered);
        let cuts_out = dithered || state == State::PlainShells;
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("pelage {fragment}")),
            layout: Some(&self.pipeline_layout(&self.draw_layout, self.draw_binds_hooks(output))),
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
                depth_write_enabled: Some(writes_depth),
                ..depth_test(self.target)
            }),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: (cuts_out || !targets.is_empty()).then_some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: options,
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    fn color_targets(&self, output: Output, blended: bool) -> Vec<Option<wgpu::ColorTargetState>> {
        let add =
            wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
        let (formats, blend) = match output {
            Output::Counts | Output::Discards => {
                (&[Some(COUNTS_FORMAT)][..], Some(wgpu::BlendState { color: add, alpha: add }))
            }
            Output::Depth => (&[][..], None),
            Output::Motion => (&[self.target.motion][..], None),
            _ => (self.target.colors(), blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
        };
        formats
            .iter()
            .map(|format| format.map(|format| wgpu::ColorTargetState { blend, ..format.into() }))
            .collect()
    }
}

/// Equal depth passes, so that colour can follow a prepass.
pub(super) fn depth_test(target: Target) -> wgpu::DepthStencilState {
    use wgpu::CompareFunction::{GreaterEqual, LessEqual};
    wgpu::DepthStencilState {
        format: target.depth,
        depth_write_enabled: Some(false),
        depth_compare: Some(if target.reversed_depth { GreaterEqual } else { LessEqual }),
        stencil: Default::default(),
        bias: target.depth_bias,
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

pub(super) fn compute_binding(slot: Slot) -> wgpu::BindGroupLayoutEntry {
    use Slot::*;
    let read_only = matches!(slot, Creatures | Joints | Vertices | Poses | Models | Levels | Indices);
    let ty = match slot {
        View | Coats => wgpu::BufferBindingType::Uniform,
        _ => wgpu::BufferBindingType::Storage { read_only },
    };
    let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    wgpu::BindGroupLayoutEntry {
        binding: slot as u32,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty,
        count: None,
    }
}
