//! Mesh levels of detail that keep a creature's markings, coat and joints as well as its shape.

use glam::Vec3;
use meshopt::{SimplifyOptions, SimplifyVertex};

use super::likeness::Likeness;
use super::surface::area_vector;
use super::trunk::trunk;
use super::{Bounds, Vertex};

/// Each level aims for this share of the triangles of the one before.
const SHRINK: f32 = 0.55;
const FEWEST_TRIANGLES: usize = 8;
/// A level with fewer triangles is mended to look like the last that had more.
const FAR_TRIANGLES: usize = 200;
/// Below this, limbs would be too thin to see.
const FEWEST_WITH_LIMBS: usize = 14;
/// The share of a level's error that is left once its limbs are back. A trunk gains half as much.
const MENDED: f32 = 0.8;
/// A last level with an error over this share of the size has nothing of the shape left to keep.
const SHAPELESS: f32 = 0.2;

/// Fur shorter than this share of the coat's length is not drawn.
const BALD: f32 = 0.02;

/// The normal, the albedo, the fur length, where the vertex's joints are, and the UV.
type Attributes = [f32; 12];
/// What a unit of error in each costs, beside a move by the model's whole size.
const WEIGHTS: Attributes = [0.6, 0.6, 0.6, 0.6, 0.6, 0.6, 0.6, 1.0, 1.0, 1.0, 0.1, 0.1];

/// One level of detail of a model's mesh.
#[derive(Clone, Debug)]
pub struct Level {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
    /// How many of the indices come before the backs of sheets.
    pub(crate) front_count: usize,
    pub(crate) error: f32,
}

impl Level {
    /// How many triangles the level draws.
    pub fn triangles(&self) -> usize {
        self.indices.len() / 3
    }

    /// How far it strays from the full mesh, in metres. Errors of colour and fur length count as distance.
    pub fn error(&self) -> f32 {
        self.error
    }

    /// The area of the triangles that face one way along each axis: what a view along it would fill.
    pub(crate) fn areas(&self) -> Vec3 {
        let area =
            |corners: &[u32; 3]| area_vector(&self.vertices, corners.map(|index| index as usize)).abs();
        self.indices.as_chunks().0.iter().map(area).sum::<Vec3>() / 2.0
    }

    /// The farthest that a vertex stands outside the box of a joint that moves it.
    pub(crate) fn overhang(&self, joints: &[Bounds]) -> f32 {
        let outside = |point: Vec3, Bounds { min, max }| point.distance(point.clamp(min, max));
        let own = |vertex: &Vertex| {
            vertex.joints().map(|(joint, _)| outside(vertex.position, joints[joint])).fold(0.0, f32::max)
        };
        self.vertices.iter().map(own).fold(0.0, f32::max)
    }

    /// Keeps only the vertices in use, in the order that the GPU fetches them. Sheets get a back.
    fn new(vertices: &[Vertex], indices: &[u32], sheets: &[bool], error: f32) -> Self {
        let fronts = meshopt::optimize_vertex_cache(indices, vertices.len());
        let on_sheets = fronts.as_chunks().0.iter().filter(|&&[a, _, _]| sheets[a as usize]);
        let backs = on_sheets.flat_map(|&[a, b, c]| [a, c, b]);
        let mut indices: Vec<_> = fronts.iter().copied().chain(backs).collect();
        let mut vertices = meshopt::optimize_vertex_fetch(&mut indices, vertices);
        vertices.shrink_to_fit();
        Self { vertices, indices, front_count: fronts.len(), error }
    }
}

