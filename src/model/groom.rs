//! Which way fur lies on a model that does not say, and how its UVs run.

use glam::{Mat2, Vec2, Vec3, Vec3Swizzles};

use super::{Bounds, Vertex};

/// On the flanks, fur falls this far for each unit that it runs back.
const FALL: f32 = 0.5;
/// Between these shares of the model's height, the legs' downward flow gives way to the body's.
const LEGS: [f32; 2] = [0.25, 0.55];

/// Combs what has no direction yet from nose to tail and downward.
/// Fur stands up where the skin faces along that flow.
pub(super) fn comb(vertices: &mut [Vertex]) {
    let bounds = Bounds::around(vertices.iter().map(|vertex| vertex.position));
    let tailward = -noseward(vertices, bounds);
    for vertex in vertices {
        let height = (vertex.position.y - bounds.min.y) / bounds.size().y;
        let body = if height.is_finite() { (height - LEGS[0]) / (LEGS[1] - LEGS[0]) } else { 1.0 };
        // A belly or a floor has no downward, and is combed along however low it is.
        let along = body.clamp(0.2, 1.0).max(vertex.normal.y.powi(2));
        let flow = (tailward * along + Vec3::NEG_Y * FALL).normalize();
        vertex.comb.get_or_insert((1.3 * flow.reject_from_normalized(vertex.normal)).clamp_length_max(1.0));
    }
}

/// The end with the eyes. Without any, +Z as glTF asks, unless the model plainly rises along X instead.
fn noseward(vertices: &[Vertex], bounds: Bounds) -> Vec3 {
    let offset = |vertex: &Vertex| vertex.position - bounds.center();
    let eyes: Vec3 = vertices.iter().map(|vertex| offset(vertex) * vertex.gloss.powi(2)).sum();
    let rise: Vec3 = vertices.iter().map(|vertex| offset(vertex) * offset(vertex).y).sum();
    let sideways = bounds.size().x > bounds.size().z && rise.x.abs() > 3.0 * rise.z.abs();
    match eyes {
        Vec3::ZERO if sideways => Vec3::X * rise.x.signum(),
        _ if eyes.x.abs() > eyes.z.abs() => Vec3::X * eyes.x.signum(),
        _ if eyes.z < 0.0 => Vec3::NEG_Z,
        _ => Vec3::Z,
    }
}

/// Gives a model with no UVs those of a plan view, in metres.
pub(super) fn project_uvs(vertices: &mut [Vertex]) {
    for vertex in vertices {
        (vertex.uv, vertex.uv_gradients) = (vertex.position.xz(), [Vec3::X, Vec3::Z]);
    }
}

/// Sets how fast each vertex's U and V grow along the skin.
pub(super) fn measure_uvs(vertices: &mut [Vertex], indices: &[u32]) {
    let mut sums = vec![([Vec3::ZERO; 2], 0.0); vertices.len()];
    for corners in indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|index| vertices[index as usize]);
        let (first, second) = (b.position - a.position, c.position - a.position);
        let (area, normal) = (first.cross(second).length(), first.cross(second).normalize_or_zero());
        let steps = Mat2::from_cols(b.uv - a.uv, c.uv - a.uv);
        let gradient = |step: Vec2| second.cross(normal) * step.x + normal.cross(first) * step.y;
        for &corner in corners {
            let ([u, v], total) = &mut sums[corner as usize];
            (*u, *v, *total) = (*u + gradient(steps.row(0)), *v + gradient(steps.row(1)), *total + area);
        }
    }
    for (vertex, (gradients, area)) in vertices.iter_mut().zip(sums) {
        vertex.uv_gradients = gradients.map(|gradient| gradient / area.max(f32::MIN_POSITIVE));
    }
}
