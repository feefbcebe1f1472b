//! Something for a herd to stand behind.

use anyhow::{Context, Result};
use glam::Vec3;
use pelage::{Mesh, Model};
use serde::Deserialize;

use super::values::point;

const COLOR: [f32; 4] = [0.32, 0.3, 0.27, 0.0];

/// A `[[wall]]` table: a bald box.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wall {
    /// One corner.
    #[serde(deserialize_with = "point")]
    pub from: Option<Vec3>,
    /// The opposite one.
    #[serde(deserialize_with = "point")]
    pub to: Option<Vec3>,
}

impl Wall {
    pub(crate) fn model(&self) -> Result<Model> {
        let (from, to) = self.from.zip(self.to).context("it needs `from` and `to`")?;
        let (center, half) = ((from + to) / 2.0, (to - from).abs() / 2.0);
        let (mut positions, mut normals, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let across = Vec3::new(normal.y, normal.z, normal.x);
            let up = normal.cross(across);
            indices.extend([0, 1, 2, 0, 2, 3].map(|corner| positions.len() as u32 + corner));
            for side in [-across - up, across - up, across + up, up - across] {
                positions.push((center + (normal + side) * half).to_array());
                normals.push(normal.to_array());
            }
        }
        let mesh = Mesh {
            positions: &positions,
            normals: &normals,
            indices: &indices,
            colors: &[COLOR; 24],
            ..Mesh::default()
        };
        Ok(Model::from_mesh(mesh)?)
    }
}
