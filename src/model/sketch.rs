//! Tiny pictures of a level, drawn on the CPU.

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles};

use super::{Bounds, Level};

/// A level is drawn from this many sides, at this many pixels across.
pub(super) const SIDES: usize = 12;
pub(super) const PIXELS: usize = 48;

/// The point of a triangle that a pixel shows.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub corners: [usize; 3],
    pub weights: Vec3,
    nearness: f32,
}

/// From the model to pixels, on a spiral from just under the horizon to well above it.
pub(super) fn views(frame: Bounds) -> impl Iterator<Item = Affine3A> {
    (0..SIDES).map(move |side| {
        let (rise, turn) = (0.8 * (side as f32 / SIDES as f32).powi(2) - 0.02, 2.4 * side as f32);
        let view = Mat3::from_rotation_x(rise)
            * Mat3::from_rotation_y(turn)
            * (PIXELS as f32 / frame.size().length());
        Affine3A::from_mat3_translation(view, PIXELS as f32 / 2.0 - view * frame.center())
    })
}

/// The index of the nearest pixel.
pub(super) fn pixel_of(point: Vec2) -> usize {
    let pixel = point.as_usizevec2().map(|at| at.min(PIXELS - 1));
    pixel.y * PIXELS + pixel.x
}

/// Rows from the bottom up.
pub(super) fn sketch(level: &Level, view: Affine3A) -> Vec<Option<Point>> {
    let mut picture: Vec<Option<Point>> = vec![None; PIXELS * PIXELS];
    for corners in level.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| index as usize))
    {
        let [a, b, c] = corners.map(|index| view.transform_point3(level.vertices[index].position));
        let area = (b - a).xy().perp_dot((c - a).xy());
        if area <= 0.0 {
            continue;
        }
        let [first, end] = [a.min(b).min(c), a.max(b).max(c)].map(|edge| edge.xy().round().as_usizevec2());
        for (x, y) in
            (first.y..end.y.min(PIXELS)).flat_map(|y| (first.x..end.x.min(PIXELS)).map(move |x| (x, y)))
        {
            let [to_a, to_b, to_c] =
                [a, b, c].map(|corner| corner.xy() - Vec2::new(x as f32, y as f32) - 0.5);
            let weights = Vec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / area;
            let (nearness, pixel) = (weights.dot(Vec3::new(a.z, b.z, c.z)), &mut picture[y * PIXELS + x]);
            if weights.min_element() >= 0.0 && pixel.is_none_or(|known| nearness > known.nearness) {
                *pixel = Some(Point { corners, weights, nearness });
            }
        }
    }
    picture
}
