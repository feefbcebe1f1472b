//! Fences and walls on slopes.

use glam::{Affine3A, Vec3};

use crate::Result;
use crate::error::ensure;

/// The transform for a model that runs along +X from 0 to `length`, which puts its ends on `from` and `to`.
///
/// It stretches and shears the model and never tilts it, so posts stay upright and keep their height.
pub fn seat_between(length: f32, from: Vec3, to: Vec3) -> Result<Affine3A> {
    ensure!(length > 0.0 && length.is_finite(), "a run's length must be a positive number, not {length}");
    let along = (to - from) / length;
    let across = along.cross(Vec3::Y).normalize_or_zero();
    ensure!(across != Vec3::ZERO, "a run's ends must be finite and side by side, not {from} and {to}");
    Ok(Affine3A::from_cols(along.into(), Vec3::Y.into(), across.into(), from.into()))
}
