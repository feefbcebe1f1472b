//! Colours and fur lengths that are painted on a primitive's vertices.

use glam::Vec4;
use gltf::json::mesh::Semantic;

use super::FurLengthSource::{self, Attribute, Color0Alpha, Color1Alpha};
use super::part::Vertex;
use super::primitive::Primitive;
use crate::Result;

/// Anything above this is 1, give or take a step of an 8-bit channel.
const FULL: f32 = 0.995;

/// What a part's paint says about its fur.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Paint {
    /// No colours, or only the all-white set that Blender writes as a placeholder.
    Absent,
    /// Real colours without an alpha channel.
    Rgb,
    /// Real colours with an alpha of 1 throughout: full length, or never painted, or lost.
    Opaque,
    Lengths(FurLengthSource),
}

impl Paint {
    /// Tints by `COLOR_0`, and takes fur lengths from the first source in `order` that the primitive has.
    pub fn read(primitive: &Primitive, order: &[FurLengthSource], vertices: &mut [Vertex]) -> Result<Self> {
        let is_real = |rgba: &Vec<[f32; 4]>| rgba.as_flattened().iter().any(|&channel| channel < FULL);
        let colors = |set| primitive.padded(Semantic::Colors(set)).map(|found| found.filter(is_real));
        let (first, mut second) = (colors(0)?, colors(1)?);
        for (vertex, &rgba) in vertices.iter_mut().zip(first.iter().flatten()) {
            vertex.albedo = Vec4::from(rgba).truncate();
        }
        let mut take = |source, elements: &[[f32; 4]], lane: usize| {
            for (vertex, element) in vertices.iter_mut().zip(elements) {
                vertex.fur = element[lane].clamp(0.0, 1.0);
            }
            Ok(Self::Lengths(source))
        };
        let has_lengths = |rgba: &&Vec<[f32; 4]>| rgba.iter().any(|&[.., alpha]| alpha < FULL);
        for &source in order {
            match source {
                Attribute if let Some(lengths) = attribute(primitive)? => return take(source, &lengths, 0),
                Color0Alpha if let Some(rgba) = first.as_ref().filter(has_lengths) => {
                    return take(source, rgba, 3);
                }
                // Behind real colours, the second set serves some other purpose.
                Color0Alpha if first.is_some() => second = None,
                Color1Alpha if let Some(rgba) = second.as_ref().filter(has_lengths) => {
                    return take(source, rgba, 3);
                }
                _ => {}
            }
        }
        let Some(set) = first.map(|_| 0).or(second.map(|_| 1)) else { return Ok(Self::Absent) };
        Ok(if primitive.width(&Semantic::Colors(set))? == Some(4) { Self::Opaque } else { Self::Rgb })
    }
}

/// It can be a colour too, since that is what paint tools make.
fn attribute(primitive: &Primitive) -> Result<Option<Vec<[f32; 4]>>> {
    let lengths = primitive.padded(Semantic::Extras("FUR_LENGTH".into()))?;
    if lengths.iter().flatten().any(|&[length, ..]| length * FULL > 1.0) {
        primitive.document.warn("_FUR_LENGTH is a share of the coat's length, so values over 1 count as 1");
    }
    Ok(lengths)
}
