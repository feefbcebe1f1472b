//! A few walking foxes, and the parameters of life.wgsl.

use std::f32::consts::TAU;

use pelage::glam::{Affine3A, Vec3, Vec4, vec3, vec4};
use pelage::{Coat, Creature, CreatureId, Crowd, Model, PoseId};

use crate::common::Gpu;

pub const COUNT: usize = STARTS.len();
const STARTS: [Vec3; 5] =
    [Vec3::ZERO, vec3(-2.3, 0.0, -0.3), vec3(-0.5, 0.0, -1.7), vec3(-4.6, 0.0, -3.5), vec3(-3.2, 0.0, -4.9)];
/// In metres a second: the speed at which the walk's paws do not slide.
const SPEED: f32 = 0.45;
/// In radians.
const WIDEST_TURN: f32 = 0.6;
/// The nose moves most, on an arc 0.2 m from the neck.
pub const DEFORMATION_MARGIN: f32 = 0.2 * WIDEST_TURN;

pub struct Foxes {
    pub crowd: Crowd,
    fox: Model,
    /// Parameters belong to a pose, so each fox has its own.
    members: Vec<(CreatureId, PoseId)>,
}

impl Foxes {
    pub fn new(gpu: &Gpu) -> pelage::Result<Self> {
        let (mut crowd, fox) = (Crowd::new(&gpu.device, &gpu.queue), pelage::samples::fox());
        let creature = Creature::new(crowd.add_model(&fox)?, crowd.add_coat(&Coat::PLUSH)?);
        let mut members = Vec::new();
        for _ in STARTS {
            let pose = crowd.add_pose(creature.model, &fox.skeleton().rest())?;
            members.push((crowd.add_creature(Creature { pose: Some(pose), ..creature })?, pose));
        }
        Ok(Self { crowd, fox, members })
    }

    /// pelage remembers the last frame's transforms, palettes and parameters, so all three give motion vectors.
    pub fn animate(&mut self, time: f32) -> pelage::Result<()> {
        let walk = self.fox.clip("Walk")?;
        for (i, (&(creature, pose), place)) in self.members.iter().zip(places(time)).enumerate() {
            let own_time = time + 1.1 * i as f32;
            self.crowd.move_creature(creature, Affine3A::from_translation(place))?;
            self.crowd.set_pose(pose, &self.fox.skeleton().sample(walk, own_time % walk.duration()))?;
            self.crowd.set_pose_parameters(pose, life(own_time))?;
        }
        Ok(())
    }
}

pub fn places(time: f32) -> [Vec3; COUNT] {
    STARTS.map(|start| start + Vec3::Z * SPEED * time)
}

fn life(time: f32) -> Vec4 {
    let turn = WIDEST_TURN * (TAU * time / 5.0 + 0.7).sin();
    // Shut for an instant, 0.1 s into every 1.4.
    let blink = (1.0 - (time % 1.4 - 0.1).abs() / 0.1).max(0.0);
    vec4(turn, blink, (TAU * time / 2.0).sin(), 0.0)
}
