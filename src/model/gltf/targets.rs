//! Numbers the scene's morph targets, and reads their deltas.

use std::collections::HashMap;
use std::ops::Range;

use glam::Vec3;
use gltf::json::mesh::Semantic;
use gltf::json::{self, Accessor, Index};
use serde::Deserialize;

use super::document::Document;
use super::primitive::Primitive;
use super::{At, names};
use crate::Result;
use crate::error::{ensure, within_limit};
use crate::model::morph::Delta;

const MAX_TARGETS: usize = 1 << 12;
/// Pairs of a target and a vertex that it moves.
pub(super) const MAX_DELTAS: usize = 1 << 22;

#[derive(Default)]
pub(super) struct Targets {
    pub names: Vec<String>,
    pub rest: Vec<f32>,
    /// Two nodes that show one mesh have weights of their own.
    pub of_node: HashMap<usize, Range<usize>>,
    delta_count: usize,
}

/// Where Blender and others put the names, for which glTF has no place.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extras {
    target_names: Vec<String>,
}

impl Targets {
    pub fn add_node(&mut self, document: &Document, node: usize, mesh: &json::Mesh) -> Result<()> {
        let counts = mesh.primitives.iter().filter_map(|primitive| primitive.targets.as_ref().map(Vec::len));
        let Some(count) = counts.max().filter(|&count| count > 0) else { return Ok(()) };
        let first = self.rest.len();
        within_limit("morph targets in a model", first + count, MAX_TARGETS)?;
        let weights = document.json.nodes[node].weights.as_ref().or(mesh.weights.as_ref());
        self.rest.extend(weights.into_iter().flatten().take(count));
        self.rest.resize(first + count, 0.0);
        ensure!(self.rest[first..].iter().all(|weight| weight.is_finite()), "a morph weight is not finite");

        let text = mesh.extras.as_ref().map_or("", |extras| extras.get());
        document.spend(text.len())?;
        let extras: Extras = json::deserialize::from_str(text).unwrap_or_default();
        self.names.extend(extras.target_names.iter().take(count).map(|name| names::clipped(name)));
        self.names.resize(first + count, String::new());
        self.of_node.insert(node, first..first + count);
        Ok(())
    }

    /// The deltas of the `used` vertices, which are numbered by their place in that list.
    pub fn deltas(&mut self, node: usize, primitive: &Primitive, used: &[usize]) -> Result<Vec<Delta>> {
        let has_normals = primitive.accessor(&Semantic::Normals).is_some();
        let slots = self.of_node.get(&node).cloned().unwrap_or_default();
        let mut deltas = Vec::new();
        for (number, (target, slot)) in primitive.json.targets.iter().flatten().zip(slots).enumerate() {
            let place = format_args!("morph target {number}");
            let read = |accessor: Option<Index<Accessor>>| {
                let read = |accessor| primitive.document.read_exactly(accessor, primitive.positions.len());
                primitive.document.spend(1).and_then(|()| accessor.map_or(Ok(Vec::new()), read)).at(place)
            };
            let (positions, normals) =
                (read(target.positions)?, read(target.normals.filter(|_| has_normals))?);
            if positions.is_empty() && normals.is_empty() {
                continue;
            }
            let offset = |list: &[[f32; 3]], at: usize| list.get(at).map_or(Vec3::ZERO, |&xyz| xyz.into());
            for (vertex, &at) in (0..).zip(used) {
                let (position, normal) = (offset(&positions, at), offset(&normals, at));
                if (position, normal) != (Vec3::ZERO, Vec3::ZERO) {
                    self.delta_count += 1;
                    within_limit("morph deltas in a model", self.delta_count, MAX_DELTAS).at(place)?;
                    deltas.push(Delta { vertex, target: slot as u32, position, normal });
                }
            }
        }
        deltas.sort_unstable_by_key(|delta| (delta.vertex, delta.target));
        Ok(deltas)
    }
}
