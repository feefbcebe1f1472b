//! Creatures in a crowd: stable handles over an array that has no gaps.

use glam::{Affine3A, Mat3A, Vec3};
use slotmap::DefaultKey;

use super::lag::Spring;
use super::poses::greatest_stretch;
use super::{CoatId, CreatureId, Crowd, MAX_COATS, ModelId, PoseId, gpu};
use crate::Result;
use crate::error::ensure;

pub(super) const MAX_CREATURES: usize = 1 << 20;

/// One animal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Creature {
    /// Its species.
    pub model: ModelId,
    /// Its fur.
    pub coat: CoatId,
    /// A pose of the same model, or `None` to stand at rest.
    pub pose: Option<PoseId>,
    /// From model space to the world. It may scale, shear and mirror. Fur stands upright on the skin, and grows
    /// with the mean of the scales.
    pub transform: Affine3A,
    /// Multiplies the albedo of skin and fur, in linear RGB.
    pub tint: Vec3,
    /// Multiplies the coat's length, from 0 to 4.
    pub fur_length: f32,
    /// How wet it is all over, from 0 to 1.
    pub wetness: f32,
    /// Gives it strands, clumps and grain of its own.
    pub seed: u32,
    /// Makes [`Crowd::import_transforms`] replace `transform` with the matrix at this index.
    pub source: Option<u32>,
}

impl Creature {
    /// An untinted creature at rest at the origin.
    pub fn new(model: ModelId, coat: CoatId) -> Self {
        Self {
            model,
            coat,
            pose: None,
            transform: Affine3A::IDENTITY,
            tint: Vec3::ONE,
            fur_length: 1.0,
            wetness: 0.0,
            seed: 0,
            source: None,
        }
    }

    /// All that it counts as a user of.
    fn uses(&self) -> impl PartialEq {
        (
            self.model,
            self.coat,
            self.pose,
            self.source.is_some(),
            self.is_mirrored(),
            self.is_sheared(),
            self.wetness > 0.0,
        )
    }

    /// A transform that only the GPU sees may be.
    fn is_sheared(&self) -> bool {
        self.source.is_some() || shears(&self.transform)
    }

    fn is_mirrored(&self) -> bool {
        mirrors(&self.transform)
    }
}

pub(super) struct Entry {
    creature: Creature,
    index: u32,
    /// The edit that added it. It has no motion in its first frame.
    added: u32,
    /// The same, in steps of time.
    born: u64,
    /// It names nothing while the fur is at rest.
    spring: DefaultKey,
}

impl Crowd {
    /// Adds a creature. A crowd holds up to 1,048,576.
    pub fn add_creature(&mut self, creature: Creature) -> Result<CreatureId> {
        let record = self.record(&creature)?;
        let entry = Entry {
            creature,
            index: self.arrays.creatures.push(record)?,
            added: self.current_edit(),
            born: self.springs.step,
            spring: DefaultKey::default(),
        };
        let id = self.creatures.insert(entry);
        self.owners.push(id);
        self.count_users(&creature, 1).map(|()| id)
    }

    /// A creature as it was last set.
    pub fn creature(&self, id: CreatureId) -> Result<Creature> {
        Ok(self.creatures.get(id)?.creature)
    }

    /// Changes anything about a creature.
    pub fn set_creature(&mut self, id: CreatureId, creature: Creature) -> Result<()> {
        let (old, new) = (self.creature(id)?, self.record(&creature)?);
        if old.uses() != creature.uses() {
            self.count_users(&old, -1)?;
            self.count_users(&creature, 1)?;
        }
        let edit = self.current_edit();
        let entry = self.creatures.get_mut(id)?;
        // The CPU does not know where an imported creature was.
        if old.source.is_some() {
            (entry.added, entry.born) = (edit, self.springs.step);
        }
        entry.creature = creature;
        let record = &mut self.arrays.creatures.edit(entry.index, 1)[0];
        let gpu::Creature { world_from_model, previous, edit, lag, .. } = *record;
        *record = gpu::Creature { world_from_model, previous, edit, lag, ..new };
        self.place(id, &creature.transform)
    }

    /// Changes only a creature's transform.
    pub fn move_creature(&mut self, id: CreatureId, transform: Affine3A) -> Result<()> {
        self.move_creatures(&[id], &[transform])
    }

    /// Gives each creature its transform. A whole crowd's reach the GPU in one write.
    pub fn move_creatures(&mut self, ids: &[CreatureId], transforms: &[Affine3A]) -> Result<()> {
        ensure!(
            ids.len() == transforms.len(),
            "{} creatures were given {} transforms",
            ids.len(),
            transforms.len()
        );
        ids.iter().try_for_each(|&id| self.creatures.get(id).map(drop))?;
        transforms.iter().try_for_each(check_transform)?;
        for (&id, transform) in ids.iter().zip(transforms) {
            let old = &self.creatures.get(id)?.creature;
            if old.source.is_some()
                || old.is_mirrored() != mirrors(transform)
                || old.is_sheared() != shears(transform)
            {
                self.set_creature(id, Creature { transform: *transform, ..*old })?;
            } else {
                self.place(id, transform)?;
            }
        }
        Ok(())
    }

