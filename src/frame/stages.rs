//! The compute stages, in the order that they run.

use std::mem::offset_of;

use super::gpu;
use super::slots::Slot::{self, *};

pub(super) struct Stage {
    pub purpose: Purpose,
    pub entry_point: &'static str,
    pub size: Size,
    /// Each stage binds only what it uses, to stay within eight storage buffers.
    pub slots: &'static [Slot],
}

/// Stages that always run together. `plan.rs` puts these in passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Purpose {
    Measure,
    Cull,
    ListAll,
    ListEarly,
    /// They bind the host's depth as a second group.
    Occlude,
    ListLate,
    Batch,
    Graze,
    Budget,
}

pub(super) enum Size {
    PerCreature,
    GroupPerCoat,
    Groups(u32),
    /// Read from this offset in the tally.
    Indirect(usize),
}

const PER_NEAR_CREATURE: Size = Size::Groups(gpu::MAX_NEAR as u32 / gpu::GROUP_SIZE);
const PER_VERTEX: Size = Size::Indirect(offset_of!(gpu::Tally, vertex_dispatch));
const PER_TRIANGLE: Size = Size::Indirect(offset_of!(gpu::Tally, graze_dispatch));
const PER_WORD: Size = Size::Indirect(offset_of!(gpu::Tally, emit_dispatch));

const fn on_demand(stage: usize) -> Size {
    Size::Indirect(offset_of!(gpu::Tally, on_demand) + stage * size_of::<[u32; 3]>())
}

#[rustfmt::skip]
pub(super) const STAGES: [Stage; 20] = {
    use {Purpose::*, Size::*};
    const fn stage(purpose: Purpose, entry_point: &'static str, size: Size, slots: &'static [Slot]) -> Stage {
        Stage { purpose, entry_point, size, slots }
    }
    [
        stage(Measure, "measure", GroupPerCoat, &[Coats, Pattern, Maps, NewProfiles]),
        stage(Cull, "cull", PerCreature, &[View, Coats, Creatures, Poses, Models, Levels, Picks, Tally, Steering]),
        stage(ListAll, "list_all", PerCreature, &[View, Picks, Batches]),
        stage(ListEarly, "list_early", PerCreature, &[View, Picks, Batches]),
        stage(Occlude, "glance", PerCreature, &[View, Coats, Creatures, Poses, Models, Levels, Picks, Tally]),
        stage(Occlude, "tile", on_demand(0), &[View]),
        stage(Occlude, "coarsen", on_demand(1), &[View]),
        stage(Occlude, "scrutinize", on_demand(2), &[View, Coats, Creatures, Poses, Models, Levels, Picks]),
        stage(ListLate, "list_late", PerCreature, &[View, Picks, Batches, Tally]),
        stage(Batch, "plan", Groups(1), &[View, Levels, Batches, Tally]),
        stage(Batch, "scatter", PerCreature, &[View, Picks, Batches, Entries, Tally, Near]),
        stage(Graze, "rank", PER_NEAR_CREATURE, &[View, Levels, Picks, Entries, Tally, Near]),
        stage(Graze, "graze_vertices", PER_VERTEX, &[View, Coats, Profiles, Maps, Creatures, Poses, Joints, Vertices, Near, Needs]),
        stage(Graze, "graze_triangles", PER_TRIANGLE, &[Indices, Near, Needs, Masks]),
        stage(Graze, "count", PER_WORD, &[Near, Masks, Offsets]),
        stage(Graze, "place", Groups(1), &[View, Tally, Near, Offsets]),
        stage(Graze, "emit", PER_WORD, &[Indices, Near, Needs, Masks, Offsets, Stream, NewFins]),
        stage(Budget, "survey_creatures", PerCreature, &[View, Coats, Creatures, Poses, Models, Levels, Picks, Tally, Survey]),
        stage(Budget, "survey_triangles", PER_TRIANGLE, &[View, Coats, Profiles, Maps, Creatures, Poses, Joints, Vertices, Indices, Near, Masks, Survey]),
        stage(Budget, "steer", Groups(1), &[View, Survey, Steering]),
    ]
};
