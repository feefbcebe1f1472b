//! Notices edits by looking at files' times and sizes, which also works when an editor replaces a file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// `None` for a missing file, whose arrival is a change too.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Watch(HashMap<PathBuf, Stamp>);

impl Watch {
    /// Call it before reading the file, so that an edit in between is not missed.
    pub fn add(&mut self, path: PathBuf) {
        self.0.entry(path).or_insert_with_key(|path| stamp(path));
    }

    /// Passes over a change of our own making.
    pub fn accept(&mut self, path: &Path) {
        if let Some(seen) = self.0.get_mut(path) {
            *seen = stamp(path);
        }
    }

    /// The files that changed since the last call.
    pub fn changes(&mut self) -> Vec<PathBuf> {
        let changed = |(path, seen): (&PathBuf, &mut Stamp)| {
            (std::mem::replace(seen, stamp(path)) != *seen).then(|| path.clone())
        };
        self.0.iter_mut().filter_map(changed).collect()
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
