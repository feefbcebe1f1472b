//! A view's records as the shaders see them. Each has a twin of the same name in `shaders/`.

use bytemuck::{Pod, Zeroable};
use encase::ShaderType;
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

pub(super) use crate::plumbing::GROUP_SIZE;

/// The most creatures with outer shells, and the most on each, of which the first is the fin. With a model's
/// [`MAX_VERTICES`](crate::model::MAX_VERTICES), they fill the 32 bits of an index.
pub(super) const MAX_NEAR: usize = 512;
pub(super) const MAX_SHELLS: usize = 8;
/// Triangles are classified a chunk at a time: a word of bits for each shell.
pub(super) const CHUNK: usize = u32::BITS as usize;
/// The near creatures' meshes may have this many chunks between them.
pub(super) const MAX_CHUNKS: usize = 1 << 15;
/// The width of the texture that lists the fins.
pub(super) const FINS_ACROSS: usize = 2048;
pub(super) const PRIORITIES: usize = 256;
pub(super) const MAX_PLAIN_SHELLS: usize = 128;
/// A budget weighs this many settings of mesh detail.
pub(super) const MESH_STEPS: usize = 128;
/// A budget estimates fragments from a square of probes, with room for this many hits by outer shells.
pub(super) const PROBE_SIDE: usize = 64;
pub(super) const MAX_HITS: usize = 1 << 15;
/// A cell of the depth pyramid is this many pixels across, or this many cells of the level below.
pub(super) const TILE: u32 = 4;

#[derive(Clone, Default, ShaderType)]
pub(super) struct View {
    pub clip_from_world: Mat4,
    pub planes: [Vec4; 6],
    pub eye: Vec3,
    pub focal_length: f32,
    pub forward: Vec3,
    pub perspective: f32,
    pub to_sun: Vec3,
    pub kinds: u32,
    pub sun: Vec3,
    pub mirrored: u32,
    pub sky: Vec3,
    pub culling: u32,
    pub ground: Vec3,
    pub method: u32,
    pub wind: Vec4,
    pub wind_phases: Vec4,
    pub creature_count: u32,
    pub batch_count: u32,
    pub most_shells: u32,
    pub samples: u32,
    pub mesh_error: f32,
    pub triangle_room: u32,
    pub size: Vec2,
    pub quality: f32,
    pub fragment_budget: f32,
    pub triangle_budget: f32,
    pub deform_margin: f32,
    pub jitter: Vec2,
    pub fog: Vec3,
    pub fog_density: f32,
    pub previous_clip_from_world: Mat4,
    pub previous_wind: Vec4,
    pub previous_wind_phases: Vec4,
    pub edit: u32,
    pub shell_shift: f32,
    pub dither_shift: f32,
    pub far_depth: f32,
    pub corner: UVec2,
    pub depth_step: f32,
    pub water_level: f32,
    pub wave_height: f32,
    pub splash: f32,
    pub rain: f32,
    pub time: f32,
    pub distant_error: f32,
}

impl View {
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = encase::UniformBuffer::new(Vec::new());
        bytes.write(self).expect("a Vec grows to fit");
        bytes.into_inner()
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Entry {
    pub creature: u32,
    pub shells: f32,
    pub detail: u32,
    pub level: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Profile {
    pub thickness: f32,
    pub apex: f32,
    pub near_side: f32,
    pub stamp: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Pick {
    pub batch: u32,
    pub slot: u32,
    pub shells: f32,
    pub depth: f32,
    pub priority: u32,
    pub level: u32,
    pub sight: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Batch {
    pub first_entry: u32,
    pub index_count: u32,
    pub instance_count: u32,
    pub first_index: u32,
    pub base_vertex: u32,
    pub first_instance: u32,
    pub creatures: u32,
    pub padding: [u32; 57],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Tally {
    pub outer_draw: [u32; 5],
    pub vertex_dispatch: [u32; 3],
    pub graze_dispatch: [u32; 3],
    pub emit_dispatch: [u32; 3],
    pub on_demand: [[u32; 3]; 3],
    pub first_open_batch: u32,
    pub culled: [u32; 5],
    pub near: u32,
    pub creatures_without_room: u32,
    pub triangles_without_room: u32,
    pub least_priority: u32,
    pub mesh_triangles: u32,
    pub demands: [[u32; 2]; PRIORITIES],
    pub shell_counts: [u32; MAX_PLAIN_SHELLS + 1],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Steering {
    pub mesh_cut: f32,
    pub shell_cut: f32,
    pub fragments: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Survey {
    pub triangles: [u32; MESH_STEPS],
    pub hit_count: u32,
    pub probes: [[u32; 2]; PROBE_SIDE * PROBE_SIDE],
    pub hits: [[u32; 2]; MAX_HITS],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Sums {
    pub shaded: u32,
    pub kept: u32,
    pub samples: u32,
    pub covered: u32,
    pub peak: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct NearList {
    pub count: u32,
    pub chunks: u32,
    pub unsorted: [u32; MAX_NEAR],
    pub far_to_near: [[u32; 10]; MAX_NEAR],
}
