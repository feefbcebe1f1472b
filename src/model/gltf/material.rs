//! Bakes base colour, factor and texture, into the vertices.

use std::io::Cursor;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::texture::WrappingMode;
use gltf::json::{self, Index};
use image::{DynamicImage, ImageDecoder, ImageReader, Limits, RgbImage};

use super::document::{Document, item, known};
use super::part::Part;
use super::{At, invalid};
use crate::Result;
use crate::error::ensure;

/// Pixels along either side of an image.
const MAX_SIDE: u32 = 8192;
/// Decoded bytes in all of a file's images. Only one image is in memory at a time.
const MAX_DECODED_BYTES: u64 = 1 << 30;

/// Gloss rises from none at the first roughness to full at the second.
const GLOSSY_ROUGHNESS: [f32; 2] = [0.5, 0.2];

/// The share of a material that becomes albedo and gloss.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    factor: Vec3,
    pub texture: Option<Texture>,
    /// `None` where the material is rough and says nothing of a clear coat, as one left at its defaults is.
    pub gloss: Option<f32>,
}

#[derive(Clone, Copy)]
pub(super) struct Texture {
    pub uv_set: u32,
    image: Index<json::Image>,
    pub image_from_uv: Affine2,
    wrap: [WrappingMode; 2],
}

impl Surface {
    pub fn of(json: &json::Root, material: Option<&json::Material>) -> Result<Self> {
        let Some(material) = material else {
            return Ok(Self { factor: Vec3::ONE, texture: None, gloss: None });
        };
        let metallic = &material.pbr_metallic_roughness;
        let (factor, info) =
            match material.extensions.as_ref().and_then(|all| all.pbr_specular_glossiness.as_ref()) {
                Some(glossy) => (glossy.diffuse_factor.0, &glossy.diffuse_texture),
                None => (metallic.base_color_factor.0, &metallic.base_color_texture),
            };
        let texture = info.as_ref().map(|info| Texture::of(json, info)).transpose().at("base colour")?;
        Ok(Self { factor: Vec4::from(factor).truncate(), texture, gloss: gloss(material) })
    }
}

fn gloss(material: &json::Material) -> Option<f32> {
    let extensions = material.extensions.as_ref();
    let clear_coat = extensions.and_then(|all| all.others.get("KHR_materials_clearcoat"));
    let clear_coat = clear_coat.and_then(|coat| coat["clearcoatFactor"].as_f64()).unwrap_or(0.0) as f32;
    let roughness = match extensions.and_then(|all| all.pbr_specular_glossiness.as_ref()) {
        Some(glossy) => 1.0 - glossy.glossiness_factor.0,
        None => material.pbr_metallic_roughness.roughness_factor.0,
    };
    let [none, full] = GLOSSY_ROUGHNESS;
    let smoothness = (none - roughness) / (none - full);
    [clear_coat, smoothness].into_iter().find(|&gloss| gloss > 0.0).map(|gloss| gloss.min(1.0))
}

impl Texture {
    fn of(json: &json::Root, info: &json::texture::Info) -> Result<Self> {
        let texture = item(&json.textures, info.index, "texture")?;
        let mut wrap = [WrappingMode::Repeat; 2];
        if let Some(sampler) = texture.sampler {
            let sampler = item(&json.samplers, sampler, "sampler")?;
            wrap = [known(sampler.wrap_s, "wrapping mode")?, known(sampler.wrap_t, "wrapping mode")?];
        }
        // Quantisers depend on this extension to bring their UVs back to scale.
        let transform = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref());
        let image_from_uv = transform.map_or(Affine2::IDENTITY, |by| {
            Affine2::from_scale_angle_translation(by.scale.0.into(), -by.rotation.0, by.offset.0.into())
        });
        let uv_set = transform.and_then(|transform| transform.tex_coord).unwrap_or(info.tex_coord);
        Ok(Self { uv_set, image: texture.source, image_from_uv, wrap })
    }

    /// Bilinear, in linear light.
    fn sample(&self, image: &RgbImage, uv: Vec2) -> Vec3 {
        let (width, height) = image.dimensions();
        let at = uv * Vec2::new(width as f32, height as f32) - 0.5;
        let corner = at.floor();
        let texel = |right: f32, down: f32| {
            let (x, y) =
                (wrap(corner.x + right, width, self.wrap[0]), wrap(corner.y + down, height, self.wrap[1]));
            Vec3::from(image.get_pixel(x, y).0.map(linear_from_srgb))
        };
        let row = |down| texel(0.0, down).lerp(texel(1.0, down), at.x - corner.x);
        row(0.0).lerp(row(1.0), at.y - corner.y)
    }
}

/// Multiplies each part's vertex colours by its surface. An image that cannot be read is only a warning.
pub(super) fn apply(document: &Document, parts: &mut [Part]) {
    let image_of = |part: &Part| part.surface.texture.map(|texture| texture.image);
    let mut parts: Vec<_> = parts.iter_mut().collect();
    parts.sort_by_key(|part| image_of(part));
    let mut bytes_left = MAX_DECODED_BYTES;
    for group in parts.chunk_by_mut(|a, b| image_of(a) == image_of(b)) {
        let image = image_of(group[0]).and_then(|index| {
            let warn = |error| document.warn(format!("a base colour texture was left out: {error}"));
            load(document, index, &mut bytes_left).map_err(warn).ok()
        });
        for part in group {
            let Surface { factor, texture, .. } = part.surface;
            let textured = texture.zip(image.as_ref());
            for vertex in &mut part.vertices {
                vertex.albedo *=
                    factor * textured.map_or(Vec3::ONE, |(texture, image)| texture.sample(image, vertex.uv));
            }
        }
    }
}

fn load(document: &Document, index: Index<json::Image>, bytes_left: &mut u64) -> Result<RgbImage> {
    // The JSON model's mark for a texture whose only image is in an extension.
    ensure!(index.value() != u32::MAX as usize, "it has no PNG or JPEG image");
    let image = item(&document.json.images, index, "image")?;
    let name = image.name.as_ref().map_or(String::new(), |name| format!(" {name:?}"));
    match (image.buffer_view, &image.uri) {
        (Some(view), _) => document.view(view).and_then(|(bytes, _)| decode(bytes, bytes_left)),
        (None, Some(uri)) => document.resolver.fetch(uri).and_then(|bytes| decode(&bytes, bytes_left)),
        (None, None) => Err(invalid("it has no data")),
    }
    .at(format_args!("image {index}{name}"))
}

fn decode(bytes: &[u8], bytes_left: &mut u64) -> Result<RgbImage> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(invalid)?;
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(invalid)?;
    let cost = decoder.total_bytes().max(bytes.len() as u64);
    ensure!(cost <= *bytes_left, "the file's images come to more than {MAX_DECODED_BYTES} bytes");
    *bytes_left -= cost;
    let image = DynamicImage::from_decoder(decoder).map_err(invalid)?.into_rgb8();
    ensure!(!image.is_empty(), "it is empty");
    Ok(image)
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

fn linear_from_srgb(code: u8) -> f32 {
    let value = f32::from(code) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}
