//! Draws what is the engine's own: terrain and sky.

use pelage::glam::Mat4;
use pelage::{Camera, wgpu};

use crate::common::Gpu;
use crate::common::pipelines::{Program, UNIFORM};
use crate::terrain::{self, Vertex};
use crate::{engine, lights, shadows};

pub struct Scenery {
    vertices: wgpu::Buffer,
    matrix_layout: wgpu::BindGroupLayout,
    terrain: wgpu::RenderPipeline,
    caster: wgpu::RenderPipeline,
    sky: wgpu::RenderPipeline,
}

impl Scenery {
    pub fn new(gpu: &Gpu, lights_layout: &wgpu::BindGroupLayout) -> Self {
        let matrix_layout = gpu.layout(&[UNIFORM]);
        let groups = &[Some(&matrix_layout), Some(lights_layout)];
        let terrain = Program {
            source: &[lights::WGSL, include_str!("terrain.wgsl")].concat(),
            fragment: Some("terrain"),
            groups,
            vertices: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3],
            })],
        };
        let source =
            &[lights::WGSL, include_str!("../common/fullscreen.wgsl"), include_str!("sky.wgsl")].concat();
        Self {
            vertices: gpu.buffer(wgpu::BufferUsages::VERTEX, bytemuck::cast_slice(&terrain::triangles())),
            terrain: gpu.pipeline(terrain, engine::TARGET),
            caster: gpu
                .pipeline(Program { fragment: None, groups: &groups[..1], ..terrain }, shadows::TARGET),
            sky: gpu
                .pipeline(Program { source, fragment: Some("sky"), groups, vertices: &[] }, engine::TARGET),
            matrix_layout,
        }
    }

    /// Sets all its own state, since pelage's draws change the pass's.
    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, camera: &Camera, lights: &wgpu::BindGroup) {
        let clip_from_world = camera.clip_from_view * camera.view_from_world;
        pass.set_bind_group(1, lights, &[]);
        pass.set_pipeline(&self.terrain);
        self.draw_terrain(gpu, pass, clip_from_world);
        pass.set_pipeline(&self.sky);
        self.set_matrix(gpu, pass, clip_from_world.inverse());
        pass.draw(0..3, 0..1);
    }

    pub fn draw_shadow(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, clip_from_world: Mat4) {
        pass.set_pipeline(&self.caster);
        self.draw_terrain(gpu, pass, clip_from_world);
    }

    fn draw_terrain(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, clip_from_world: Mat4) {
        self.set_matrix(gpu, pass, clip_from_world);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.draw(0..(self.vertices.size() as usize / size_of::<Vertex>()) as u32, 0..1);
    }

    fn set_matrix(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, matrix: Mat4) {
        pass.set_bind_group(
            0,
            &gpu.group(&self.matrix_layout, &[gpu.uniform(&matrix).as_entire_binding()]),
            &[],
        );
    }
}
