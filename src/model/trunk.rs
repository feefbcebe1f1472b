//! The last level of all: eight triangles with a body's proportions, which are lit like a body.

use std::f32::consts::TAU;

use glam::Vec3;

use super::surface::area_vector;
use super::{Level, Vertex};

/// An octahedron that lies on its side: two rings of three corners, the second turned by half a step.
const TRIANGLES: [u32; 24] = [0, 4, 2, 1, 3, 5, 0, 2, 1, 2, 3, 1, 2, 4, 3, 4, 5, 3, 4, 0, 5, 0, 1, 5];
/// Its corners' distance from the middle, in standard deviations of the skin's.
const REACH: f32 = 2.2;

/// `None` for a flat mesh.
pub(super) fn trunk(original: &Level, error: f32) -> Option<Level> {
    let mut areas = vec![0.0; original.vertices.len()];
    for corners in
        original.indices.as_chunks().0.iter().map(|corners: &[u32; 3]| corners.map(|index| index as usize))
    {
        corners.iter().for_each(|&corner| areas[corner] += area_vector(&original.vertices, corners).length());
    }
    let mean = |value: &dyn Fn(&Vertex) -> Vec3, weight: &dyn Fn(&Vertex) -> f32| {
        let weighted = original
            .vertices
            .iter()
            .zip(&areas)
            .map(|(vertex, area)| value(vertex).extend(1.0) * (weight(vertex) * area));
        let sum: glam::Vec4 = weighted.sum();
        sum.truncate() / sum.w
    };
    let center = mean(&|vertex| vertex.position, &|_| 1.0);
    let spread = mean(&|vertex| (vertex.position - center).powf(2.0), &|_| 1.0).map(f32::sqrt);
    if !spread.is_finite() || spread.min_element() <= 0.02 * spread.max_element() {
        return None;
    }
    let along = Vec3::AXES[spread.max_position()];
    let up = if along == Vec3::Y { Vec3::Z } else { Vec3::Y };
    let corner = |index: u32| {
        let (sin, cos) = (index as f32 * TAU / 6.0).sin_cos();
        let end = if index.is_multiple_of(2) { -along } else { along };
        let way = (end + 2.0_f32.sqrt() * (up * sin + up.cross(along) * cos)).normalize();
        let (position, normal) = (center + REACH * spread * way, (way / spread).normalize());
        // It moves with the nearest broad piece of the body, and has the colour of the skin that faces its way.
        let inner = center.lerp(position, 0.5);
        let nearest = original
            .vertices
            .iter()
            .min_by(|a, b| a.position.distance(inner).total_cmp(&b.position.distance(inner)));
        let side = |vertex: &Vertex| {
            (4.0 * vertex.normal.dot(normal) + ((vertex.position - center) / spread).dot(way)).exp()
        };
        let [fur, gloss, curvature] =
            mean(&|vertex| Vec3::new(vertex.fur, vertex.gloss, vertex.curvature), &side).to_array();
        let albedo = mean(&|vertex| vertex.albedo, &side);
        Vertex {
            position,
            normal,
            albedo,
            fur,
            gloss,
            curvature,
            material: None,
            ..*nearest.expect("it has area")
        }
    };
    Some(Level {
        vertices: (0..6).map(corner).collect(),
        indices: TRIANGLES.into(),
        front_count: TRIANGLES.len(),
        error,
    })
}
