//! The stage's shadows, made as any host would: a second view that casts, and a lighting hook that receives.

use anyhow::Result;
use glam::camera::rh::{proj::directx::orthographic, view::look_to_mat4};
use glam::{UVec2, Vec3};
use pelage::{Camera, Crowd, Hooks, Lighting, Renderer, Target, View};
use wgpu::{BindingResource, BindingType, BufferUsages, TextureFormat, TextureUsages};

use crate::Gpu;
use crate::canvas::texture;

const MAP_SIDE: u32 = 2048;
/// Casters can be coarser than what is seen, if receivers stand off by this many texels to cover it.
const CASTER_QUALITY: f32 = 0.5;
const OFFSET_TEXELS: f32 = 3.0;

/// What every stage with shadows shares.
pub(crate) struct Shadowing {
    casters: Renderer,
    layout: wgpu::BindGroupLayout,
}

impl Shadowing {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let types = [
            BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Depth,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
            BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        ];
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("sun"),
            entries: &entries,
        });
        let casters = Renderer::new(device, queue, Target::shadow(TextureFormat::Depth32Float));
        Self { casters: casters.expect("a core format"), layout }
    }

    /// For the views that receive shadows.
    pub fn hooks(&self) -> Hooks<'_> {
        let lighting = Some(Lighting::Color(include_str!("sun.wgsl")));
        Hooks { lighting, layout: Some(&self.layout), ..Hooks::default() }
    }
}

/// One shadow map, and the view that fills it.
pub struct Sun {
    /// It draws the casters.
    pub view: View,
    /// For the view that receives them.
    pub(crate) group: wgpu::BindGroup,
    map: wgpu::TextureView,
    uniform: wgpu::Buffer,
    queue: wgpu::Queue,
}

impl Sun {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let (device, shadowing) = (&gpu.device, gpu.shadowing());
        let map = texture(
            gpu,
            UVec2::splat(MAP_SIDE),
            TextureFormat::Depth32Float,
            1,
            TextureUsages::TEXTURE_BINDING,
        );
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let uniform = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("sun"),
            size: 80,
            usage,
            mapped_at_creation: false,
        });
        let compare = device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let resources = [
            uniform.as_entire_binding(),
            BindingResource::TextureView(&map),
            BindingResource::Sampler(&compare),
        ];
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let group =
            wgpu::BindGroupDescriptor { label: Some("sun"), layout: &shadowing.layout, entries: &entries };

        let mut view = View::new(&shadowing.casters);
        view.settings.quality = CASTER_QUALITY;
        Self { view, group: device.create_bind_group(&group), map, uniform, queue: gpu.queue.clone() }
    }

    /// Records the shadow pass for a ball of the world.
    pub(crate) fn cast(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        crowd: &mut Crowd,
        to_sun: Vec3,
        (center, radius): (Vec3, f32),
    ) -> Result<()> {
        let to_sun = to_sun.normalize_or(Vec3::Y);
        let camera = Camera {
            view_from_world: look_to_mat4(center, -to_sun, to_sun.any_orthonormal_vector()),
            clip_from_view: orthographic(-radius, radius, -radius, radius, -3.0 * radius, 3.0 * radius),
            size: UVec2::splat(MAP_SIDE),
        };
        let map_from_world = (camera.clip_from_view * camera.view_from_world).to_cols_array();
        let offset = OFFSET_TEXELS * 2.0 * radius / MAP_SIDE as f32;
        self.queue.write_buffer(
            &self.uniform,
            0,
            bytemuck::cast_slice(&[&map_from_world[..], &[offset]].concat()),
        );

        self.view.prepare(encoder, crowd, &camera)?;
        let depth_ops =
            Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
        self.view.draw_opaque(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadows"),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.map,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        Ok(())
    }
}
