//! The host's own geometry. It must take the same jitter as the fur, and write motion in the same way.

use pelage::glam::{Mat4, Vec2, Vec3, vec2};
use pelage::{Camera, Target, View, wgpu};

use crate::common::pipelines::{Program, UNIFORM};
use crate::common::{DEPTH, Gpu};
use crate::{MOTION, TARGET, foxes};

#[derive(encase::ShaderType)]
struct Frame {
    clip_from_world: Mat4,
    previous_clip_from_world: Mat4,
    jitter: Vec2,
    fog: Vec3,
    fog_distance: f32,
    foxes: [Vec3; foxes::COUNT],
}

pub struct Floor {
    layout: wgpu::BindGroupLayout,
    motion: wgpu::RenderPipeline,
    color: wgpu::RenderPipeline,
    clip_from_world: Option<Mat4>,
    frame: Option<wgpu::BindGroup>,
}

impl Floor {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = gpu.layout(&[UNIFORM]);
        let program =
            Program { source: include_str!("floor.wgsl"), groups: &[Some(&layout)], ..Default::default() };
        let motion =
            gpu.pipeline(Program { fragment: Some("motion"), ..program }, Target::new(MOTION, DEPTH));
        let color = gpu.pipeline(Program { fragment: Some("color"), ..program }, TARGET);
        Self { layout, motion, color, clip_from_world: None, frame: None }
    }

    /// Takes the jitter and the fog from `view`.
    pub fn prepare(&mut self, gpu: &Gpu, camera: &Camera, view: &View, foxes: [Vec3; foxes::COUNT]) {
        let clip_from_world = camera.clip_from_view * camera.view_from_world;
        let frame = gpu.uniform(&Frame {
            clip_from_world,
            previous_clip_from_world: self
                .clip_from_world
                .replace(clip_from_world)
                .unwrap_or(clip_from_world),
            jitter: view.jitter * vec2(2.0, -2.0) / camera.size.as_vec2(),
            fog: view.environment.fog,
            fog_distance: view.environment.fog_distance,
            foxes,
        });
        self.frame = Some(gpu.group(&self.layout, &[frame.as_entire_binding()]));
    }

    pub fn draw_prepass(&self, pass: &mut wgpu::RenderPass) {
        self.draw_with(pass, &self.motion);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        self.draw_with(pass, &self.color);
    }

    fn draw_with(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.frame, &[]);
        pass.draw(0..3, 0..1);
    }
}
