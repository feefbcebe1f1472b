//! The bytes behind a URI: inline data, or a file in the model's folder.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::{At, invalid};
use crate::Result;
use crate::error::ensure;

pub(super) struct Resolver {
    /// `None` for a model that came from memory.
    folder: Option<PathBuf>,
    /// A file is read once, however often it is named.
    files: RefCell<HashMap<PathBuf, Rc<[u8]>>>,
}

impl Resolver {
    pub fn new(folder: Option<&Path>) -> Self {
        // A bare file name's parent is the empty path, which cannot be canonicalised.
        Self { folder: folder.map(|folder| Path::new(".").join(folder)), files: RefCell::default() }
    }

    pub fn fetch(&self, uri: &str) -> Result<Rc<[u8]>> {
        match uri.strip_prefix("data:") {
            Some(data) => decode(data).at("data URI"),
            None => self.file(uri).at(format_args!("{uri:?}")),
        }
    }

    fn file(&self, uri: &str) -> Result<Rc<[u8]>> {
        let path = self.locate(uri)?;
        let mut files = self.files.borrow_mut();
        if !files.contains_key(&path) {
            files.insert(path.clone(), read_file(&path)?.into());
        }
        Ok(files[&path].clone())
    }

    fn locate(&self, uri: &str) -> Result<PathBuf> {
        const OUTSIDE: &str = "only files inside the model's folder are read";
        let name = percent_decode_str(uri).decode_utf8().map_err(invalid)?;
        // Schemes, drives and network shares are refused before the file system hears of them.
        ensure!(!name.contains(':') && !name.starts_with(['/', '\\']), "{OUTSIDE}");
        let folder = self.folder.as_ref().ok_or_else(|| invalid("a separate file needs `Model::load`"))?;
        let folder = folder.canonicalize().map_err(invalid)?;
        let path = folder.join(&*name).canonicalize().map_err(invalid)?;
        ensure!(path.starts_with(folder), "{OUTSIDE}");
        Ok(path)
    }
}

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    // A device or a pipe might never end.
    ensure!(fs::metadata(path).map_err(invalid)?.is_file(), "it is not a file");
    fs::read(path).map_err(invalid)
}

fn decode(data: &str) -> Result<Rc<[u8]>> {
    let (_, text) = data.split_once(";base64,").ok_or_else(|| invalid("it is not base64"))?;
    Ok(STANDARD_NO_PAD.decode(text.trim_end_matches('=')).map_err(invalid)?.into())
}
