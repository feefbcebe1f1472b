//! The strand pattern: a tiling 3D grid of cells with one strand each, so that fur needs no UVs.
//!
//! A texel holds the way to the nearest strand, not a height. The shader then knows the strand's exact
//! place, and draws it sharp at any size from a coarse texture.

use std::sync::LazyLock;

use glam::{IVec3, Vec3};

/// Cells along each side of the tile.
pub const CELLS: i32 = 16;
pub const TEXELS_PER_CELL: i32 = 4;
pub const SIDE: u32 = (CELLS * TEXELS_PER_CELL) as u32;
/// Strands stand on a grid this fine, so that every texel names a strand's place exactly.
pub const STEPS_PER_CELL: i32 = 64;
/// How far a strand may stand from its cell's corner on each axis, in cells.
const JITTER: f32 = 0.8;

/// The texels, x fastest. Each has three signed bytes: the steps from its least corner to the nearest strand.
/// The fourth byte is that strand's own random number.
pub static TEXELS: LazyLock<Vec<[u8; 4]>> = LazyLock::new(bake);

fn bake() -> Vec<[u8; 4]> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut jitter = || (random.f32() * JITTER * STEPS_PER_CELL as f32).round();
    let jitters: Vec<_> = grid(CELLS).map(|_| Vec3::new(jitter(), jitter(), jitter()).as_ivec3()).collect();
    let lucks: Vec<_> = grid(CELLS).map(|_| random.u8(..)).collect();
    let steps_per_texel = STEPS_PER_CELL / TEXELS_PER_CELL;

    let mut texels = vec![[0; 4]; SIDE.pow(3) as usize];
    for cell in grid(CELLS) {
        let strands: Vec<_> = grid(3)
            .map(|offset| (offset - 1, index(cell + offset - 1, CELLS)))
            .map(|(offset, index)| (offset * STEPS_PER_CELL + jitters[index], lucks[index]))
            .collect();
        for texel in grid(TEXELS_PER_CELL) {
            let corner = texel * steps_per_texel;
            let distance = |(strand, _): &&(IVec3, u8)| strand.distance_squared(corner + steps_per_texel / 2);
            let (nearest, luck) = strands.iter().min_by_key(distance).expect("a cell has neighbours");
            let stored = (nearest - corner).as_i8vec3().as_u8vec3().extend(*luck);
            texels[index(cell * TEXELS_PER_CELL + texel, SIDE as i32)] = stored.to_array();
        }
    }
    texels
}

fn grid(side: i32) -> impl Iterator<Item = IVec3> {
    (0..side.pow(3)).map(move |i| IVec3::new(i % side, i / side % side, i / side / side))
}

fn index(point: IVec3, side: i32) -> usize {
    point.rem_euclid(IVec3::splat(side)).dot(IVec3::new(1, side, side * side)) as usize
}
