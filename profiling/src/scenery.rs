//! The ground and the walls. To the library they are creatures like any other.

use anyhow::{Context, Result};
use glam::{Vec2, Vec3};
use pelage::{Mesh, Model};

use crate::scene::{Ground, Wall};

const TURF: [f32; 4] = [0.15, 0.2, 0.075, 0.0];
const MASONRY: [f32; 4] = [0.32, 0.3, 0.27, 0.0];
const GRAVEL: Vec3 = Vec3::new(0.2, 0.165, 0.115);
/// A valley's lawn starts, and is full, at these heights above the river.
const TURF_LINE: [f32; 2] = [0.06, 0.3];

/// A flat square. For a lawn it is white.
pub fn floor(center: Vec3, half_side: f32, lawn: bool) -> Result<Model> {
    let corner = |[x, z]: [f32; 2]| (center.with_y(0.0) + Vec3::new(x, 0.0, z) * half_side).to_array();
    Ok(Model::from_mesh(Mesh {
        positions: &[[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(corner),
        indices: &[0, 1, 2, 0, 2, 3],
        colors: &[if lawn { [1.0; 4] } else { TURF }; 4],
        ..Mesh::default()
    })?)
}

/// Gravel, with fur on the banks if they have a lawn.
pub fn valley(ground: Ground, lawn: bool) -> Result<Model> {
    let (points, indices) = Ground::grid();
    let paint = |&at: &Vec2| {
        let turf = (ground.height(at) - TURF_LINE[0]) / (TURF_LINE[1] - TURF_LINE[0]);
        GRAVEL.extend(turf.clamp(0.0, lawn.into())).to_array()
    };
    Ok(Model::from_mesh(Mesh {
        positions: &points.iter().map(|&at| [at.x, ground.height(at), at.y]).collect::<Vec<_>>(),
        colors: &points.iter().map(paint).collect::<Vec<_>>(),
        indices: &indices,
        ..Mesh::default()
    })?)
}

pub fn wall(wall: &Wall) -> Result<Model> {
    let (from, to) = wall.from.zip(wall.to).context("it needs `from` and `to`")?;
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
        colors: &[MASONRY; 24],
        ..Mesh::default()
    };
    Ok(Model::from_mesh(mesh)?)
}
