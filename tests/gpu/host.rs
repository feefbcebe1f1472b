//! A host for any target, whose attachments are read back as floats.

use image::RgbImage;
use pelage::glam::{UVec2, Vec4};
use pelage::wgpu::util::TextureBlitter;
use pelage::wgpu::{self, TextureFormat, TextureUsages};
use pelage::{Camera, Hooks, Renderer, Target, View};

use crate::rig::{GPU, Rig, SIZE};

pub const HDR: Target =
    Target { reversed_depth: true, ..Target::new(TextureFormat::Rgba16Float, TextureFormat::Depth32Float) };

/// Rows of `SIZE` pixels.
pub type Floats = Vec<Vec4>;

pub fn at(floats: &Floats, x: u32, y: u32) -> Vec4 {
    floats[(y * SIZE.x + x) as usize]
}

/// The summed difference in colour, as a share of the summed colour of `truth`.
pub fn error(picture: &Floats, truth: &Floats) -> f32 {
    let apart: f32 = picture.iter().zip(truth).map(|(a, b)| (a - b).truncate().abs().element_sum()).sum();
    apart / truth.iter().map(|pixel| pixel.truncate().element_sum()).sum::<f32>()
}

pub fn to_floats(picture: &RgbImage) -> Floats {
    picture.pixels().map(|pixel| crate::pictures::linear(pixel).extend(1.0)).collect()
}

pub struct Host {
    target: Target,
    pub renderer: Renderer,
    /// The part of the attachments to draw in, if not all.
    pub viewport: Option<(UVec2, UVec2)>,
}

impl Host {
    /// Gives `rig` a view for `target`.
    pub fn new(rig: &mut Rig, target: Target, hooks: Hooks) -> Self {
        let environment = rig.view.environment;
        let renderer = Renderer::with_hooks(&GPU.device, &GPU.queue, target, hooks).unwrap();
        rig.view = View::new(&renderer);
        rig.view.environment = environment;
        Self { target, renderer, viewport: None }
    }

    /// Each colour attachment after a whole frame.
    pub fn colors(&self, rig: &mut Rig, camera: &Camera) -> Vec<Floats> {
        rig.count(camera);
        self.pass(&self.target.colors, &self.depth(), true, |pass| {
            rig.view.draw_opaque(pass);
            rig.view.draw_blended(pass);
        })
    }

    pub fn color(&self, rig: &mut Rig, camera: &Camera) -> Floats {
        self.colors(rig, camera).remove(0)
    }

    /// In pixels.
    pub fn motion(&self, rig: &mut Rig, camera: &Camera) -> Floats {
        rig.count(camera);
        let motion =
            self.pass(&[self.target.motion], &self.depth(), true, |pass| rig.view.draw_prepass(pass));
        motion[0].iter().map(|motion| motion * SIZE.as_vec2().extend(0.0).extend(1.0)).collect()
    }

    pub fn depth(&self) -> wgpu::TextureView {
        texture(self.target.depth, self.target.samples)
    }

    /// Runs one pass over cleared colour attachments, and reads them.
    pub fn pass(
        &self,
        formats: &[Option<TextureFormat>],
        depth: &wgpu::TextureView,
        clear_depth: bool,
        draw: impl FnOnce(&mut wgpu::RenderPass),
    ) -> Vec<Floats> {
        let samples = self.target.samples;
        let views: Vec<_> =
            formats.iter().flatten().map(|&format| [samples, 1].map(|n| texture(format, n))).collect();
        let attachments = views.iter().map(|[drawn, resolved]| {
            let (view, resolve_target) = if samples > 1 { (drawn, Some(resolved)) } else { (resolved, None) };
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops: Default::default(),
            })
        });
        let far = wgpu::LoadOp::Clear(if self.target.reversed_depth { 0.0 } else { 1.0 });
        let depth_ops = Some(wgpu::Operations {
            load: if clear_depth { far } else { wgpu::LoadOp::Load },
            store: wgpu::StoreOp::Store,
        });
        let mut encoder = GPU.encoder();
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &attachments.collect::<Vec<_>>(),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        if let Some((corner, size)) = self.viewport {
            pass.set_viewport(corner.x as f32, corner.y as f32, size.x as f32, size.y as f32, 0.0, 1.0);
        }
        draw(&mut pass);
        drop(pass);
        GPU.finish(encoder).unwrap();
        views.iter().map(|[_, resolved]| read(resolved)).collect()
    }
}

fn texture(format: TextureFormat, samples: u32) -> wgpu::TextureView {
    let usage =
        if format == TextureFormat::Rgba32Float { TextureUsages::COPY_SRC } else { TextureUsages::empty() };
    pelage_cli::texture(&GPU, SIZE, format, samples, usage | TextureUsages::TEXTURE_BINDING)
}

/// Any colour or 32-bit depth texture with one sample.
pub fn read(view: &wgpu::TextureView) -> Floats {
    let (floats, mut encoder) = (texture(TextureFormat::Rgba32Float, 1), GPU.encoder());
    TextureBlitter::new(&GPU.device, TextureFormat::Rgba32Float).copy(
        &GPU.device,
        &mut encoder,
        view,
        &floats,
    );
    GPU.finish(encoder).unwrap();
    bytemuck::pod_collect_to_vec(&GPU.read(floats.texture()).unwrap())
}
