//! What fur is like: its settings, and the pattern of strands that all coats share.

pub(crate) mod pattern;

use crate::Result;
use crate::error::ensure;

/// A kind of fur. Lengths are in the model's own metres. `h` is the height in the coat, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coat {
    /// The length of a strand where the model's fur length is 1. From 0 (bald) to 10.
    pub length: f32,
    /// Strand cells to the metre. From 1 to 10,000.
    pub density: f32,
    /// A strand's radius at the root, in cells. From 0.05 to 0.7.
    pub thickness: f32,
    /// Strands sag by `droop · h²` of their length. From 0 to 1.
    pub droop: f32,
    /// A wind of strength 1 moves strands by `sway · h²` of their length. From 0 to 1.
    pub sway: f32,
    /// Multiplies the albedo at the skin. From 0 to 2.
    pub root_shade: f32,
    /// Multiplies the albedo at the tips. From 0 to 2.
    pub tip_shade: f32,
}

impl Coat {
    /// Short, dense and soft: the classic shell fur.
    pub const PLUSH: Self = Self {
        length: 0.028,
        density: 420.0,
        thickness: 0.55,
        droop: 0.35,
        sway: 0.25,
        root_shade: 0.62,
        tip_shade: 1.12,
    };

    /// Every preset, by name.
    pub const PRESETS: &[(&str, Self)] = &[("plush", Self::PLUSH)];

    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<()> {
        for (name, value, least, most) in [
            ("length", self.length, 0.0, 10.0),
            ("density", self.density, 1.0, 10_000.0),
            ("thickness", self.thickness, 0.05, 0.7),
            ("droop", self.droop, 0.0, 1.0),
            ("sway", self.sway, 0.0, 1.0),
            ("root_shade", self.root_shade, 0.0, 2.0),
            ("tip_shade", self.tip_shade, 0.0, 2.0),
        ] {
            ensure!(
                (least..=most).contains(&value),
                "a coat's {name} must be from {least} to {most}, not {value}"
            );
        }
        Ok(())
    }
}

impl Default for Coat {
    fn default() -> Self {
        Self::PLUSH
    }
}
