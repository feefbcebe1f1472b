//! Morph targets: weights that clips animate, and how far each moves each vertex.

use glam::{Affine3A, Vec3};

use super::clip::fade_amount;
use super::skeleton::Influences;
use super::{Bounds, Clip, Model, Vertex, check_palette};
use crate::Result;
use crate::error::ensure;

/// A model's morph targets: those of each node that shows a mesh, in the file's order.
///
/// It makes *weights*, one for each target, as [`Skeleton`](super::Skeleton) makes palettes.
#[derive(Clone, Debug, Default)]
pub struct Morphs {
    pub(super) names: Vec<String>,
    /// The mesh is stored at these weights, so a delta counts by its weight's distance from them.
    pub(super) rest: Vec<f32>,
    /// By vertex, then by target. Zeros are left out.
    pub(super) deltas: Vec<Delta>,
    /// Each source vertex's stored position and joints. Empty where there are no deltas.
    pub(super) anchors: Vec<(Vec3, Influences)>,
}

/// What a weight of 1 adds to one vertex before it is skinned. Like the anchors, it is in the file's world,
/// and [`Skeleton::model_from_file`](super::Skeleton::model_from_file) takes it to model space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Delta {
    /// A source vertex: an index into the [`Mesh`](super::Mesh) that the levels were built from.
    pub vertex: u32,
    pub target: u32,
    pub position: Vec3,
    pub normal: Vec3,
}

impl Morphs {
    /// Each target's name, or an empty string where the file has none.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The file's default weights.
    pub fn rest(&self) -> &[f32] {
        &self.rest
    }

    /// The weights `time` seconds into `clip`, which loops. Those that it leaves alone are at rest.
    pub fn sample(&self, clip: &Clip, time: f32) -> Vec<f32> {
        let mut weights = self.rest.clone();
        clip.weigh(time, &mut weights);
        weights
    }

    /// The weights between two clips, each at its own time. `amount` is held within 0 (`from`) and 1 (`to`).
    pub fn cross_fade(&self, from: (&Clip, f32), to: (&Clip, f32), amount: f32) -> Vec<f32> {
        let pairs = self.sample(from.0, from.1).into_iter().zip(self.sample(to.0, to.1));
        pairs.map(|(from, to)| from + (to - from) * fade_amount(amount)).collect()
    }
}

impl Model {
    /// This model's morph targets, if any.
    pub fn morphs(&self) -> &Morphs {
        &self.morphs
    }

    /// Each target that moves a vertex, and what a weight of 1 adds to its position and normal.
    pub(crate) fn deltas(&self, vertex: &Vertex) -> impl Iterator<Item = (u32, Vec3, Vec3)> {
        let (deltas, model_from_file) = (&self.morphs.deltas, self.skeleton.model_from_file());
        let first = deltas.partition_point(|delta| delta.vertex < vertex.source);
        let own = deltas[first..].iter().take_while(|delta| delta.vertex == vertex.source);
        own.map(move |delta| (delta.target, model_from_file.transform_vector3(delta.position), delta.normal))
    }

    /// The farthest that a weight of 1 moves any vertex, for each target.
    pub(crate) fn morph_reaches(&self) -> Vec<f32> {
        let mut reaches = vec![0.0_f32; self.morphs.rest.len()];
        for (target, position, _) in self.levels[0].vertices.iter().flat_map(|vertex| self.deltas(vertex)) {
            reaches[target as usize] = reaches[target as usize].max(position.length());
        }
        reaches
    }

    /// Like [`Self::bounds`], with the morph targets at `weights`.
    pub fn morphed_bounds(&self, palette: &[Affine3A], weights: &[f32]) -> Result<Bounds> {
        let Morphs { rest, deltas, anchors, .. } = &self.morphs;
        check_weights(weights, rest.len())?;
        if deltas.is_empty() {
            return self.bounds(palette);
        }
        check_palette(palette, self.skeleton.joint_count())?;
        let mut points = anchors.clone();
        for delta in deltas {
            let target = delta.target as usize;
            points[delta.vertex as usize].0 += delta.position * (weights[target] - rest[target]);
        }
        let model_from_file = self.skeleton.model_from_file();
        Ok(Bounds::around(points.into_iter().map(|(position, influences)| {
            influences.skin(model_from_file.transform_point3(position), palette)
        })))
    }
}

pub(crate) fn check_weights(weights: &[f32], targets: usize) -> Result<()> {
    let given = weights.len();
    ensure!(given == targets, "there are {given} weights, and the model has {targets} morph targets");
    ensure!(weights.iter().all(|weight| weight.is_finite()), "a morph weight is not finite");
    Ok(())
}
