//! The scene's primitives, as triangle lists in their own space.

use glam::{Affine2, Vec2, Vec3};
use gltf::json;
use gltf::json::mesh::Semantic;

use super::At;
use super::accessor::index_below;
use super::document::{Document, item};
use super::fur::{self, Paint};
use super::hierarchy::Hierarchy;
use super::material::{Surface, Texture};
use super::primitive::Primitive;
use super::targets::Targets;
use crate::Result;
use crate::error::{ensure, within_limit};
use crate::model::mesh::{MAX_TRIANGLES, MAX_VERTICES};
use crate::model::morph::Delta;
use crate::model::skeleton::Influences;

/// What a primitive costs before any of its data, in [`Document::spend`]'s numbers.
const PRIMITIVE_COST: usize = 256;

/// One primitive, as shown by one node.
pub(super) struct Part {
    pub node: usize,
    /// `None` for a rigid part.
    pub skin: Option<usize>,
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// Their vertices count within the part.
    pub deltas: Vec<Delta>,
    pub surface: Surface,
    pub paint: Paint,
    /// Whether its node, mesh or material is named for something that grows no fur.
    pub named_bald: bool,
    pub named_eye: bool,
    pub gloss: f32,
    pub has_uvs: bool,
    pub has_combs: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub position: Vec3,
    /// Zero where the file has none.
    pub normal: Vec3,
    /// After the base colour texture's transform, which is what brings quantised UVs back to scale.
    pub uv: Vec2,
    pub comb: Vec3,
    pub albedo: Vec3,
    pub fur: f32,
    /// Joints count within the part's skin until the rig is bound.
    pub influences: Influences,
}

pub(super) fn read_scene(
    document: &Document,
    hierarchy: &Hierarchy,
    targets: &mut Targets,
) -> Result<Vec<Part>> {
    let json = &document.json;
    let mut parts = Vec::new();
    let (mut vertices, mut triangles) = (0, 0);
    for node in hierarchy.shown(json)? {
        let Some(index) = json.nodes[node].mesh else { continue };
        let mesh = item(&json.meshes, index, "mesh").at(format_args!("node {node}"))?;
        targets.add_node(document, node, mesh).at(format_args!("node {node}"))?;
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let place = format_args!("mesh {index}, primitive {number}");
            let mut read = || {
                document.spend(PRIMITIVE_COST)?;
                let Some(primitive) = Primitive::open(document, primitive)? else { return Ok(None) };
                Reader { document, node, mesh, primitive }.part(targets)
            };
            let Some(part) = read().at(place)? else {
                document.warn(format!("{place} has no triangles, and was left out"));
                continue;
            };
            vertices += part.vertices.len();
            triangles += part.triangles.len();
            within_limit("vertices in a model", vertices, MAX_VERTICES).at(place)?;
            within_limit("triangles in a model", triangles, MAX_TRIANGLES).at(place)?;
            parts.push(part);
        }
    }
    ensure!(!parts.is_empty(), "the scene has no triangles");
    Ok(parts)
}

struct Reader<'a> {
    document: &'a Document<'a>,
    node: usize,
    mesh: &'a json::Mesh,
    primitive: Primitive<'a>,
}

