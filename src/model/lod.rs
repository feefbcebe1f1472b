//! Mesh levels of detail that keep a creature's markings, coat and joints as well as its shape.

use glam::Vec3;
use meshopt::SimplifyOptions;

use super::{Bounds, Vertex};

/// Each level aims for this share of the triangles of the one before.
const SHRINK: f32 = 0.55;
const FEWEST_TRIANGLES: usize = 24;

/// What a unit of error in each attribute costs, beside a move by the model's whole size.
const NORMAL_WEIGHT: f32 = 0.3;
const ALBEDO_WEIGHT: f32 = 0.3;
const FUR_WEIGHT: f32 = 0.3;
const JOINT_WEIGHT: f32 = 0.5;

type Attributes = [f32; 10];

/// One level of detail of a model's mesh.
#[derive(Clone, Debug)]
pub struct Level {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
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

    /// Keeps only the vertices in use, in the order that the GPU fetches them. Sheets get a back.
    fn new(vertices: &[Vertex], indices: &[u32], sheets: &[bool], error: f32) -> Self {
        let on_sheets = indices.as_chunks().0.iter().filter(|&&[a, _, _]| sheets[a as usize]);
        let backs = on_sheets.flat_map(|&[a, b, c]| [a, c, b]);
        let mut indices: Vec<_> = indices.iter().copied().chain(backs).collect();
        meshopt::optimize_vertex_cache_in_place(&mut indices, vertices.len());
        let vertices = meshopt::optimize_vertex_fetch(&mut indices, vertices);
        Self { vertices, indices, error }
    }
}

/// The full mesh, then ever coarser ones. Each is made from the one before, so all cost about twice the first.
pub(super) fn levels(vertices: &[Vertex], indices: &[u32], sheets: &[bool], joints: &[Bounds]) -> Vec<Level> {
    let positions: Vec<_> = vertices.iter().map(|vertex| vertex.position.to_array()).collect();
    let size = Bounds::around(vertices.iter().map(|vertex| vertex.position)).size().max_element();
    let attributes: Vec<_> = vertices.iter().map(|vertex| attributes(vertex, joints, size)).collect();
    let weights = [&[NORMAL_WEIGHT; 3][..], &[ALBEDO_WEIGHT; 3], &[FUR_WEIGHT], &[JOINT_WEIGHT; 3]].concat();
    let unlocked = vec![false; vertices.len()];

    let mut indices = without_duplicates(indices, &positions, &attributes, vertices);
    let mut levels = vec![Level::new(vertices, &indices, sheets, 0.0)];
    let mut error = 0.0_f32;
    while indices.len() / 3 >= 2 * FEWEST_TRIANGLES {
        let mut step = 0.0;
        let coarser = meshopt::simplify_with_attributes_and_locks_decoder(
            &indices,
            &positions,
            attributes.as_flattened(),
            &weights,
            size_of::<Attributes>(),
            &unlocked,
            (indices.len() as f32 * SHRINK) as usize,
            1.0,
            SimplifyOptions::Permissive,
            Some(&mut step),
        );
        if coarser.is_empty() || coarser.len() * 10 > indices.len() * 9 {
            break;
        }
        error = error.hypot(step * size);
        indices = coarser;
        levels.push(Level::new(vertices, &indices, sheets, error));
    }
    levels
}

fn attributes(vertex: &Vertex, joints: &[Bounds], size: f32) -> Attributes {
    let [nx, ny, nz] = vertex.normal.to_array();
    // Square roots, so that dark markings count as the eye sees them.
    let [r, g, b] = vertex.albedo.map(f32::sqrt).to_array();
    // This steps from one bone to the next, which keeps vertices at a knee that is straight at rest.
    let bone: Vec3 = vertex.joints().map(|(joint, weight)| joints[joint].center() * weight).sum();
    let [x, y, z] = (bone / size.max(f32::MIN_POSITIVE)).to_array();
    [nx, ny, nz, r, g, b, vertex.fur, x, y, z]
}

/// Points every index at the first of any identical vertices: welding leaves many in a flat-shaded mesh.
fn without_duplicates(
    indices: &[u32],
    positions: &[[f32; 3]],
    attributes: &[Attributes],
    vertices: &[Vertex],
) -> Vec<u32> {
    meshopt::generate_shadow_indices_decoder(indices, positions)
        .into_iter()
        .zip(indices.iter().copied())
        .map(|(first, own)| {
            let (a, b) = (first as usize, own as usize);
            let same = attributes[a] == attributes[b] && vertices[a].influences == vertices[b].influences;
            if same { first } else { own }
        })
        .collect()
}
