//! The frame: shadow maps, two multisampled HDR passes, and tone mapping.

use pelage::glam::UVec2;
use pelage::wgpu::{self, TextureView};
use pelage::{Camera, Crowd, Hooks, Lighting, Renderer, Target, View};

use crate::common::pipelines::Filter;
use crate::common::{DEPTH, Gpu, HDR, PICTURE, Result, begin_pass, cleared};
use crate::lights::{self, Lights};
use crate::scenery::Scenery;
use crate::shadows::Shadows;

pub const TARGET: Target = Target { reversed_depth: true, samples: 4, ..Target::new(HDR, DEPTH) };

pub struct Engine {
    lights: Lights,
    scenery: Scenery,
    shadows: Shadows,
    fur: View,
    tone_map: Filter,
    samples: TextureView,
    depth: TextureView,
    resolved: TextureView,
    picture: TextureView,
}

impl Engine {
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        let lights = Lights::new(gpu);
        let source = [lights::WGSL, include_str!("fur.wgsl")].concat();
        let hooks = Hooks {
            lighting: Some(Lighting::Color(&source)),
            layout: Some(&lights.layout),
            ..Hooks::default()
        };
        let [samples, depth] = [HDR, DEPTH]
            .map(|format| gpu.texture(format, size, 1, TARGET.samples).create_view(&Default::default()));
        Ok(Self {
            fur: View::new(&Renderer::with_hooks(&gpu.device, &gpu.queue, TARGET, hooks)?),
            scenery: Scenery::new(gpu, &lights.layout),
            shadows: Shadows::new(gpu)?,
            lights,
            tone_map: Filter::new(gpu, include_str!("tone_map.wgsl"), PICTURE),
            samples,
            depth,
            resolved: gpu.attachment(HDR, size),
            picture: gpu.attachment(PICTURE, size),
        })
    }

    /// Submits a frame, and gives the picture that it ends in.
    pub fn draw(&mut self, gpu: &Gpu, crowd: &mut Crowd, camera: &Camera) -> Result<&TextureView> {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let cascades = self.shadows.draw(gpu, &mut encoder, crowd, &self.scenery, camera)?;
        let lights = self.lights.bind(gpu, camera, cascades, &self.shadows.maps);
        self.fur.hook_bindings = Some(lights.clone());

        let (color, cleared_depth) =
            (cleared(&self.samples, wgpu::Color::BLACK), (&self.depth, wgpu::LoadOp::Clear(0.0)));
        self.scenery.draw(
            gpu,
            &mut begin_pass(&mut encoder, Some(color.clone()), Some(cleared_depth)),
            camera,
            &lights,
        );
        // Creatures behind the hills are left out.
        self.fur.prepare_behind(&mut encoder, crowd, camera, self.depth.texture())?;

        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, ..color.ops };
        let color = wgpu::RenderPassColorAttachment { resolve_target: Some(&self.resolved), ops, ..color };
        let mut pass = begin_pass(&mut encoder, Some(color), Some((&self.depth, wgpu::LoadOp::Load)));
        self.fur.draw_opaque(&mut pass);
        self.fur.draw_blended(&mut pass);
        drop(pass);

        self.tone_map.run(gpu, &mut encoder, &[&self.resolved], &self.picture);
        gpu.queue.submit([encoder.finish()]);
        Ok(&self.picture)
    }
}
