//! Keyframed animation of a skeleton's nodes and of morph weights.

use std::iter::Peekable;
use std::ops::Range;
use std::slice;

use glam::{Affine3A, Quat, Vec3A, Vec4};

use super::Model;
use crate::{Error, Result};

/// Above this dot product (16° apart), a normalised lerp is within 0.01° of a slerp, and far cheaper.
const NEARLY_PARALLEL: f32 = 0.99;

/// An animation from a model's file. [`Skeleton::sample`](super::Skeleton::sample) turns it into a palette.
#[derive(Clone, Debug)]
pub struct Clip {
    pub(super) name: String,
    pub(super) duration: f32,
    /// Key times in seconds, ascending and never empty. Curves share them, so that each is searched once.
    pub(super) timelines: Vec<Vec<f32>>,
    /// In the order of their nodes.
    pub(super) curves: Vec<Curve>,
    /// Each animates up to four morph weights.
    pub(super) weights: Vec<(Range<usize>, Keys)>,
}

/// How one property of one node changes.
#[derive(Clone, Debug)]
pub(super) struct Curve {
    pub node: usize,
    pub property: Property,
    pub keys: Keys,
}

#[derive(Clone, Debug)]
pub(super) struct Keys {
    pub interpolation: Interpolation,
    pub timeline: usize,
    /// One for each key; three for a cubic curve: in-tangent, value, out-tangent.
    pub values: Vec<Vec4>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

/// A node's place in its parent, in the form that can be blended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trs {
    pub translation: Vec3A,
    pub rotation: Quat,
    pub scale: Vec3A,
}

/// A clip at one instant, to be asked about each node in ascending order.
pub(super) struct Playhead<'a> {
    curves: Peekable<slice::Iter<'a, Curve>>,
    /// One for each timeline.
    spans: Vec<Span>,
}

/// The keys on either side of an instant. Before the first key and after the last, they are the same key.
#[derive(Clone, Copy)]
struct Span {
    from: usize,
    to: usize,
    seconds: f32,
    progress: f32,
}

impl Model {
    /// The file's animations, in its order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The clip with exactly this name or, failing that, this index.
    pub fn clip(&self, name_or_index: &str) -> Result<&Clip> {
        let named = self.clips.iter().find(|clip| clip.name == name_or_index);
        named.or_else(|| self.clips.get(name_or_index.parse::<usize>().ok()?)).ok_or_else(|| {
            let names: Vec<_> = self
                .clips
                .iter()
                .enumerate()
                .map(|(index, clip)| format!("{index} {:?}", clip.name))
                .collect();
            let choices = if names.is_empty() { "none".into() } else { names.join(", ") };
            Error::Invalid(format!("there is no clip {name_or_index:?}: the model has {choices}"))
        })
    }
}

impl Clip {
    /// The name in the file, or `animation_` and its index where it has none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The length of one loop, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    pub(super) fn at(&self, time: f32) -> Playhead<'_> {
        Playhead { curves: self.curves.iter().peekable(), spans: self.spans(time) }
    }

    /// Overwrites the weights that the clip animates.
    pub(super) fn weigh(&self, time: f32, weights: &mut [f32]) {
        let spans = self.spans(time);
        for (targets, keys) in &self.weights {
            // A clip of another model can name targets that this one lacks.
            if let Some(weights) = weights.get_mut(targets.clone()) {
                weights.copy_from_slice(&keys.value(spans[keys.timeline]).to_array()[..targets.len()]);
            }
        }
    }

    fn spans(&self, time: f32) -> Vec<Span> {
        let looped = time.rem_euclid(self.duration);
        // NaN comes of a time that is not finite, and of a clip that is a single pose.
        let time = if looped.is_nan() { 0.0 } else { looped };
        self.timelines.iter().map(|times| Span::around(time, times)).collect()
    }
}

impl Playhead<'_> {
    /// Where the clip puts `node`, or `None` if it leaves it alone.
    pub fn pose(&mut self, node: usize, rest: &Trs) -> Option<Trs> {
        let mut pose = None;
        while let Some(curve) = self.curves.next_if(|curve| curve.node == node) {
            let pose = pose.get_or_insert(*rest);
            let (keys, span) = (&curve.keys, self.spans[curve.keys.timeline]);
            match curve.property {
                Property::Translation => pose.translation = Vec3A::from_vec4(keys.value(span)),
                Property::Rotation => pose.rotation = keys.rotation(span),
                Property::Scale => pose.scale = Vec3A::from_vec4(keys.value(span)),
            }
        }
        pose
    }
}

impl Span {
    fn around(time: f32, times: &[f32]) -> Self {
        let next = times.partition_point(|&key| key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(times.len() - 1));
        let seconds = times[to] - times[from];
        let progress = if seconds > 0.0 { (time - times[from]) / seconds } else { 0.0 };
        Self { from, to, seconds, progress }
    }
}

impl Keys {
    fn value(&self, span: Span) -> Vec4 {
        match self.interpolation {
            Interpolation::Step => self.values[span.from],
            Interpolation::Linear => self.values[span.from].lerp(self.values[span.to], span.progress),
            Interpolation::Cubic => self.hermite(span),
        }
    }

    fn rotation(&self, span: Span) -> Quat {
        let key = |index: usize| Quat::from_vec4(self.values[index]);
        match self.interpolation {
            Interpolation::Step => key(span.from),
            Interpolation::Linear => turn(key(span.from), key(span.to), span.progress),
            Interpolation::Cubic => Quat::from_vec4(unit_rotation(self.hermite(span))),
        }
    }

    fn hermite(&self, Span { from, to, seconds, progress: t }: Span) -> Vec4 {
        let (keys, _) = self.values.as_chunks();
        let ([_, start, leaving], [arriving, end, _]) = (keys[from], keys[to]);
        let tangents = (leaving * (1.0 - t) - arriving * t) * (seconds * t * (1.0 - t));
        start.lerp(end, t * t * (3.0 - 2.0 * t)) + tangents
    }
}

impl Trs {
    pub fn blend(&self, other: &Self, amount: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, amount),
            rotation: turn(self.rotation, other.rotation, amount),
            scale: self.scale.lerp(other.scale, amount),
        }
    }

    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale.into(), self.rotation, self.translation.into())
    }
}

/// How far a cross-fade has gone, from 0 to 1 whatever the caller gave.
pub(super) fn fade_amount(amount: f32) -> f32 {
    if amount.is_nan() { 0.0 } else { amount.clamp(0.0, 1.0) }
}

/// A quaternion's components at unit length. Zero stands for no rotation.
pub(super) fn unit_rotation(components: Vec4) -> Vec4 {
    components.normalize_or(Vec4::W)
}

/// Turns the short way round, at an even pace.
fn turn(from: Quat, to: Quat, amount: f32) -> Quat {
    if from.dot(to).abs() > NEARLY_PARALLEL { from.lerp(to, amount) } else { from.slerp(to, amount) }
}
