//! The opaque draws of a frame. They follow from the models in use, never from how many creatures there are.

use std::cmp::Reverse;

use super::pipelines::State;
use super::{Method, gpu};
use crate::Crowd;
use crate::crowd::UsedLevel;

/// Distant or not, and mirrored or not: see `batch_of` in `work.wgsl`.
pub(super) const BATCHES_PER_LEVEL: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Draw {
    pub level: UsedLevel,
    pub state: State,
    /// Of its batch, in bytes.
    pub offset: u32,
}

pub(super) fn draws(crowd: &Crowd, method: Method, view_mirrors: bool) -> Vec<Draw> {
    let draw = |level: UsedLevel, distant: bool| {
        let batch = BATCHES_PER_LEVEL * level.index
            + 2 * u32::from(distant)
            + u32::from(level.mirrored != view_mirrors);
        Draw { level, state: State::opaque(method, distant), offset: batch * size_of::<gpu::Batch>() as u32 }
    };
    let mut levels: Vec<_> =
        crowd.used_levels().filter(|level| level.detail == 0 || !method.uses_plain_shells()).collect();
    // Finer meshes are nearer, and drawn first they hide the rest.
    levels.sort_by_key(|level| Reverse(crowd.arrays.levels[level.index as usize].index_count));
    let ranges: &[bool] = if method == Method::Adaptive { &[false, true] } else { &[false] };
    ranges.iter().flat_map(|&distant| levels.iter().map(move |&level| draw(level, distant))).collect()
}
