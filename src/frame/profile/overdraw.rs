//! What the counting pass found.

use crate::ModelId;
use crate::frame::gpu;
use crate::frame::readback::Readback;

/// Counts of fragments.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Fragments {
    /// Those that pass the depth test when they are drawn, against the crowd's own depth. Of the fragments
    /// that plain shells cut out, only those in front of the finished picture count.
    pub shaded: u64,
    /// Those of them that change their pixel.
    pub kept: u64,
    /// The rest: cut out, or wholly transparent.
    pub discarded: u64,
    /// The samples of the strand pattern that they all take.
    pub samples: u64,
}

/// How much of a frame's shading was spent on pixels that had been shaded already.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overdraw {
    /// Of the whole crowd.
    pub fragments: Fragments,
    /// Of each model that has creatures.
    pub species: Vec<(ModelId, Fragments)>,
    /// Pixels with at least one fragment shaded.
    pub covered_pixels: u32,
    /// The most fragments shaded for one pixel. Counts are exact up to 2,048 a pixel.
    pub peak: u32,
}

impl Overdraw {
    /// Fragments shaded for each covered pixel, or 0 if none is covered.
    pub fn mean(&self) -> f32 {
        self.fragments.shaded as f32 / self.covered_pixels.max(1) as f32
    }
}

pub(super) struct PendingOverdraw {
    pub readback: Readback,
    /// Each model, with its place in the sums.
    pub models: Vec<(u32, ModelId)>,
}

impl PendingOverdraw {
    pub fn get(&self) -> Option<Overdraw> {
        let fragments =
            |[shaded, kept, samples]: [u64; 3]| Fragments { shaded, kept, discarded: shaded - kept, samples };
        let (mut overdraw, mut totals) = (Overdraw::default(), [0; 3]);
        for &(index, model) in &self.models {
            let sums: gpu::Sums = self.readback.get(0, index as usize * size_of::<gpu::Sums>())?;
            let own = [sums.shaded, sums.kept.min(sums.shaded), sums.samples].map(u64::from);
            totals = std::array::from_fn(|i| totals[i] + own[i]);
            overdraw.species.push((model, fragments(own)));
            (overdraw.covered_pixels, overdraw.peak) = (sums.covered, sums.peak);
        }
        Some(Overdraw { fragments: fragments(totals), ..overdraw })
    }
}
