//! The bytes behind a URI: inline data, or a local file.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::{At, invalid};
use crate::Result;
use crate::error::{ensure, within_limit};

/// In a model and the files that it names, together.
const MAX_BYTES: usize = 256 << 20;

pub(super) struct Resolver {
    /// `None` for a model that came from memory.
    folder: Option<PathBuf>,
    outside_files: bool,
    /// A file is read once, however often it is named.
    files: RefCell<HashMap<PathBuf, Rc<Vec<u8>>>>,
    bytes: Cell<usize>,
}

impl Resolver {
    pub fn new(folder: Option<&Path>, outside_files: bool) -> Self {
        // A bare file name's parent is the empty path, which cannot be canonicalised.
        let folder = folder.map(|folder| Path::new(".").join(folder));
        Self { folder, outside_files, files: RefCell::default(), bytes: Cell::new(0) }
    }

    pub fn fetch(&self, uri: &str) -> Result<Rc<Vec<u8>>> {
        match uri.strip_prefix("data:") {
            Some(data) => decode(data).map(Rc::new).at("data URI"),
            None => self.file(uri).at(format_args!("{uri:?}")),
        }
    }

    /// Counts bytes towards the limit.
    pub fn admit(&self, bytes: usize) -> Result<()> {
        self.bytes.update(|total| total.saturating_add(bytes));
        within_limit("bytes in a model's files", self.bytes.get(), MAX_BYTES)
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let metadata = fs::metadata(path).map_err(invalid)?;
        // A device or a pipe might never end.
        ensure!(metadata.is_file(), "it is not a file");
        self.admit(metadata.len().try_into().unwrap_or(usize::MAX))?;
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        File::open(path)
            .and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes))
            .map_err(invalid)?;
        Ok(bytes)
    }

    fn file(&self, uri: &str) -> Result<Rc<Vec<u8>>> {
        let path = self.locate(uri)?;
        let mut files = self.files.borrow_mut();
        if !files.contains_key(&path) {
            files.insert(path.clone(), self.read(&path)?.into());
        }
        Ok(files[&path].clone())
    }

    fn locate(&self, uri: &str) -> Result<PathBuf> {
        const OUTSIDE: &str = "only files inside the model's folder are read";
        // Exporters on Windows write backslashes.
        let name = percent_decode_str(uri).decode_utf8().map_err(invalid)?.replace('\\', "/");
        let root = name.split('/').next().unwrap_or_default();
        let (absolute, has_scheme) = (root.is_empty(), root.contains(':'));
        // All of these are refused before the file system hears of them.
        ensure!(self.outside_files || !(absolute || has_scheme), "{OUTSIDE}");
        let is_drive = cfg!(windows) && root.len() == "C:".len();
        let is_share = name.starts_with("//") || name.starts_with("/??/");
        ensure!(!is_share && (!has_scheme || is_drive), "URLs and network shares are never read");

        let folder = self.folder.as_ref().ok_or_else(|| invalid("a separate file needs `Model::load`"))?;
        let folder = folder.canonicalize().map_err(invalid)?;
        let path = folder.join(name).canonicalize().map_err(invalid)?;
        ensure!(self.outside_files || path.starts_with(folder), "{OUTSIDE}");
        Ok(path)
    }
}

fn decode(data: &str) -> Result<Vec<u8>> {
    let (_, text) = data.split_once(";base64,").ok_or_else(|| invalid("it is not base64"))?;
    STANDARD_NO_PAD.decode(text.trim_end_matches('=')).map_err(invalid)
}
