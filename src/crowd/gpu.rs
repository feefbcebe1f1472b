//! The crowd's records as the shaders see them. Each has a twin of the same name in `shaders/`.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};

use crate::Bounds;

/// An affine transform as three rows: a `mat3x4f`, applied as `vec4(point, 1) * rows`.
pub(crate) type Rows = [Vec4; 3];

pub(crate) fn rows(transform: &Affine3A) -> Rows {
    let rows = Mat4::from(*transform).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}

/// No index.
pub(crate) const NONE: u32 = u32::MAX;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Creature {
    pub world_from_model: Rows,
    pub previous: Rows,
    pub tint: Vec3,
    pub stretch: f32,
    pub model_and_coat: u32,
    pub pose: u32,
    pub source: u32,
    pub edit: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Pose {
    pub center: Vec3,
    pub stretch: f32,
    pub half_size: Vec3,
    pub first_joint: u32,
    pub parameters: Vec4,
    pub previous_parameters: Vec4,
    pub joint_count: u32,
    pub first_box: u32,
    pub source: u32,
    pub palette_edit: u32,
    pub parameters_edit: u32,
    pub padding: [u32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct JointBox {
    pub center: Vec3,
    pub padding: u32,
    pub half_size: Vec3,
    pub more_padding: u32,
}

impl From<&Bounds> for JointBox {
    fn from(bounds: &Bounds) -> Self {
        let (center, half_size) = if *bounds == Bounds::EMPTY {
            (Vec3::ZERO, Vec3::NEG_ONE)
        } else {
            (bounds.center(), bounds.size() / 2.0)
        };
        Self { center, half_size, ..Self::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Model {
    pub first_level: u32,
    pub level_count: u32,
    pub longest_fur: f32,
    pub areas: Vec3,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Level {
    pub first_index: u32,
    pub index_count: u32,
    pub front_count: u32,
    pub first_vertex: u32,
    pub vertex_count: u32,
    pub error: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Coat {
    pub length: f32,
    pub density: f32,
    pub thickness: f32,
    pub droop: f32,
    pub sway: f32,
    pub root_shade: f32,
    pub tip_shade: f32,
    pub padding: f32,
}

impl From<&crate::Coat> for Coat {
    fn from(
        &crate::Coat { length, density, thickness, droop, sway, root_shade, tip_shade }: &crate::Coat,
    ) -> Self {
        Self { length, density, thickness, droop, sway, root_shade, tip_shade, padding: 0.0 }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Vertex {
    pub position: Vec3,
    /// Square roots of the albedo, then the fur length.
    pub paint: [u8; 4],
    /// The normal, then the curvature, as half floats.
    pub shape: [u16; 4],
    pub joints: [u16; 4],
    /// They sum to exactly 65,535, or the skin would drift as a joint moves from the origin.
    pub weights: [u16; 4],
    pub padding: [u32; 2],
}

impl From<&crate::model::Vertex> for Vertex {
    fn from(vertex: &crate::model::Vertex) -> Self {
        const LARGEST_HALF: f32 = 65_504.0;
        let mut weights = vertex.influences.map(|(_, weight)| (weight * f32::from(u16::MAX)) as u16);
        weights[0] = u16::MAX - weights[1..].iter().sum::<u16>();
        let paint = vertex.albedo.map(f32::sqrt).extend(vertex.fur);
        Self {
            position: vertex.position,
            paint: (paint * 255.0).round().as_u8vec4().to_array(),
            shape: vertex
                .normal
                .extend(vertex.curvature.min(LARGEST_HALF))
                .to_array()
                .map(meshopt::quantize_half),
            joints: vertex.influences.map(|(joint, _)| joint),
            weights,
            padding: [0; 2],
        }
    }
}

impl Vertex {
    /// Raw words, so that one function unpacks a vertex whether it was fetched or read from storage.
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 5] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Uint32x2, 3 => Uint32x2, 4 => Uint32x2];
}
