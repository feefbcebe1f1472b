//! The shape of the land: hills, grass and the lanterns' stakes, as one list of triangles.

use std::f32::consts::TAU;

use pelage::glam::{Vec2, Vec3, vec3};

use crate::lights::{LANTERN_HEIGHT, LANTERNS};

/// Position, normal and linear albedo.
pub type Vertex = [Vec3; 3];

/// Along each side of the ground.
const CELLS: u32 = 160;
const BLADES: u32 = 50_000;
const MOSS: Vec3 = vec3(0.025, 0.06, 0.025);
const STRAW: Vec3 = vec3(0.13, 0.13, 0.05);
const WOOD: Vec3 = vec3(0.02, 0.012, 0.008);

/// The point `height` metres above the ground.
pub fn above(x: f32, z: f32, height: f32) -> Vec3 {
    let swell = 0.2 * (0.35 * x + 0.4).sin() * (0.3 * z).sin() + 0.5 * (1.0 - (0.17 * z).cos());
    let hills = 1.2 + 0.6 * (0.09 * x + 0.13 * z).sin() + 0.35 * (0.21 * x - 0.11 * z + 1.0).sin();
    vec3(x, swell + hills * 0.075 * (x.hypot(z) - 14.0).max(0.0) + height, z)
}

pub fn normal(x: f32, z: f32) -> Vec3 {
    let tangent = |dx: f32, dz: f32| above(x + dx, z + dz, 0.0) - above(x - dx, z - dz, 0.0);
    tangent(0.0, 0.1).cross(tangent(0.1, 0.0)).normalize()
}

pub fn triangles() -> Vec<Vertex> {
    let mut random = fastrand::Rng::with_seed(1);
    let grass = (0..BLADES).flat_map(|_| blade(&mut random));
    (0..CELLS * CELLS).flat_map(cell).chain(grass).chain(LANTERNS.into_iter().flat_map(stake)).collect()
}

fn ground(place: Vec2) -> Vertex {
    let Vec2 { x, y: z } = place;
    let dryness = 0.4 + 0.35 * (1.3 * x + (0.9 * z).sin()).sin() * (0.7 * z + 0.3 * x).cos();
    [above(x, z, 0.0), normal(x, z), MOSS.lerp(STRAW, dryness)]
}

/// Cells grow with distance from the origin, out to 100 m.
fn cell(index: u32) -> [Vertex; 6] {
    let metres = |line: u32| (8.0 * line as f32 / CELLS as f32 - 4.0).sinh() * 3.7;
    [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)]
        .map(|(x, z)| ground(Vec2::new(metres(index % CELLS + x), metres(index / CELLS + z))))
}

/// Blades thin out and widen with distance from the origin.
fn blade(random: &mut fastrand::Rng) -> [Vertex; 3] {
    let [bearing, facing, lean] = [(); 3].map(|()| Vec2::from_angle(TAU * random.f32()));
    let distance = 0.8 * random.f32().sqrt() + 14.0 * random.f32().powi(2);
    let [root, up, albedo] = ground(bearing * distance);
    let side = vec3(facing.x, 0.0, facing.y) * (0.0025 + 0.001 * distance);
    let rise = vec3(0.4 * lean.x, 1.0, 0.4 * lean.y) * (0.02 + 0.06 * random.f32().powi(3));
    [[root - side, up, albedo], [root + side, up, albedo], [root + rise, rise.normalize(), 1.4 * albedo]]
}

/// Two crossed spikes that end just under the flame.
fn stake(place: Vec2) -> [Vertex; 6] {
    let [foot, tip] = [0.0, LANTERN_HEIGHT - 0.01].map(|height| above(place.x, place.y, height));
    let [x, z] = [Vec3::X, Vec3::Z].map(|axis| 0.012 * axis);
    [foot - x, foot + x, tip, foot - z, foot + z, tip].map(|corner| [corner, Vec3::Z, WOOD])
}
