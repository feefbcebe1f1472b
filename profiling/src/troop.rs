//! One herd of a scene, in a crowd.

use anyhow::Result;
use glam::{Affine3A, Vec3, Vec3Swizzles};
use pelage::{CoatId, Creature, CreatureId, Crowd, Model, ModelId, PoseId};

use crate::routine::{Routine, along_circle};
use crate::scene::{Ground, Herd};

const DEFAULT_POSES: usize = 16;
const DEFAULT_WANDER: f32 = 2.0;

pub struct Troop {
    pub coat: CoatId,
    routine: Option<Routine>,
    /// Evenly spaced phases of the routine.
    poses: Vec<PoseId>,
    /// None unless the routine travels.
    walkers: Vec<Walker>,
}

struct Walker {
    id: CreatureId,
    /// Where it is at time 0, and the radius of the circle that it follows.
    start: Affine3A,
    radius: f32,
}

impl Troop {
    pub fn new(
        crowd: &mut Crowd,
        herd: &Herd,
        (model, id): &(Model, ModelId),
        coat: CoatId,
        places: &[Affine3A],
        first_seed: u32,
    ) -> Result<Self> {
        let routine = Routine::of(herd, model)?;
        let phases = routine.as_ref().map_or(0, |_| herd.poses.unwrap_or(DEFAULT_POSES).min(places.len()));
        let rest = model.skeleton().rest();
        let poses = (0..phases).map(|_| crowd.add_pose(*id, &rest)).collect::<Result<Vec<_>, _>>()?;

        // A fence's runs must meet.
        let size_variety = if herd.along.is_some() { 0.0 } else { 0.12 };
        let mut round_robin = poses.iter().copied().cycle();
        let mut walkers = Vec::new();
        for (seed, &transform) in (first_seed..).zip(places) {
            let mut random = fastrand::Rng::with_seed(seed.into());
            let mut vary = |most: f32| 1.0 + herd.variety * most * (2.0 * random.f32() - 1.0);
            let (brightness, warmth) = (vary(0.35), vary(0.2));
            let creature = Creature {
                pose: round_robin.next(),
                transform: transform * Affine3A::from_scale(Vec3::splat(vary(size_variety))),
                tint: herd.tint.unwrap_or(Vec3::ONE) * brightness * Vec3::new(1.0, warmth.sqrt(), warmth),
                fur_length: vary(0.3),
                wetness: herd.wetness,
                seed,
                ..Creature::new(*id, coat)
            };
            let id = crowd.add_creature(creature)?;
            if routine.as_ref().is_some_and(Routine::travels) {
                let radius = herd.wander.unwrap_or(DEFAULT_WANDER)
                    * random.choice([-1.0, -0.8, 0.8, 1.0]).unwrap_or(1.0);
                walkers.push(Walker { id, start: creature.transform, radius });
            }
        }
        Ok(Self { coat, routine, poses, walkers })
    }

    /// How far its creatures can get from where they start.
    pub fn roaming(&self) -> f32 {
        self.walkers.iter().map(|walker| 2.0 * walker.radius.abs()).fold(0.0, f32::max)
    }

    pub fn animate(&self, crowd: &mut Crowd, ground: Ground, time: f32) -> Result<()> {
        let Some(routine) = &self.routine else { return Ok(()) };
        for (index, &pose) in self.poses.iter().enumerate() {
            let phase = routine.seconds() * index as f32 / self.poses.len() as f32;
            let (palette, weights) = routine.pose(time + phase);
            crowd.set_pose(pose, &palette)?;
            crowd.set_pose_weights(pose, &weights)?;
            let distance = routine.distance(time + phase) - routine.distance(phase);
            for &Walker { id, start, radius } in self.walkers.iter().skip(index).step_by(self.poses.len()) {
                let mut transform = start * along_circle(distance, radius);
                let [from, to] = [start, transform].map(|at| ground.height(at.translation.xz()));
                transform.translation.y += to - from;
                crowd.move_creature(id, transform)?;
            }
        }
        Ok(())
    }
}
