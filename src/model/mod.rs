//! What a species is made of, on the CPU: mesh levels, a skeleton and clips.

mod bounds;
mod clip;
mod gltf;
mod groom;
mod likeness;
mod limbs;
mod lod;
mod material;
mod mesh;
mod morph;
mod skeleton;
mod sketch;
mod surface;
mod trunk;
#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
mod wasm;

use glam::{Affine3A, Vec3};

pub use bounds::Bounds;
pub use clip::Clip;
pub use gltf::{FurLengthSource, LoadOptions, PartFur, PartInfo};
pub use lod::Level;
pub(crate) use material::{Material, Wrap};
pub use mesh::Mesh;
pub(crate) use mesh::{MAX_VERTICES, Vertex};
pub use morph::Morphs;
pub(crate) use morph::check_weights;
pub use skeleton::{Joint, Skeleton};
use surface::Surface;

use crate::Result;
use crate::error::ensure;

/// A species' shape and, where it came from a file, its skeleton and clips.
#[derive(Clone, Debug)]
pub struct Model {
    levels: Vec<Level>,
    skeleton: Skeleton,
    materials: Vec<Material>,
    has_uvs: bool,
    clips: Vec<Clip>,
    morphs: Morphs,
    parts: Vec<PartInfo>,
    fur_length_source: FurLengthSource,
    warnings: Vec<String>,
}

impl Model {
    /// Builds a model, with its levels of detail, from plain slices.
    pub fn from_mesh(mesh: Mesh) -> Result<Self> {
        Ok(Self::build(mesh.vertices()?, &mesh, Vec::new(), 0.0))
    }

    /// Only the full mesh shows textures, and `texture_error` is what the other levels lose by that.
    fn build(mut vertices: Vec<Vertex>, mesh: &Mesh, materials: Vec<Material>, texture_error: f32) -> Self {
        puffin::profile_scope!("pelage build model");
        let surface = Surface::new(vertices.iter().map(|vertex| vertex.position), mesh.indices);
        surface.weld_normals(&mut vertices);
        surface.measure_curvature(&mut vertices);
        groom::measure_uvs(&mut vertices, mesh.indices);
        groom::comb(&mut vertices);
        let joints = joint_bounds(&vertices);
        let mut levels = lod::levels(&vertices, mesh.indices, &surface.sheets(&vertices), &joints);
        for level in &mut levels[1..] {
            level.error = level.error.hypot(texture_error);
            // Its UVs are smeared across seams. That is a lesser evil only for cards, which are mostly holes.
            for vertex in &mut level.vertices {
                vertex
                    .material
                    .take_if(|material| materials[*material as usize].cutoff == 0.0 || vertex.fur > 0.0);
            }
        }
        if mesh.uvs.is_empty() {
            levels.iter_mut().for_each(|level| groom::project_uvs(&mut level.vertices));
        }
        let joint_count = mesh.joints.iter().flatten().max().map_or(1, |&last| usize::from(last) + 1);
        Self {
            levels,
            materials,
            has_uvs: !mesh.uvs.is_empty(),
            skeleton: Skeleton::flat(joint_count),
            clips: Vec::new(),
            morphs: Morphs::default(),
            parts: Vec::new(),
            fur_length_source: FurLengthSource::of(mesh),
            warnings: Vec::new(),
        }
    }

    /// Scales the model so that at rest it is `height` metres tall, and stands it on y = 0.
    ///
    /// A coat's lengths hold in the model's own space, and a creature's transform scales fur and body alike.
    /// So size a model with this, and keep transforms for giants and runts.
    pub fn with_height(mut self, height: f32) -> Result<Self> {
        let placement = standing(self.bounds(&self.skeleton.rest())?, height)?;
        let scale = placement.x_axis.x;
        for level in &mut self.levels {
            level.error *= scale;
            for vertex in &mut level.vertices {
                vertex.position = placement.transform_point3(vertex.position);
                vertex.curvature /= scale;
                vertex.uv_gradients = vertex.uv_gradients.map(|gradient| gradient / scale);
            }
            if !self.has_uvs {
                groom::project_uvs(&mut level.vertices);
            }
        }
        self.skeleton.place(placement);
        Ok(self)
    }

    /// The mesh levels, from the full mesh to the coarsest.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The box around the skin, without fur, in the pose `palette`.
    pub fn bounds(&self, palette: &[Affine3A]) -> Result<Bounds> {
        check_palette(palette, self.skeleton.joint_count())?;
        Ok(Bounds::around(self.levels[0].vertices.iter().map(|vertex| vertex.skinned(palette))))
    }

    /// Of every level.
    pub(crate) fn vertices(&self) -> impl Iterator<Item = &Vertex> {
        self.levels.iter().flat_map(|level| &level.vertices)
    }

    pub(crate) fn materials(&self) -> &[Material] {
        &self.materials
    }

    pub(crate) fn material(&self, vertex: &Vertex) -> Option<&Material> {
        Some(&self.materials[vertex.material? as usize])
    }

    pub(crate) fn joint_bounds(&self) -> Vec<Bounds> {
        joint_bounds(&self.levels[0].vertices)
    }
}

/// The placement that makes `bounds` `height` tall, and stands it on y = 0.
fn standing(bounds: Bounds, height: f32) -> Result<Affine3A> {
    ensure!(height > 0.0 && height.is_finite(), "height must be a positive number, not {height}");
    let scale = height / bounds.size().y;
    ensure!(scale.is_normal(), "the model is flat, so it cannot be scaled to a height");
    Ok(Affine3A::from_scale(Vec3::splat(scale)) * Affine3A::from_translation(Vec3::NEG_Y * bounds.min.y))
}

/// For each joint up to the last in use, the box around the vertices that it moves.
fn joint_bounds(vertices: &[Vertex]) -> Vec<Bounds> {
    let mut boxes = Vec::new();
    for vertex in vertices {
        for (joint, _) in vertex.joints() {
            boxes.resize(boxes.len().max(joint + 1), Bounds::EMPTY);
            boxes[joint] = boxes[joint].with(vertex.position);
        }
    }
    boxes
}

pub(crate) fn check_palette(palette: &[Affine3A], joints: usize) -> Result<()> {
    ensure!(
        palette.len() == joints,
        "the pose has {} matrices, and its model has {joints} joints",
        palette.len()
    );
    for (joint, matrix) in palette.iter().enumerate() {
        ensure!(matrix.is_finite(), "the matrix of joint {joint} is not finite");
    }
    Ok(())
}
