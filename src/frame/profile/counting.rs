//! The counting pass: the frame's own draws and shaders again, each fragment adding 1 to its pixel.
//!
//! Blending does the adding. A shader that wrote to memory would turn early depth tests off, and so count
//! fragments that the real frame never shades.

use std::collections::BTreeMap;

use glam::UVec2;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, TextureUsages};

use super::overdraw::PendingOverdraw;
use crate::frame::pipelines::{COUNTS_FORMAT, Output, State, depth_test};
use crate::frame::plan::Frame;
use crate::frame::readback::Readback;
use crate::frame::renderer::Shared;
use crate::frame::{gpu, shaders};
use crate::plumbing::{bind_group, compute_pipeline, module, new_buffer};

pub(super) struct Counting {
    add_up: wgpu::ComputePipeline,
    /// Only for a target that can show it.
    heat_map: Option<wgpu::RenderPipeline>,
    textures: Textures,
}

struct Textures {
    size: UVec2,
    counts: wgpu::TextureView,
    depth: wgpu::TextureView,
    for_heat_map: Option<wgpu::BindGroup>,
}

impl Counting {
    pub fn new(shared: &Shared, size: UVec2) -> Self {
        let module = module(&shared.device, "pelage overdraw", shaders::overdraw());
        let heat_map = shared.target.takes_floats().then(|| heat_map(shared, &module));
        let textures = Textures::new(shared, size, heat_map.as_ref());
        Self { add_up: compute_pipeline(&shared.device, &module, "add_up", None, &[]), heat_map, textures }
    }

    pub fn resize(&mut self, shared: &Shared, size: UVec2) {
        if size != self.textures.size {
            self.textures = Textures::new(shared, size, self.heat_map.as_ref());
        }
    }

    pub fn count(&self, encoder: &mut wgpu::CommandEncoder, frame: Frame) {
        let far = if frame.shared.target.reversed_depth { 0.0 } else { 1.0 };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("pelage count"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.textures.counts,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.textures.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(far),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        frame.draw_batches(&mut pass, Output::Counts, frame.plan.lists.clone());
        frame.draw_outer_shells(&mut pass, Output::Counts);
        // A discarded fragment cannot count itself, nor could it be kept without writing depth.
        if frame.plan.draws.iter().any(|draw| draw.variant.state == State::PlainShells) {
            frame.draw_batches(&mut pass, Output::Discards, frame.plan.lists.clone());
        }
    }

    pub fn count_each_model(&self, encoder: &mut wgpu::CommandEncoder, frame: Frame) -> PendingOverdraw {
        let device = &frame.shared.device;
        let models: BTreeMap<_, _> =
            frame.plan.draws.iter().map(|draw| (draw.level.model_index, draw.level.model)).collect();
        let indices: Vec<u32> = (0..=models.keys().copied().max().unwrap_or(0)).collect();
        let size = (indices.len() * size_of::<gpu::Sums>()) as u64;
        let sums = new_buffer(device, "sums", size, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        // A queue write would land before all the passes, so each index is copied in between them.
        let indices = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("pelage model indices"),
            contents: bytemuck::cast_slice(&indices),
            usage: BufferUsages::COPY_SRC,
        });
        let counts = BindingResource::TextureView(&self.textures.counts);
        let resources = [counts, frame.buffers.counted_model.as_entire_binding(), sums.as_entire_binding()];
        let group = bind_group(device, &self.add_up.get_bind_group_layout(0), (0..).zip(resources));
        for &index in models.keys() {
            encoder.copy_buffer_to_buffer(&indices, 4 * u64::from(index), &frame.buffers.counted_model, 0, 4);
            self.count(encoder, frame);
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.add_up);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(self.textures.size.x.div_ceil(gpu::GROUP_SIZE), 1, 1);
        }
        PendingOverdraw {
            readback: Readback::record(device, encoder, &[&sums]),
            models: models.into_iter().collect(),
        }
    }

    pub fn draw_heat_map(&self, pass: &mut wgpu::RenderPass) {
        let Some(heat_map) = &self.heat_map else { return };
        pass.set_pipeline(heat_map);
        pass.set_bind_group(0, self.textures.for_heat_map.as_ref(), &[]);
        pass.draw(0..3, 0..1);
    }
}

impl Textures {
    fn new(shared: &Shared, size: UVec2, heat_map: Option<&wgpu::RenderPipeline>) -> Self {
        let texture = |format, usage| {
            let descriptor = wgpu::TextureDescriptor {
                label: Some("pelage count"),
                size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: usage | TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            };
            shared.device.create_texture(&descriptor).create_view(&Default::default())
        };
        let counts = texture(COUNTS_FORMAT, TextureUsages::TEXTURE_BINDING);
        let for_heat_map = heat_map.map(|heat_map| {
            bind_group(
                &shared.device,
                &heat_map.get_bind_group_layout(0),
                [(0, BindingResource::TextureView(&counts))],
            )
        });
        Self { size, counts, depth: texture(shared.target.depth, TextureUsages::empty()), for_heat_map }
    }
}

fn heat_map(shared: &Shared, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
    // In a G-buffer, only the first attachment is painted.
    let target = |(index, format): (usize, &Option<wgpu::TextureFormat>)| {
        let write_mask = if index == 0 { wgpu::ColorWrites::ALL } else { wgpu::ColorWrites::empty() };
        Some(wgpu::ColorTargetState { write_mask, ..(*format)?.into() })
    };
    let targets: Vec<_> = shared.target.colors().iter().enumerate().map(target).collect();
    shared.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("pelage heat map"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            depth_compare: Some(wgpu::CompareFunction::Always),
            ..depth_test(shared.target)
        }),
        multisample: wgpu::MultisampleState { count: shared.target.samples, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}
