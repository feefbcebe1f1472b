//! The opaque draws of a frame. They follow from the models in use, never from how many creatures there are.

use std::cmp::Reverse;

use super::pipelines::{State, Variant};
use super::{Method, gpu};
use crate::Crowd;
use crate::coat::Kind;
use crate::crowd::{Features, UsedLevel};

/// For each kind of coat: distant or not, and mirrored or not. See `batch_of` in `work.wgsl`.
pub(super) const BATCHES_PER_KIND: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Draw {
    pub level: UsedLevel,
    pub distant: bool,
    pub variant: Variant,
    /// Of its batch, in bytes.
    pub offset: u32,
}

/// Every draw gets the features in `all`.
pub(super) fn draws(crowd: &Crowd, method: Method, view: &gpu::View, all: Features) -> Vec<Draw> {
    let model = |level: UsedLevel| &crowd.arrays.models[level.model_index as usize];
    let draw = |level: UsedLevel, distant: bool| {
        let kind = level.kind.min(Kind::ALL[view.kinds as usize - 1]);
        let batch = BATCHES_PER_KIND * (level.index * view.kinds + kind as u32)
            + 2 * u32::from(distant)
            + u32::from(level.mirrored != (view.mirrored != 0));
        let bald = method == Method::Adaptive && model(level).longest_fur == 0.0;
        let state = if bald { State::Skin } else { State::opaque(method, distant) };
        let variant = Variant::new(state, kind, all | level.features);
        Draw { level, distant, variant, offset: batch * size_of::<gpu::Batch>() as u32 }
    };
    let levels = crowd.used_levels().filter(|level| level.detail == 0 || !method.uses_plain_shells());
    let mut draws = Vec::new();
    for level in levels {
        let may_be_distant = method == Method::Adaptive && level.kind != Kind::Mapped;
        // The margin is for the GPU's rounding.
        let must_be_distant = may_be_distant && 0.999 * level.error_cells > view.distant_error;
        draws.extend((!must_be_distant).then(|| draw(level, false)));
        draws.extend(may_be_distant.then(|| draw(level, true)));
    }
    // Without fur, all kinds share a batch. The draw that is kept for it must have stone if any has.
    draws.sort_by_key(|draw| (draw.offset, Reverse(draw.variant)));
    draws.dedup_by_key(|draw| draw.offset);
    // Finer meshes are nearer, and drawn first they hide the rest. One too simple to have levels is likely a lawn.
    let is_simple = |draw: &Draw| model(draw.level).level_count == 1;
    let triangles = |draw: &Draw| crowd.arrays.levels[draw.level.index as usize].index_count;
    draws.sort_by_key(|draw| (is_simple(draw), draw.variant, Reverse(triangles(draw)), draw.offset));
    draws
}
