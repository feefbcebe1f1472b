//! The scene's primitives, as triangle lists in their own space.

use glam::{Affine2, Vec2, Vec3};
use gltf::json;
use gltf::json::mesh::Semantic;

use super::accessor::index_below;
use super::document::{Document, item};
use super::hierarchy::Hierarchy;
use super::material::{Surface, Texture};
use super::names::Names;
use super::paint::Paint;
use super::primitive::Primitive;
use super::targets::Targets;
use super::{At, FurLengthSource, PartFur};
use crate::Result;
use crate::error::{ensure, within_limit};
use crate::model::material::Material;
use crate::model::mesh::{MAX_TRIANGLES, MAX_VERTICES};
use crate::model::morph::Delta;
use crate::model::skeleton::Influences;

const MAX_PARTS: usize = 1 << 16;

/// One primitive, as shown by one node.
pub(super) struct Part {
    pub node: usize,
    /// `None` for a rigid part.
    pub skin: Option<usize>,
    pub names: Names,
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// Their vertices count within the part.
    pub deltas: Vec<Delta>,
    pub surface: Surface,
    pub paint: Paint,
    pub has_uvs: bool,
    pub has_combs: bool,
    /// Whether alpha cuts holes in it.
    pub masked: bool,
    pub material: Material,
    /// What is lost where its texture counts at the vertices alone, in the file's world units.
    pub texture_error: f32,
    pub fur: PartFur,
    pub gloss: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    /// At the default morph weights.
    pub position: Vec3,
    /// Skinned, in the file's world, once the rig is bound.
    pub rest: Vec3,
    /// Zero where the file has none.
    pub normal: Vec3,
    /// After the base colour texture's transform, which is what brings quantised UVs back to scale.
    pub uv: Vec2,
    pub comb: Vec3,
    pub albedo: Vec3,
    pub untextured: Vec3,
    pub fur: f32,
    /// Joints count within the part's skin until the rig is bound.
    pub influences: Influences,
}

impl Part {
    pub fn rest_triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|corner| self.vertices[corner as usize].rest))
    }

    pub fn rest_area(&self) -> f32 {
        self.rest_triangles().map(|[a, b, c]| f64::from((b - a).cross(c - a).length())).sum::<f64>() as f32
            / 2.0
    }
}

/// `order` is that of the sources of fur length.
pub(super) fn read_scene(
    document: &Document,
    hierarchy: &Hierarchy,
    order: &[FurLengthSource],
    targets: &mut Targets,
) -> Result<Vec<Part>> {
    let json = &document.json;
    let mut parts = Vec::new();
    let (mut primitives, mut vertices, mut triangles) = (0, 0, 0);
    for node in hierarchy.shown(json)? {
        let Some(index) = json.nodes[node].mesh else { continue };
        let place = format_args!("node {node}");
        let mesh = item(&json.meshes, index, "mesh").at(place)?;
        primitives += mesh.primitives.len();
        within_limit("parts in a model", primitives, MAX_PARTS).at(place)?;
        targets.add_node(document, node, mesh).at(place)?;
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let place = format_args!("mesh {index}, primitive {number}");
            let read = |primitive| Reader { document, node, mesh, primitive }.part(order, targets);
            let part = Primitive::open(document, primitive).and_then(|found| found.map_or(Ok(None), read));
            let Some(part) = part.at(place)? else {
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
    fn part(&self, order: &[FurLengthSource], targets: &mut Targets) -> Result<Option<Part>> {
        let json = &self.document.json;
        let mut triangles = self.primitive.triangles().at("indices")?;
        // Strips are joined by triangles that repeat a corner.
        triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        if triangles.is_empty() {
            return Ok(None);
        }
        let material = self.primitive.json.material.map(|index| item(&json.materials, index, "material"));
        let material = material.transpose()?;
        let mut surface = Surface::of(json, material)?;

        let white = |&position: &[f32; 3]| Vertex {
            position: position.into(),
            albedo: Vec3::ONE,
            ..Vertex::default()
        };
        let mut vertices: Vec<_> = self.primitive.positions.iter().map(white).collect();
        self.fill(Semantic::Normals, &mut vertices, |vertex, xyz| vertex.normal = xyz.into())?;
        let comb = Semantic::Extras("FUR_COMB".into());
        let has_combs = self.fill(comb, &mut vertices, |vertex, xyz| vertex.comb = xyz.into())?;
        let has_uvs = self.uvs(&mut surface, &mut vertices)?;
        let skin = self.skin(&mut vertices)?;
        let paint = Paint::read(&self.primitive, order, &mut vertices)?;

        let used = renumber(&mut triangles, vertices.len());
        vertices = used.iter().map(|&index| vertices[index]).collect();
        let deltas = targets.deltas(self.node, &self.primitive, &used)?;
        for delta in &deltas {
            let (vertex, weight) =
                (&mut vertices[delta.vertex as usize], targets.rest[delta.target as usize]);
            vertex.position += delta.position * weight;
            vertex.normal += delta.normal * weight;
        }
        let material = material.and_then(|material| material.name.as_deref());
        Ok(Some(Part {
            node: self.node,
            skin,
            names: Names::new(json.nodes[self.node].name.as_deref(), self.mesh.name.as_deref(), material),
            vertices,
            triangles,
            deltas,
            surface,
            paint,
            has_uvs,
            has_combs,
            masked: false,
            material: Material::default(),
            texture_error: 0.0,
            fur: PartFur::BaldUnpainted,
            gloss: 0.0,
        }))
    }

    /// Hands each vertex its element of an attribute, and returns whether there is one.
    fn fill<const N: usize>(
        &self,
        semantic: Semantic,
        vertices: &mut [Vertex],
        set: impl Fn(&mut Vertex, [f32; N]),
    ) -> Result<bool> {
        let Some(elements) = self.primitive.attribute(semantic)? else { return Ok(false) };
        vertices.iter_mut().zip(elements).for_each(|(vertex, element)| set(vertex, element));
        Ok(true)
    }

    /// Reads the set that the base colour texture uses, or else the normal map, or else the first.
    fn uvs(&self, surface: &mut Surface, vertices: &mut [Vertex]) -> Result<bool> {
        let lacking =
            |texture: &mut Texture| self.primitive.accessor(&Semantic::TexCoords(texture.uv_set)).is_none();
        if let Some(Texture { uv_set, .. }) = surface.texture.take_if(lacking) {
            self.document
                .warn(format!("node {} has no TEXCOORD_{uv_set}, so its texture was left out", self.node));
        }
        surface.normal.take_if(|(texture, _)| lacking(texture));
        let first = surface.texture.or(surface.normal.map(|(texture, _)| texture));
        let apart = |other: Texture| {
            first.is_some_and(|first| {
                (first.uv_set, first.image_from_uv) != (other.uv_set, other.image_from_uv)
            })
        };
        if surface.normal.take_if(|&mut (texture, _)| apart(texture)).is_some() {
            self.document
                .warn(format!("the normal map of node {} has UVs of its own, and was left out", self.node));
        }
        let (set, image_from_uv) =
            first.map_or((0, Affine2::IDENTITY), |texture| (texture.uv_set, texture.image_from_uv));
        self.fill(Semantic::TexCoords(set), vertices, |vertex, uv| {
            vertex.uv = image_from_uv.transform_point2(uv.into())
        })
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
