//! The file's animations, as clips for the skeleton.

use std::collections::HashMap;

use glam::{Vec3, Vec4};
use gltf::json::animation::{self as source, Channel, Sampler};
use gltf::json::{Accessor, Animation, Index};

use super::At;
use super::document::{Document, item, known};
use crate::Result;
use crate::error::ensure;
use crate::model::clip::{Clip, Curve, Interpolation, Property, unit_rotation};

/// `slots` gives each of the file's nodes its index in the skeleton, if it has one.
pub(super) fn read_clips(document: &Document, slots: &[Option<usize>]) -> Result<Vec<Clip>> {
    let read = |(index, animation): (usize, &Animation)| {
        let name = animation.name.clone().unwrap_or_else(|| format!("animation_{index}"));
        let clip = Clip { name, duration: 0.0, timelines: Vec::new(), curves: Vec::new() };
        let reader = Reader { document, slots, clip, timelines: HashMap::new(), morphs: false };
        reader.read(animation).at(format_args!("animation {index}"))
    };
    document.json.animations.iter().enumerate().map(read).collect()
}

struct Reader<'a> {
    document: &'a Document<'a>,
    slots: &'a [Option<usize>],
    clip: Clip,
    /// Where each accessor of key times is in the clip.
    timelines: HashMap<Index<Accessor>, usize>,
    morphs: bool,
}

impl Reader<'_> {
    fn read(mut self, animation: &Animation) -> Result<Clip> {
        for (index, channel) in animation.channels.iter().enumerate() {
            self.channel(channel, &animation.samplers).at(format_args!("channel {index}"))?;
        }
        if self.morphs {
            let name = &self.clip.name;
            self.document
                .warn(format!("clip {name:?} animates morph targets, which stay at their default weights"));
        }
        self.clip.curves.sort_by_key(|curve| curve.node);
        Ok(self.clip)
    }

    fn channel(&mut self, channel: &Channel, samplers: &[Sampler]) -> Result<()> {
        let sampler = item(samplers, channel.sampler, "sampler")?;
        // Even a channel that moves no joint counts towards the duration.
        let timeline = self.timeline(sampler.input)?;
        let property = match known(channel.target.path, "target path")? {
            source::Property::Translation => Property::Translation,
            source::Property::Rotation => Property::Rotation,
            source::Property::Scale => Property::Scale,
            source::Property::MorphTargetWeights => {
                self.morphs = true;
                return Ok(());
            }
        };
        let Some(node) = *item(self.slots, channel.target.node, "node")? else { return Ok(()) };
        let (interpolation, values_per_key) = match known(sampler.interpolation, "interpolation")? {
            source::Interpolation::Step => (Interpolation::Step, 1),
            source::Interpolation::Linear => (Interpolation::Linear, 1),
            source::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
        };
        let mut values =
            self.values(sampler.output, property, self.clip.timelines[timeline].len() * values_per_key)?;
        // Tangents are not rotations, so a cubic curve is normalised as it is sampled.
        if property == Property::Rotation && interpolation != Interpolation::Cubic {
            values.iter_mut().for_each(|value| *value = unit_rotation(*value));
        }
        self.clip.curves.push(Curve { node, property, interpolation, timeline, values });
        Ok(())
    }

    fn timeline(&mut self, accessor: Index<Accessor>) -> Result<usize> {
        if let Some(&timeline) = self.timelines.get(&accessor) {
            return Ok(timeline);
        }
        let times = self.document.read::<1>(accessor)?.into_flattened();
        ensure!(times.is_sorted(), "the key times in accessor {accessor} go backwards");
        let timeline = self.clip.timelines.len();
        self.clip.duration = self.clip.duration.max(times[times.len() - 1]);
        self.clip.timelines.push(times);
        self.timelines.insert(accessor, timeline);
        Ok(timeline)
    }

    fn values(&self, accessor: Index<Accessor>, property: Property, count: usize) -> Result<Vec<Vec4>> {
        Ok(if property == Property::Rotation {
            self.document.read_exactly::<4>(accessor, count)?.into_iter().map(Vec4::from).collect()
        } else {
            self.document
                .read_exactly::<3>(accessor, count)?
                .into_iter()
                .map(|xyz| Vec3::from(xyz).extend(0.0))
                .collect()
        })
    }
}
