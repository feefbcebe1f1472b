//! Decodes images, within limits, and samples them.

use std::cell::Cell;
use std::io::Cursor;

use glam::{Vec2, Vec4};
use gltf::json::texture::WrappingMode;
use gltf::json::{self, Index};
use image::imageops::FilterType;
use image::{DynamicImage, GenericImageView, ImageDecoder, ImageReader, RgbaImage};

use super::document::{Document, item};
use super::{At, invalid};
use crate::error::{ensure, within_limit};
use crate::{Error, Result};

const MAX_SIDE: usize = 1 << 14;
/// Decoded, in one image. Only one is in memory at that size at a time.
const MAX_BYTES: usize = 256 << 20;
/// Decoded, in all of a file's images: this bounds the time.
const MAX_TOTAL_BYTES: usize = 1 << 30;

pub(super) struct Image(DynamicImage);

/// Counts what a file's images cost.
#[derive(Default)]
pub(super) struct Decoder {
    total_bytes: Cell<usize>,
}

impl Document<'_> {
    /// An image past a limit is an error. One that is lost or damaged is `None`, with a warning that names it.
    pub fn image(&self, index: Index<json::Image>) -> Result<Option<Image>> {
        let image = item(&self.json.images, index, "image")?;
        let decoded = match (image.buffer_view, &image.uri) {
            (Some(view), _) => self.decoder.decode(self.view(view).at(format_args!("image {index}"))?.0),
            (None, Some(uri)) => self.resolver.fetch(uri).and_then(|bytes| self.decoder.decode(&bytes)),
            (None, None) => Err(invalid("it has no data")),
        };
        let name = label(image).map_or(String::new(), |name| format!(" {name:?}"));
        match decoded.at(format_args!("image {index}{name}")) {
            Err(error) if !is_limit(&error) => {
                self.warn(format!("a texture was left out: {error}"));
                Ok(None)
            }
            decoded => decoded.map(Some),
        }
    }
}

/// An image's name, or else its file's.
pub(super) fn label(image: &json::Image) -> Option<&str> {
    image.name.as_deref().or(image.uri.as_deref().filter(|uri| !uri.starts_with("data:")))
}

fn is_limit(error: &Error) -> bool {
    matches!(error, Error::File { fault, .. } if matches!(**fault, Error::Limit { .. }))
}

impl Decoder {
    pub fn decode(&self, bytes: &[u8]) -> Result<Image> {
        self.spend(bytes.len())?;
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(invalid)?;
        let decoder = reader.into_decoder().map_err(invalid)?;
        let (width, height) = decoder.dimensions();
        ensure!(width > 0 && height > 0, "it is empty");
        within_limit("pixels along a side", width.max(height) as usize, MAX_SIDE)?;
        // At least four bytes a pixel, since a progressive JPEG needs several more while it is decoded.
        let decoded = decoder.total_bytes().max(4 * u64::from(width * height)) as usize;
        within_limit("bytes in a decoded image", decoded, MAX_BYTES)?;
        self.spend(decoded)?;
        DynamicImage::from_decoder(decoder).map(Image).map_err(invalid)
    }

    fn spend(&self, bytes: usize) -> Result<()> {
        self.total_bytes.update(|total| total.saturating_add(bytes));
        within_limit("bytes in all images", self.total_bytes.get(), MAX_TOTAL_BYTES)
    }
}

impl Image {
    pub fn square(&self, side: u32) -> RgbaImage {
        self.0.resize_exact(side, side, FilterType::Triangle).into_rgba8()
    }

    /// Bilinear RGBA. Each texel, from 0 to 1, passes through `convert` before it is blended.
    pub fn sample(&self, uv: Vec2, modes: [WrappingMode; 2], convert: impl Fn(Vec4) -> Vec4) -> Vec4 {
        let (width, height) = self.0.dimensions();
        let at = uv * Vec2::new(width as f32, height as f32) - 0.5;
        let corner = at.floor();
        let texel = |right: f32, down: f32| {
            let (x, y) = (wrap(corner.x + right, width, modes[0]), wrap(corner.y + down, height, modes[1]));
            convert(Vec4::from(self.0.get_pixel(x, y).0.map(f32::from)) / 255.0)
        };
        let row = |down| texel(0.0, down).lerp(texel(1.0, down), at.x - corner.x);
        row(0.0).lerp(row(1.0), at.y - corner.y)
    }
}

fn wrap(texel: f32, size: u32, mode: WrappingMode) -> u32 {
    let (texel, size) = (texel as i64, i64::from(size));
    (match mode {
        WrappingMode::ClampToEdge => texel.clamp(0, size - 1),
        WrappingMode::Repeat => texel.rem_euclid(size),
        WrappingMode::MirroredRepeat => {
            let phase = texel.rem_euclid(2 * size);
            phase.min(2 * size - 1 - phase)
        }
    }) as u32
}
