//! What fur is like: its settings, presets and maps, and the pattern of strands that all coats share.

mod maps;
pub(crate) mod pattern;
mod presets;

use std::ops::RangeInclusive;
use std::slice;

use glam::Vec3;
pub use maps::{Map, Maps};

use crate::Result;
use crate::error::ensure;

/// A kind of fur. Start from a preset, and see `docs/coats.md` for a picture of each setting.
///
/// Lengths are in the model's own metres. `h` runs along a strand, from 0 at the skin to 1 at the tip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coat {
    /// Where strands stand.
    pub pattern: Pattern,
    /// The length of a strand where the model's fur length is 1. From 0 (bald) to 10.
    pub length: f32,
    /// Strand cells to the metre, or to the UV unit for a pattern in UV space. From 1 to 10,000.
    pub density: f32,
    /// A strand's radius at the root, in cells. From 0.05 to 1.
    pub thickness: f32,
    /// A strand's point at `h` stands at `h^spread` of its length, so under 1 tips are round. From 0.3 to 3.
    pub spread: f32,
    /// Each strand, or each clump, is shorter by up to this share. From 0 to 1.
    pub uneven: f32,

    /// How flat the fur lies along the model's comb direction. From 0 to 1.
    pub comb: f32,
    /// How far strands gather towards the middle of their clump. From 0 to 1.
    pub clumping: f32,
    /// The distance between clumps, in metres, or in UV units for a pattern in UV space. From 0.001 to 1.
    pub clump_size: f32,
    /// The radius of a curl, as a share of `clump_size`. From 0 to 0.5.
    pub curl: f32,
    /// Turns of a curl along a strand. From 0 to 4.
    pub curl_turns: f32,
    /// The share of clumps that have a guard hair. From 0 to 1.
    pub guard_hairs: f32,
    /// The length of all but the guard hairs, as a share of `length`. From 0.2 to 1.
    pub undercoat: f32,

    /// Multiplies the light at the skin. From 0 to 2.
    pub root_shade: f32,
    /// Multiplies the light at the tips. From 0 to 2.
    pub tip_shade: f32,
    /// Shade and colour go from root to tip as `h^shade_exponent`. From 0.2 to 4.
    pub shade_exponent: f32,
    /// Multiplies the albedo at the skin, in linear RGB. Each from 0 to 4.
    pub root_color: Vec3,
    /// Multiplies the albedo at the tips, in linear RGB. Each from 0 to 4.
    pub tip_color: Vec3,
    /// Takes the hue out of the model's paint, and leaves its markings. From 0 to 1.
    pub bleach: f32,
    /// How much strands and clumps differ in brightness. From 0 to 1.
    pub variation: f32,

    /// The strength of the two highlights along strands. From 0 to 1.
    pub shine: f32,
    /// The width of those highlights. From 0.1 to 1.
    pub roughness: f32,
    /// How much the outline glows, most of all when lit from behind. From 0 to 1.
    pub rim: f32,
    /// How much direct light fades on its way down through the coat. From 0 to 1.
    pub self_shadow: f32,
    /// Blends from Lambert's light to half-Lambert, which reaches all round. From 0 to 1.
    pub half_lambert: f32,

    /// Strands sag by `droop · h²` of their length. From 0 to 1.
    pub droop: f32,
    /// A wind of strength 1 makes strands flutter by `sway · h²` of their length. From 0 to 1.
    pub sway: f32,
    /// How far gusts blow strands downwind. From 0 to 1.
    pub gusts: f32,
    /// How far strands trail behind a moving body: see [`Crowd::advance`](crate::Crowd::advance). From 0 to 1.
    pub lag: f32,

    /// How much water shortens, clumps and glosses the fur. At 0 it only darkens a little. From 0 to 1.
    pub soak: f32,
    /// The strength of a granite grain and relief on bald skin. As it rises, the fur becomes a growth on the stone: it
    /// thins out in tufts, and its colours are its own, not multiplied by the paint or the tint. From 0 to 1.
    pub stone: f32,
    /// Scales the stone's grain, which a creature's transform does not. From 0.25 to 8.
    pub grain: f32,
    /// The strength of the stone's pale veins. From 0 to 1.
    pub veins: f32,
}

/// Where a coat's strands stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pattern {
    /// One in each cell of a 3D grid in the model's rest space. It needs no UVs, and has no seams.
    #[default]
    Cells,
    /// One in the middle of each square of a grid in UV space, as tall as [`Maps::heights`] says.
    UvCells,
    /// [`Maps::heights`] as a smooth relief in UV space, a texel to a cell.
    HeightMap,
}

impl Pattern {
    /// Every pattern.
    pub const ALL: [Self; 3] = [Self::Cells, Self::UvCells, Self::HeightMap];

