//! Coats in a crowd.

use std::sync::atomic::{AtomicU32, Ordering};

use super::{CoatId, Crowd, gpu};
use crate::coat::Kind;
use crate::error::ensure;
use crate::{Coat, Maps, Result};

/// Coats share one uniform buffer, which leaves a storage slot to the host.
pub(crate) const MAX_COATS: usize = 256;

pub(super) struct Entry {
    pub index: u32,
    pub users: isize,
    pub coat: Coat,
    pub kind: Kind,
    maps: Option<gpu::Maps>,
}

impl Crowd {
    /// Adds a coat that any creature can wear. A crowd holds up to 256.
    pub fn add_coat(&mut self, coat: &Coat) -> Result<CoatId> {
        coat.check()?;
        self.arrays.coats.check_room(1)?;
        let index = self.arrays.coats.insert(&[bytemuck::Zeroable::zeroed()]);
        let id = self.coats.insert(Entry { index, users: 0, coat: *coat, kind: Kind::Plain, maps: None });
        self.set_coat(id, coat).map(|()| id)
    }

    /// Changes a coat for every creature that wears it. No mesh is rebuilt.
    pub fn set_coat(&mut self, id: CoatId, coat: &Coat) -> Result<()> {
        // One count for all crowds, since a view may draw several in turn.
        static STAMPS: AtomicU32 = AtomicU32::new(1);
        coat.check()?;
        let entry = self.coats.get_mut(id)?;
        (entry.coat, entry.kind) = (*coat, coat.kind(entry.maps.is_some()));
        let stamp = STAMPS.fetch_add(1, Ordering::Relaxed);
        self.arrays.coats.set(entry.index, gpu::Coat::new(coat, entry.maps, stamp));
        Ok(())
    }

    /// Replaces all of a coat's maps. Up to 128 coats may have any, and each takes 2 MB.
    pub fn set_coat_maps(&mut self, id: CoatId, maps: &Maps) -> Result<()> {
        let (entry, layers) = (self.coats.get_mut(id)?, &mut self.arrays.maps);
        let has_any = *maps != Maps::default();
        layers.check_room(if has_any && entry.maps.is_none() { 2 } else { 0 })?;
        entry.maps.iter().flat_map(|old| old.layers).for_each(|layer| layers.free(layer));
        entry.maps = has_any.then(|| gpu::Maps {
            layers: maps.layers().map(|image| layers.insert(image.into())),
            period: maps.period(),
        });
        let coat = entry.coat;
        self.set_coat(id, &coat)
    }

    /// Removes a coat that no creature wears.
    pub fn remove_coat(&mut self, id: CoatId) -> Result<()> {
        let users = self.coats.get(id)?.users;
        ensure!(users == 0, "the coat cannot be removed while {users} creatures wear it");
        self.set_coat_maps(id, &Maps::default())?;
        self.arrays.coats.free(self.coats.remove(id)?.index, 1);
        Ok(())
    }

    /// The kind that can draw every coat that is worn.
    pub(crate) fn richest_kind(&self) -> Kind {
        let worn = self.coats.iter().filter(|(_, entry)| entry.users > 0);
        worn.map(|(_, entry)| entry.kind).max().unwrap_or(Kind::Plain)
    }
}
