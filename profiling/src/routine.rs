//! What a herd does: clips in turn, over and over, each at its own speed over the ground.

use anyhow::{Result, ensure};
use glam::{Affine3A, Quat, Vec3};
use pelage::{Clip, Model, Morphs, Skeleton};

use crate::scene::Herd;

/// The seconds that one clip takes to give way to the next.
const FADE: f32 = 0.6;

pub struct Routine {
    skeleton: Skeleton,
    morphs: Morphs,
    steps: Vec<Step>,
}

struct Step {
    clip: Clip,
    seconds: f32,
    speed: f32,
}

impl Routine {
    /// `None` for a herd that stands at rest.
    pub fn of(herd: &Herd, model: &Model) -> Result<Option<Self>> {
        ensure!(
            herd.clip.is_none() || herd.routine.is_empty(),
            "give either `clip` or `routine`, but not both"
        );
        let step = |clip: &Clip, seconds: Option<f32>, speed| Step {
            clip: clip.clone(),
            seconds: seconds.unwrap_or(clip.duration()).max(1e-3),
            speed,
        };
        let steps: Vec<_> = match (&herd.clip, &herd.routine[..]) {
            (Some(name), _) if name.is_empty() => Vec::new(),
            (Some(name), _) => vec![step(model.clip(name)?, None, 0.0)],
            (None, []) => {
                let walk = model.clips().iter().find(|clip| clip.name().eq_ignore_ascii_case("walk"));
                walk.map(|clip| step(clip, None, 0.0)).into_iter().collect()
            }
            (None, given) => (given.iter())
                .map(|given| Ok(step(model.clip(&given.clip)?, given.seconds, given.speed)))
                .collect::<Result<_>>()?,
        };
        Ok((!steps.is_empty()).then(|| Self {
            skeleton: model.skeleton().clone(),
            morphs: model.morphs().clone(),
            steps,
        }))
    }

    pub fn seconds(&self) -> f32 {
        self.steps.iter().map(|step| step.seconds).sum()
    }

    pub fn travels(&self) -> bool {
        self.steps.iter().any(|step| step.speed != 0.0)
    }

    /// Each step, after the one before it.
    fn pairs(&self) -> impl Iterator<Item = (&Step, &Step)> {
        self.steps.iter().cycle().skip(self.steps.len() - 1).zip(&self.steps)
    }

    /// The pairs that have begun, with the seconds that each has run for in the round that `time` is in.
    fn progress(&self, time: f32) -> impl Iterator<Item = (&Step, &Step, f32)> {
        self.pairs().scan(time.rem_euclid(self.seconds()), |left, (before, step)| {
            Some((before, step, std::mem::replace(left, *left - step.seconds)))
                .filter(|&(.., run)| run >= 0.0)
        })
    }

    /// The palette and the morph weights.
    pub fn pose(&self, time: f32) -> (Vec<Affine3A>, Vec<f32>) {
        let Self { skeleton, morphs, steps } = self;
        match self.progress(time).last() {
            Some((before, step, run)) if steps.len() > 1 => {
                let faded = (run / FADE.min(step.seconds)).min(1.0);
                let (from, to) = ((&before.clip, before.seconds + run), (&step.clip, run));
                (skeleton.cross_fade(from, to, faded), morphs.cross_fade(from, to, faded))
            }
            _ => (skeleton.sample(&steps[0].clip, time), morphs.sample(&steps[0].clip, time)),
        }
    }

    /// The metres covered since time 0. Speed fades as the clips do, so feet do not slide.
    pub fn distance(&self, time: f32) -> f32 {
        let covered = |before: &Step, step: &Step, run: f32| {
            let (run, fade) = (run.min(step.seconds), FADE.min(step.seconds));
            let fading = run.min(fade);
            step.speed * run + (before.speed - step.speed) * fading * (1.0 - 0.5 * fading / fade)
        };
        let round: f32 = self.pairs().map(|(before, step)| covered(before, step, step.seconds)).sum();
        let part: f32 = self.progress(time).map(|(before, step, run)| covered(before, step, run)).sum();
        time.div_euclid(self.seconds()) * round + part
    }
}

/// A move of `distance` from the origin along a circle that starts towards +Z. A positive radius turns left.
pub fn along_circle(distance: f32, radius: f32) -> Affine3A {
    let (turn, center) = (Quat::from_rotation_y(distance / radius), Vec3::X * radius);
    Affine3A::from_rotation_translation(turn, center - turn * center)
}
