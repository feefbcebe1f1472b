//! Temporal anti-aliasing: where each frame samples its pixels, and the history that they are averaged into.

use pelage::glam::{UVec2, Vec2, vec2};
use pelage::wgpu::{CommandEncoder, TextureView};

use crate::common::pipelines::Filter;
use crate::common::{Gpu, HDR, PICTURE};

/// The R2 sequence's step, which spreads any run of frames evenly over a pixel.
const JITTER_STEP: Vec2 = vec2(0.754_877_7, 0.569_840_3);

pub struct Taa {
    /// The average so far, for display.
    pub picture: TextureView,
    /// The last average, and room for the next.
    history: [TextureView; 2],
    resolve: Filter,
    present: Filter,
    /// From 0 to 1 across a pixel.
    sample: Vec2,
}

impl Taa {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        Self {
            picture: gpu.attachment(PICTURE, size),
            history: [HDR; 2].map(|format| gpu.attachment(format, size)),
            resolve: Filter::new(gpu, include_str!("resolve.wgsl"), HDR),
            present: Filter::new(gpu, include_str!("present.wgsl"), PICTURE),
            sample: Vec2::splat(0.5),
        }
    }

    /// How far to shift the next frame, in pixels.
    pub fn jitter(&self) -> Vec2 {
        self.sample - 0.5
    }

    pub fn resolve(
        &mut self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        [color, motion, depth]: [&TextureView; 3],
    ) {
        let [last, next] = &self.history;
        self.resolve.run(gpu, encoder, &[color, motion, depth, last], next);
        self.present.run(gpu, encoder, &[next], &self.picture);
        self.history.reverse();
        self.sample = (self.sample + JITTER_STEP).fract();
    }
}
