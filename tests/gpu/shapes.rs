//! Models whose every point is known.

use std::f32::consts::PI;

use pelage::glam::{Affine3A, Mat3, Vec3, Vec3A};
use pelage::{Mesh, Model};

/// A ball about the origin. `paint` gives the colour and fur length in each direction.
pub fn painted_ball(radius: f32, rings: u32, paint: impl Fn(Vec3) -> [f32; 4]) -> Model {
    ellipsoid(Mat3::IDENTITY * radius, rings, paint)
}

/// A ball of radius 1, after `shape`.
pub fn ellipsoid(shape: Mat3, rings: u32, paint: impl Fn(Vec3) -> [f32; 4]) -> Model {
    let direction = |[column, row]: [u32; 2]| {
        // Poles and the seam must meet exactly, or the ball is not closed.
        let (around, down) =
            (PI * (column % (2 * rings)) as f32 / rings as f32, PI * row as f32 / rings as f32);
        let across = if row % rings == 0 { 0.0 } else { down.sin() };
        Vec3::new(across * around.sin(), down.cos(), across * around.cos()) + 0.0
    };
    let (points, indices) = grid(2 * rings, rings);
    let turn = (shape / shape.z_axis.z).inverse().transpose();
    let directions: Vec<_> = points.into_iter().map(direction).collect();
    Model::from_mesh(Mesh {
        positions: &directions.iter().map(|&direction| (shape * direction).into()).collect::<Vec<_>>(),
        normals: &directions.iter().map(|&direction| (turn * direction).into()).collect::<Vec<_>>(),
        colors: &directions.iter().map(|&direction| paint(direction)).collect::<Vec<_>>(),
        indices: &indices,
        ..Mesh::default()
    })
    .unwrap()
}

pub fn ball(radius: f32) -> Model {
    painted_ball(radius, 32, |_| [1.0; 4])
}

/// Makes a carpet face +Z.
pub const UPRIGHT: Affine3A = Affine3A::from_cols(Vec3A::X, Vec3A::Z, Vec3A::NEG_Y, Vec3A::ZERO);

/// A white square about the origin that faces +Y.
pub fn carpet(side: f32, divisions: u32) -> Model {
    let (points, indices) = grid(divisions, divisions);
    let along = |step: u32| side * (step as f32 / divisions as f32 - 0.5);
    let positions: Vec<_> = points.into_iter().map(|[x, z]| [along(x), 0.0, along(z)]).collect();
    Model::from_mesh(Mesh { positions: &positions, indices: &indices, ..Mesh::default() }).unwrap()
}

fn grid(columns: u32, rows: u32) -> (Vec<[u32; 2]>, Vec<u32>) {
    let points = |columns, rows| (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]));
    let quad = |[column, row]: [u32; 2]| {
        let (a, b) = (row * (columns + 1) + column, (row + 1) * (columns + 1) + column);
        [a, b, b + 1, a, b + 1, a + 1]
    };
    (points(columns + 1, rows + 1).collect(), points(columns, rows).flat_map(quad).collect())
}
