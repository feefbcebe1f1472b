//! What a frame drew, read back from its indirect arguments without ever waiting for them.

use super::buffers::Buffers;
use super::draws::Draw;
use super::gpu;
use super::plan::Plan;
use super::readback::Readback;
use crate::ModelId;
use crate::crowd::UsedLevel;

/// What one view drew in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Counters {
    /// Creatures that passed the cull.
    pub visible: u32,
    /// Creatures that did not.
    pub culled: Culled,
    /// How many visible creatures have each mesh level, from the finest to the coarsest in use.
    pub levels: Vec<u32>,
    /// How many have 0, 1, 2 and so on shells besides the innermost, where they have the most.
    pub shells: Vec<u32>,
    /// Triangles submitted, every shell counted.
    pub triangles: u64,
    /// Those of them in outer shells.
    pub outer_triangles: u32,
    /// Indirect draw calls, empty ones included.
    pub draws: u32,
    /// Overflow: creatures drawn without the outer shells that they were due, and hidden ones that would be.
    pub creatures_without_room: u32,
    /// Overflow: outer shells' triangles beyond [`Settings::max_outer_triangles`](crate::Settings::max_outer_triangles),
    /// or beyond a triangle budget.
    pub triangles_without_room: u32,
    /// The share of the mesh's detail that a budget left: 1 is all.
    pub mesh_detail: f32,
    /// The same for outer shells.
    pub shell_detail: f32,
    /// With a fragment budget, what the cull expected this frame to shade at the last frame's detail.
    pub estimated_fragments: Option<u32>,
    /// GPU memory held by the view and its crowd.
    pub gpu_bytes: u64,
    /// The opaque draws that were not empty.
    pub batches: Vec<Batch>,
}

/// Creatures left out, by the reason.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Culled {
    /// Behind the near plane.
    pub behind: u32,
    /// Beyond the far plane.
    pub beyond: u32,
    /// Off to a side of the view.
    pub beside: u32,
    /// So small that they fall between the middles of pixels.
    pub tiny: u32,
    /// In view, and hidden by the depth that the view was given.
    pub hidden: u32,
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
    /// How many there are.
    pub creatures: u32,
    /// Instances: one for each creature, and one more for each plain shell.
    pub instances: u32,
    /// Triangles in each instance.
    pub triangles: u32,
}

/// [`Counters`] on their way back from the GPU.
pub struct PendingCounters {
    readback: Readback,
    draws: Vec<Draw>,
    /// What the CPU knew already.
    known: Counters,
}

impl PendingCounters {
    pub(super) fn record(
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        buffers: &Buffers,
        plan: Option<&Plan>,
    ) -> Self {
        let draws: Vec<_> = (plan.iter())
            .flat_map(|plan| plan.draws.iter().flat_map(|&draw| plan.in_lists(draw, plan.lists.clone())))
            .collect();
        let known = Counters {
            draws: draws.len() as u32 + u32::from(plan.is_some_and(|plan| plan.has_outer_shells)),
            gpu_bytes: buffers.bytes() + plan.map_or(0, |plan| plan.crowd_bytes),
            ..Counters::default()
        };
        let readback =
            Readback::record(device, encoder, &[&buffers.tally, &buffers.steering, &buffers.batches]);
        Self { readback, draws, known }
    }

    /// The counters, once the encoder's work is done and the device has been polled. It never blocks.
    pub fn get(&self) -> Option<Counters> {
        let (tally, steering): (gpu::Tally, gpu::Steering) =
            (self.readback.get(0, 0)?, self.readback.get(1, 0)?);
        let mut batches = self.draws.iter().map(|draw| self.batch(draw)).collect::<Option<Vec<_>>>()?;
        batches.retain(|batch| batch.instances > 0);
        let mut levels = vec![0; batches.iter().map(|batch| batch.level as usize + 1).max().unwrap_or(0)];
        batches.iter().for_each(|batch| levels[batch.level as usize] += batch.creatures);
        let most_shells = tally.shell_counts.iter().rposition(|&count| count > 0);

        let opaque: u64 =
            batches.iter().map(|batch| u64::from(batch.instances) * u64::from(batch.triangles)).sum();
        let outer_triangles = tally.outer_draw[0] / 3;
        let [behind, beyond, beside, tiny, hidden] = tally.culled;
        Some(Counters {
            visible: levels.iter().sum(),
            culled: Culled { behind, beyond, beside, tiny, hidden },
            levels,
            shells: tally.shell_counts[..most_shells.map_or(0, |most| most + 1)].into(),
            triangles: opaque + u64::from(outer_triangles),
            outer_triangles,
            creatures_without_room: tally.creatures_without_room,
            triangles_without_room: tally.triangles_without_room,
            mesh_detail: (-steering.mesh_cut).exp2(),
            shell_detail: (-steering.shell_cut).exp2(),
            estimated_fragments: (steering.fragments > 0.0).then_some(steering.fragments as u32),
            batches,
            ..self.known
        })
    }

    fn batch(
        &self,
        &Draw { level: UsedLevel { model, detail, mirrored, .. }, distant, offset, .. }: &Draw,
    ) -> Option<Batch> {
        let batch: gpu::Batch = self.readback.get(2, offset as usize)?;
        Some(Batch {
            model,
            level: detail,
            distant,
            mirrored,
            creatures: batch.creatures,
            instances: batch.instance_count,
            triangles: batch.index_count / 3,
        })
    }
}
