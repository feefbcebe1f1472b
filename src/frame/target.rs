//! The host's passes, as far as pipelines must know them.

use wgpu::{TextureFormat, TextureFormatFeatureFlags};

use crate::Result;
use crate::error::ensure;

/// The attachments of the passes that the host will draw in. Start from a constructor, and change fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// The colour formats: one, several for a [G-buffer](crate::Lighting::GBuffer), or none for a shadow map.
    /// Shading is linear, so a picture wants an sRGB or a float format.
    pub colors: [Option<TextureFormat>; 8],
    /// The depth format.
    pub depth: TextureFormat,
    /// Whether depth is 1 at the near plane and 0 at the far one.
    pub reversed_depth: bool,
    /// Added to depth, as a shadow map may want.
    pub depth_bias: wgpu::DepthBiasState,
    /// Samples for each pixel: 1 or 4.
    pub samples: u32,
    /// How the outline is softened. `None` takes the first of [`Edges`] that suits the rest.
    pub edges: Option<Edges>,
    /// Makes [`View::draw_prepass`](crate::View::draw_prepass) write motion vectors in this format.
    pub motion: Option<TextureFormat>,
}

/// How the outer shells, which cover only part of a pixel, reach the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    /// They cover some of each pixel's samples, in `draw_blended`. The default with MSAA.
    Coverage,
    /// They are blended, in `draw_blended`. The default for one colour format that can blend.
    Blended,
    /// They are dithered and write depth, in `draw_opaque`. For hosts that average frames, and deferred ones.
    Opaque,
}

impl Target {
    /// One colour attachment and a depth attachment, without MSAA.
    pub const fn new(color: TextureFormat, depth: TextureFormat) -> Self {
        let mut target = Self::shadow(depth);
        target.colors[0] = Some(color);
        target
    }

    /// Depth alone. Its views draw only the bodies, whatever their method.
    pub const fn shadow(depth: TextureFormat) -> Self {
        let depth_bias = wgpu::DepthBiasState { constant: 0, slope_scale: 0.0, clamp: 0.0 };
        Self {
            colors: [None; 8],
            depth,
            reversed_depth: false,
            depth_bias,
            samples: 1,
            edges: None,
            motion: None,
        }
    }

    /// Adds a colour attachment after the others, for a G-buffer. There is room for eight.
    pub fn with_color(mut self, color: TextureFormat) -> Self {
        self.colors.iter_mut().filter(|slot| slot.is_none()).take(1).for_each(|slot| *slot = Some(color));
        self
    }

    pub(super) fn colors(&self) -> &[Option<TextureFormat>] {
        &self.colors[..self.colors.iter().rposition(Option::is_some).map_or(0, |last| last + 1)]
    }

    /// Whether the first attachment can show the heat map.
    pub(super) fn takes_floats(&self) -> bool {
        matches!(
            self.colors[0].and_then(|color| color.sample_type(None, None)),
            Some(wgpu::TextureSampleType::Float { .. })
        )
    }

    pub(super) fn is_shadow(&self) -> bool {
        self.colors().is_empty()
    }

    /// The most that storing a depth can move it, beyond a share of its closeness.
    pub(super) fn depth_step(&self) -> f32 {
        match self.depth {
            TextureFormat::Depth16Unorm => 2.0 / 65_535.0,
            TextureFormat::Depth32Float | TextureFormat::Depth32FloatStencil8 if self.reversed_depth => 0.0,
            _ => 8.0 * f32::EPSILON,
        }
    }

    /// Such a bias could bring a creature out from behind anything.
    pub(super) fn is_biased_to_eye(&self) -> bool {
        let wgpu::DepthBiasState { constant, slope_scale, .. } = self.depth_bias;
        let towards = if self.reversed_depth { 1.0 } else { -1.0 };
        towards * constant as f32 > 0.0 || towards * slope_scale > 0.0
    }

    /// Settles the edges, or says why the target cannot be drawn to.
    pub(super) fn check(&self, device: &wgpu::Device, gbuffer: bool) -> Result<Edges> {
        ensure!(self.depth.has_depth_aspect(), "{:?} is not a depth format", self.depth);
        ensure!(matches!(self.samples, 1 | 4), "samples must be 1 or 4, not {}", self.samples);
        ensure!(gbuffer || self.colors().len() <= 1, "several colour attachments need Lighting::GBuffer");
        ensure!(self.motion.is_none() || !self.is_shadow(), "a shadow target has no motion vectors");
        ensure!(!gbuffer || self.samples == 1, "a G-buffer cannot be multisampled");
        let flags = |format: TextureFormat| format.guaranteed_format_features(device.features()).flags;
        let blends = !gbuffer
            && self.colors[0]
                .is_some_and(|color| flags(color).contains(TextureFormatFeatureFlags::BLENDABLE));
        let suits = |edges: &Edges| match edges {
            Edges::Coverage => self.samples > 1,
            Edges::Blended => blends,
            Edges::Opaque => true,
        };
        let edges =
            self.edges.or([Edges::Coverage, Edges::Blended].into_iter().find(suits)).unwrap_or(Edges::Opaque);
        ensure!(
            suits(&edges),
            "{edges:?} edges do not suit {:?} with {} samples",
            self.colors(),
            self.samples
        );
        Ok(edges)
    }
}
