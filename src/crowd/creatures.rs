//! Creatures in a crowd: stable handles over an array that has no gaps.

use glam::{Affine3A, Vec3};

use super::poses::greatest_stretch;
use super::{CoatId, CreatureId, Crowd, ModelId, PoseId, find, gpu};
use crate::error::ensure;
use crate::{Error, Result};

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
}

impl Creature {
    /// An untinted creature at rest at the origin.
    pub fn new(model: ModelId, coat: CoatId) -> Self {
        Self { model, coat, pose: None, transform: Affine3A::IDENTITY, tint: Vec3::ONE }
    }

    fn is_mirrored(&self) -> bool {
        self.transform.matrix3.determinant() < 0.0
    }
}

pub(super) struct Entry {
    creature: Creature,
    index: u32,
}

impl Crowd {
    /// Adds a creature. A crowd holds up to 1,048,576.
    pub fn add_creature(&mut self, creature: Creature) -> Result<CreatureId> {
        let record = self.record(&creature)?;
        self.arrays.creatures.check_room(1)?;
        let id = self.creatures.insert(Entry { creature, index: self.arrays.creatures.extend([record]) });
        self.owners.push(id);
        *self.users_like(&creature) += 1;
        Ok(id)
    }

    /// A creature as it was last set.
    pub fn creature(&self, id: CreatureId) -> Result<Creature> {
        Ok(find(&self.creatures, id, "creature")?.creature)
    }

    /// Changes anything about a creature.
    pub fn set_creature(&mut self, id: CreatureId, creature: Creature) -> Result<()> {
        let (old, record) = (self.creature(id)?, self.record(&creature)?);
        *self.users_like(&old) -= 1;
        *self.users_like(&creature) += 1;
        let entry = &mut self.creatures[id];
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
        let Entry { creature, index } = self.creatures.remove(id).ok_or(Error::StaleHandle("creature"))?;
        *self.users_like(&creature) -= 1;
        self.arrays.creatures.swap_remove(index);
        self.owners.swap_remove(index as usize);
        if let Some(&moved) = self.owners.get(index as usize) {
            self.creatures[moved].index = index;
        }
        Ok(())
    }

    /// How many creatures there are.
    pub fn creature_count(&self) -> usize {
        self.creatures.len()
    }

    fn users_like(&mut self, creature: &Creature) -> &mut usize {
        &mut self.models[creature.model].users[usize::from(creature.is_mirrored())]
    }

    fn record(&self, creature: &Creature) -> Result<gpu::Creature> {
        let Creature { transform, tint, .. } = *creature;
        let model = find(&self.models, creature.model, "model")?;
        let pose = find(&self.poses, creature.pose.unwrap_or(model.rest), "pose")?;
        ensure!(pose.model == creature.model, "the creature's pose was added for another model");
        ensure!(transform.is_finite(), "a creature's transform must be finite, not {transform}");
        ensure!(
            tint.is_finite() && tint.min_element() >= 0.0,
            "a tint must be finite and not negative, not {tint}"
        );
        Ok(gpu::Creature {
            world_from_model: gpu::rows(&transform),
            tint,
            stretch: greatest_stretch(&transform) * if creature.is_mirrored() { -1.0 } else { 1.0 },
            model: model.index,
            coat: *find(&self.coats, creature.coat, "coat")?,
            pose: pose.index,
            first_joint: pose.first_joint,
        })
    }
}
