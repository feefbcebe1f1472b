//! Foxes on the march, with one close to the camera.

use pelage::glam::{Affine3A, Quat, Vec2, Vec3, vec2};
use pelage::{Coat, Creature, Crowd};

use crate::terrain;

/// Where the nearest fox stands, in x and z.
pub const LEADER: Vec2 = vec2(-0.1, 0.1);
const FOLLOWERS: usize = 90;
/// Moments of the walk, which the foxes share.
const POSES: usize = 8;
/// In radians about +Y.
const HEADING: f32 = -1.0;

pub fn populate(crowd: &mut Crowd) -> pelage::Result<()> {
    let fox = pelage::samples::fox();
    let (model, coat, walk) = (crowd.add_model(&fox)?, crowd.add_coat(&Coat::PLUSH)?, fox.clip("Walk")?);
    let poses = (0..POSES)
        .map(|i| {
            crowd.add_pose(model, &fox.skeleton().sample(walk, walk.duration() * i as f32 / POSES as f32))
        })
        .collect::<pelage::Result<Vec<_>>>()?;

    let mut random = fastrand::Rng::with_seed(3);
    for (i, Vec2 { x, y: z }) in [LEADER].into_iter().chain((0..FOLLOWERS).map(follower)).enumerate() {
        let slope = Quat::from_rotation_arc(Vec3::Y, terrain::normal(x, z));
        let heading = Quat::from_rotation_y(HEADING + 0.5 * (random.f32() - 0.5));
        crowd.add_creature(Creature {
            pose: Some(poses[i % POSES]),
            transform: Affine3A::from_rotation_translation(slope * heading, terrain::above(x, z, 0.0)),
            tint: Vec3::splat(0.85 + 0.25 * random.f32()),
            ..Creature::new(model, coat)
        })?;
    }
    Ok(())
}

/// A sunflower's spiral, which keeps neighbours apart without looking like a grid.
fn follower(index: usize) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    vec2(1.0, -11.3) + Vec2::from_angle(GOLDEN_ANGLE * index as f32) * (index as f32).sqrt()
}
