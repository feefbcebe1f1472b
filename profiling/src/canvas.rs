//! Textures to draw in, and the way back from them to a picture.

use anyhow::{Context, Result, ensure};
use glam::{UVec2, Vec3};
use image::buffer::ConvertBuffer;
use image::{RgbImage, RgbaImage};
use pelage::{Pass, Target, View};
use wgpu::{TextureFormat, TextureUsages};

use crate::Gpu;

const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// A colour and a depth texture.
pub struct Canvas {
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Canvas {
    /// The formats of every canvas. Reversed depth stays exact across a herd of any size.
    pub const TARGET: Target =
        Target { reversed_depth: true, ..Target::new(COLOR, TextureFormat::Depth32Float) };

    /// A canvas of `size` pixels.
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        let most = gpu.device.limits().max_texture_dimension_2d;
        ensure!(
            size.min_element() >= 1 && size.max_element() <= most,
            "each side must be from 1 to {most} pixels"
        );
        Ok(Self {
            color: texture(gpu, size, COLOR, 1, TextureUsages::COPY_SRC | TextureUsages::TEXTURE_BINDING),
            depth: texture(gpu, size, Self::TARGET.depth, 1, TextureUsages::TEXTURE_BINDING),
        })
    }

    /// Records the drawing of a prepared view over `background`.
    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, view: &View, background: Vec3) {
        self.draw_with(encoder, view, Some(background), |_| {});
    }

    /// For a view that has had only `prepare_early`: the first pass, and `prepare_late`.
    pub fn draw_early(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        view: &mut View,
        background: Vec3,
    ) -> Result<()> {
        view.draw_opaque(&mut self.begin_pass(encoder, Some(background), view.timestamp_writes(Pass::Early)));
        Ok(view.prepare_late(encoder, self.depth.texture())?)
    }

    /// Like `draw`, with `between` after all that is opaque. Without a `background`, it follows `draw_early`.
    pub fn draw_with(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        background: Option<Vec3>,
        between: impl FnOnce(&mut wgpu::RenderPass),
    ) {
        let mut pass = self.begin_pass(encoder, background, view.timestamp_writes(Pass::Opaque));
        let draw = if background.is_some() { View::draw_opaque } else { View::draw_late };
        draw(view, &mut pass);
        between(&mut pass);
        // Only whole passes can be timed, so a profiled view gets one for each stage.
        if let timers @ Some(_) = view.timestamp_writes(Pass::Blended) {
            drop(pass);
            pass = self.begin_pass(encoder, None, timers);
        }
        view.draw_blended(&mut pass);
    }

    /// Begins a pass that clears to `background` or, without one, keeps what is there.
    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        background: Option<Vec3>,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
    ) -> wgpu::RenderPass<'a> {
        fn ops<T>(clear: Option<T>) -> wgpu::Operations<T> {
            wgpu::Operations {
                load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                store: wgpu::StoreOp::Store,
            }
        }
        let color = background.map(|color| color.as_dvec3().into()).map(|[r, g, b]: [f64; 3]| wgpu::Color {
            r,
            g,
            b,
            a: 1.0,
        });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("canvas"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: None,
                ops: ops(color),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(ops(background.map(|_| 0.0))),
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        })
    }

    /// The colour texture as it is stored, with no conversion from or to sRGB.
    pub(crate) fn encoded(&self) -> wgpu::TextureView {
        let format = Some(COLOR.remove_srgb_suffix());
        self.color.texture().create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() })
    }

    /// Waits for the picture, in sRGB.
    pub fn read(&self, gpu: &Gpu) -> Result<RgbImage> {
        let texture = self.color.texture();
        let picture = RgbaImage::from_raw(texture.width(), texture.height(), gpu.read(texture)?);
        Ok(picture.context("the picture is short")?.convert())
    }
}

/// A render attachment, with any further `usage`.
pub fn texture(
    gpu: &Gpu,
    size: UVec2,
    format: TextureFormat,
    samples: u32,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("attachment"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[format.remove_srgb_suffix()],
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}
