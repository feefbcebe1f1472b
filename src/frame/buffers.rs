//! The buffers that one view owns, and the bind groups that join them to a crowd's.

use encase::ShaderSize;
use wgpu::BufferUsages;

use super::gpu;
use super::renderer::{DRAW_SLOTS, Shared};
use super::shaders::Slot;
use super::stages::STAGES;
use crate::crowd::Arrays;
use crate::crowd::array::{grow, new_buffer};

pub(super) struct Buffers {
    pub uniform: wgpu::Buffer,
    pub batches: wgpu::Buffer,
    pub tally: wgpu::Buffer,
    pub masks: wgpu::Buffer,
    pub stream: wgpu::Buffer,
    entries: wgpu::Buffer,
    picks: wgpu::Buffer,
    near: wgpu::Buffer,
    offsets: wgpu::Buffer,
    bindings: Option<Bindings>,
}

#[derive(Clone)]
pub(super) struct Bindings {
    pub stages: [wgpu::BindGroup; STAGES.len()],
    pub draw: wgpu::BindGroup,
    /// What the groups hold. When a buffer grows it is replaced, and so must they be.
    buffers: Vec<wgpu::Buffer>,
}

impl Buffers {
    pub fn new(device: &wgpu::Device) -> Self {
        let storage =
            |what, size, usage| new_buffer(device, what, size as u64, usage | BufferUsages::STORAGE);
        let (plain, arguments) = (BufferUsages::empty(), BufferUsages::INDIRECT | BufferUsages::COPY_SRC);
        Self {
            uniform: new_buffer(device, "view", gpu::View::SHADER_SIZE.get(), BufferUsages::UNIFORM),
            batches: storage("batches", size_of::<gpu::Batch>(), arguments | BufferUsages::UNIFORM),
            tally: storage("tally", size_of::<gpu::Tally>(), arguments),
            masks: storage("masks", 4 * gpu::MAX_CHUNKS * gpu::MAX_SHELLS, plain),
            offsets: storage("offsets", 4 * gpu::MAX_CHUNKS * gpu::MAX_SHELLS, plain),
            stream: storage("stream", 4, BufferUsages::INDEX),
            entries: storage("entries", size_of::<gpu::Entry>(), plain),
            picks: storage("picks", size_of::<gpu::Pick>(), plain),
            near: storage("near list", size_of::<gpu::NearList>(), plain),
            bindings: None,
        }
    }

    /// Makes room for the worst that a frame can need, so that no creature is ever left out.
    pub fn reserve(&mut self, device: &wgpu::Device, view: &gpu::View, entries_each: u32) {
        let creatures = u64::from(view.creature_count);
        let entries = gpu::MAX_NEAR as u64 + creatures * u64::from(entries_each);
        grow(device, &mut self.entries, "entries", entries * size_of::<gpu::Entry>() as u64);
        grow(device, &mut self.picks, "picks", creatures * size_of::<gpu::Pick>() as u64);
        grow(
            device,
            &mut self.batches,
            "batches",
            u64::from(view.batch_count) * size_of::<gpu::Batch>() as u64,
        );
        grow(
            device,
            &mut self.stream,
            "stream",
            u64::from(view.triangle_room) * size_of::<[u32; 3]>() as u64,
        );
    }

    pub fn bind(&mut self, shared: &Shared, crowd: &Arrays) -> Bindings {
        // In the order of `Slot`.
        let buffers = [
            &self.uniform,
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
        ];
        let current = self.bindings.take().filter(|bindings| bindings.buffers.iter().eq(buffers));
        let bindings = current.unwrap_or_else(|| Bindings::new(shared, buffers.map(Clone::clone).into()));
        self.bindings.insert(bindings).clone()
    }
}

impl Bindings {
    fn new(shared: &Shared, buffers: Vec<wgpu::Buffer>) -> Self {
        let group = |layout: &wgpu::BindGroupLayout, slots: &[Slot], drawing: bool| {
            let resource = |slot| match slot {
                Slot::Pattern => wgpu::BindingResource::TextureView(&shared.pattern),
                Slot::Batches if drawing => {
                    let size = wgpu::BufferSize::new(size_of::<gpu::Batch>() as u64);
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                        buffer: &buffers[slot as usize],
                        offset: 0,
                        size,
                    })
                }
                _ => buffers[slot as usize].as_entire_binding(),
            };
            let entries: Vec<_> = slots
                .iter()
                .map(|&slot| wgpu::BindGroupEntry { binding: slot as u32, resource: resource(slot) })
                .collect();
            shared.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("pelage"),
                layout,
                entries: &entries,
            })
        };
        Self {
            stages: std::array::from_fn(|i| {
                group(&shared.stages[i].get_bind_group_layout(0), STAGES[i].slots, false)
            }),
            draw: group(&shared.draw_layout, &DRAW_SLOTS, true),
            buffers,
        }
    }
}
