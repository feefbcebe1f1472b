//! Square images in one texture array that grows by itself.

use std::borrow::Cow;
use std::sync::Arc;

use fast_srgb8::{f32_to_srgb8, srgb8_to_f32};
use image::RgbaImage;
use wgpu::{Extent3d, TextureFormat, TextureUsages};

use crate::Result;
use crate::error::within_limit;

pub(crate) struct Layers {
    what: &'static str,
    side: u32,
    most: usize,
    /// Each layer in use, and whether the GPU has seen it.
    images: Vec<Option<(Arc<RgbaImage>, bool)>>,
    pub view: wgpu::TextureView,
}

impl Layers {
    /// WebGPU promises 256 layers. An sRGB array is for pictures, and gets mips.
    pub fn new(
        device: &wgpu::Device,
        what: &'static str,
        side: u32,
        most: usize,
        format: TextureFormat,
    ) -> Self {
        Self { what, side, most, images: Vec::new(), view: array(device, what, 1, 1, format) }
    }

    pub fn check_room(&self, count: usize) -> Result<()> {
        within_limit(self.what, self.images.iter().flatten().count() + count, self.most)
    }

    /// Returns the image's layer.
    pub fn insert(&mut self, image: Arc<RgbaImage>) -> u32 {
        let layer = self.images.iter().position(Option::is_none).unwrap_or(self.images.len());
        self.images.resize(self.images.len().max(layer + 1), None);
        self.images[layer] = Some((image, false));
        layer as u32
    }

    pub fn free(&mut self, layer: u32) {
        self.images[layer as usize] = None;
    }

    pub fn bytes(&self) -> u64 {
        let Extent3d { width, height, depth_or_array_layers } = self.view.texture().size();
        let mips =
            (0..self.view.texture().mip_level_count()).map(|mip| u64::from((width * height) >> (2 * mip)));
        4 * mips.sum::<u64>() * u64::from(depth_or_array_layers)
    }

    pub fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) {
        let (count, size) = (self.images.len() as u32, self.view.texture().size());
        let grows = count > 0 && (count > size.depth_or_array_layers || size.width < self.side);
        if grows {
            self.view =
                array(device, self.what, self.side, count.next_power_of_two(), self.view.texture().format());
        }
        for (z, slot) in (0..).zip(&mut self.images) {
            let Some((image, seen)) = slot else { continue };
            if !std::mem::replace(seen, true) || grows {
                write(queue, self.view.texture(), z, image);
            }
        }
    }
}

fn write(queue: &wgpu::Queue, texture: &wgpu::Texture, z: u32, image: &RgbaImage) {
    let mut mip = Cow::Borrowed(image);
    for mip_level in 0..texture.mip_level_count() {
        if mip_level > 0 {
            mip = Cow::Owned(halved(&mip));
        }
        let (side, origin) = (mip.width(), wgpu::Origin3d { z, ..wgpu::Origin3d::ZERO });
        queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, mip_level, ..texture.as_image_copy() },
            &mip,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * side), ..Default::default() },
            Extent3d { width: side, height: side, depth_or_array_layers: 1 },
        );
    }
}

/// Averages in linear light, so that a texture keeps its tone with distance.
fn halved(image: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(image.width() / 2, image.height() / 2, |x, y| {
        let texels = [0, 1, 2, 3].map(|corner| image[(2 * x + corner % 2, 2 * y + corner / 2)].0);
        let light =
            |channel: usize| texels.iter().map(|texel| srgb8_to_f32(texel[channel])).sum::<f32>() / 4.0;
        let alpha = texels.iter().map(|texel| u32::from(texel[3])).sum::<u32>() / 4;
        [f32_to_srgb8(light(0)), f32_to_srgb8(light(1)), f32_to_srgb8(light(2)), alpha as u8].into()
    })
}

fn array(
    device: &wgpu::Device,
    what: &str,
    side: u32,
    layers: u32,
    format: TextureFormat,
) -> wgpu::TextureView {
    let size = Extent3d { width: side, height: side, depth_or_array_layers: layers };
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let mip_level_count = if format.is_srgb() { side.ilog2() + 1 } else { 1 };
    let descriptor =
        wgpu::TextureDescriptor { mip_level_count, ..crate::plumbing::texture(what, size, format, usage) };
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    device
        .create_texture(&descriptor)
        .create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}
