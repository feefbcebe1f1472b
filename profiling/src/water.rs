//! The stage's water, made as any host would: a surface of its own, and a hook that tells pelage of its waves.

use glam::{Vec3, Vec4};
use pelage::{Camera, Environment};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::scene::{Ground, Scene};
use crate::{Canvas, Gpu};

pub(crate) const HOOK: &str = concat!(
    include_str!("waves.wgsl"),
    "fn water(position: vec3f, time: f32, still: Water) -> Water {
        return Water(still.level + still.wave_height * host_waves(position.xz, time).x, still.wave_height, 0.0);
    }"
);
/// Where there is no ground, the bed is this many metres under the water.
const OPEN_DEPTH: f32 = 0.3;

pub(crate) struct Surface {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    uniform: wgpu::Buffer,
    beds: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
    queue: wgpu::Queue,
}

impl Surface {
    /// `None` for a scene without water.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Option<Self> {
        let (water, device, (points, indices)) = (scene.water?, &gpu.device, Ground::grid());
        let height =
            |at| if scene.has_ground() { scene.ground().height(at) } else { water.level - OPEN_DEPTH };
        let beds: Vec<_> = points.iter().map(|&at| Vec3::new(at.x, height(at), at.y)).collect();
        let floods = |&corner: &u32| beds[corner as usize].y < water.level + (water.tide + water.waves) / 2.0;
        let flooded: Vec<[u32; 3]> =
            indices.as_chunks().0.iter().copied().filter(|corners| corners.iter().any(floods)).collect();
        let buffer = |usage, contents| {
            device.create_buffer_init(&BufferInitDescriptor { label: Some("water"), contents, usage })
        };

        let (pipeline, uniform) =
            (pipeline(device), buffer(BufferUsages::UNIFORM | BufferUsages::COPY_DST, &[0; 144]));
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("water"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniform.as_entire_binding() }],
        });
        Some(Self {
            beds: buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&beds)),
            indices: buffer(BufferUsages::INDEX, bytemuck::cast_slice(&flooded)),
            index_count: 3 * flooded.len() as u32,
            queue: gpu.queue.clone(),
            pipeline,
            group,
            uniform,
        })
    }

    pub fn prepare(&self, camera: &Camera, environment: &Environment) {
        let clip_from_world = camera.clip_from_view * camera.view_from_world;
        let rest: [Vec4; 5] = [
            camera.view_from_world.inverse().w_axis.with_w(environment.time),
            environment.to_sun.normalize_or_zero().extend(environment.water_level),
            environment.sun.extend(environment.wave_height),
            environment.sky.extend(environment.rain),
            environment.fog.extend(environment.fog_distance.recip()),
        ];
        self.queue.write_buffer(
            &self.uniform,
            0,
            &[bytemuck::bytes_of(&clip_from_world), bytemuck::bytes_of(&rest)].concat(),
        );
    }

    /// After all that is opaque. It writes depth, so that the fur's soft outline stays out of the water.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        if self.index_count > 0 {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.group, &[]);
            pass.set_vertex_buffer(0, self.beds.slice(..));
            pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..self.index_count, 0, 0..1);
        }
    }
}

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let source =
        wgpu::ShaderSource::Wgsl(concat!(include_str!("waves.wgsl"), include_str!("water.wgsl")).into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("water"), source });
    let beds = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vec3>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3],
    };
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let target = Canvas::TARGET.colors[0].map(|format| wgpu::ColorTargetState { blend, ..format.into() });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("water"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(beds)],
        },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: Canvas::TARGET.depth,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[target],
        }),
        multiview_mask: None,
        cache: None,
    })
}
