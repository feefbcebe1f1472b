//! Fur that trails behind a moving body, overshoots and settles.
//!
//! Each transform drags a copy of itself on a damped spring. Skinning is linear, so the differences, skinned
//! like the transforms themselves, give how far any vertex's fur is left behind.

use std::collections::HashMap;

use glam::{Mat2, Vec2, Vec4};
use slotmap::{DefaultKey, DenseSlotMap};

use super::gpu::{self, Rows};
use super::{Crowd, PoseId};
use crate::Result;
use crate::error::ensure;

/// The spring's natural rate in radians a second, and its damping ratio.
const RATE: f32 = 14.0;
const DAMPING: f32 = 0.45;
/// At a steady speed, the copy is this many seconds behind.
const TRAIL: f32 = 2.0 * DAMPING / RATE;
/// A step that strays this far from the way that a body was going is a teleport: in metres, or about 40° of turn.
pub(super) const TELEPORT: f32 = 0.7;
/// A spring this near to rest stops.
const STILL: f32 = 1e-5;

#[derive(Default)]
pub(super) struct Springs {
    /// Only those that have not settled. A creature's comes after the index of its record.
    pub creatures: DenseSlotMap<DefaultKey, (u32, Spring)>,
    pub poses: HashMap<PoseId, Vec<Spring>>,
    /// Counts the steps. What is added has no motion until the next.
    pub step: u64,
    /// The steps of the latest length that a steadily moving copy is behind.
    pub trail_in_steps: f32,
}

pub(super) struct Spring {
    last: Rows,
    lag: Rows,
    velocity: Rows,
    /// How the transform moved in the last step, and in the last that was no teleport.
    rates: [Rows; 2],
}

impl Spring {
    pub fn at_rest(last: Rows) -> Self {
        Self { last, lag: [Vec4::ZERO; 3], velocity: [Vec4::ZERO; 3], rates: [[Vec4::ZERO; 3]; 2] }
    }

    /// Exact for a transform that moved steadily to `now`, and so the same at any frame rate. Returns whether
    /// it still moves.
    fn follow(&mut self, now: Rows, seconds: f32, decay: Mat2) -> bool {
        let last = std::mem::replace(&mut self.last, now);
        let rate: Rows = std::array::from_fn(|row| (now[row] - last[row]) * seconds.recip());
        let strays = |before: &Rows| exceeds(|row| (rate[row] - before[row]).abs() * seconds, TELEPORT);
        // A rate that lasts for a second step is real, however suddenly it began.
        self.rates = [rate, if self.rates.iter().all(strays) { self.rates[1] } else { rate }];
        let teleported = self.rates[1] != rate;
        for ((lag, velocity), steady) in self.lag.iter_mut().zip(&mut self.velocity).zip(self.rates[1]) {
            let (offset, slip) = (*lag + TRAIL * steady, *velocity - steady);
            *lag = decay.x_axis.x * offset + decay.y_axis.x * slip - TRAIL * steady;
            *velocity = decay.x_axis.y * offset + decay.y_axis.y * slip + steady;
        }
        let moves =
            teleported || exceeds(|row| self.lag[row].abs() + self.velocity[row].abs() * RATE.recip(), STILL);
        if !moves {
            *self = Self::at_rest(now);
        }
        moves
    }
}

fn exceeds(row: impl Fn(usize) -> Vec4, limit: f32) -> bool {
    row(0).max(row(1)).max(row(2)).cmpgt(Vec4::splat(limit)).any()
}

/// What `seconds` make of a free spring's offset and speed.
fn decay(seconds: f32) -> Mat2 {
    let (fade, swing) = (DAMPING * RATE, RATE * (1.0 - DAMPING * DAMPING).sqrt());
    let (sin, cos) = (swing * seconds).sin_cos();
    let turn = Mat2::from_cols(Vec2::new(fade, -RATE * RATE), Vec2::new(1.0, -fade));
    (Mat2::IDENTITY * cos + turn * (sin / swing)) * (-fade * seconds).exp()
}

impl Crowd {
    /// Lets `seconds` pass for fur that [lags](crate::Coat::lag). Call it once a frame, after the frame's edits.
    ///
    /// Fur settles within two seconds of the last move, and then costs nothing here.
    pub fn advance(&mut self, seconds: f32) -> Result<()> {
        puffin::profile_scope!("pelage advance");
        ensure!((0.0..=1e6).contains(&seconds), "a step must be from 0 to 1,000,000 seconds, not {seconds}");
        if seconds < 1e-6 {
            return Ok(());
        }
        let (decay, Self { springs, arrays, poses, .. }) = (decay(seconds), self);
        springs.step += 1;
        springs.trail_in_steps = TRAIL / seconds;
        springs.creatures.retain(|_, (index, spring)| {
            let record = &mut arrays.creatures.edit(*index, 1)[0];
            let moves = spring.follow(record.world_from_model, seconds, decay);
            record.lag = spring.lag.map(gpu::halves);
            moves
        });
        springs.poses.retain(|&id, joints| {
            let pose = arrays.poses[poses.get(id).expect("a spring goes with its pose").index as usize];
            let palettes = arrays.joints.edit(pose.first_joint, gpu::PALETTES * joints.len());
            let (mut moves, first_lag) = (false, 2 * joints.len());
            for (joint, spring) in joints.iter_mut().enumerate() {
                moves |= spring.follow(palettes[joint], seconds, decay);
                palettes[first_lag + joint] = spring.lag;
            }
            moves
        });
        Ok(())
    }
}
