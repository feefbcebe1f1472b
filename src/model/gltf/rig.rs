//! Gives every part its palette entries, and moves its vertices into the file's world.
//!
//! Strand spacing and fur length are measured on stored positions, so those must be in world units, whatever
//! quantisation or armature scale the file has. Each skin's vertices are therefore moved by the rest matrix
//! of its most heavily used joint, and the inverse goes into its inverse binds, which leaves every pose as
//! it was. A rigid part is treated as a skin whose one joint is its node.

use std::collections::BTreeMap;

use glam::{Affine3A, Mat3A, Vec3};
use gltf::json;

use super::At;
use super::document::{Document, item};
use super::hierarchy::{self, Hierarchy};
use super::part::Part;
use crate::Result;
use crate::error::{ensure, within_limit};
use crate::model::morph::Delta;
use crate::model::skeleton::{Binding, Node, Skeleton};

/// Vertices name their joints in 16 bits.
const MAX_JOINTS: usize = 1 << u16::BITS;
/// Beyond this, the square of a triangle's area overflows.
const MAX_COORDINATE: f32 = 1e9;

pub(super) struct Rig {
    pub skeleton: Skeleton,
    /// For each of the file's nodes, its index in the skeleton. Nodes that move no joint are left out.
    pub slots: Vec<Option<usize>>,
}

/// What moves a part. Skins sort first, so a lone skin's joints keep their numbers.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Mover {
    Skin(usize),
    Node(usize),
}

/// A palette entry, with its node's index in the file.
struct FileJoint {
    node: usize,
    inverse_bind: Affine3A,
}

pub(super) fn bind(document: &Document, hierarchy: &Hierarchy, parts: &mut [Part]) -> Result<Rig> {
    let mut groups: BTreeMap<Mover, Vec<&mut Part>> = BTreeMap::new();
    for part in &mut *parts {
        part.vertices.iter_mut().for_each(|vertex| vertex.influences.normalize());
        groups.entry(part.skin.map_or(Mover::Node(part.node), Mover::Skin)).or_default().push(part);
    }
    let mut palette = Vec::new();
    for (mover, mut parts) in groups {
        let (joints, place) = match mover {
            Mover::Skin(skin) => (read_skin(document, &document.json.skins[skin]), format!("skin {skin}")),
            Mover::Node(node) => {
                (Ok(vec![FileJoint { node, inverse_bind: Affine3A::IDENTITY }]), format!("node {node}"))
            }
        };
        let joints = joints.at(&place)?;
        within_limit("joints in a model", palette.len() + joints.len(), MAX_JOINTS).at(place)?;
        let main = &joints[heaviest_joint(&parts, joints.len())];
        let world_from_mesh =
            invertible_or_identity(hierarchy.world_from_node[main.node] * main.inverse_bind);
        for part in &mut parts {
            bake(part, world_from_mesh, palette.len() as u16);
        }
        let mesh_from_world = world_from_mesh.inverse();
        palette.extend(
            joints
                .iter()
                .map(|joint| FileJoint { inverse_bind: joint.inverse_bind * mesh_from_world, ..*joint }),
        );
    }
    let rig = assemble(&document.json, hierarchy, &palette);
    let rest = rig.skeleton.rest();
    for (joint, matrix) in palette.iter().zip(&rest) {
        ensure!(matrix.is_finite(), "the rest pose of node {} is not finite", joint.node);
    }
    for part in parts {
        pose_at_rest(part, &rest).at(format_args!("node {}", part.node))?;
    }
    Ok(rig)
}

fn pose_at_rest(part: &mut Part, palette: &[Affine3A]) -> Result<()> {
    let in_reach = |point: Vec3| point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
    for vertex in &mut part.vertices {
        vertex.rest = vertex.influences.skin(vertex.position, palette);
        ensure!(
            in_reach(vertex.position) && in_reach(vertex.rest),
            "a vertex lies beyond {MAX_COORDINATE:e} units"
        );
    }
    let sound = |delta: &Delta| in_reach(delta.position) && delta.normal.is_finite();
    ensure!(part.deltas.iter().all(sound), "a morph target moves a vertex beyond {MAX_COORDINATE:e} units");
    Ok(())
}

