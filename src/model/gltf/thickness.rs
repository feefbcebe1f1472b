//! Automatic fur lengths, from how thick the body is under each point.
//!
//! A fixed number of samples, spread by area over the rest pose, mark the voxels that the skin passes
//! through. Some of them then walk inwards until they leave the body. Their lengths are blended on a coarser
//! grid, which vertices read by position. So the result is smooth, is equal on both sides of a seam, and does
//! not depend on units or tessellation; and it costs a constant plus one step for each triangle and vertex.

use foldhash::HashMap;
use glam::{IVec3, Vec2, Vec3};

use super::PartFur;
use super::part::Part;

// Distances are in *sizes*: the square root of the furry area, which is about a four-legged animal's length.
const VOXELS_PER_SIZE: f32 = 96.0;
const CELLS_PER_SIZE: f32 = 32.0;
/// A part this thick, in sizes, has the coat's full length.
const FULL_THICKNESS: f32 = 0.16;
/// The share of the coat's height that shows on the thinnest parts.
const SHORTEST: f32 = 0.1;
/// About seven for each voxel of skin, so that few walks slip through a gap.
const SAMPLES: usize = 1 << 16;
const SAMPLES_PER_WALK: usize = 8;
/// How hard eyes and the like pull the fur beside them down, against a like area of the body.
const BALD_PULL: f32 = 1.0 / SHORTEST;

pub(super) struct LengthField {
    size: f32,
    /// At each grid point, a weighted sum of lengths and the sum of the weights.
    sums: HashMap<IVec3, Vec2>,
}

struct Sample {
    position: Vec3,
    normal: Vec3,
}

impl LengthField {
    pub fn measure(parts: &[Part]) -> Self {
        let furry = || parts.iter().filter(|part| matches!(part.fur, PartFur::Grown(_)));
        let area: f32 = furry().map(Part::rest_area).sum();
        let mut field = Self { size: area.sqrt(), sums: HashMap::default() };
        let skin = samples(furry(), area / SAMPLES as f32, SAMPLES);
        let voxel = |position: Vec3| (position * (VOXELS_PER_SIZE / area.sqrt())).floor().as_ivec3();
        let mut facings = HashMap::<_, u32>::default();
        for sample in &skin {
            *facings.entry(voxel(sample.position)).or_default() |= facing(sample.normal);
        }

        let steps = (2.0 * VOXELS_PER_SIZE * FULL_THICKNESS) as usize;
        let stride = field.size * FULL_THICKNESS / steps as f32;
        for &Sample { position, normal } in skin.iter().step_by(SAMPLES_PER_WALK) {
            // Only skin that faces the way of the walk ends it, so it passes its own side.
            let leaves = |step: &usize| {
                let found = facings.get(&voxel(position - normal * (stride * *step as f32)));
                found.is_some_and(|facings| facings & facing(-normal) != 0)
            };
            let depth = (0..steps).find(leaves).map_or(1.0, |step| (step + 1) as f32 / steps as f32);
            // A harmonic mean, or the long walks from an ear's rim would outvote the ear.
            let length = depth.max(SHORTEST);
            field.add(position, length, length.recip());
        }

        let walks = SAMPLES / SAMPLES_PER_WALK;
        let bald = parts.iter().filter(|part| part.fur == PartFur::BaldByName);
        for sample in samples(bald, area / walks as f32, walks) {
            field.add(sample.position, 0.0, BALD_PULL);
        }
        field
    }

    /// The share of the coat's length. Where no sample fell, the part is too slight for more than the least.
    pub fn at(&self, position: Vec3) -> f32 {
        let share = |(point, weight)| self.sums.get(&point).map_or(Vec2::ZERO, |&sums| sums * weight);
        let sums: Vec2 = self.around(position).map(share).sum();
        let shown = if sums.y > 0.0 { sums.x / sums.y } else { 0.0 };
        // Short fur is cropped as well as scaled, so what shows is about the square of its length.
        shown.max(SHORTEST).sqrt()
    }

    fn add(&mut self, position: Vec3, length: f32, weight: f32) {
        for (point, share) in self.around(position) {
            *self.sums.entry(point).or_default() += Vec2::new(length, 1.0) * (weight * share);
        }
    }

    /// The eight grid points around a position, with their trilinear weights.
    fn around(&self, position: Vec3) -> impl Iterator<Item = (IVec3, f32)> + use<> {
        let at = position * (CELLS_PER_SIZE / self.size);
        (0..8).map(move |corner| {
            let point = at.floor() + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2).as_vec3();
            (point.as_ivec3(), (1.0 - (at - point).abs()).element_product())
        })
    }
}

/// One sample for each `area_each` of the parts' rest pose, up to `most`.
fn samples<'a>(parts: impl Iterator<Item = &'a Part>, area_each: f32, most: usize) -> Vec<Sample> {
    /// The R2 sequence, which covers a square evenly at every count.
    const STEP: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
    let (mut samples, mut owed, mut spot) = (Vec::new(), 0.0, Vec2::ZERO);
    for [a, b, c] in parts.flat_map(Part::rest_triangles) {
        let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
        owed += twice_area / 2.0 / area_each;
        while owed >= 1.0 && samples.len() < most {
            owed -= 1.0;
            spot = (spot + STEP).fract();
            let along = if spot.element_sum() > 1.0 { 1.0 - spot } else { spot };
            samples.push(Sample { position: a + (b - a) * along.x + (c - a) * along.y, normal });
        }
    }
    samples
}

/// A bit for each of the six axis directions that a normal leans towards.
fn facing(normal: Vec3) -> u32 {
    const LEAN: Vec3 = Vec3::splat(0.4);
    normal.cmpgt(LEAN).bitmask() | normal.cmplt(-LEAN).bitmask() << 3
}
