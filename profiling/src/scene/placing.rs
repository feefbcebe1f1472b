//! Where a herd's members stand.

use std::ops::Range;

use anyhow::{Result, ensure};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use serde::Deserialize;

use super::values::{MAX_COUNT, metres, sizes};
use super::{Ground, Herd};

/// A herd's `strew` table: stones along both shores of the river, or along X if there is none.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Strew {
    /// Along X, in metres.
    #[serde(deserialize_with = "metres")]
    pub length: f32,
    /// The farthest from the shore.
    #[serde(deserialize_with = "metres")]
    pub spread: f32,
    /// The metres of that length that are left clear, around x = 0.
    #[serde(deserialize_with = "metres")]
    pub ford: f32,
    /// The least and the greatest scale. Most are small.
    #[serde(deserialize_with = "sizes")]
    pub sizes: Vec2,
}

impl Default for Strew {
    fn default() -> Self {
        Self { length: 40.0, spread: 3.0, ford: 0.0, sizes: Vec2::new(0.3, 2.2) }
    }
}

impl Strew {
    fn place(&self, random: &mut fastrand::Rng, ground: Ground) -> Affine3A {
        let mut signed = || 2.0 * random.f32() - 1.0;
        let (along, shore) = (signed(), signed().signum() * ground.river.unwrap_or(0.0) / 2.0);
        let x = along.signum() * (self.ford + along.abs() * (self.length - self.ford)) / 2.0;
        let z = ground.midstream(x) + shore + self.spread * (signed() + signed()) / 2.0;
        let size = self.sizes.x * (self.sizes.y / self.sizes.x).powf(signed().powi(2));
        let turn = Quat::from_rotation_y(std::f32::consts::PI * signed());
        Affine3A::from_scale_rotation_translation(Vec3::splat(size), turn, Vec3::new(x, 0.0, z))
    }
}

impl Herd {
    /// Each creature's x, y, z and yaw, from `at` or from `count` and `spacing`.
    pub fn places(&self) -> Vec<Vec4> {
        self.at.clone().unwrap_or_else(|| scatter(self.count.unwrap_or(1), self.spacing.unwrap_or(2.0)))
    }

    /// Each creature's transform. The model spans `ends` along X, and `seed` tells herds apart.
    pub fn transforms(&self, ground: Ground, ends: Range<f32>, seed: u32) -> Result<Vec<Affine3A>> {
        let counted = self.count.is_some() || self.spacing.is_some() || self.strew.is_some();
        ensure!(
            self.at.is_none() || !counted,
            "give either `at`, or `count` with `spacing` or `strew`, but not both"
        );
        ensure!(
            self.strew.is_none() || self.spacing.is_none(),
            "give either `spacing` or `strew`, but not both"
        );
        ensure!(
            self.strew.is_none_or(|strew| strew.ford <= strew.length),
            "`strew` has a ford that is longer than it"
        );
        let offset = self.offset.unwrap_or_default();
        if let Some(posts) = &self.along {
            ensure!(self.at.is_none() && !counted, "`along` takes the place of `at` and `count`");
            return fence(posts, ends, |at| ground.lift(Vec3::new(at.x, 0.0, at.y) + offset));
        }
        let random = &mut fastrand::Rng::with_seed(seed.into());
        let place = |at: Vec4| match self.strew {
            Some(strew) => strew.place(random, ground),
            None => {
                Affine3A::from_rotation_translation(Quat::from_rotation_y(at.w.to_radians()), at.truncate())
            }
        };
        let settle = |placed: Affine3A| Affine3A {
            translation: ground.lift(Vec3::from(placed.translation) + offset).into(),
            ..placed
        };
        Ok(self.places().into_iter().map(place).map(settle).collect())
    }
}

/// Each leg takes the whole number of runs that stretches them least.
fn fence(posts: &[Vec2], ends: Range<f32>, on_ground: impl Fn(Vec2) -> Vec3) -> Result<Vec<Affine3A>> {
    let (length, mut runs) = (ends.end - ends.start, Vec::new());
    for &[from, to] in posts.array_windows() {
        let count = (from.distance(to) / length).round().max(1.0);
        ensure!(
            length > 0.0 && runs.len() as f32 + count <= MAX_COUNT as f32,
            "`along` takes over {MAX_COUNT} runs of a model that is {length} m along X"
        );
        for run in 0..count as u32 {
            let [from, to] = [run, run + 1].map(|post| on_ground(from.lerp(to, post as f32 / count)));
            runs.push(
                pelage::seat_between(length, from, to)?
                    * Affine3A::from_translation(Vec3::NEG_X * ends.start),
            );
        }
    }
    Ok(runs)
}

/// A loose grid around the origin, all heading roughly the same way.
fn scatter(count: usize, spacing: f32) -> Vec<Vec4> {
    let columns = (count as f32).sqrt().ceil().max(1.0) as usize;
    let middle = (Vec2::new(columns as f32, count.div_ceil(columns) as f32) - 1.0) / 2.0;
    let mut random = fastrand::Rng::with_seed(1);
    let mut wander = move || if count > 1 { random.f32() - 0.5 } else { 0.0 };
    let place = |i: usize| {
        let cell = Vec2::new((i % columns) as f32, (i / columns) as f32);
        let spot = (cell - middle + 0.4 * Vec2::new(wander(), wander())) * spacing;
        Vec4::new(spot.x, 0.0, spot.y, 70.0 + 50.0 * wander())
    };
    (0..count).map(place).collect()
}