    /// Sets a transform, and keeps what motion vectors and lag need of the last.
    fn place(&mut self, id: CreatureId, transform: &Affine3A) -> Result<()> {
        let edit = self.current_edit();
        let entry = self.creatures.get_mut(id)?;
        entry.creature.transform = *transform;
        let record = &mut self.arrays.creatures.edit(entry.index, 1)[0];
        let last = std::mem::replace(&mut record.world_from_model, gpu::rows(transform));
        record.stretch = signed_stretch(transform);
        if entry.added == edit {
            record.edit = 0;
        } else if std::mem::replace(&mut record.edit, edit) != edit {
            record.previous = last;
        }
        let lags = self.arrays.coats[record.model_and_coat as usize % MAX_COATS].lag > 0.0;
        if entry.born == self.springs.step || !lags {
            record.lag = Default::default();
        } else if !self.springs.creatures.contains_key(entry.spring) {
            entry.spring = self.springs.creatures.insert((entry.index, Spring::at_rest(last)));
        }
        Ok(())
    }

    /// Removes a creature. Its handle goes stale, and all others stay valid.
    pub fn remove_creature(&mut self, id: CreatureId) -> Result<()> {
        let Entry { creature, index, spring, .. } = self.creatures.remove(id)?;
        self.springs.creatures.remove(spring);
        self.arrays.creatures.swap_remove(index);
        self.owners.swap_remove(index as usize);
        if let Some(&moved) = self.owners.get(index as usize) {
            let moved = self.creatures.get_mut(moved)?;
            moved.index = index;
            self.springs.creatures.get_mut(moved.spring).into_iter().for_each(|(owner, _)| *owner = index);
        }
        self.count_users(&creature, -1)
    }

    /// How many creatures there are.
    pub fn creature_count(&self) -> usize {
        self.owners.len()
    }

    fn count_users(&mut self, creature: &Creature, change: isize) -> Result<()> {
        // A transform that only the GPU sees may mirror or not.
        for mirrored in [false, true]
            .into_iter()
            .filter(|&way| creature.source.is_some() || way == creature.is_mirrored())
        {
            let (users, key) = (&mut self.models.get_mut(creature.model)?.users, (creature.coat, mirrored));
            match users.iter().position(|&(known, _)| known == key) {
                Some(index) if users[index].1 + change == 0 => _ = users.swap_remove(index),
                Some(index) => users[index].1 += change,
                None => users.push((key, change)),
            }
        }
        self.coats.get_mut(creature.coat)?.users += change;
        self.wet_creatures += change * isize::from(creature.wetness > 0.0);
        self.sheared_creatures += change * isize::from(creature.is_sheared());
        if let Some(pose) = creature.pose {
            self.poses.get_mut(pose)?.users += change;
        }
        Ok(())
    }

    fn record(&self, creature: &Creature) -> Result<gpu::Creature> {
        let Creature { transform, tint, fur_length, wetness, seed, .. } = *creature;
        let model = self.models.get(creature.model)?;
        let pose = self
            .poses
            .get(creature.pose.or(model.rest).expect("a model is given its rest pose when added"))?;
        ensure!(pose.model == creature.model, "the creature's pose was added for another model");
        check_transform(&transform)?;
        ensure!(
            tint.is_finite() && tint.min_element() >= 0.0,
            "a tint must be finite and not negative, not {tint}"
        );
        ensure!(
            (0.0..=4.0).contains(&fur_length),
            "a creature's fur_length must be from 0 to 4, not {fur_length}"
        );
        ensure!((0.0..=1.0).contains(&wetness), "a creature's wetness must be from 0 to 1, not {wetness}");
        Ok(gpu::Creature {
            world_from_model: gpu::rows(&transform),
            previous: gpu::rows(&transform),
            tint,
            stretch: signed_stretch(&transform),
            model_and_coat: model.index * MAX_COATS as u32 + self.coats.get(creature.coat)?.index,
            pose: pose.index,
            source: creature.source.unwrap_or(gpu::NONE),
            edit: 0,
            lag: Default::default(),
            seed,
            length_and_wetness: [fur_length, wetness].map(meshopt::quantize_half),
        })
    }
}

fn check_transform(transform: &Affine3A) -> Result<()> {
    ensure!(transform.is_finite(), "a creature's transform must be finite, not {transform}");
    Ok(())
}

fn mirrors(transform: &Affine3A) -> bool {
    transform.matrix3.determinant() < 0.0
}

/// Or scales unevenly. See `EVEN` in `tuft.wgsl`.
fn shears(transform: &Affine3A) -> bool {
    let Mat3A { x_axis, y_axis, z_axis } = transform.matrix3;
    let mean_square = (x_axis * x_axis + y_axis * y_axis + z_axis * z_axis).element_sum() / 3.0;
    greatest_stretch(transform).powi(2) > 1.005 * mean_square
}

fn signed_stretch(transform: &Affine3A) -> f32 {
    greatest_stretch(transform) * if mirrors(transform) { -1.0 } else { 1.0 }
}
