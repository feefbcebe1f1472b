//! Handles that never name the wrong thing: not after it is removed, and not in another crowd.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering};

use slotmap::{DefaultKey, SlotMap};

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Handle {
    key: DefaultKey,
    table: u32,
}

pub(super) trait Id: Copy {
    const WHAT: &str;
    fn wrap(handle: Handle) -> Self;
    fn handle(self) -> Handle;
}

macro_rules! id {
    ($name:ident, $what:literal) => {
        #[doc = concat!("Names a ", $what, " in a [`Crowd`](crate::Crowd), until that is removed. It never names another.")]
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(Handle);

        impl Id for $name {
            const WHAT: &str = $what;

            fn wrap(handle: Handle) -> Self {
                Self(handle)
            }

            fn handle(self) -> Handle {
                self.0
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                write!(out, "{} {:?}", $what, slotmap::Key::data(&self.0.key))
            }
        }
    };
}
id!(ModelId, "model");
id!(CoatId, "coat");
id!(PoseId, "pose");
id!(CreatureId, "creature");

pub(super) struct Table<K, V> {
    entries: SlotMap<DefaultKey, V>,
    table: u32,
    ids: PhantomData<K>,
}

impl<K: Id, V> Table<K, V> {
    pub fn new() -> Self {
        static TABLES: AtomicU32 = AtomicU32::new(0);
        Self { entries: SlotMap::new(), table: TABLES.fetch_add(1, Ordering::Relaxed), ids: PhantomData }
    }

    pub fn insert(&mut self, entry: V) -> K {
        K::wrap(Handle { key: self.entries.insert(entry), table: self.table })
    }

    pub fn get(&self, id: K) -> Result<&V> {
        self.entries.get(self.key(id)).ok_or(Error::StaleHandle(K::WHAT))
    }

    pub fn get_mut(&mut self, id: K) -> Result<&mut V> {
        let key = self.key(id);
        self.entries.get_mut(key).ok_or(Error::StaleHandle(K::WHAT))
    }

    pub fn remove(&mut self, id: K) -> Result<V> {
        self.entries.remove(self.key(id)).ok_or(Error::StaleHandle(K::WHAT))
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.entries.iter().map(|(key, entry)| (K::wrap(Handle { key, table: self.table }), entry))
    }

    /// The default key names nothing.
    fn key(&self, id: K) -> DefaultKey {
        if id.handle().table == self.table { id.handle().key } else { DefaultKey::default() }
    }
}
