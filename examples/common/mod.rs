//! The wgpu plumbing that any host already has: a device, attachments, passes and a way to see the result.

#![allow(dead_code, reason = "no example needs all of it")]

pub mod pipelines;

use image::RgbaImage;
use pelage::glam::UVec2;
use pelage::wgpu::{self, BufferUsages, LoadOp, TextureFormat, TextureUsages, TextureView, util::DeviceExt};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The format that [`Gpu::read`] takes.
pub const PICTURE: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// The default adapter, with default limits and no optional feature.
    pub fn new() -> Result<Self> {
        let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        Ok(Self { device, queue })
    }

    pub fn attachment(&self, format: TextureFormat, size: UVec2) -> TextureView {
        self.texture(format, size, 1, 1).create_view(&Default::default())
    }

    pub fn texture(&self, format: TextureFormat, size: UVec2, layers: u32, samples: u32) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: layers },
            mip_level_count: 1,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::TEXTURE_BINDING
                | TextureUsages::COPY_SRC,
            view_formats: &[],
        })
    }

    pub fn buffer(&self, usage: BufferUsages, contents: &[u8]) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    /// A uniform buffer that holds `value` in WGSL's layout.
    pub fn uniform(&self, value: &(impl encase::ShaderType + encase::internal::WriteInto)) -> wgpu::Buffer {
        let mut bytes = encase::UniformBuffer::new(Vec::new());
        bytes.write(value).expect("a Vec grows to fit");
        self.buffer(BufferUsages::UNIFORM, bytes.as_ref())
    }

    /// Waits for all that was submitted, and fetches a [`PICTURE`] attachment.
    pub fn read(&self, picture: &TextureView) -> Result<RgbaImage> {
        let texture = picture.texture();
        let (width, height) = (texture.width(), texture.height());
        let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
        let buffer = self.buffer(usage, &vec![0; (row * height) as usize]);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let padded = RgbaImage::from_raw(row / 4, height, buffer.get_mapped_range(..)?.to_vec());
        Ok(image::imageops::crop_imm(&padded.ok_or("a short buffer")?, 0, 0, width, height).to_image())
    }
}

/// Writes to the path in the first argument, or to a PNG named after the example.
pub fn save(picture: &RgbaImage) -> Result {
    let default = concat!(env!("CARGO_CRATE_NAME"), ".png");
    Ok(picture.save(std::env::args_os().nth(1).unwrap_or(default.into()))?)
}

/// A colour attachment that starts as `color`.
pub fn cleared(view: &TextureView, color: wgpu::Color) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load: LoadOp::Clear(color), store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<wgpu::RenderPassColorAttachment>,
    depth: Option<(&TextureView, LoadOp<f32>)>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &Vec::from_iter(color.map(Some)),
        depth_stencil_attachment: depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load, store: wgpu::StoreOp::Store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
