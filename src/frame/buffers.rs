//! The buffers that one view owns, and the bind groups that join them to a crowd's.

use std::sync::{Arc, OnceLock};

use encase::ShaderSize;
use wgpu::BufferUsages;

use super::pyramid::Pyramid;
use super::renderer::Shared;
use super::slots::{DRAW_SLOTS, FINS_FORMAT, Slot};
use super::stages::STAGES;
use super::{Method, gpu};
use crate::crowd::{Arrays, MAX_COATS};
use crate::plumbing::{bind_group, grow, new_buffer, texture};

pub(super) struct Buffers {
    /// The two differ while the cull is frozen.
    pub cull_uniform: wgpu::Buffer,
    pub draw_uniform: wgpu::Buffer,
    pub counted_model: wgpu::Buffer,
    pub batches: wgpu::Buffer,
    pub tally: wgpu::Buffer,
    pub masks: wgpu::Buffer,
    pub stream: wgpu::Buffer,
    pub steering: wgpu::Buffer,
    pub survey: wgpu::Buffer,
    pub pyramid: Pyramid,
    entries: wgpu::Buffer,
    picks: wgpu::Buffer,
    near: wgpu::Buffer,
    offsets: wgpu::Buffer,
    needs: wgpu::Buffer,
    profiles: wgpu::Buffer,
    fins: wgpu::TextureView,
    bindings: Option<Arc<Bindings>>,
}

pub(super) struct Bindings {
    pub draw: wgpu::BindGroup,
    stages: [OnceLock<wgpu::BindGroup>; STAGES.len()],
    source: Source,
}

impl Bindings {
    pub fn stage(
        &self,
        device: &wgpu::Device,
        index: usize,
        pipeline: &wgpu::ComputePipeline,
    ) -> &wgpu::BindGroup {
        self.stages[index].get_or_init(|| {
            let resources = STAGES[index].slots.iter().map(|&slot| (slot as u32, self.source.resource(slot)));
            bind_group(device, &pipeline.get_bind_group_layout(0), resources)
        })
    }
}

/// What bind groups were made from, in the order of `Slot`. What grows is replaced, and so must they be.
#[derive(PartialEq)]
struct Source {
    buffers: Vec<wgpu::Buffer>,
    textures: Vec<wgpu::TextureView>,
}

impl Source {
    fn resource(&self, slot: Slot) -> wgpu::BindingResource<'_> {
        match (slot as usize).checked_sub(self.buffers.len()) {
            Some(index) => wgpu::BindingResource::TextureView(&self.textures[index]),
            None => self.buffers[slot as usize].as_entire_binding(),
        }
    }
}

impl Buffers {
    pub fn new(device: &wgpu::Device) -> Self {
        let uniform = |what, size| new_buffer(device, what, size, BufferUsages::UNIFORM);
        let storage =
            |what, size, usage| new_buffer(device, what, size as u64, usage | BufferUsages::STORAGE);
        let (plain, arguments) = (BufferUsages::empty(), BufferUsages::INDIRECT | BufferUsages::COPY_SRC);
        Self {
            cull_uniform: uniform("view to cull", gpu::View::SHADER_SIZE.get()),
            draw_uniform: uniform("view to draw", gpu::View::SHADER_SIZE.get()),
            counted_model: uniform("counted model", 4),
            batches: storage("batches", size_of::<gpu::Batch>(), arguments | BufferUsages::UNIFORM),
            tally: storage("tally", size_of::<gpu::Tally>(), arguments),
            masks: storage("masks", 4 * gpu::MAX_CHUNKS * gpu::MAX_SHELLS, plain),
            offsets: storage("offsets", 4 * gpu::MAX_CHUNKS * gpu::MAX_SHELLS, plain),
            needs: storage("needs", 4, plain),
            stream: storage("stream", 4, BufferUsages::INDEX),
            steering: storage("steering", size_of::<gpu::Steering>(), BufferUsages::COPY_SRC),
            survey: storage("survey", size_of::<gpu::Survey>(), plain),
            entries: storage("entries", size_of::<gpu::Entry>(), plain),
            picks: storage("picks", size_of::<gpu::Pick>(), plain),
            near: storage("near list", size_of::<gpu::NearList>(), plain),
            profiles: storage("profiles", MAX_COATS * size_of::<gpu::Profile>(), BufferUsages::UNIFORM),
            pyramid: Pyramid::new(device),
            fins: fins(device, 1),
            bindings: None,
        }
    }

