//! Creatures in a crowd: stable handles over an array that has no gaps.

use glam::{Affine3A, Vec3};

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
    /// From model space to the world. It may scale, shear and mirror; the fur goes with the body.
    pub transform: Affine3A,
    /// Multiplies the albedo of skin and fur, in linear RGB.
    pub tint: Vec3,
    /// Multiplies the coat's length, from 0 to 4.
    pub fur_length: f32,
    /// Gives it strands and clumps of its own.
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
            seed: 0,
            source: None,
        }
    }

    /// All that it counts as a user of.
    fn uses(&self) -> impl PartialEq {
        (self.model, self.coat, self.pose, self.source.is_some(), self.is_mirrored())
    }

    fn is_mirrored(&self) -> bool {
        self.transform.matrix3.determinant() < 0.0
    }
}

pub(super) struct Entry {
    creature: Creature,
    pub index: u32,
    /// The edit that added it. It has no motion in its first frame.
    added: u32,
    /// The same, in steps of time.
    born: u64,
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
        let (old, mut record) = (self.creature(id)?, self.record(&creature)?);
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
        let last = &self.arrays.creatures[entry.index as usize];
        if entry.added != edit {
            record.previous = if last.edit == edit { last.previous } else { last.world_from_model };
            record.edit = edit;
        }
        if entry.born != self.springs.step && self.coats.get(creature.coat)?.coat.lag > 0.0 {
            self.springs.creatures.entry(id).or_insert_with(|| Spring::at_rest(last.world_from_model));
            record.lag = last.lag;
        }
        entry.creature = creature;
        self.arrays.creatures.set(entry.index, record);
        Ok(())
    }

    /// Changes only a creature's transform.
    pub fn move_creature(&mut self, id: CreatureId, transform: Affine3A) -> Result<()> {
        self.set_creature(id, Creature { transform, ..self.creature(id)? })
    }

    /// Removes a creature. Its handle goes stale, and all others stay valid.
    pub fn remove_creature(&mut self, id: CreatureId) -> Result<()> {
        let Entry { creature, index, .. } = self.creatures.remove(id)?;
        self.springs.creatures.remove(&id);
        self.arrays.creatures.swap_remove(index);
        self.owners.swap_remove(index as usize);
        if let Some(&moved) = self.owners.get(index as usize) {
            self.creatures.get_mut(moved)?.index = index;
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
        if let Some(pose) = creature.pose {
            self.poses.get_mut(pose)?.users += change;
        }
        Ok(())
    }

    fn record(&self, creature: &Creature) -> Result<gpu::Creature> {
        let Creature { transform, tint, fur_length, seed, .. } = *creature;
        let model = self.models.get(creature.model)?;
        let pose = self
            .poses
            .get(creature.pose.or(model.rest).expect("a model is given its rest pose when added"))?;
        ensure!(pose.model == creature.model, "the creature's pose was added for another model");
        ensure!(transform.is_finite(), "a creature's transform must be finite, not {transform}");
        ensure!(
            tint.is_finite() && tint.min_element() >= 0.0,
            "a tint must be finite and not negative, not {tint}"
        );
        ensure!(
            (0.0..=4.0).contains(&fur_length),
            "a creature's fur_length must be from 0 to 4, not {fur_length}"
        );
        Ok(gpu::Creature {
            world_from_model: gpu::rows(&transform),
            previous: gpu::rows(&transform),
            tint,
            stretch: greatest_stretch(&transform) * if creature.is_mirrored() { -1.0 } else { 1.0 },
            model_and_coat: model.index * MAX_COATS as u32 + self.coats.get(creature.coat)?.index,
            pose: pose.index,
            source: creature.source.unwrap_or(gpu::NONE),
            edit: 0,
            lag: Default::default(),
            seed,
            fur_length,
        })
    }
}
