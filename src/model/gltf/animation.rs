//! The file's animations, as clips for the skeleton.

use std::collections::HashMap;
use std::ops::Range;

use glam::{Vec3, Vec4};
use gltf::json::animation::{self as source, Channel, Sampler};
use gltf::json::{Accessor, Animation, Index};

use super::At;
use super::document::{Document, item, known};
use super::targets::Targets;
use crate::Result;
use crate::error::{ensure, within_limit};
use crate::model::clip::{Clip, Curve, Interpolation, Keys, Property, unit_rotation};

/// Key times and values in all of a file's clips.
const MAX_KEYS: usize = 1 << 23;

/// `slots` gives each of the file's nodes its index in the skeleton, if it has one.
pub(super) fn read_clips(
    document: &Document,
    slots: &[Option<usize>],
    targets: &Targets,
) -> Result<Vec<Clip>> {
    let mut key_count = 0;
    let read = |(index, animation): (usize, &Animation)| {
        let name = animation.name.clone().unwrap_or_else(|| format!("animation_{index}"));
        let clip =
            Clip { name, duration: 0.0, timelines: Vec::new(), curves: Vec::new(), weights: Vec::new() };
        let reader =
            Reader { document, slots, targets, clip, timelines: HashMap::new(), key_count: &mut key_count };
        reader.read(animation).at(format_args!("animation {index}"))
    };
    document.json.animations.iter().enumerate().map(read).collect()
}

struct Reader<'a> {
    document: &'a Document<'a>,
    slots: &'a [Option<usize>],
    targets: &'a Targets,
    clip: Clip,
    /// Where each accessor of key times is in the clip.
    timelines: HashMap<Index<Accessor>, usize>,
    key_count: &'a mut usize,
}

impl Reader<'_> {
    fn read(mut self, animation: &Animation) -> Result<Clip> {
        for (index, channel) in animation.channels.iter().enumerate() {
            self.channel(channel, &animation.samplers).at(format_args!("channel {index}"))?;
        }
        self.clip.curves.sort_by_key(|curve| curve.node);
        Ok(self.clip)
    }

    fn channel(&mut self, channel: &Channel, samplers: &[Sampler]) -> Result<()> {
        let sampler = item(samplers, channel.sampler, "sampler")?;
        // Even a channel that moves nothing counts towards the duration.
        let timeline = self.timeline(sampler.input)?;
        let (interpolation, values_per_key) = match known(sampler.interpolation, "interpolation")? {
            source::Interpolation::Step => (Interpolation::Step, 1),
            source::Interpolation::Linear => (Interpolation::Linear, 1),
            source::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
        };
        let count = self.clip.timelines[timeline].len() * values_per_key;
        let keys = |values| Keys { interpolation, timeline, values };
        let slot = *item(self.slots, channel.target.node, "node")?;
        let property = match known(channel.target.path, "target path")? {
            source::Property::Translation => Property::Translation,
            source::Property::Rotation => Property::Rotation,
            source::Property::Scale => Property::Scale,
            source::Property::MorphTargetWeights => {
                let targets = self.targets.of_node.get(&channel.target.node.value());
                return targets.map_or(Ok(()), |targets| self.weights(targets, sampler.output, count, keys));
            }
        };
        let Some(node) = slot else { return Ok(()) };
        self.keep(count)?;
        let mut values = self.values(sampler.output, property, count)?;
        // Tangents are not rotations, so a cubic curve is normalised as it is sampled.
        if property == Property::Rotation && interpolation != Interpolation::Cubic {
            values.iter_mut().for_each(|value| *value = unit_rotation(*value));
        }
        self.clip.curves.push(Curve { node, property, keys: keys(values) });
        Ok(())
    }

    /// The file has `count` rows of one number for each target. They become curves of four targets each.
    fn weights(
        &mut self,
        targets: &Range<usize>,
        accessor: Index<Accessor>,
        count: usize,
        keys: impl Fn(Vec<Vec4>) -> Keys,
    ) -> Result<()> {
        // Each curve's own size counts as four keys.
        self.keep((count + 4).saturating_mul(targets.len().div_ceil(4)))?;
        let rows = self.document.read_exactly::<1>(accessor, count * targets.len())?.into_flattened();
        for first in targets.clone().step_by(4) {
            let column = first - targets.start;
            let four =
                |row: &[f32]| Vec4::from(std::array::from_fn(|lane| *row.get(column + lane).unwrap_or(&0.0)));
            let values = rows.chunks(targets.len()).map(four).collect();
            self.clip.weights.push((first..targets.end.min(first + 4), keys(values)));
        }
        Ok(())
    }

    fn keep(&mut self, keys: usize) -> Result<()> {
        *self.key_count = self.key_count.saturating_add(keys);
        within_limit("keys in a model's clips", *self.key_count, MAX_KEYS)
    }

    fn timeline(&mut self, accessor: Index<Accessor>) -> Result<usize> {
        if let Some(&timeline) = self.timelines.get(&accessor) {
            return Ok(timeline);
        }
        let times = self.document.read::<1>(accessor)?.into_flattened();
        self.keep(times.len())?;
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
