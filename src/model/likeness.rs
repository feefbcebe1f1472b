//! What a creature a few pixels tall must keep: its limbs, the area that it covers, and its mean colour.
//! Each coarse level is drawn from all round, beside a finer one, and mended.

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles};

use super::{Bounds, Level, Vertex, limbs};

/// A level is drawn from this many sides, at this many pixels across.
const SIDES: usize = 12;
const PIXELS: usize = 48;
const ROUNDS: usize = 3;
/// Backs count for this much more than flanks, since light comes from above.
const SKY: f32 = 0.7;

/// The nearest depth on each pixel, and what shows there.
type Picture = Vec<Option<(f32, Paint)>>;

#[derive(Clone, Copy, Default)]
struct Paint {
    color: Vec3,
    fur_and_gloss: Vec2,
}

/// How a level looks from afar.
pub(super) struct Likeness {
    pub original: Level,
    frame: Bounds,
    pixels: f32,
    paint: Paint,
}

impl Likeness {
    pub fn of(original: &Level) -> Self {
        let frame = Bounds::around(original.vertices.iter().map(|vertex| vertex.position));
        let (pixels, paint) = measure(original, frame);
        Self { original: original.clone(), frame, pixels, paint }
    }

    /// Adds what stands outside `level`'s outline from most sides.
    pub fn restore_limbs(&self, level: &mut Level) {
        let mut outside = vec![0; self.original.vertices.len()];
        for view in views(self.frame) {
            let picture = draw(level, view);
            for (count, vertex) in outside.iter_mut().zip(&self.original.vertices) {
                let pixel =
                    view.transform_point3(vertex.position).xy().as_usizevec2().map(|at| at.min(PIXELS - 1));
                *count += usize::from(picture[pixel.y * PIXELS + pixel.x].is_none());
            }
        }
        let lost: Vec<_> = outside.into_iter().map(|count| 3 * count >= 2 * SIDES).collect();
        limbs::restore(level, &self.original, &lost);
    }

    /// Swells and repaints `level` to look like the original.
    pub fn impose_on(&self, level: &mut Level) {
        let (mut pixels, mut paint) = measure(level, self.frame);
        if pixels == 0.0 || self.pixels == 0.0 {
            return;
        }
        let thickness = (self.pixels / SIDES as f32).sqrt() / PIXELS as f32 * self.frame.size().length();
        for _ in 0..ROUNDS {
            let growth = (self.pixels / pixels).sqrt().clamp(0.7, 1.4) - 1.0;
            for vertex in &mut level.vertices {
                vertex.position += growth
                    * (0.4 * (vertex.position - self.frame.center()) + 0.2 * thickness * vertex.normal);
            }
            (pixels, paint) = measure(level, self.frame);
        }
        let tint = (self.paint.color + 1e-4) / (paint.color + 1e-4);
        let [fur, gloss] = ((self.paint.fur_and_gloss + 1e-4) / (paint.fur_and_gloss + 1e-4)).to_array();
        for vertex in &mut level.vertices {
            vertex.albedo = (vertex.albedo * tint).min(Vec3::ONE);
            (vertex.fur, vertex.gloss) = ((vertex.fur * fur).min(1.0), (vertex.gloss * gloss).min(1.0));
        }
    }
}

/// From the model to pixels, on a spiral from just under the horizon to well above it.
fn views(frame: Bounds) -> impl Iterator<Item = Affine3A> {
    (0..SIDES).map(move |side| {
        let (rise, turn) = (0.8 * side as f32 / SIDES as f32 - 0.1, 2.4 * side as f32);
        let view = Mat3::from_rotation_x(rise)
            * Mat3::from_rotation_y(turn)
            * (PIXELS as f32 / frame.size().length());
        Affine3A::from_mat3_translation(view, PIXELS as f32 / 2.0 - view * frame.center())
    })
}

/// The pixels that a level covers in all the views, and their mean.
fn measure(level: &Level, frame: Bounds) -> (f32, Paint) {
    let covered: Vec<_> =
        views(frame).flat_map(|view| draw(level, view)).flatten().map(|(_, paint)| paint).collect();
    let pixels = covered.len() as f32;
    let mean = Paint {
        color: covered.iter().map(|paint| paint.color / pixels).sum(),
        fur_and_gloss: covered.iter().map(|paint| paint.fur_and_gloss / pixels).sum(),
    };
    (pixels, mean)
}

fn paint_at(corners: [&Vertex; 3], weights: Vec3) -> Paint {
    let mix = |value: fn(&Vertex) -> Vec3| {
        (0..3).map(|corner| value(corners[corner]) * weights[corner]).sum::<Vec3>()
    };
    Paint {
        color: mix(|vertex| vertex.albedo) * (1.0 + SKY * mix(|vertex| vertex.normal).normalize_or_zero().y),
        fur_and_gloss: mix(|vertex| Vec3::new(vertex.fur, vertex.gloss, 0.0)).xy(),
    }
}

fn draw(level: &Level, view: Affine3A) -> Picture {
    let mut picture = vec![None; PIXELS * PIXELS];
    for corners in level.indices.as_chunks::<3>().0 {
        let corners = corners.map(|index| &level.vertices[index as usize]);
        let [a, b, c] = corners.map(|corner| view.transform_point3(corner.position));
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
            let (depth, pixel) = (weights.dot(Vec3::new(a.z, b.z, c.z)), &mut picture[y * PIXELS + x]);
            if weights.min_element() >= 0.0 && pixel.is_none_or(|(nearest, _)| depth > nearest) {
                *pixel = Some((depth, paint_at(corners, weights)));
            }
        }
    }
    picture
}
