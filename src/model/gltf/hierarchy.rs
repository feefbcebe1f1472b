//! The file's node tree, checked and put in order. Nothing recurses, so any depth is safe.

use glam::{Affine3A, Mat4, Quat, Vec3A, Vec4};
use gltf::json;

use super::document::item;
use super::{At, invalid};
use crate::Result;
use crate::error::ensure;
use crate::model::clip::{Trs, unit_rotation};

/// Nodes go by their indices in the file.
pub(super) struct Hierarchy {
    /// Every node, parents before their children.
    pub order: Vec<usize>,
    pub parents: Vec<Option<usize>>,
    /// At rest.
    pub world_from_node: Vec<Affine3A>,
}

impl Hierarchy {
    pub fn read(json: &json::Root) -> Result<Self> {
        let parents = parents(&json.nodes)?;
        let order = parents_first(&json.nodes, &parents)?;
        let mut world_from_node = vec![Affine3A::IDENTITY; order.len()];
        for &node in &order {
            let world_from_parent =
                parents[node].map_or(Affine3A::IDENTITY, |parent| world_from_node[parent]);
            world_from_node[node] = world_from_parent * parent_from_node(&json.nodes[node]);
            ensure!(world_from_node[node].is_finite(), "the transform of node {node} is not finite");
        }
        Ok(Self { order, parents, world_from_node })
    }

    /// The nodes of the default scene, or else of the first. A file without scenes shows every node.
    pub fn shown(&self, json: &json::Root) -> Result<Vec<usize>> {
        let mut shown = vec![json.scenes.is_empty(); self.order.len()];
        if !json.scenes.is_empty() {
            let index = json.scene.unwrap_or(json::Index::new(0));
            for &root in &item(&json.scenes, index, "scene")?.nodes {
                item(&json.nodes, root, "node").at(format_args!("scene {index}"))?;
                shown[root.value()] = true;
            }
        }
        for &node in &self.order {
            shown[node] |= self.parents[node].is_some_and(|parent| shown[parent]);
        }
        Ok((0..shown.len()).filter(|&node| shown[node]).collect())
    }
}

pub(super) fn parent_from_node(node: &json::Node) -> Affine3A {
    node.matrix.map_or_else(|| rest(node).matrix(), |columns| affine(&columns))
}

/// The transform that a clip starts from.
pub(super) fn rest(node: &json::Node) -> Trs {
    let rotation = |components: Vec4| Quat::from_vec4(unit_rotation(components));
    // glTF forbids animating a node that has a matrix, but exporters do it.
    if let Some(columns) = &node.matrix {
        let (scale, turn, translation) = affine(columns).to_scale_rotation_translation();
        return Trs { translation: translation.into(), rotation: rotation(turn.into()), scale: scale.into() };
    }
    Trs {
        translation: node.translation.map_or(Vec3A::ZERO, Vec3A::from),
        rotation: rotation(node.rotation.unwrap_or_default().0.into()),
        scale: node.scale.map_or(Vec3A::ONE, Vec3A::from),
    }
}

pub(super) fn affine(columns: &[f32; 16]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_array(columns))
}

fn parents(nodes: &[json::Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in node.children.iter().flatten() {
            item(nodes, child, "node").at(format_args!("children of node {parent}"))?;
            ensure!(
                parents[child.value()].replace(parent).is_none(),
                "node {child} has more than one parent"
            );
        }
    }
    Ok(parents)
}

fn parents_first(nodes: &[json::Node], parents: &[Option<usize>]) -> Result<Vec<usize>> {
    let mut order: Vec<_> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
    let mut reached = vec![false; nodes.len()];
    let mut next = 0;
    while let Some(&node) = order.get(next) {
        reached[node] = true;
        order.extend(nodes[node].children.iter().flatten().map(json::Index::value));
        next += 1;
    }
    match reached.iter().position(|&reached| !reached) {
        Some(node) => Err(invalid(format_args!("the ancestors of node {node} form a cycle"))),
        None => Ok(order),
    }
}
