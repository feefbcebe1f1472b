//! A model's vertices as the GPU has them: with their materials' layers, and their riders.
//!
//! A *rider* is a further vertex record that holds what too few vertices have to give them all room for it:
//! a morph target's delta, or the fifth to eighth joints. Every level of a model shares them.

use std::ops::{BitOr, Range};

use bytemuck::Zeroable;
use glam::Vec3;

use super::gpu;
use crate::Model;
use crate::model::{Level, Material, Vertex, Wrap};

/// What a draw's shader needs, besides its kind of coat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Features {
    pub textured: bool,
    pub masked: bool,
    pub riders: bool,
    pub stone: bool,
    pub wet: bool,
    pub sheared: bool,
}

impl Features {
    pub(super) fn of(level: &Level, model: &Model) -> Self {
        let materials = || level.vertices.iter().filter_map(|vertex| model.material(vertex));
        Self {
            textured: materials().next().is_some(),
            masked: materials().any(|material| material.cutoff > 0.0),
            riders: level
                .vertices
                .iter()
                .any(|vertex| vertex.joints().count() > 4 || vertex.morphed != Vec3::ZERO),
            ..Self::default()
        }
    }
}

impl BitOr for Features {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            textured: self.textured | other.textured,
            masked: self.masked | other.masked,
            riders: self.riders | other.riders,
            stone: self.stone | other.stone,
            wet: self.wet | other.wet,
            sheared: self.sheared | other.sheared,
        }
    }
}

/// The riders, and those of each source vertex.
pub(super) fn riders(model: &Model) -> (Vec<gpu::Vertex>, Vec<Range<u32>>) {
    let (mut riders, mut ranges) = (Vec::new(), Vec::new());
    for vertex in &model.levels()[0].vertices {
        let first = riders.len() as u32;
        if vertex.joints().count() > 4 {
            let [_, (joints, weights)] = gpu::influences(vertex);
            riders.push(gpu::Vertex { joints, weights, ..Zeroable::zeroed() });
        }
        riders.extend(model.deltas(vertex).map(|(target, position, normal)| gpu::Vertex {
            position,
            shape: gpu::halves(normal.extend(0.0)),
            first_rider: target,
            ..Zeroable::zeroed()
        }));
        ranges.resize(ranges.len().max(vertex.source as usize + 1), 0..0);
        ranges[vertex.source as usize] = first..riders.len() as u32;
    }
    (riders, ranges)
}

/// `layers` are those of the material's colour and normal map, where it has them.
pub(super) fn record(
    vertex: &Vertex,
    material: Option<(&Material, [Option<u32>; 2])>,
    riders: Range<u32>,
) -> gpu::Vertex {
    let (cutoff, wrap, layers): (f32, [Wrap; 2], [Option<u32>; 2]) =
        material.map_or(Default::default(), |(material, layers)| (material.cutoff, material.wrap, layers));
    let albedo = if layers[0].is_some() { vertex.untextured } else { vertex.albedo };
    let [color, normal] = layers.map(|layer| layer.map_or(u8::MAX, |layer| layer as u8));
    gpu::Vertex {
        material: [color, normal, (cutoff * 255.0).ceil() as u8, wrap[0] as u8 | (wrap[1] as u8) << 2],
        first_rider: riders.start,
        rider_count: riders.len() as u32,
        ..(&Vertex { albedo, ..*vertex }).into()
    }
}
