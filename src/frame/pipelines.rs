//! The states of the one draw shader. What it outputs is fixed at compile time, so measuring costs nothing when off.

use super::renderer::Shared;
use super::shaders::Fragment;
use super::{Edges, Method, Target};
use crate::coat::Kind;
use crate::crowd::Features;
use crate::crowd::gpu::Vertex;

/// The counting pass adds up in this: the widest format that every device can blend.
pub(super) const COUNTS_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// Which shells are drawn, and how. The default method uses the first three.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// One of the shader's specialisations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Variant {
    pub state: State,
    pub kind: Kind,
    pub features: Features,
}

impl Variant {
    /// The least that draws a coat of `kind` in that state.
    pub fn new(state: State, kind: Kind, features: Features) -> Self {
        let kind = if features.wet { kind.max(Kind::Styled) } else { kind };
        let kind = match state {
            State::Skin => Kind::Plain,
            State::DistantShell => kind.min(Kind::Styled),
            _ => kind,
        };
        Self { state, kind, features }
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
        self.hook_layout.is_some()
            && (self.is_lit(output) || self.sources.deformation.is_some() || self.sources.water.is_some())
    }

    pub(super) fn compile(
        &self,
        Variant { state, kind, features }: Variant,
        output: Output,
        fog: bool,
    ) -> wgpu::RenderPipeline {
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
            ("KIND", kind as u32),
            ("TEXTURED", features.textured.into()),
            ("MASKED", features.masked.into()),
            ("RIDERS", features.riders.into()),
            ("STONE", features.stone.into()),
            ("WET", features.wet.into()),
            ("SHEARED", features.sheared.into()),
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
        let hooks = self.hook_layout.as_ref().filter(|_| self.draw_binds_hooks(output));
        let cuts_out = dithered || features.masked || state == State::PlainShells;
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("pelage {fragment}")),
            layout: Some(&self.pipeline_layout(&self.draw_layout, hooks)),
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