    /// The name in snake case.
    pub fn name(self) -> &'static str {
        ["cells", "uv_cells", "height_map"][self as usize]
    }
}

/// One of a coat's numbers or colours, for editors and file formats.
#[derive(Debug)]
pub struct CoatSetting<'a> {
    /// The field's name.
    pub name: &'static str,
    /// One number, or red, green and blue.
    pub values: &'a mut [f32],
    /// What each may be.
    pub range: RangeInclusive<f32>,
}

impl Coat {
    /// Every setting but the pattern, in the order of the fields.
    pub fn settings(&mut self) -> impl Iterator<Item = CoatSetting<'_>> {
        macro_rules! settings {
            ($($name:ident: $view:path, $range:expr;)+) => {{
                let Self { pattern: _, $($name),+ } = self;
                [$(CoatSetting { name: stringify!($name), values: $view($name), range: $range }),+]
            }};
        }
        use slice::from_mut as number;
        fn color(color: &mut Vec3) -> &mut [f32] {
            color.as_mut()
        }
        settings! {
            length: number, 0.0..=10.0;
            density: number, 1.0..=10_000.0;
            thickness: number, 0.05..=1.0;
            spread: number, 0.3..=3.0;
            uneven: number, 0.0..=1.0;
            comb: number, 0.0..=1.0;
            clumping: number, 0.0..=1.0;
            clump_size: number, 0.001..=1.0;
            curl: number, 0.0..=0.5;
            curl_turns: number, 0.0..=4.0;
            guard_hairs: number, 0.0..=1.0;
            undercoat: number, 0.2..=1.0;
            root_shade: number, 0.0..=2.0;
            tip_shade: number, 0.0..=2.0;
            shade_exponent: number, 0.2..=4.0;
            root_color: color, 0.0..=4.0;
            tip_color: color, 0.0..=4.0;
            bleach: number, 0.0..=1.0;
            variation: number, 0.0..=1.0;
            shine: number, 0.0..=1.0;
            roughness: number, 0.1..=1.0;
            rim: number, 0.0..=1.0;
            self_shadow: number, 0.0..=1.0;
            half_lambert: number, 0.0..=1.0;
            droop: number, 0.0..=1.0;
            sway: number, 0.0..=1.0;
            gusts: number, 0.0..=1.0;
            lag: number, 0.0..=1.0;
            soak: number, 0.0..=1.0;
            stone: number, 0.0..=1.0;
            grain: number, 0.25..=8.0;
            veins: number, 0.0..=1.0;
        }
        .into_iter()
    }

    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<()> {
        for CoatSetting { name, values, range } in { *self }.settings() {
            let (least, most) = (range.start(), range.end());
            for value in values {
                ensure!(range.contains(value), "a coat's {name} must be from {least} to {most}, not {value}");
            }
        }
        Ok(())
    }

    /// The same coat for a creature `factor` times the size, as far as the settings' ranges allow.
    pub fn scaled(mut self, factor: f32) -> Self {
        self.length *= factor;
        if self.pattern == Pattern::Cells {
            (self.density, self.clump_size) = (self.density / factor, self.clump_size * factor);
        }
        for CoatSetting { values, range, .. } in self.settings() {
            values.iter_mut().for_each(|value| *value = value.clamp(*range.start(), *range.end()));
        }
        self
    }

    pub(crate) fn has_clumps(&self) -> bool {
        self.clumping > 0.0 || self.curl > 0.0 || self.guard_hairs > 0.0 || self.undercoat < 1.0
    }

    /// The least that can draw it, with or without maps.
    pub(crate) fn kind(&self, mapped: bool) -> Kind {
        let plain = Self {
            length: self.length,
            density: self.density,
            thickness: self.thickness,
            root_shade: self.root_shade,
            tip_shade: self.tip_shade,
            droop: self.droop,
            sway: self.sway,
            // These do nothing without clumps, water or stone.
            soak: self.soak,
            grain: self.grain,
            veins: self.veins,
            clump_size: self.clump_size,
            curl_turns: self.curl_turns,
            ..Self::PLUSH
        };
        match self {
            _ if mapped || self.pattern != Pattern::Cells => Kind::Mapped,
            _ if self.has_clumps() => Kind::Clumped,
            _ if *self != plain => Kind::Styled,
            _ => Kind::Plain,
        }
    }
}

impl Default for Coat {
    fn default() -> Self {
        Self::PLUSH
    }
}

/// How much of the shader a coat needs. Each kind can do all that the one before can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Plain,
    Styled,
    Clumped,
    Mapped,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Plain, Self::Styled, Self::Clumped, Self::Mapped];
}