impl Reader<'_> {
    fn part(&self, targets: &mut Targets) -> Result<Option<Part>> {
        let json = &self.document.json;
        let mut vertices = self.shape()?;
        let mut triangles = self.primitive.triangles().at("indices")?;
        if triangles.is_empty() {
            return Ok(None);
        }

        let material =
            self.primitive.json.material.map(|index| item(&json.materials, index, "material")).transpose()?;
        let mut surface = Surface::of(json, material)?;
        let has_uvs = self.uvs(&mut surface, &mut vertices)?;
        let combs = self.primitive.attribute::<3>(Semantic::Extras("FUR_COMB".into()))?;
        for (vertex, &comb) in vertices.iter_mut().zip(combs.iter().flatten()) {
            vertex.comb = comb.into();
        }
        let skin = self.skin(&mut vertices)?;
        let paint = Paint::apply(self.colors(0)?, self.colors(1)?, &mut vertices);
        let names =
            [&json.nodes[self.node].name, &self.mesh.name, material.map_or(&None, |found| &found.name)];
        let named_bald = names.into_iter().flatten().any(|name| fur::is_bald_part(name));
        let named_eye = names.into_iter().flatten().any(|name| fur::is_eye(name));
        let used = renumber(&mut triangles, vertices.len());
        let mut vertices: Vec<_> = used.iter().map(|&index| vertices[index]).collect();
        let deltas = targets.deltas(self.node, &self.primitive, &used)?;
        for delta in &deltas {
            let (vertex, weight) =
                (&mut vertices[delta.vertex as usize], targets.rest[delta.target as usize]);
            vertex.position += delta.position * weight;
            vertex.normal += delta.normal * weight;
        }
        Ok(Some(Part {
            node: self.node,
            skin,
            vertices,
            triangles,
            deltas,
            surface,
            paint,
            named_bald,
            named_eye,
            gloss: 0.0,
            has_uvs,
            has_combs: combs.is_some(),
        }))
    }

    /// White vertices that no joint moves yet.
    fn shape(&self) -> Result<Vec<Vertex>> {
        let normals = self.primitive.attribute(Semantic::Normals)?.unwrap_or_default();
        let vertex = |(index, position): (usize, [f32; 3])| Vertex {
            position: position.into(),
            normal: normals.get(index).map_or(Vec3::ZERO, |&normal| normal.into()),
            uv: Vec2::ZERO,
            comb: Vec3::ZERO,
            albedo: Vec3::ONE,
            fur: 1.0,
            influences: Influences::default(),
        };
        Ok(self.primitive.positions.iter().copied().enumerate().map(vertex).collect())
    }

    /// Reads the set that the base colour texture uses, or else the first, and returns whether there is one.
    fn uvs(&self, surface: &mut Surface, vertices: &mut [Vertex]) -> Result<bool> {
        let lacking =
            |texture: &mut Texture| self.primitive.accessor(&Semantic::TexCoords(texture.uv_set)).is_none();
        if let Some(Texture { uv_set, .. }) = surface.texture.take_if(lacking) {
            self.document
                .warn(format!("node {} has no TEXCOORD_{uv_set}, so its texture was left out", self.node));
        }
        let (set, image_from_uv) =
            surface.texture.map_or((0, Affine2::IDENTITY), |texture| (texture.uv_set, texture.image_from_uv));
        let Some(uvs) = self.primitive.attribute(Semantic::TexCoords(set))? else { return Ok(false) };
        for (vertex, uv) in vertices.iter_mut().zip(uvs) {
            vertex.uv = image_from_uv.transform_point2(uv.into());
        }
        Ok(true)
    }

    fn colors(&self, set: u32) -> Result<Option<fur::Colors>> {
        let has_alpha = self.primitive.width(&Semantic::Colors(set))? == Some(4);
        Ok(self.primitive.padded(Semantic::Colors(set))?.map(|rgba| fur::Colors { set, rgba, has_alpha }))
    }

    /// Reads the weights and returns the skin's index. Without both a skin and joints, a part is rigid.
    fn skin(&self, vertices: &mut [Vertex]) -> Result<Option<usize>> {
        let json = &self.document.json;
        let (Some(skin), Some(_)) =
            (json.nodes[self.node].skin, self.primitive.accessor(&Semantic::Joints(0)))
        else {
            return Ok(None);
        };
        let joint_count = item(&json.skins, skin, "skin")?.joints.len();
        ensure!(joint_count > 0, "skin {skin} has no joints");
        for set in 0.. {
            let Some(joints) = self.primitive.attribute::<4>(Semantic::Joints(set))? else { break };
            let weights = self.primitive.attribute::<4>(Semantic::Weights(set))?.unwrap_or_default();
            ensure!(!weights.is_empty(), "JOINTS_{set} has no WEIGHTS_{set}");
            for (vertex, (joints, weights)) in vertices.iter_mut().zip(joints.into_iter().zip(weights)) {
                // Exporters leave anything in the joints that have no weight.
                for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
                    vertex.influences.add(index_below(joint, joint_count, "joint")? as u16, weight);
                }
            }
        }
        if vertices.iter().any(|vertex| vertex.influences.0[4].1 > 0.0) {
            self.document.warn("some vertices follow more than four joints: the heaviest four are drawn");
        }
        Ok(Some(skin.value()))
    }
}

/// Lists the vertices that `triangles` use, and numbers them by that list. Primitives often share a longer one.
fn renumber(triangles: &mut [[u32; 3]], vertex_count: usize) -> Vec<usize> {
    let mut used = Vec::new();
    let mut renumbered = vec![None; vertex_count];
    for corner in triangles.as_flattened_mut() {
        let old = *corner as usize;
        *corner = *renumbered[old].get_or_insert_with(|| {
            used.push(old);
            used.len() as u32 - 1
        });
    }
    used
}
