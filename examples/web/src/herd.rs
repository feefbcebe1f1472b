//! Foxes that walk on the spot, out of step.

use pelage::glam::{Affine3A, Vec3};
use pelage::{Coat, Creature, CreatureId, Crowd, Model, PoseId, Result};

const POSES: usize = 16;
/// Each next fox stands this many radians further round a spiral, which keeps them evenly apart.
const TURN: f32 = 2.399_963;

pub struct Herd {
    pub crowd: Crowd,
    fox: Model,
    species: Creature,
    poses: Vec<PoseId>,
    members: Vec<CreatureId>,
}

impl Herd {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let (mut crowd, fox) = (Crowd::new(device, queue), pelage::samples::fox());
        let species = Creature::new(crowd.add_model(&fox)?, crowd.add_coat(&Coat::FOX)?);
        let poses = (0..POSES)
            .map(|_| crowd.add_pose(species.model, &fox.skeleton().rest()))
            .collect::<Result<_>>()?;
        Ok(Self { crowd, fox, species, poses, members: Vec::new() })
    }

    pub fn resize(&mut self, count: usize) -> Result<()> {
        for id in self.members.split_off(count.min(self.members.len())) {
            self.crowd.remove_creature(id)?;
        }
        for index in self.members.len()..count {
            let (sin, cos) = (TURN * index as f32).sin_cos();
            let place = 0.85 * (index as f32).sqrt() * Vec3::new(sin, 0.0, cos);
            self.members.push(self.crowd.add_creature(Creature {
                pose: Some(self.poses[index % POSES]),
                transform: Affine3A::from_translation(place) * Affine3A::from_rotation_y(1.2 + 0.3 * sin),
                seed: index as u32,
                ..self.species
            })?);
        }
        Ok(())
    }

    pub fn walk(&mut self, seconds: f32) -> Result<()> {
        let walk = self.fox.clip("Walk")?;
        self.poses.iter().enumerate().try_for_each(|(index, &pose)| {
            let time = seconds + walk.duration() * index as f32 / POSES as f32;
            self.crowd.set_pose(pose, &self.fox.skeleton().sample(walk, time))
        })
    }
}
