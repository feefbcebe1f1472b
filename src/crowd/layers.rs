//! Square images in one texture array that grows by itself.

use image::RgbaImage;
use wgpu::{Extent3d, TextureUsages};

use crate::Result;
use crate::error::within_limit;

/// The least that WebGPU promises.
const MAX_LAYERS: usize = 256;

pub(crate) struct Layers {
    what: &'static str,
    side: u32,
    /// Each layer in use, and whether the GPU has seen it.
    images: Vec<Option<(RgbaImage, bool)>>,
    pub view: wgpu::TextureView,
}

impl Layers {
    pub fn new(device: &wgpu::Device, what: &'static str, side: u32) -> Self {
        Self { what, side, images: Vec::new(), view: array(device, what, 1, 1) }
    }

    pub fn check_room(&self, count: usize) -> Result<()> {
        within_limit(self.what, self.images.iter().flatten().count() + count, MAX_LAYERS)
    }

    /// Returns the image's layer.
    pub fn insert(&mut self, image: RgbaImage) -> u32 {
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
        4 * u64::from(width * height * depth_or_array_layers)
    }

    pub fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) {
        let (count, size) = (self.images.len() as u32, self.view.texture().size());
        let grows = count > 0 && (count > size.depth_or_array_layers || size.width < self.side);
        if grows {
            self.view = array(device, self.what, self.side, count.next_power_of_two());
        }
        for (z, slot) in (0..).zip(&mut self.images) {
            let Some((image, seen)) = slot else { continue };
            if !std::mem::replace(seen, true) || grows {
                let origin = wgpu::Origin3d { z, ..wgpu::Origin3d::ZERO };
                queue.write_texture(
                    wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() },
                    image,
                    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * self.side), ..Default::default() },
                    Extent3d { width: self.side, height: self.side, depth_or_array_layers: 1 },
                );
            }
        }
    }
}

fn array(device: &wgpu::Device, what: &str, side: u32, layers: u32) -> wgpu::TextureView {
    let size = Extent3d { width: side, height: side, depth_or_array_layers: layers };
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let descriptor = crate::plumbing::texture(what, size, wgpu::TextureFormat::Rgba8Unorm, usage);
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    device
        .create_texture(&descriptor)
        .create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}