/// The full mesh, then ever coarser ones. Each is made from the one before, so all cost about twice the first.
pub(super) fn levels(vertices: &[Vertex], indices: &[u32], sheets: &[bool], joints: &[Bounds]) -> Vec<Level> {
    let size = Bounds::around(vertices.iter().map(|vertex| vertex.position)).size().max_element();
    let mut positions: Vec<_> = vertices.iter().map(|vertex| vertex.position.to_array()).collect();
    let mut attributes: Vec<_> = vertices.iter().map(|vertex| attributes(vertex, joints, size)).collect();
    // Eyes and noses are small, and the first thing that people look at.
    let care =
        |vertex: &Vertex| if vertex.fur < BALD { SimplifyVertex::Priority } else { SimplifyVertex::None };
    let cares: Vec<_> = vertices.iter().map(care).collect();

    let mut indices = without_duplicates(indices, &positions, &attributes, vertices);
    let mut levels = vec![Level::new(vertices, &indices, sheets, 0.0)];
    let mut error = 0.0_f32;
    let mut likeness = None;
    while indices.len() / 3 >= FEWEST_WITH_LIMBS {
        let (before, mut step) = (indices.len(), 0.0);
        let wanted = (before as f32 * SHRINK) as usize;
        let wanted = if wanted < 3 * FEWEST_WITH_LIMBS { 3 * FEWEST_TRIANGLES } else { wanted };
        // This moves the vertices that remain to fit the surface, so that legs do not grow thin.
        let after = meshopt::simplify_with_update(
            &mut indices,
            &mut positions,
            attributes.as_flattened_mut(),
            &WEIGHTS,
            size_of::<Attributes>(),
            Some(&cares),
            wanted,
            1.0,
            SimplifyOptions::Permissive,
            Some(&mut step),
        );
        if after == 0 || after * 10 > before * 9 {
            break;
        }
        indices.truncate(after);
        error = error.hypot(step * size);
        let fitted: Vec<_> =
            (0..vertices.len()).map(|i| fitted(&vertices[i], positions[i], attributes[i])).collect();
        let mut level = Level::new(&fitted, &indices, sheets, error);
        if after / 3 < FAR_TRIANGLES {
            let likeness = likeness.get_or_insert_with(|| Likeness::of(&levels[levels.len() - 1]));
            if after / 3 >= FEWEST_WITH_LIMBS {
                likeness.restore_limbs(&mut level);
                level.error *= MENDED;
            } else if error > SHAPELESS * size {
                level = trunk(&likeness.original, MENDED.sqrt() * error).unwrap_or(level);
            }
            likeness.impose_on(&mut level);
        }
        level.error = level.error.max(levels[levels.len() - 1].error);
        levels.push(level);
    }
    levels
}

fn fitted(vertex: &Vertex, position: [f32; 3], [nx, ny, nz, r, g, b, fur, .., u, v]: Attributes) -> Vertex {
    Vertex {
        position: position.into(),
        normal: Vec3::new(nx, ny, nz).normalize_or(vertex.normal),
        albedo: Vec3::new(r, g, b).clamp(Vec3::ZERO, Vec3::ONE).powf(2.0),
        fur: fur.clamp(0.0, 1.0).powi(2),
        uv: [u, v].into(),
        ..*vertex
    }
}

fn attributes(vertex: &Vertex, joints: &[Bounds], size: f32) -> Attributes {
    let [nx, ny, nz] = vertex.normal.to_array();
    // Square roots, so that dark markings and close-cropped fur count as the eye sees them.
    let [r, g, b] = vertex.albedo.map(f32::sqrt).to_array();
    // This steps from one bone to the next, which keeps vertices at a knee that is straight at rest.
    let bone: Vec3 = vertex.joints().map(|(joint, weight)| joints[joint].center() * weight).sum();
    let [x, y, z] = ((bone + vertex.morphed) / size.max(f32::MIN_POSITIVE)).to_array();
    [nx, ny, nz, r, g, b, vertex.fur.sqrt(), x, y, z, vertex.uv.x, vertex.uv.y]
}

/// Points every index at the first of any identical vertices: welding leaves many in a flat-shaded mesh.
fn without_duplicates(
    indices: &[u32],
    positions: &[[f32; 3]],
    attributes: &[Attributes],
    vertices: &[Vertex],
) -> Vec<u32> {
    let kin = |vertex: &Vertex| (vertex.influences, vertex.material, vertex.morphed);
    meshopt::generate_shadow_indices_decoder(indices, positions)
        .into_iter()
        .zip(indices.iter().copied())
        .map(|(first, own)| {
            let (a, b) = (first as usize, own as usize);
            let same = attributes[a] == attributes[b] && kin(&vertices[a]) == kin(&vertices[b]);
            if same { first } else { own }
        })
        .collect()
}
