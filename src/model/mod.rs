//! What a species is made of, on the CPU: mesh levels, a skeleton and clips.

mod bounds;
mod mesh;

use glam::Affine3A;

pub use bounds::Bounds;
pub use mesh::Mesh;
pub(crate) use mesh::Vertex;

use crate::Result;

/// A species' shape and, where it came from a file, its skeleton and clips.
#[derive(Clone, Debug)]
pub struct Model {
    vertices: Vec<Vertex>,
}

impl Model {
    /// Builds a model, with its levels of detail, from plain slices.
    pub fn from_mesh(mesh: Mesh) -> Result<Self> {
        Ok(Self { vertices: mesh.vertices()? })
    }

    /// The box around the skin, without fur, in the pose `palette`.
    pub fn bounds(&self, palette: &[Affine3A]) -> Bounds {
        Bounds::around(self.vertices.iter().map(|vertex| vertex.skinned(palette)))
    }
}
