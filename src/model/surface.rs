//! Makes a mesh fit to grow fur on: one growth direction at each point, and how sharply the skin bends.

use std::collections::HashMap;

use glam::{Mat2, Mat3, Vec2, Vec3};

use super::Vertex;

/// Curvature is a second difference of the mesh, and too rough to use until it is blurred.
const CURVATURE_BLURS: usize = 2;

/// A mesh's triangles over its distinct positions, so that seams and hard edges do not split it.
pub(super) struct Surface {
    /// For each vertex, the first vertex at the same position.
    points: Vec<usize>,
    triangles: Vec<[usize; 3]>,
}

impl Surface {
    pub fn new(positions: impl Iterator<Item = Vec3>, indices: &[u32]) -> Self {
        let positions: Vec<_> = positions.map(|position| position.to_array()).collect();
        let remap = meshopt::generate_position_remap_decoder(&positions);
        let points: Vec<_> = remap.into_iter().map(|point| point as usize).collect();
        let triangles = indices.as_chunks().0.iter().map(|corners| corners.map(|i| points[i as usize]));
        Self { triangles: triangles.collect(), points }
    }

    /// Gives all furry vertices at a point one normal, or shells would crack there. Fills in missing normals.
    pub fn weld_normals(&self, vertices: &mut [Vertex]) {
        let mut from_faces = vec![Vec3::ZERO; vertices.len()];
        for &triangle in &self.triangles {
            let area = area_vector(vertices, triangle);
            triangle.into_iter().for_each(|point| from_faces[point] += area);
        }
        let mut given = vec![Vec3::ZERO; vertices.len()];
        for (vertex, &point) in vertices.iter().zip(&self.points) {
            given[point] += vertex.normal;
        }
        for (vertex, &point) in vertices.iter_mut().zip(&self.points) {
            if vertex.fur > 0.0 || vertex.normal == Vec3::ZERO {
                let own = vertex.normal.normalize_or(Vec3::Y);
                vertex.normal = given[point].normalize_or(from_faces[point].normalize_or(own));
            }
        }
    }

    /// Fits how the normal turns along the edges around each vertex.
    pub fn measure_curvature(&self, vertices: &mut [Vertex]) {
        let outer = |a: Vec3, b: Vec3| Mat3::from_cols(a * b.x, a * b.y, a * b.z);
        let mut sums = vec![[Mat3::ZERO; 2]; vertices.len()];
        for (a, b) in self.edges() {
            let (along, length) = (vertices[b].position - vertices[a].position).normalize_and_length();
            let turn = (vertices[b].normal - vertices[a].normal) / length.max(1e-6);
            sums[a] = [sums[a][0] + outer(turn, along), sums[a][1] + outer(along, along)];
        }
        for _ in 0..CURVATURE_BLURS {
            let sharp = sums.clone();
            for (a, b) in self.edges() {
                sums[a] = [sums[a][0] + sharp[b][0], sums[a][1] + sharp[b][1]];
            }
        }
        for (vertex, &point) in vertices.iter_mut().zip(&self.points) {
            (vertex.curvature, vertex.flat) = principal_bends(vertex.normal, sums[point]);
        }
    }

    /// For each vertex, whether it lies on a piece so open that its back can be seen: a rug or a flat ear,
    /// but not a body with eye sockets.
    pub fn sheets(&self, vertices: &[Vertex]) -> Vec<bool> {
        let pieces = self.pieces();
        let (mut areas, mut borders) = (vec![0.0; vertices.len()], vec![0.0_f32; vertices.len()]);
        for &triangle in &self.triangles {
            areas[pieces[triangle[0]]] += area_vector(vertices, triangle).length();
        }
        // Each inner edge is walked once in each direction, and cancels.
        let mut walks = HashMap::<_, i32>::with_capacity(self.triangles.len() * 2);
        for (a, b) in self.edges() {
            *walks.entry((a.min(b), a.max(b))).or_default() += if a < b { 1 } else { -1 };
        }
        for ((a, b), _) in walks.into_iter().filter(|&(_, balance)| balance != 0) {
            borders[pieces[a]] += vertices[a].position.distance(vertices[b].position);
        }
        self.points.iter().map(|&point| borders[pieces[point]].powi(2) > areas[pieces[point]]).collect()
    }

    /// For each vertex, the share of the whole area that its connected piece has.
    pub fn piece_shares(&self, positions: &[Vec3]) -> Vec<f32> {
        let (pieces, mut areas) = (self.pieces(), vec![0.0; positions.len()]);
        for &[a, b, c] in &self.triangles {
            areas[pieces[a]] += (positions[b] - positions[a]).cross(positions[c] - positions[a]).length();
        }
        let whole: f32 = areas.iter().sum();
        self.points.iter().map(|&point| areas[pieces[point]] / whole).collect()
    }

    fn pieces(&self) -> Vec<usize> {
        connected(self.points.len(), self.edges())
    }

    fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
    }
}

/// The curvature and the flat direction, from the two sides of a least-squares fit.
fn principal_bends(normal: Vec3, sums: [Mat3; 2]) -> (f32, Vec3) {
    let (x, y) = normal.any_orthonormal_pair();
    let on_skin = |vector: Vec3| Vec2::new(vector.dot(x), vector.dot(y));
    let [turns, edges] = sums.map(|sum| Mat2::from_cols(on_skin(sum * x), on_skin(sum * y)));
    let [xx, yx, xy, yy] = (turns * edges.inverse_or_zero()).to_cols_array();
    let skew = Vec2::new(xx - yy, xy + yx) / 2.0;
    let sharpest = (xx + yy) / 2.0 + skew.length();
    if !(sharpest > 0.0 && sharpest.is_finite()) {
        return (0.0, Vec3::ZERO);
    }
    let flat =
        Vec2::from_angle(skew.to_angle() / 2.0).perp() * (2.0 * skew.length() / sharpest).min(1.0).sqrt();
    (sharpest, x * flat.x + y * flat.y)
}

pub(super) fn area_vector(vertices: &[Vertex], triangle: [usize; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|point| vertices[point].position);
    (b - a).cross(c - a) / 2.0
}

/// For each of `count` points, the first of all that `edges` join it to.
pub(super) fn connected(count: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    fn root(parents: &mut [usize], mut point: usize) -> usize {
        while parents[point] != point {
            parents[point] = parents[parents[point]];
            point = parents[point];
        }
        point
    }
    let mut parents: Vec<_> = (0..count).collect();
    for (a, b) in edges {
        let (a, b) = (root(&mut parents, a), root(&mut parents, b));
        parents[a.max(b)] = a.min(b);
    }
    (0..count).map(|point| root(&mut parents, point)).collect()
}
