//! Keeps the textures that show more than their colours at the vertices do.

use std::sync::Arc;

use glam::{Mat3, Vec2, Vec3, Vec4};
use gltf::json::texture::WrappingMode;
use gltf::json::{self, Index};
use image::RgbaImage;

use super::document::Document;
use super::images::Image;
use super::material::Texture;
use super::part::Part;
use crate::Result;
use crate::model::material::{Material, Wrap};

/// Each takes 5.6 MB on the GPU. Past this many, colours are known at the vertices only.
const MAX_IMAGES: usize = 32;
/// A texture that strays from its vertices' colours by less than this, in sRGB, adds nothing: it is a palette.
const FAINTEST: f32 = 0.04;
/// A normal map counts as an error of this share of its bald skin's size.
const RELIEF: f32 = 0.025;
/// Points tried on a part, and the fewest and most on a triangle.
const PROBES: usize = 40_000;
const PROBES_EACH: [usize; 2] = [3, 256];

/// A file's images at the size that is drawn. Each is there once for each strength that it has as a normal map.
#[derive(Default)]
pub(super) struct Kept(Vec<(Key, Arc<RgbaImage>)>);

type Key = (Index<json::Image>, Option<f32>);

impl Kept {
    fn get(
        &mut self,
        document: &Document,
        key: Key,
        make: impl FnOnce() -> Result<Option<RgbaImage>>,
    ) -> Result<Option<Arc<RgbaImage>>> {
        if let Some((_, image)) = self.0.iter().find(|(known, _)| *known == key) {
            return Ok(Some(image.clone()));
        }
        if self.0.len() == MAX_IMAGES {
            document
                .warn(format!("only {MAX_IMAGES} textures are drawn: the rest count at the vertices alone"));
            return Ok(None);
        }
        let image = make()?.map(Arc::new);
        self.0.extend(image.clone().map(|image| (key, image)));
        Ok(image)
    }

    /// Gives a part its base colour image, if it needs that.
    pub fn color(
        &mut self,
        document: &Document,
        part: &mut Part,
        texture: Texture,
        image: &Image,
    ) -> Result<()> {
        part.texture_error = texture_error(part, texture, image);
        if let Some(index) = texture.image.filter(|_| part.texture_error > 0.0 || part.material.cutoff > 0.0)
        {
            part.material.color =
                self.get(document, (index, None), || Ok(Some(image.square(Material::SIDE))))?;
            if part.material.color.is_none() {
                part.material.cutoff = 0.0;
            }
            part.material.wrap = texture.wrap.map(wrap);
        }
        Ok(())
    }

    /// Gives a part its normal map, if it has one and is bald somewhere.
    pub fn normal(&mut self, document: &Document, part: &mut Part) -> Result<()> {
        let bald = part.vertices.iter().filter(|vertex| vertex.fur < 0.2).count() as f32
            / part.vertices.len() as f32;
        let Some((Texture { image: Some(index), wrap: modes, .. }, strength)) =
            part.surface.normal.filter(|_| bald > 0.0)
        else {
            return Ok(());
        };
        let encode = |image: Image| {
            let mut image = image.square(Material::SIDE);
            // One sRGB array holds all images, so these are encoded to come back as they were.
            let scaled = |byte: u8| 0.5 + (f32::from(byte) - 128.0) / 254.0 * strength;
            let table: [u8; 256] = std::array::from_fn(|byte| fast_srgb8::f32_to_srgb8(scaled(byte as u8)));
            let depth: [u8; 256] = std::array::from_fn(|byte| fast_srgb8::f32_to_srgb8(byte as f32 / 255.0));
            for image::Rgba([x, y, z, _]) in image.pixels_mut() {
                (*x, *y, *z) = (table[usize::from(*x)], table[usize::from(*y)], depth[usize::from(*z)]);
            }
            image
        };
        part.material.normal =
            self.get(document, (index, Some(strength)), || Ok(document.image(index)?.map(encode)))?;
        part.texture_error = part.texture_error.max(RELIEF * (bald * part.rest_area()).sqrt());
        if part.material.color.is_none() {
            part.material.wrap = modes.map(wrap);
        }
        Ok(())
    }
}

fn wrap(mode: WrappingMode) -> Wrap {
    match mode {
        WrappingMode::Repeat => Wrap::Repeat,
        WrappingMode::ClampToEdge => Wrap::Clamp,
        WrappingMode::MirroredRepeat => Wrap::Mirror,
    }
}

/// Points spread over one of a part's triangles: each corner's share, and the UV.
pub(super) fn probes(part: &Part, triangle: &[u32; 3]) -> impl Iterator<Item = (Vec3, Vec2)> {
    let [a, b, c] = triangle.map(|corner| part.vertices[corner as usize].uv);
    let count = (PROBES / part.triangles.len()).clamp(PROBES_EACH[0], PROBES_EACH[1]);
    (0..count).map(move |index| {
        let (across, along) =
            (((index as f32 + 0.5) / count as f32).sqrt(), (0.5 + index as f32 * 0.618_034).fract());
        let shares = Vec3::new(1.0 - across, across * along, across * (1.0 - along));
        (shares, a * shares.x + b * shares.y + c * shares.z)
    })
}

/// The worst that the vertices' colours miss, as a mesh level's error is: contrast times the size of its triangle.
fn texture_error(part: &Part, texture: Texture, image: &Image) -> f32 {
    let color = |uv: Vec2| image.sample(uv, texture.wrap, |texel: Vec4| texel).truncate();
    let corners: Vec<_> = part.vertices.iter().map(|vertex| color(vertex.uv)).collect();
    let error = |(triangle, [a, b, c]): (&[u32; 3], [Vec3; 3])| {
        let colors = Mat3::from_cols_array_2d(&triangle.map(|corner| corners[corner as usize].into()));
        let miss = |(shares, uv): (Vec3, Vec2)| (color(uv) - colors * shares).abs().max_element();
        let contrast = probes(part, triangle).map(miss).fold(0.0, f32::max);
        if contrast < FAINTEST { 0.0 } else { contrast * (b - a).cross(c - a).length().sqrt() }
    };
    part.triangles.iter().zip(part.rest_triangles()).map(error).fold(0.0, f32::max)
}
