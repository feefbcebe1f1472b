//! The compute stages, in the order that they run.

use std::mem::offset_of;

use super::gpu;
use super::shaders::Slot::{self, *};

pub(super) struct Stage {
    pub entry_point: &'static str,
    /// Each stage binds only what it uses, to stay within eight storage buffers.
    pub slots: &'static [Slot],
    pub size: Size,
}

pub(super) enum Size {
    PerCreature,
    Groups(u32),
    /// Read from this offset in the tally.
    Indirect(usize),
}

/// How many of the stages every method needs. The rest make outer shells.
pub(super) const BATCHING: usize = 3;

pub(super) const STAGES: [Stage; 7] = [
    Stage {
        entry_point: "cull",
        slots: &[View, Coats, Creatures, Poses, Models, Levels, Picks, Batches, Tally],
        size: Size::PerCreature,
    },
    Stage { entry_point: "plan", slots: &[View, Levels, Batches, Tally], size: Size::Groups(1) },
    Stage {
        entry_point: "scatter",
        slots: &[View, Picks, Batches, Entries, Tally, Near],
        size: Size::PerCreature,
    },
    Stage {
        entry_point: "rank",
        slots: &[Levels, Picks, Entries, Tally, Near],
        size: Size::Groups(gpu::MAX_NEAR as u32 / gpu::GROUP_SIZE),
    },
    Stage {
        entry_point: "graze",
        slots: &[View, Coats, Creatures, Joints, Vertices, Indices, Near, Masks],
        size: Size::Indirect(offset_of!(gpu::Tally, graze_dispatch)),
    },
    Stage { entry_point: "place", slots: &[View, Tally, Near, Masks, Offsets], size: Size::Groups(1) },
    Stage {
        entry_point: "emit",
        slots: &[Indices, Near, Masks, Offsets, Stream],
        size: Size::Indirect(offset_of!(gpu::Tally, emit_dispatch)),
    },
];
