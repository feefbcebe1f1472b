//! Makes a mesh fit to grow fur on: one growth direction at each point, and how sharply the skin bends.

use std::collections::HashMap;

use glam::Vec3;

use super::Vertex;

/// Curvature is a second difference of the mesh, and too rough to use until it is blurred.
const CURVATURE_BLURS: usize = 3;

/// A mesh's triangles over its distinct positions, so that seams and hard edges do not split it.
pub(super) struct Surface {
    /// For each vertex, the first vertex at the same position.
    points: Vec<usize>,
    triangles: Vec<[usize; 3]>,
}

impl Surface {
    pub fn new(vertices: &[Vertex], indices: &[u32]) -> Self {
        let positions: Vec<_> = vertices.iter().map(|vertex| vertex.position.to_array()).collect();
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

    /// Sets each vertex's curvature to that of its most sharply bent edge.
    pub fn measure_curvature(&self, vertices: &mut [Vertex]) {
        let mut curvature = vec![0.0_f32; vertices.len()];
        for (a, b) in self.edges() {
            let edge = vertices[b].position - vertices[a].position;
            let turn = (vertices[b].normal - vertices[a].normal).dot(edge);
            curvature[a] = curvature[a].max(turn / edge.length_squared().max(1e-12));
        }
        for _ in 0..CURVATURE_BLURS {
            let mut sums: Vec<_> = curvature.iter().map(|&own| (own, 1.0)).collect();
            for (a, b) in self.edges() {
                sums[a] = (sums[a].0 + curvature[b], sums[a].1 + 1.0);
            }
            curvature = sums.into_iter().map(|(sum, count)| sum / count).collect();
        }
        for (vertex, &point) in vertices.iter_mut().zip(&self.points) {
            vertex.curvature = curvature[point];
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

    /// For each point, one point that stands for its whole connected piece.
    fn pieces(&self) -> Vec<usize> {
        fn root(parents: &mut [usize], mut point: usize) -> usize {
            while parents[point] != point {
                parents[point] = parents[parents[point]];
                point = parents[point];
            }
            point
        }
        let mut parents: Vec<_> = (0..self.points.len()).collect();
        for (a, b) in self.edges() {
            let (a, b) = (root(&mut parents, a), root(&mut parents, b));
            parents[a.max(b)] = a.min(b);
        }
        (0..parents.len()).map(|point| root(&mut parents, point)).collect()
    }

    fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
    }
}

pub(super) fn area_vector(vertices: &[Vertex], triangle: [usize; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|point| vertices[point].position);
    (b - a).cross(c - a) / 2.0
}
