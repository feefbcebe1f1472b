//! The node tree that turns clips into joint palettes.

use glam::{Affine3A, Vec3};

use super::Model;
use super::clip::{Clip, Trs, fade_amount};

/// A model's joints and the nodes that carry them.
///
/// It makes *palettes*: one matrix for each joint, from the mesh's stored positions to posed model space.
#[derive(Clone, Debug)]
pub struct Skeleton {
    /// Parents come before their children.
    nodes: Vec<Node>,
    /// In palette order.
    bindings: Vec<Binding>,
    model_from_file: Affine3A,
}

/// One palette entry, for a host that animates the model itself.
///
/// The entry is [`Skeleton::model_from_file`] × the node's posed matrix in the file's world × `inverse_bind`.
#[derive(Clone, Copy, Debug)]
pub struct Joint<'a> {
    /// The name of the joint's node, or empty.
    pub name: &'a str,
    /// From the mesh's stored positions to the joint's own space. Stored positions are in world units, so
    /// this can differ from the matrix in the file.
    pub inverse_bind: Affine3A,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Trs,
    /// `rest` as a matrix: all that a node needs while no clip moves it.
    pub parent_from_node: Affine3A,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Binding {
    pub node: Option<usize>,
    pub inverse_bind: Affine3A,
}

/// The joints that move a vertex and their weights, heaviest first. Unused places weigh nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Influences(pub [(u16, f32); 8]);

impl Influences {
    /// Keeps the heaviest.
    pub fn add(&mut self, joint: u16, weight: f32) {
        let at = self.0.partition_point(|&(_, other)| other >= weight);
        if at < self.0.len() {
            self.0[at..].rotate_right(1);
            self.0[at] = (joint, weight);
        }
    }

    /// Makes the weights sum to 1. Without any, the first joint takes all.
    pub fn normalize(&mut self) {
        let sum: f32 = self.0.iter().map(|&(_, weight)| weight).sum();
        for (place, (_, weight)) in self.0.iter_mut().enumerate() {
            *weight = if sum.is_normal() { *weight / sum } else { f32::from(place == 0) };
        }
    }

    pub fn skin(&self, position: Vec3, palette: &[Affine3A]) -> Vec3 {
        let used = self.0.iter().take_while(|&&(_, weight)| weight > 0.0);
        used.map(|&(joint, weight)| palette[usize::from(joint)].transform_point3(position) * weight).sum()
    }
}

impl Model {
    /// The joints that move this model.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }
}

impl Skeleton {
    pub(super) fn new(nodes: Vec<Node>, bindings: Vec<Binding>) -> Self {
        Self { nodes, bindings, model_from_file: Affine3A::IDENTITY }
    }

    /// Joints that rest at the identity and that no clip moves.
    pub(super) fn flat(joint_count: usize) -> Self {
        Self::new(Vec::new(), vec![Binding { node: None, inverse_bind: Affine3A::IDENTITY }; joint_count])
    }

    /// The number of matrices in a palette.
    pub fn joint_count(&self) -> usize {
        self.bindings.len()
    }

    /// The joints in palette order: those of each skin in the skin's own order, then one for each rigid part.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = Joint<'_>> {
        self.bindings.iter().map(|binding| Joint {
            name: binding.node.map_or("", |node| &self.nodes[node].name),
            inverse_bind: binding.inverse_bind,
        })
    }

    /// From the file's world to model space: the identity until the model is scaled or moved.
    pub fn model_from_file(&self) -> Affine3A {
        self.model_from_file
    }

    /// The palette for the file's default node transforms.
    pub fn rest(&self) -> Vec<Affine3A> {
        self.palette(|_, _| None)
    }

    /// The palette `time` seconds into `clip`, which loops both ways. A time that is not finite counts as 0.
    ///
    /// A clip of another model gives a palette of the right length, in a meaningless pose.
    pub fn sample(&self, clip: &Clip, time: f32) -> Vec<Affine3A> {
        let mut playhead = clip.at(time);
        self.palette(|node, rest| playhead.pose(node, rest))
    }

    /// The palette between two clips, each at its own time. `amount` is held within 0 (`from`) and 1 (`to`).
    ///
    /// Each node is blended relative to its parent, so limbs swing and keep their length.
    pub fn cross_fade(&self, from: (&Clip, f32), to: (&Clip, f32), amount: f32) -> Vec<Affine3A> {
        let amount = fade_amount(amount);
        let (mut from, mut to) = (from.0.at(from.1), to.0.at(to.1));
        self.palette(|node, rest| match (from.pose(node, rest), to.pose(node, rest)) {
            (None, None) => None,
            (from, to) => Some(from.unwrap_or(*rest).blend(&to.unwrap_or(*rest), amount)),
        })
    }

    /// Follows the vertices when they are moved: each palette entry P becomes `new_from_old` × P × its inverse.
    pub(crate) fn place(&mut self, new_from_old: Affine3A) {
        let old_from_new = new_from_old.inverse();
        self.model_from_file = new_from_old * self.model_from_file;
        for binding in &mut self.bindings {
            binding.inverse_bind *= old_from_new;
        }
    }

    /// `pose` is given each node's index and rest transform in turn, and returns `None` to leave it at rest.
    fn palette(&self, mut pose: impl FnMut(usize, &Trs) -> Option<Trs>) -> Vec<Affine3A> {
        puffin::profile_scope!("pelage sample");
        let model_from =
            |node: Option<usize>, posed: &[Affine3A]| node.map_or(self.model_from_file, |at| posed[at]);
        let mut posed = Vec::with_capacity(self.nodes.len());
        for (index, node) in self.nodes.iter().enumerate() {
            let parent_from_node = pose(index, &node.rest).map_or(node.parent_from_node, |trs| trs.matrix());
            posed.push(model_from(node.parent, &posed) * parent_from_node);
        }
        self.bindings.iter().map(|binding| model_from(binding.node, &posed) * binding.inverse_bind).collect()
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3A};

    use super::*;

    #[test]
    fn a_placed_skeleton_poses_placed_vertices() {
        let rest = Trs { translation: Vec3A::X, rotation: Quat::from_rotation_z(1.0), scale: Vec3A::ONE };
        let node = Node { name: String::new(), parent: None, rest, parent_from_node: rest.matrix() };
        let binding = Binding { node: Some(0), inverse_bind: Affine3A::from_translation(Vec3::Y) };
        let mut skeleton = Skeleton::new(vec![node], vec![binding]);
        let before = skeleton.rest()[0];

        let (scale, lift) = (Affine3A::from_scale(Vec3::splat(3.0)), Affine3A::from_translation(Vec3::Y));
        skeleton.place(scale);
        skeleton.place(lift);
        assert!((skeleton.rest()[0] * lift * scale).abs_diff_eq(lift * scale * before, 1e-5));
    }
}
