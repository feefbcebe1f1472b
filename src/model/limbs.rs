//! Legs, ears and tails that simplifying has lost come back as spikes, so that a far creature still walks.

use glam::Vec3;

use super::surface::{area_vector, connected};
use super::{Level, Vertex};

const MOST_LIMBS: usize = 5;
/// A piece with under this share of the skin is not missed.
const LEAST_SHARE: f32 = 0.015;
/// A spike's length over the radius of its base. A stubbier piece is a bulge, which swelling makes up for.
const LEAST_SLENDERNESS: f32 = 2.0;

/// The triangles around some lost vertices that are joined to each other.
#[derive(Clone, Default)]
struct Piece {
    area: f32,
    /// Summed by area.
    albedo: Vec3,
    vertices: Vec<usize>,
}

/// Gives `level` a spike for each of the largest pieces of `original` that are `lost`.
pub(super) fn restore(level: &mut Level, original: &Level, lost: &[bool]) {
    let (mut pieces, skin) = pieces(original, lost);
    pieces.retain(|piece| piece.area > LEAST_SHARE * skin);
    pieces.sort_by(|a, b| b.area.total_cmp(&a.area));
    for spike in pieces.iter().filter_map(|piece| spike(piece, &original.vertices, lost)).take(MOST_LIMBS) {
        let sides = [0, 1, 2, 0, 2, 3, 0, 3, 1].map(|corner| level.vertices.len() as u32 + corner);
        level.indices.splice(0..0, sides);
        level.front_count += sides.len();
        level.vertices.extend(spike);
    }
}

/// And the area of the whole skin.
fn pieces(original: &Level, lost: &[bool]) -> (Vec<Piece>, f32) {
    let fronts = original.indices[..original.front_count].as_chunks::<3>().0;
    let triangles = || fronts.iter().map(|corners| corners.map(|index| index as usize));
    let edges = triangles().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
    let names = connected(lost.len(), edges.filter(|&(a, b)| lost[a] && lost[b]));
    let (mut pieces, mut skin) = (vec![Piece::default(); lost.len()], 0.0);
    for corners in triangles() {
        let area = area_vector(&original.vertices, corners).length();
        skin += area;
        if let Some(index) = corners.into_iter().find(|&index| lost[index]) {
            let piece = &mut pieces[names[index]];
            piece.area += area;
            piece.albedo +=
                corners.map(|index| original.vertices[index].albedo).iter().sum::<Vec3>() * area / 3.0;
            piece.vertices.extend(corners);
        }
    }
    (pieces, skin)
}

/// A tip and three corners of a base, whose sides have the piece's area. Each end moves with the joints there.
fn spike(piece: &Piece, vertices: &[Vertex], lost: &[bool]) -> Option<[Vertex; 4]> {
    let those = |is_lost| {
        piece.vertices.iter().filter(move |&&index| lost[index] == is_lost).map(|&index| &vertices[index])
    };
    let root = those(false).map(|vertex| vertex.position).sum::<Vec3>() / those(false).count() as f32;
    let by_distance =
        |a: &&Vertex, b: &&Vertex| a.position.distance(root).total_cmp(&b.position.distance(root));
    let (base, tip) = (those(false).min_by(by_distance)?, those(true).max_by(by_distance)?);
    let (axis, length) = (tip.position - root).normalize_and_length();
    let radius = piece.area / (1.5 * 3.0_f32.sqrt() * length);
    let (across, up) = axis.any_orthonormal_pair();
    let albedo = piece.albedo / piece.area;
    let corner = |third: f32| {
        let (sin, cos) = (third * std::f32::consts::TAU / 3.0).sin_cos();
        let normal = across * cos + up * sin;
        Vertex { position: root + radius * normal, normal, albedo: base.albedo.midpoint(albedo), ..*base }
    };
    let tip = Vertex { normal: axis, albedo: tip.albedo.midpoint(albedo), ..*tip };
    (length > LEAST_SLENDERNESS * radius).then(|| [tip, corner(0.0), corner(1.0), corner(2.0)])
}