    pub fn bytes(&self) -> u64 {
        let fixed = [&self.tally, &self.masks, &self.offsets, &self.survey, &self.near, &self.profiles];
        let growing = [&self.batches, &self.stream, &self.entries, &self.picks, &self.needs, &self.pyramid.0];
        let fins = self.fins.texture().width() * self.fins.texture().height() * size_of::<[u32; 4]>() as u32;
        fixed.iter().chain(&growing).map(|buffer| buffer.size()).sum::<u64>() + u64::from(fins)
    }

    /// Makes room for the worst that a frame can need, so that no creature is ever left out.
    pub fn reserve(&mut self, device: &wgpu::Device, view: &gpu::View, entries_each: u32, lists: u32) {
        let creatures = view.creature_count as usize;
        let entries = gpu::MAX_NEAR + creatures * entries_each as usize;
        let near_triangles =
            if view.method == Method::Adaptive as u32 { gpu::MAX_CHUNKS * gpu::CHUNK } else { 0 };
        for (buffer, what, size) in [
            (&mut self.entries, "entries", entries * size_of::<gpu::Entry>()),
            (&mut self.picks, "picks", creatures * size_of::<gpu::Pick>()),
            (&mut self.batches, "batches", (lists * view.batch_count) as usize * size_of::<gpu::Batch>()),
            (&mut self.needs, "needs", near_triangles * size_of::<u32>()),
            (&mut self.stream, "stream", view.triangle_room as usize * size_of::<[u32; 3]>()),
        ] {
            grow(device, buffer, what, size as u64);
        }
        // A fin has at least two triangles.
        let rows = view.triangle_room.div_ceil(2 * gpu::FINS_ACROSS as u32);
        if self.fins.texture().height() < rows {
            self.fins = fins(device, rows);
        }
    }

    pub fn bind(&mut self, shared: &Shared, crowd: &Arrays) -> Arc<Bindings> {
        let buffers = [
            &self.cull_uniform,
            &crowd.coats.buffer,
            &crowd.creatures.buffer,
            &crowd.joints.buffer,
            &crowd.vertices.buffer,
            &self.entries,
            &crowd.poses.buffer,
            &crowd.models.buffer,
            &crowd.levels.buffer,
            &crowd.indices.buffer,
            &self.picks,
            &self.batches,
            &self.tally,
            &self.near,
            &self.masks,
            &self.offsets,
            &self.stream,
            &self.steering,
            &self.survey,
            &self.counted_model,
            &self.needs,
            &self.profiles,
            &self.profiles,
        ];
        let textures = [&shared.pattern, &crowd.maps.view, &self.fins, &self.fins, &crowd.textures.view];
        let source =
            Source { buffers: buffers.map(Clone::clone).into(), textures: textures.map(Clone::clone).into() };
        let current = self.bindings.take().filter(|bindings| bindings.source == source);
        let bindings = current.unwrap_or_else(|| Arc::new(self.new_bindings(shared, source)));
        self.bindings.insert(bindings).clone()
    }

    fn new_bindings(&self, shared: &Shared, source: Source) -> Bindings {
        let drawn = |slot| match slot {
            Slot::View => self.draw_uniform.as_entire_binding(),
            Slot::Sampler => wgpu::BindingResource::Sampler(&shared.sampler),
            Slot::Batches => {
                let size = wgpu::BufferSize::new(size_of::<gpu::Batch>() as u64);
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.batches, offset: 0, size })
            }
            _ => source.resource(slot),
        };
        Bindings {
            stages: Default::default(),
            draw: bind_group(
                &shared.device,
                &shared.draw_layout,
                DRAW_SLOTS.map(|slot| (slot as u32, drawn(slot))),
            ),
            source,
        }
    }
}

fn fins(device: &wgpu::Device, rows: u32) -> wgpu::TextureView {
    let size = wgpu::Extent3d { width: gpu::FINS_ACROSS as u32, height: rows, depth_or_array_layers: 1 };
    let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING;
    device.create_texture(&texture("pelage fins", size, FINS_FORMAT, usage)).create_view(&Default::default())
}