fn read_skin(document: &Document, skin: &json::Skin) -> Result<Vec<FileJoint>> {
    let count = skin.joints.len();
    within_limit("joints in a skin", count, MAX_JOINTS)?;
    let matrices = match skin.inverse_bind_matrices {
        Some(accessor) => document.read(accessor)?.iter().map(hierarchy::affine).collect(),
        None => vec![Affine3A::IDENTITY; count],
    };
    ensure!(matrices.len() >= count, "it has {} inverse bind matrices for {count} joints", matrices.len());
    let joint = |(&node, inverse_bind)| {
        item(&document.json.nodes, node, "node").map(|_| FileJoint { node: node.value(), inverse_bind })
    };
    skin.joints.iter().zip(matrices).map(joint).collect()
}

fn heaviest_joint(parts: &[&mut Part], joint_count: usize) -> usize {
    let mut totals = vec![0.0; joint_count];
    for (joint, weight) in parts.iter().flat_map(|part| &part.vertices).flat_map(|vertex| vertex.influences.0)
    {
        totals[usize::from(joint)] += weight;
    }
    (0..joint_count).max_by(|&a, &b| f32::total_cmp(&totals[a], &totals[b])).unwrap_or(0)
}

/// A part that rests at zero scale, hidden until a clip shows it, must keep its shape.
fn invertible_or_identity(transform: Affine3A) -> Affine3A {
    let round_trip = transform.matrix3.inverse() * transform.matrix3;
    if round_trip.abs_diff_eq(Mat3A::IDENTITY, 1e-3) { transform } else { Affine3A::IDENTITY }
}

fn bake(part: &mut Part, world_from_mesh: Affine3A, first_joint: u16) {
    let normal_matrix = world_from_mesh.matrix3.inverse().transpose();
    for delta in &mut part.deltas {
        delta.position = world_from_mesh.transform_vector3(delta.position);
        // It shrinks or grows with its normal, which is about to be given unit length.
        let normal = normal_matrix * part.vertices[delta.vertex as usize].normal;
        delta.normal =
            normal_matrix * delta.normal / if normal == Vec3::ZERO { 1.0 } else { normal.length() };
    }
    for vertex in &mut part.vertices {
        vertex.position = world_from_mesh.transform_point3(vertex.position);
        vertex.normal = (normal_matrix * vertex.normal).normalize_or_zero();
        vertex.comb = (world_from_mesh.matrix3 * vertex.comb).normalize_or_zero() * vertex.comb.length();
        vertex.influences.0 = vertex.influences.0.map(|(joint, weight)| (first_joint + joint, weight));
    }
    if world_from_mesh.matrix3.determinant() < 0.0 {
        part.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
}

/// Builds a skeleton of just the joints and their ancestors, since every node costs time in every sample.
fn assemble(json: &json::Root, hierarchy: &Hierarchy, palette: &[FileJoint]) -> Rig {
    let mut needed = vec![false; json.nodes.len()];
    palette.iter().for_each(|joint| needed[joint.node] = true);
    for &node in hierarchy.order.iter().rev() {
        if let Some(parent) = hierarchy.parents[node] {
            needed[parent] |= needed[node];
        }
    }

    let mut slots = vec![None; json.nodes.len()];
    let mut nodes = Vec::new();
    for &index in hierarchy.order.iter().filter(|&&index| needed[index]) {
        let node = &json.nodes[index];
        slots[index] = Some(nodes.len());
        nodes.push(Node {
            name: node.name.clone().unwrap_or_default(),
            parent: hierarchy.parents[index].and_then(|parent| slots[parent]),
            rest: hierarchy::rest(node),
            parent_from_node: hierarchy::parent_from_node(node),
        });
    }
    let binding = |joint: &FileJoint| Binding { node: slots[joint.node], inverse_bind: joint.inverse_bind };
    Rig { skeleton: Skeleton::new(nodes, palette.iter().map(binding).collect()), slots }
}
