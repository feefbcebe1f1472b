//! The crowd's records as the shaders see them. Each has a twin of the same name in `shaders/`.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};

use crate::Bounds;

const LARGEST_HALF: f32 = 65_504.0;
/// A pose's matrices: this frame's, the last one's, and how far the fur lags behind each joint.
pub(crate) const PALETTES: usize = 3;

/// An affine transform as three rows: a `mat3x4f`, applied as `vec4(point, 1) * rows`.
pub(crate) type Rows = [Vec4; 3];

pub(crate) fn rows(transform: &Affine3A) -> Rows {
    let rows = Mat4::from(*transform).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}

pub(crate) fn halves(vector: Vec4) -> [u16; 4] {
    vector.to_array().map(|value| meshopt::quantize_half(value.clamp(-LARGEST_HALF, LARGEST_HALF)))
}

fn signed_bytes(vector: Vec4) -> [i8; 4] {
    (vector * 127.0).round().as_i8vec4().to_array()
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
    pub lag: [[u16; 4]; 3],
    pub seed: u32,
    /// Half floats.
    pub length_and_wetness: [u16; 2],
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
    pub weights_edit: u32,
    pub weight_rows: u32,
    pub swell: f32,
}

impl Pose {
    /// Morph weights are stored like matrices, this many to each.
    pub const WEIGHTS_PER_ROWS: usize = 12;

    /// How many matrices it takes: its palettes, then its weights now and in the last frame.
    pub fn room(joints: usize, targets: usize) -> usize {
        PALETTES * joints + 2 * targets.div_ceil(Self::WEIGHTS_PER_ROWS)
    }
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
    pub overhang: f32,
}

/// Where a coat's maps are.
#[derive(Clone, Copy)]
pub(crate) struct Maps {
    pub layers: [u32; 2],
    pub period: [u32; 2],
}

macro_rules! coat {
    ($($setting:ident)+) => {
        #[repr(C)]
        #[derive(Clone, Copy, Pod, Zeroable)]
        pub(crate) struct Coat {
            pub root_color: Vec3,
            pub density: f32,
            pub tip_color: Vec3,
            pub clump_strands: f32,
            pub layers: [u32; 2],
            pub period: [u32; 2],
            pub kind: u32,
            pub pattern: u32,
            pub stamp: u32,
            pub thinning: f32,
            $(pub $setting: f32,)+
        }

        impl Coat {
            pub fn new(coat: &crate::Coat, maps: Option<Maps>, stamp: u32) -> Self {
                let clump_strands = if coat.has_clumps() { (coat.clump_size * coat.density).max(1.0) } else { 0.0 };
                Self {
                    root_color: coat.root_color,
                    density: coat.density / clump_strands.max(1.0),
                    tip_color: coat.tip_color,
                    clump_strands,
                    layers: maps.map_or([NONE; 2], |maps| maps.layers),
                    period: maps.map_or([0; 2], |maps| maps.period),
                    kind: coat.kind(maps.is_some()) as u32,
                    pattern: coat.pattern as u32,
                    stamp,
                    thinning: 0.0,
                    $($setting: coat.$setting,)+
                }
            }
        }
    };
}
coat!(length thickness spread uneven comb clumping curl curl_turns guard_hairs undercoat root_shade tip_shade
    shade_exponent bleach variation shine roughness rim self_shadow half_lambert droop sway gusts lag soak stone grain veins);

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Vertex {
    pub position: Vec3,
    /// Square roots of the albedo, then the fur length.
    pub paint: [u8; 4],
    /// The normal, then the curvature, as half floats.
    pub shape: [u16; 4],
    pub joints: [u16; 4],
    pub weights: [u16; 4],
    /// The comb direction and the gloss; then the flat direction.
    pub groom: [[i8; 4]; 2],
    pub uv: Vec2,
    /// U's gradient, and how fast V grows at right angles to it, as half floats.
    pub uv_gradients: [u16; 4],
    /// The layers of its colour and its normal map, or 255; the alpha cutoff; and two bits for each wrap.
    pub material: [u8; 4],
    /// In a rider of a morph target, `first_rider` is that target.
    pub first_rider: u32,
    pub rider_count: u32,
    pub padding: u32,
}

/// The joints and weights of a vertex, and of its rider. The weights sum to exactly 65,535, or the skin would
/// drift as a joint moves from the origin.
pub(crate) fn influences(vertex: &crate::model::Vertex) -> [([u16; 4], [u16; 4]); 2] {
    let all = vertex.influences.0;
    let mut weights = all.map(|(_, weight)| (weight * f32::from(u16::MAX)) as u16);
    weights[0] = u16::MAX - weights[1..].iter().sum::<u16>();
    [0, 4].map(|first| (from_fn(|i| all[first + i].0), from_fn(|i| weights[first + i])))
}

impl From<&crate::model::Vertex> for Vertex {
    fn from(vertex: &crate::model::Vertex) -> Self {
        let [(joints, weights), _] = influences(vertex);
        let paint = vertex.albedo.map(f32::sqrt).extend(vertex.fur);
        let on_skin = |vector: Vec3| vector.reject_from_normalized(vertex.normal);
        let [u, v] = vertex.uv_gradients.map(on_skin);
        Self {
            position: vertex.position,
            paint: (paint * 255.0).round().as_u8vec4().to_array(),
            shape: halves(vertex.normal.extend(vertex.curvature)),
            joints,
            weights,
            groom: [on_skin(vertex.comb.unwrap_or_default()).extend(vertex.gloss), vertex.flat.extend(0.0)]
                .map(signed_bytes),
            uv: vertex.uv,
            uv_gradients: halves(u.extend(vertex.normal.cross(u.normalize_or_zero()).dot(v))),
            ..Self::zeroed()
        }
    }
}

impl Vertex {
    /// Raw words, so that one function unpacks a vertex whether it was fetched or read from storage.
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 11] = wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Uint32, 2 => Uint32x2, 3 => Uint32x2, 4 => Uint32x2, 5 => Uint32x2, 6 => Float32x2,
        7 => Uint32x2, 8 => Uint32, 9 => Uint32, 10 => Uint32,
    ];
}
