//! Plain vertex slices, checked and gathered into vertices.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::skeleton::Influences;
use crate::Result;
use crate::error::{ensure, within_limit};

pub(crate) const MAX_VERTICES: usize = 1 << 20;
pub(crate) const MAX_TRIANGLES: usize = 1 << 21;

/// A triangle mesh as plain slices. Each optional slice is empty, or has an entry for every position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mesh<'a> {
    /// Positions in the bind pose, in metres.
    pub positions: &'a [[f32; 3]],
    /// Three for each triangle, counter-clockwise seen from outside.
    pub indices: &'a [u32],
    /// Optional. Where one is missing or zero, it is worked out from the triangles.
    pub normals: &'a [[f32; 3]],
    /// Optional: linear albedo, then fur length from 0 (bald) to 1. Without it, white and full length.
    pub colors: &'a [[f32; 4]],
    /// Optional: texture coordinates, for coats that use maps or a pattern in UV space. Without it, X and Z.
    pub uvs: &'a [[f32; 2]],
    /// Optional: the way that fur lies, from 0 (upright) to 1 long. Without it, from nose to tail, and down.
    pub combs: &'a [[f32; 3]],
    /// Optional: the strength of a clear coat, from 0 to 1, for eyes and noses.
    pub gloss: &'a [f32],
    /// Optional: the joints that move each vertex. Without it, joint 0 moves them all.
    pub joints: &'a [[u16; 4]],
    /// The share of each of `joints`, in any order and to any sum.
    pub weights: &'a [[f32; 4]],
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub albedo: Vec3,
    /// Share of the coat's length.
    pub fur: f32,
    /// One over the radius of the skin's tightest outward bend here, in 1/m.
    pub curvature: f32,
    /// The direction in which the skin bends least. Its squared length is the share of the curvature lost there.
    pub flat: Vec3,
    pub uv: Vec2,
    /// Of U and of V, in 1/m.
    pub uv_gradients: [Vec3; 2],
    /// `None` until it is given or worked out.
    pub comb: Option<Vec3>,
    pub gloss: f32,
    /// The weights sum to 1.
    pub influences: Influences,
    /// Its index in the mesh that the levels were built from.
    pub source: u32,
    /// One of the model's, and the albedo that its colour image multiplies.
    pub material: Option<u32>,
    pub untextured: Vec3,
    /// About how morph targets move it, so that levels keep apart what moves apart.
    pub morphed: Vec3,
}

impl Vertex {
    /// The joints that move this vertex, with their weights.
    pub fn joints(&self) -> impl Iterator<Item = (usize, f32)> {
        self.influences.0.into_iter().filter(|&(_, weight)| weight > 0.0).map(|(j, w)| (j.into(), w))
    }

    pub fn skinned(&self, palette: &[Affine3A]) -> Vec3 {
        self.influences.skin(self.position, palette)
    }
}

impl Mesh<'_> {
    pub(super) fn vertices(&self) -> Result<Vec<Vertex>> {
        self.check_lengths()?;
        (0..self.positions.len()).map(|index| self.vertex(index)).collect()
    }

    fn check_lengths(&self) -> Result<()> {
        let count = self.positions.len();
        within_limit("vertices in a model", count, MAX_VERTICES)?;
        within_limit("triangles in a model", self.indices.len() / 3, MAX_TRIANGLES)?;
        ensure!(!self.indices.is_empty(), "the mesh has no triangles");
        ensure!(
            self.indices.len().is_multiple_of(3),
            "{} indices do not make whole triangles",
            self.indices.len()
        );
        for &index in self.indices {
            ensure!(
                (index as usize) < count,
                "index {index} is out of range: the mesh has {count} positions"
            );
        }
        for (name, len) in [
            ("normals", self.normals.len()),
            ("colors", self.colors.len()),
            ("uvs", self.uvs.len()),
            ("combs", self.combs.len()),
            ("gloss values", self.gloss.len()),
            ("joints", self.joints.len()),
        ] {
            ensure!(len == 0 || len == count, "the mesh has {len} {name} for {count} positions");
        }
        let (joints, weights) = (self.joints.len(), self.weights.len());
        ensure!(joints == weights, "the mesh has {weights} weights for {joints} joints");
        Ok(())
    }

    fn vertex(&self, index: usize) -> Result<Vertex> {
        let position = Vec3::from(self.positions[index]);
        let normal = self.normals.get(index).map_or(Vec3::ZERO, |&normal| normal.into());
        let color = self.colors.get(index).map_or(Vec4::ONE, |&color| color.into());
        let joints = self.joints.get(index).copied().unwrap_or_default();
        let weights = self.weights.get(index).map_or(Vec4::X, |&weights| weights.into());
        let uv = Vec2::from(self.uvs.get(index).copied().unwrap_or_default());
        let comb = Vec3::from(self.combs.get(index).copied().unwrap_or_default());
        let gloss = self.gloss.get(index).copied().unwrap_or_default();
        ensure!(uv.is_finite(), "the UV of vertex {index} is not finite");
        ensure!(comb.is_finite(), "the comb direction of vertex {index} is not finite");
        ensure!(gloss.is_finite(), "the gloss of vertex {index} is not finite");
        ensure!(position.is_finite(), "the position of vertex {index} is not finite");
        ensure!(color.is_finite(), "the colour of vertex {index} is not finite");
        ensure!(weights.is_finite(), "a weight of vertex {index} is not finite");

        let mut influences = Influences::default();
        joints.into_iter().zip(weights.to_array()).for_each(|(joint, weight)| influences.add(joint, weight));
        if influences.0[0].1 == 0.0 {
            influences.0[0].0 = joints[0];
        }
        influences.normalize();
        let color = color.clamp(Vec4::ZERO, Vec4::ONE);
        Ok(Vertex {
            position,
            normal: normal.normalize_or_zero(),
            albedo: color.truncate(),
            fur: color.w,
            uv,
            comb: self.combs.get(index).map(|_| comb.clamp_length_max(1.0)),
            gloss: gloss.clamp(0.0, 1.0),
            influences,
            source: index as u32,
            ..Vertex::default()
        })
    }
}
