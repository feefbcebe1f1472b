//! The bind group of lights.wgsl. pelage's hooks own `@group(1)`, so the scenery has it there too.

use pelage::Camera;
use pelage::glam::{Vec2, Vec3, vec2, vec3};
use pelage::wgpu::{self, BindingResource, BindingType};

use crate::common::Gpu;
use crate::common::pipelines::UNIFORM;
use crate::shadows::{CASCADES, Cascade};
use crate::terrain;

pub const WGSL: &str = include_str!("lights.wgsl");
pub const TO_SUN: Vec3 = vec3(-0.8, 0.3, -0.08);
/// Where the lanterns stand, in x and z.
pub const LANTERNS: [Vec2; 5] =
    [vec2(1.0, 1.6), vec2(-0.85, 0.0), vec2(1.5, -1.9), vec2(-2.3, -5.0), vec2(2.6, -10.0)];
/// In metres above the ground.
pub const LANTERN_HEIGHT: f32 = 0.5;

#[derive(encase::ShaderType)]
struct Uniform {
    eye: Vec3,
    to_sun: Vec3,
    lanterns: [Vec3; LANTERNS.len()],
    cascades: [Cascade; CASCADES],
}

pub struct Lights {
    pub layout: wgpu::BindGroupLayout,
    comparison: wgpu::Sampler,
}

impl Lights {
    pub fn new(gpu: &Gpu) -> Self {
        let maps = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        Self {
            layout: gpu.layout(&[UNIFORM, maps, BindingType::Sampler(wgpu::SamplerBindingType::Comparison)]),
            comparison: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::LessEqual),
                ..Default::default()
            }),
        }
    }

    pub fn bind(
        &self,
        gpu: &Gpu,
        camera: &Camera,
        cascades: [Cascade; CASCADES],
        maps: &wgpu::TextureView,
    ) -> wgpu::BindGroup {
        let uniform = gpu.uniform(&Uniform {
            eye: camera.view_from_world.inverse().w_axis.truncate(),
            to_sun: TO_SUN.normalize(),
            lanterns: LANTERNS.map(|place| terrain::above(place.x, place.y, LANTERN_HEIGHT)),
            cascades,
        });
        let (maps, sampler) =
            (BindingResource::TextureView(maps), BindingResource::Sampler(&self.comparison));
        gpu.group(&self.layout, &[uniform.as_entire_binding(), maps, sampler])
    }
}
