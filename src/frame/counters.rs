//! What a frame drew, read back from its indirect arguments without ever waiting for them.

use std::sync::{Arc, OnceLock};

use bytemuck::pod_read_unaligned;

use super::buffers::Buffers;
use super::draws::Draw;
use super::gpu;
use super::renderer::State;
use crate::ModelId;
use crate::crowd::UsedLevel;
use crate::crowd::array::new_buffer;

/// What one view drew in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Counters {
    /// Creatures that passed the cull.
    pub visible: u32,
    /// Those of them with outer shells.
    pub near: u32,
    /// Triangles submitted, every shell counted.
    pub triangles: u64,
    /// Those of them in outer shells.
    pub outer_triangles: u32,
    /// Indirect draw calls, empty ones included.
    pub draws: u32,
    /// Overflow: creatures drawn without the outer shells that they were due.
    pub creatures_without_room: u32,
    /// Overflow: outer shells' triangles beyond [`Settings::outer_triangles`](crate::Settings::outer_triangles).
    pub triangles_without_room: u32,
    /// The opaque draws that were not empty.
    pub batches: Vec<Batch>,
}

/// One opaque draw: the creatures of one model at one mesh level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Batch {
    /// The model.
    pub model: ModelId,
    /// An index into [`Model::levels`](crate::Model::levels).
    pub level: u32,
    /// Whether their strands are too small to see, so that the coat is shaded from its average.
    pub distant: bool,
    /// Whether these creatures' transforms mirror.
    pub mirrored: bool,
    /// Instances: one for each creature, and one more for each plain shell.
    pub instances: u32,
    /// Triangles in each instance.
    pub triangles: u32,
}

/// [`Counters`] on their way back from the GPU.
pub struct PendingCounters {
    buffer: wgpu::Buffer,
    mapped: Arc<OnceLock<()>>,
    draws: Vec<Draw>,
    blended: bool,
}

impl PendingCounters {
    pub(super) fn record(
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        Buffers { tally, batches, .. }: &Buffers,
        draws: Vec<Draw>,
        blended: bool,
    ) -> Self {
        let buffer =
            new_buffer(device, "counters", tally.size() + batches.size(), wgpu::BufferUsages::MAP_READ);
        encoder.copy_buffer_to_buffer(tally, 0, &buffer, 0, tally.size());
        encoder.copy_buffer_to_buffer(batches, 0, &buffer, tally.size(), batches.size());
        let mapped = Arc::new(OnceLock::new());
        let signal = Arc::clone(&mapped);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |_| _ = signal.set(()));
        Self { buffer, mapped, draws, blended }
    }

    /// The counters, once the encoder's work is done and the device has been polled. It never blocks.
    pub fn get(&self) -> Option<Counters> {
        self.mapped.get()?;
        let bytes = self.buffer.get_mapped_range(..).ok()?;
        let (tally, batches) = bytes.split_at(size_of::<gpu::Tally>());
        let tally: gpu::Tally = pod_read_unaligned(tally);
        let read = |&Draw { level: UsedLevel { model, detail, mirrored, .. }, state, offset }| {
            let batch: gpu::Batch =
                pod_read_unaligned(&batches[offset as usize..][..size_of::<gpu::Batch>()]);
            Batch {
                model,
                level: detail,
                distant: state == State::DistantShell,
                mirrored,
                instances: batch.instance_count,
                triangles: batch.index_count / 3,
            }
        };
        let batches: Vec<_> = self.draws.iter().map(read).filter(|batch| batch.instances > 0).collect();
        let opaque: u64 =
            batches.iter().map(|batch| u64::from(batch.instances) * u64::from(batch.triangles)).sum();
        let outer_triangles = tally.outer_draw[0] / 3;
        Some(Counters {
            visible: tally.visible,
            near: tally.near,
            triangles: opaque + u64::from(outer_triangles),
            outer_triangles,
            draws: self.draws.len() as u32 + u32::from(self.blended),
            creatures_without_room: tally.creatures_without_room,
            triangles_without_room: tally.triangles_without_room,
            batches,
        })
    }
}
