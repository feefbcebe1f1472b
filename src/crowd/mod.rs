//! What lives on the GPU from frame to frame: models, coats, poses and creatures.

pub(crate) mod array;
mod creatures;
pub(crate) mod gpu;
mod models;
mod poses;

use slotmap::{Key, SlotMap, new_key_type};
use wgpu::BufferUsages;

use array::Array;
pub use creatures::Creature;
pub(crate) use models::UsedLevel;

use crate::{Coat, Error, Result};

/// Coats share one uniform buffer, which leaves a storage slot to the host.
pub(crate) const MAX_COATS: usize = 256;

new_key_type! {
    /// Names a model in a [`Crowd`].
    pub struct ModelId;
    /// Names a coat in a [`Crowd`].
    pub struct CoatId;
    /// Names a pose in a [`Crowd`].
    pub struct PoseId;
    /// Names a creature in a [`Crowd`]. It stays valid until that creature is removed, and never names another.
    pub struct CreatureId;
}

/// Everything that can be drawn. Any number of [views](crate::View) draw one crowd.
///
/// Edits are cheap: they reach the GPU together, at the next [`View::prepare`](crate::View::prepare).
/// Make a frame's edits before its first `prepare`.
pub struct Crowd {
    device: wgpu::Device,
    queue: wgpu::Queue,
    models: SlotMap<ModelId, models::Entry>,
    coats: SlotMap<CoatId, u32>,
    poses: SlotMap<PoseId, poses::Entry>,
    creatures: SlotMap<CreatureId, creatures::Entry>,
    /// The owner of each record in `arrays.creatures`, which has no gaps.
    owners: Vec<CreatureId>,
    pub(crate) arrays: Arrays,
}

pub(crate) struct Arrays {
    pub vertices: Array<gpu::Vertex>,
    pub indices: Array<u32>,
    pub levels: Array<gpu::Level>,
    pub models: Array<gpu::Model>,
    pub coats: Array<gpu::Coat>,
    pub joints: Array<gpu::Rows>,
    pub poses: Array<gpu::Pose>,
    pub creatures: Array<gpu::Creature>,
}

impl Crowd {
    /// An empty crowd on the host's device.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let plain = BufferUsages::empty();
        Self {
            device: device.clone(),
            queue: queue.clone(),
            models: SlotMap::default(),
            coats: SlotMap::default(),
            poses: SlotMap::default(),
            creatures: SlotMap::default(),
            owners: Vec::new(),
            arrays: Arrays {
                vertices: Array::new(device, "vertices", BufferUsages::VERTEX),
                indices: Array::new(device, "indices", BufferUsages::INDEX),
                levels: Array::new(device, "mesh levels", plain).at_most(models::MAX_LEVELS),
                models: Array::new(device, "models", plain),
                coats: Array::uniform(device, "coats", MAX_COATS),
                joints: Array::new(device, "joint matrices", plain),
                poses: Array::new(device, "poses", plain),
                creatures: Array::new(device, "creatures", plain).at_most(creatures::MAX_CREATURES),
            },
        }
    }

    /// Adds a coat that any creature can wear. A crowd holds up to 256.
    pub fn add_coat(&mut self, coat: &Coat) -> Result<CoatId> {
        coat.check()?;
        self.arrays.coats.check_room(1)?;
        Ok(self.coats.insert(self.arrays.coats.extend([coat.into()])))
    }

    /// Changes a coat for every creature that wears it.
    pub fn set_coat(&mut self, id: CoatId, coat: &Coat) -> Result<()> {
        coat.check()?;
        self.arrays.coats.set(*find(&self.coats, id, "coat")?, coat.into());
        Ok(())
    }

    /// The GPU memory that the crowd holds, as of the last `prepare`.
    pub fn gpu_bytes(&self) -> u64 {
        let Arrays { vertices, indices, levels, models, coats, joints, poses, creatures } = &self.arrays;
        let shapes = [&vertices.buffer, &indices.buffer, &levels.buffer, &models.buffer];
        shapes
            .iter()
            .chain(&[&coats.buffer, &joints.buffer, &poses.buffer, &creatures.buffer])
            .map(|buffer| buffer.size())
            .sum()
    }

    pub(crate) fn upload(&mut self) {
        puffin::profile_scope!("pelage upload");
        let Self { device, queue, arrays, .. } = self;
        arrays.vertices.upload(device, queue);
        arrays.indices.upload(device, queue);
        arrays.levels.upload(device, queue);
        arrays.models.upload(device, queue);
        arrays.coats.upload(device, queue);
        arrays.joints.upload(device, queue);
        arrays.poses.upload(device, queue);
        arrays.creatures.upload(device, queue);
    }
}

fn find<'a, K: Key, V>(map: &'a SlotMap<K, V>, key: K, what: &'static str) -> Result<&'a V> {
    map.get(key).ok_or(Error::StaleHandle(what))
}
