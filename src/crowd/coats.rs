//! Coats in a crowd.

use super::{CoatId, Crowd};
use crate::error::ensure;
use crate::{Coat, Result};

/// Coats share one uniform buffer, which leaves a storage slot to the host.
pub(crate) const MAX_COATS: usize = 256;

pub(super) struct Entry {
    pub index: u32,
    pub users: isize,
}

impl Crowd {
    /// Adds a coat that any creature can wear. A crowd holds up to 256.
    pub fn add_coat(&mut self, coat: &Coat) -> Result<CoatId> {
        coat.check()?;
        self.arrays.coats.check_room(1)?;
        Ok(self.coats.insert(Entry { index: self.arrays.coats.insert(&[coat.into()]), users: 0 }))
    }

    /// Changes a coat for every creature that wears it.
    pub fn set_coat(&mut self, id: CoatId, coat: &Coat) -> Result<()> {
        coat.check()?;
        self.arrays.coats.set(self.coats.get(id)?.index, coat.into());
        Ok(())
    }

    /// Removes a coat that no creature wears.
    pub fn remove_coat(&mut self, id: CoatId) -> Result<()> {
        let users = self.coats.get(id)?.users;
        ensure!(users == 0, "the coat cannot be removed while {users} creatures wear it");
        self.arrays.coats.free(self.coats.remove(id)?.index, 1);
        Ok(())
    }
}
