//! What a creature a few pixels tall must keep: its limbs, the area that it covers, and its colours.
//! Each coarse level is drawn from all round, beside a finer one, and mended.

use glam::{Vec3, Vec3Swizzles};

use super::sketch::{PIXELS, SIDES, pixel_of, sketch, views};
use super::{Bounds, Level, Vertex, limbs};

const SWELLINGS: usize = 3;
/// As a share of the level's error. Loose pieces would otherwise fly apart to make up the area.
const FARTHEST_SWELL: f32 = 0.4;
const REPAINTINGS: usize = 12;
/// Each view's pixels are compared in bands that end at these shares of them, from the top down. The first are
/// narrow, since in a dense herd only backs and heads show.
const BANDS: [f32; 4] = [0.08, 0.2, 0.5, 1.0];
/// Backs count for this much more than flanks, since light comes from above.
const SKY: f32 = 0.7;

/// How much of each vertex shows in each band of each view, and the pixels in the band.
struct Shares(Vec<(Vec<f32>, f32)>);

impl Shares {
    fn of(level: &Level, frame: Bounds) -> Self {
        let mut bands = Vec::new();
        for view in views(frame) {
            let points: Vec<_> = sketch(level, view).into_iter().rev().flatten().collect();
            let mut start = 0;
            for end in BANDS.map(|share| (share * points.len() as f32).ceil() as usize) {
                let mut shares = vec![0.0; level.vertices.len()];
                for point in &points[start..end] {
                    let parts = || point.corners.into_iter().zip(point.weights.to_array());
                    let normal: Vec3 =
                        parts().map(|(index, weight)| level.vertices[index].normal * weight).sum();
                    parts().for_each(|(index, weight)| {
                        shares[index] += weight * (1.0 + SKY * normal.normalize_or_zero().y)
                    });
                }
                bands.push((shares, (end - std::mem::replace(&mut start, end)) as f32));
            }
        }
        Self(bands)
    }

    fn pixels(&self) -> f32 {
        self.0.iter().map(|(_, pixels)| pixels).sum()
    }

    /// The mean of `value` in each band, and in all. Neither is ever 0.
    fn means(&self, level: &Level, value: fn(&Vertex) -> Vec3) -> (Vec<Vec3>, Vec3) {
        let sum = |shares: &[f32]| {
            level.vertices.iter().zip(shares).map(|(vertex, share)| value(vertex) * share).sum()
        };
        let sums: Vec<Vec3> = self.0.iter().map(|(shares, _)| sum(shares)).collect();
        let mean = |sum: Vec3, pixels: f32| sum / pixels.max(1.0) + 1e-4;
        let bands = sums.iter().zip(&self.0).map(|(&sum, &(_, pixels))| mean(sum, pixels)).collect();
        (bands, mean(sums.iter().sum(), self.pixels()))
    }
}

/// How a level looks from afar.
pub(super) struct Likeness {
    pub original: Level,
    frame: Bounds,
    shares: Shares,
}

impl Likeness {
    pub fn of(original: &Level) -> Self {
        let frame = Bounds::around(original.vertices.iter().map(|vertex| vertex.position));
        Self { original: original.clone(), frame, shares: Shares::of(original, frame) }
    }

    /// Adds what stands outside `level`'s outline from most sides.
    pub fn restore_limbs(&self, level: &mut Level) {
        let mut outside = vec![0; self.original.vertices.len()];
        for view in views(self.frame) {
            let sketch = sketch(level, view);
            for (count, vertex) in outside.iter_mut().zip(&self.original.vertices) {
                *count +=
                    usize::from(sketch[pixel_of(view.transform_point3(vertex.position).xy())].is_none());
            }
        }
        let lost: Vec<_> = outside.into_iter().map(|count| 3 * count >= 2 * SIDES).collect();
        limbs::restore(level, &self.original, &lost);
    }

    /// Swells and repaints `level` to look like the original.
    pub fn impose_on(&self, level: &mut Level) {
        let (wanted, mut shares) = (self.shares.pixels(), Shares::of(level, self.frame));
        if wanted == 0.0 || shares.pixels() == 0.0 {
            return;
        }
        let thickness = (wanted / SIDES as f32).sqrt() / PIXELS as f32 * self.frame.size().length();
        let starts: Vec<_> = level.vertices.iter().map(|vertex| vertex.position).collect();
        for _ in 0..SWELLINGS {
            let growth = (wanted / shares.pixels()).sqrt().clamp(0.7, 1.4) - 1.0;
            for (vertex, start) in level.vertices.iter_mut().zip(&starts) {
                let outward = 0.4 * (vertex.position - self.frame.center()) + 0.2 * thickness * vertex.normal;
                let moved = vertex.position + growth * outward - start;
                vertex.position = start + moved.clamp_length_max(FARTHEST_SWELL * level.error);
            }
            shares = Shares::of(level, self.frame);
        }
        self.repaint(level, &shares);
    }

    /// Each vertex takes on what the bands that show it lack, and then all take on what the whole does.
    fn repaint(&self, level: &mut Level, shares: &Shares) {
        let color = |vertex: &Vertex| vertex.albedo;
        let coat = |vertex: &Vertex| Vec3::new(vertex.fur, vertex.gloss, 0.0);
        let (wanted_bands, wanted) = self.shares.means(&self.original, color);
        for _ in 0..REPAINTINGS {
            let (bands, _) = shares.means(level, color);
            for (index, vertex) in level.vertices.iter_mut().enumerate() {
                let mut lack = Vec3::ONE.extend(1.0) * 1e-3;
                for (band, (shares, pixels)) in shares.0.iter().enumerate() {
                    lack +=
                        (wanted_bands[band] / bands[band]).extend(1.0) * (shares[index] / pixels.max(1.0));
                }
                vertex.albedo = (vertex.albedo * lack.truncate() / lack.w).min(Vec3::ONE);
            }
        }
        let longest = self.original.vertices.iter().map(|vertex| vertex.fur).fold(0.0, f32::max);
        let tint = wanted / shares.means(level, color).1;
        let [fur, gloss, _] =
            (self.shares.means(&self.original, coat).1 / shares.means(level, coat).1).to_array();
        for vertex in &mut level.vertices {
            vertex.albedo = (vertex.albedo * tint).min(Vec3::ONE);
            (vertex.fur, vertex.gloss) = ((vertex.fur * fur).min(longest), (vertex.gloss * gloss).min(1.0));
        }
    }
}
