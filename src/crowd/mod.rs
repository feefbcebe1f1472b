//! What lives on the GPU from frame to frame: models, coats, poses and creatures.

mod array;
mod coats;
mod creatures;
pub(crate) mod gpu;
mod handles;
mod import;
mod lag;
mod layers;
mod models;
mod poses;
mod seat;
mod vertices;

use array::Array;
pub(crate) use coats::MAX_COATS;
pub use creatures::Creature;
use handles::Table;
pub use handles::{CoatId, CreatureId, ModelId, PoseId};
pub use import::Matrices;
#[cfg(test)]
pub(crate) use import::shader as import_shader;
pub(crate) use models::UsedLevel;
pub use seat::seat_between;
pub(crate) use vertices::Features;
use wgpu::BufferUsages;
use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};

use crate::model::Material;

/// Everything that can be drawn. Any number of [views](crate::View) draw one crowd.
///
/// Edits are cheap: they reach the GPU together, at the next [`View::prepare`](crate::View::prepare).
/// Make a frame's edits before its first `prepare`.
pub struct Crowd {
    device: wgpu::Device,
    queue: wgpu::Queue,
    models: Table<ModelId, models::Entry>,
    coats: Table<CoatId, coats::Entry>,
    poses: Table<PoseId, poses::Entry>,
    creatures: Table<CreatureId, creatures::Entry>,
    /// The owner of each record in `arrays.creatures`, which has no gaps.
    owners: Vec<CreatureId>,
    /// Numbers the batches of edits between frames, from 1, and whether a view has seen the latest.
    edit: u32,
    seen: bool,
    /// While there are none, the shaders leave out the code for them.
    pub(crate) wet_creatures: isize,
    pub(crate) sheared_creatures: isize,
    springs: lag::Springs,
    importer: Option<import::Importer>,
    pub(crate) arrays: Arrays,
}

pub(crate) struct Arrays {
    pub vertices: Array<gpu::Vertex>,
    pub indices: Array<u32>,
    pub levels: Array<gpu::Level>,
    pub models: Array<gpu::Model>,
    pub joint_boxes: Array<gpu::JointBox>,
    pub coats: Array<gpu::Coat>,
    pub joints: Array<gpu::Rows>,
    pub poses: Array<gpu::Pose>,
    pub creatures: Array<gpu::Creature>,
    pub maps: layers::Layers,
    pub textures: layers::Layers,
}

impl Crowd {
    /// An empty crowd on the host's device.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let (plain, any) = (BufferUsages::empty(), usize::MAX);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            models: Table::new(),
            coats: Table::new(),
            poses: Table::new(),
            creatures: Table::new(),
            owners: Vec::new(),
            edit: 1,
            seen: false,
            wet_creatures: 0,
            sheared_creatures: 0,
            springs: lag::Springs::default(),
            importer: None,
            arrays: Arrays {
                vertices: Array::new(device, "vertices", BufferUsages::VERTEX, any),
                indices: Array::new(device, "indices", BufferUsages::INDEX, any),
                levels: Array::new(device, "mesh levels", plain, models::MAX_LEVELS),
                models: Array::new(device, "models", plain, models::MAX_LEVELS),
                joint_boxes: Array::new(device, "joints", plain, any),
                coats: Array::uniform(device, "coats", MAX_COATS),
                joints: Array::new(device, "joint matrices", plain, any),
                poses: Array::new(device, "poses", plain, any),
                creatures: Array::new(device, "creatures", plain, creatures::MAX_CREATURES),
                maps: layers::Layers::new(device, "layers of coat maps", crate::Map::SIDE, 256, Rgba8Unorm),
                textures: layers::Layers::new(device, "textures", Material::SIDE, 255, Rgba8UnormSrgb),
            },
        }
    }

    /// The GPU memory that the crowd holds, as of the last `prepare`.
    pub fn gpu_bytes(&self) -> u64 {
        let Arrays {
            vertices,
            indices,
            levels,
            models,
            joint_boxes,
            coats,
            joints,
            poses,
            creatures,
            maps,
            textures,
        } = &self.arrays;
        let shapes = [&vertices.buffer, &indices.buffer, &levels.buffer, &models.buffer, &joint_boxes.buffer];
        let rest = [&coats.buffer, &joints.buffer, &poses.buffer, &creatures.buffer];
        shapes.iter().chain(&rest).map(|buffer| buffer.size()).sum::<u64>() + maps.bytes() + textures.bytes()
    }

    /// The number of the edit under way. The first change after a view has looked starts a new one.
    fn current_edit(&mut self) -> u32 {
        if std::mem::take(&mut self.seen) {
            self.edit = self.edit % (gpu::NONE - 1) + 1;
        }
        self.edit
    }

    /// Sends the edits to the GPU for a view, and returns the number of the latest.
    pub(crate) fn show(&mut self) -> u32 {
        self.upload();
        self.seen = true;
        self.edit
    }

    fn upload(&mut self) {
        puffin::profile_scope!("pelage upload");
        let Self { device, queue, arrays, .. } = self;
        arrays.vertices.upload(device, queue);
        arrays.indices.upload(device, queue);
        arrays.levels.upload(device, queue);
        arrays.models.upload(device, queue);
        arrays.joint_boxes.upload(device, queue);
        arrays.coats.upload(device, queue);
        arrays.joints.upload(device, queue);
        arrays.poses.upload(device, queue);
        arrays.creatures.upload(device, queue);
        arrays.maps.upload(device, queue);
        arrays.textures.upload(device, queue);
    }
}
