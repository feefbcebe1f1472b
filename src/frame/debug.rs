//! Views that show a measure in place of the picture.

use super::pipelines::Output;

/// Nine colours from cold to hot, in linear RGB.
pub(super) const RAMP: [[f32; 3]; 9] = [
    [0.01, 0.01, 0.015],
    [0.02, 0.07, 0.5],
    [0.0, 0.45, 0.6],
    [0.08, 0.6, 0.06],
    [0.9, 0.8, 0.02],
    [0.95, 0.27, 0.01],
    [0.7, 0.01, 0.02],
    [0.75, 0.05, 0.7],
    [1.0, 1.0, 1.0],
];

/// A measure to show in place of the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugView {
    /// Fragments shaded for each pixel. It covers the whole viewport.
    Overdraw,
    /// The shells that each creature may have at its distance, the innermost included.
    Shells,
    /// Each creature's mesh level.
    Level,
    /// The outer shells that grazing adds at each point.
    Grazing,
    /// The length of the fur at each point, in millimetres.
    FurLength,
}

impl DebugView {
    /// Every debug view.
    pub const ALL: [Self; 5] = [Self::Overdraw, Self::Shells, Self::Level, Self::Grazing, Self::FurLength];

    /// The name in lower case.
    pub fn name(self) -> &'static str {
        ["overdraw", "shells", "level", "grazing", "fur-length"][self as usize]
    }

    /// What the legend's numbers count.
    pub fn unit(self) -> &'static str {
        ["fragments a pixel", "shells", "mesh level", "shells added", "mm of fur"][self as usize]
    }

    /// Values with their colours in linear RGB. The last stands for anything higher too.
    pub fn legend(self) -> [(u32, [f32; 3]); RAMP.len()] {
        let doubles = !matches!(self, Self::Level | Self::Grazing);
        std::array::from_fn(|stop| (if doubles { (1 << stop) / 2 } else { stop as u32 }, RAMP[stop]))
    }

    pub(super) fn output(self) -> Output {
        [Output::Picture, Output::Shells, Output::Levels, Output::Boost, Output::Lengths][self as usize]
    }
}
