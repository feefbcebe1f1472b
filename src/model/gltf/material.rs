//! Bakes base colour, factor and texture, into the vertices, and reads the rest of a material.

use glam::{Affine2, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::WrappingMode;
use gltf::json::{self, Index};
use serde::Deserialize;

use super::container::WEBP;
use super::detail::{Kept, probes};
use super::document::{Document, item, known};
use super::images::Image;
use super::part::Part;
use super::{At, invalid};
use crate::Result;

/// A part is masked when more than this share of it is see-through.
const MASKED_SHARE: f32 = 0.1;
/// Gloss rises from none at the first roughness to full at the second.
const GLOSSY_ROUGHNESS: [f32; 2] = [0.5, 0.2];

/// The share of a material that becomes albedo and gloss.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    factor: Vec4,
    pub alpha_mode: AlphaMode,
    pub cutoff: f32,
    pub texture: Option<Texture>,
    /// With its strength.
    pub normal: Option<(Texture, f32)>,
    /// `None` where the material is rough and says nothing of a clear coat, as one left at its defaults is.
    pub gloss: Option<f32>,
}

#[derive(Clone, Copy)]
pub(super) struct Texture {
    pub uv_set: u32,
    /// `None` where the only image is in an extension that this build lacks.
    pub image: Option<Index<json::Image>>,
    pub image_from_uv: Affine2,
    pub wrap: [WrappingMode; 2],
}

impl Surface {
    pub fn of(json: &json::Root, material: Option<&json::Material>) -> Result<Self> {
        let Some(material) = material else {
            return Ok(Self {
                factor: Vec4::ONE,
                alpha_mode: AlphaMode::Opaque,
                cutoff: 0.5,
                texture: None,
                normal: None,
                gloss: None,
            });
        };
        let metallic = &material.pbr_metallic_roughness;
        let (factor, info) =
            match material.extensions.as_ref().and_then(|all| all.pbr_specular_glossiness.as_ref()) {
                Some(glossy) => (glossy.diffuse_factor.0, &glossy.diffuse_texture),
                None => (metallic.base_color_factor.0, &metallic.base_color_texture),
            };
        let texture = info.as_ref().map(|info| Texture::of(json, info)).transpose().at("base colour")?;
        let alpha_mode = known(material.alpha_mode, "alpha mode").unwrap_or(AlphaMode::Opaque);
        let cutoff =
            material.alpha_cutoff.filter(|_| alpha_mode == AlphaMode::Mask).map_or(0.5, |cutoff| cutoff.0);
        let normal = material.normal_texture.as_ref().map(|normal| {
            let extensions = normal.extensions.as_ref().and_then(|all| {
                serde::Deserialize::deserialize(gltf::json::serialize::to_value(all).ok()?).ok()
            });
            let info = json::texture::Info {
                index: normal.index,
                tex_coord: normal.tex_coord,
                extensions,
                extras: None,
            };
            Texture::of(json, &info).map(|texture| (texture, normal.scale)).at("normal map")
        });
        Ok(Self {
            factor: factor.into(),
            alpha_mode,
            cutoff,
            normal: normal.transpose()?,
            texture,
            gloss: gloss(material),
        })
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
        let image = image_of(texture).at(format_args!("texture {}", info.index))?;
        image.map(|image| item(&json.images, image, "image")).transpose()?;
        Ok(Self { uv_set, image, image_from_uv, wrap })
    }
}

fn image_of(texture: &json::Texture) -> Result<Option<Index<json::Image>>> {
    // The JSON model's mark for a missing source.
    let plain = Some(texture.source).filter(|source| source.value() != u32::MAX as usize);
    let extensions = texture.extensions.as_ref().filter(|_| cfg!(feature = "webp"));
    let webp = extensions.and_then(|all| all.others.get(WEBP)?.get("source"));
    Ok(webp.map(Index::deserialize).transpose().map_err(invalid)?.or(plain))
}

/// Multiplies each part's vertex colours by its surface, and finds those that are masked.
pub(super) fn apply(document: &Document, kept: &mut Kept, parts: &mut [Part]) -> Result<()> {
    let image_of = |part: &Part| part.surface.texture.and_then(|texture| texture.image);
    let mut parts: Vec<_> = parts.iter_mut().collect();
    parts.sort_by_key(|part| image_of(part));
    for group in parts.chunk_by_mut(|a, b| image_of(a) == image_of(b)) {
        let image = image_of(group[0]).map(|index| document.image(index)).transpose()?.flatten();
        for part in group {
            let Surface { factor, alpha_mode, texture, .. } = part.surface;
            if texture.is_some_and(|texture| texture.image.is_none()) {
                let node = part.node;
                document.warn(format!("the texture of node {node} has no image that this build can read"));
            }
            let textured = texture.zip(image.as_ref());
            for vertex in &mut part.vertices {
                let texel = textured
                    .map_or(Vec4::ONE, |(texture, image)| image.sample(vertex.uv, texture.wrap, linear));
                vertex.untextured = vertex.albedo * factor.truncate();
                vertex.albedo = vertex.untextured * texel.truncate();
            }
            let holes = match textured {
                _ if alpha_mode == AlphaMode::Opaque => 0.0,
                Some((texture, image)) => holes(part, &texture, image),
                None => f32::from(factor.w < part.surface.cutoff),
            };
            // A body often shares its mane's material, and Blender says BLEND for painted fur lengths.
            part.masked = holes > MASKED_SHARE || (textured.is_none() && alpha_mode == AlphaMode::Mask);
            part.material.cutoff = if holes > 0.0 { part.surface.cutoff } else { 0.0 };
            textured.map(|(texture, image)| kept.color(document, part, texture, image)).transpose()?;
        }
    }
    Ok(())
}

/// The share of a part that its texture leaves clear.
fn holes(part: &Part, texture: &Texture, image: &Image) -> f32 {
    let is_hole = |(_, uv)| image.sample(uv, texture.wrap, |texel| texel).w < part.surface.cutoff;
    let holes: Vec<_> =
        part.triangles.iter().flat_map(|triangle| probes(part, triangle).map(is_hole)).collect();
    holes.iter().filter(|&&hole| hole).count() as f32 / holes.len() as f32
}

fn linear(srgb: Vec4) -> Vec4 {
    srgb.truncate().map(|value| fast_srgb8::srgb8_to_f32((255.0 * value).round() as u8)).extend(srgb.w)
}
