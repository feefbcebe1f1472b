//! Images that vary a coat over a model's UVs.

use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};

use crate::Result;
use crate::error::{ensure, within_limit};

/// An image of data, not of colour: 0 to 255 stands for 0 to 1. It repeats, and (0, 0) is its top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Map(RgbaImage);

impl Map {
    /// Maps are held at this many texels a side, and heights at no more.
    pub(crate) const SIDE: u32 = 512;
    const LARGEST_SIDE: usize = 8192;

    /// From red, green, blue and alpha bytes, row by row. A side may have up to 8,192 texels.
    pub fn from_rgba(width: u32, height: u32, bytes: &[u8]) -> Result<Self> {
        Self::check_size(width, height)?;
        let wanted = 4 * width as usize * height as usize;
        ensure!(bytes.len() == wanted, "a map of {width}×{height} needs {wanted} bytes, not {}", bytes.len());
        Ok(Self(RgbaImage::from_raw(width, height, bytes.into()).expect("the length was checked")))
    }

    /// From a function of each texel's column and row, with values from 0 to 1.
    pub fn from_fn(width: u32, height: u32, mut value: impl FnMut(u32, u32) -> f32) -> Result<Self> {
        Self::check_size(width, height)?;
        Ok(Self(RgbaImage::from_fn(width, height, |x, y| Rgba([(value(x, y) * 255.0).round() as u8; 4]))))
    }

    fn check_size(width: u32, height: u32) -> Result<()> {
        ensure!(width.min(height) > 0, "a map must not be empty, and is {width}×{height}");
        within_limit("texels along a map's side", width.max(height) as usize, Self::LARGEST_SIDE)
    }

    fn resized(&self, width: u32, height: u32) -> RgbaImage {
        resize(&self.0, width, height, FilterType::Triangle)
    }
}

/// A coat's maps: see [`Crowd::set_coat_maps`](crate::Crowd::set_coat_maps). They follow its UVs, or else X and Z.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Maps {
    /// Your own [pattern](crate::Pattern) in UV space: red is each cell's height, in place of a random one.
    /// `Pattern::Cells` has no use for it.
    pub heights: Option<Map>,
    /// Red scales the length.
    pub length: Option<Map>,
    /// Red is the share of strands that grow.
    pub density: Option<Map>,
    /// Red leans the fur along U and green along V, with 128 for upright.
    pub comb: Option<Map>,
}

impl Maps {
    /// The cells across and down that the heights span, or 0 without any.
    pub(crate) fn period(&self) -> [u32; 2] {
        self.heights.as_ref().map_or([0; 2], |map| [map.0.width(), map.0.height()])
    }

    /// Two square images: the heights in one's corner; and length, density and comb in the other.
    pub(crate) fn layers(&self) -> [RgbaImage; 2] {
        let mut layers = [[0; 4], [255, 255, 128, 128]]
            .map(|blank| RgbaImage::from_pixel(Map::SIDE, Map::SIDE, Rgba(blank)));
        if let Some(map) = &self.heights {
            let [width, height] = self.period().map(|side| side.min(Map::SIDE));
            image::imageops::replace(&mut layers[0], &map.resized(width, height), 0, 0);
        }
        for (map, channels) in [(&self.length, 0..1), (&self.density, 1..2), (&self.comb, 2..4)] {
            let Some(map) = map else { continue };
            for (texel, source) in layers[1].pixels_mut().zip(map.resized(Map::SIDE, Map::SIDE).pixels()) {
                texel.0[channels.clone()].copy_from_slice(&source.0[..channels.len()]);
            }
        }
        layers
    }
}
