//! Reads a glTF 2.0 file's default scene into one mesh, one skeleton and its clips.
//!
//! Only the `gltf` crate's JSON model is used. Its validation refuses ordinary files and its readers
//! misread quantised ones, so indices and ranges are checked here, at the point of use.

mod accessor;
mod animation;
mod container;
mod detail;
mod document;
#[cfg(feature = "draco")]
mod draco;
mod fur;
mod hierarchy;
mod images;
mod maps;
mod material;
mod names;
mod options;
mod packed;
mod paint;
mod part;
mod primitive;
mod report;
mod rig;
mod scene;
mod targets;
#[cfg(test)]
mod tests;
mod thickness;
mod uri;

use std::fmt::Display;
use std::path::Path;

pub use options::LoadOptions;
pub use report::{FurLengthSource, PartFur, PartInfo};
use scene::Scene;
use uri::Resolver;

use super::Model;
use crate::{Error, Result};

impl Model {
    /// Loads the default scene of a `.glb` or `.gltf` file, in the file's own world units.
    ///
    /// Buffers and images in other files are read only from the model's folder and those below it.
    /// Every failure is an [`Error::File`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// Like [`Self::load`], with the caller's choices.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        let resolver = Resolver::new(path.parent(), options.outside_files);
        let load = || Scene::read(&resolver.read(path)?, resolver, options)?.into_model();
        load().at(path.display())
    }

    /// Loads a self-contained file from memory: a `.glb`, or a `.gltf` with data URIs.
    pub fn from_gltf(bytes: &[u8]) -> Result<Self> {
        Self::from_gltf_with(bytes, &LoadOptions::default())
    }

    /// Like [`Self::from_gltf`], with the caller's choices.
    pub fn from_gltf_with(bytes: &[u8], options: &LoadOptions) -> Result<Self> {
        let resolver = Resolver::new(None, options.outside_files);
        let load =
            || resolver.admit(bytes.len()).and_then(|()| Scene::read(bytes, resolver, options)?.into_model());
        load().at("glTF")
    }
}

/// Puts the place where an error arose in front of those that it names already.
trait At {
    fn at(self, outer: impl Display) -> Self;
}

impl<T> At for Result<T> {
    fn at(self, outer: impl Display) -> Self {
        self.map_err(|error| match error {
            Error::File { place, fault } => Error::File { place: format!("{outer}: {place}"), fault },
            fault => Error::File { place: outer.to_string(), fault: fault.into() },
        })
    }
}

fn invalid(message: impl Display) -> Error {
    Error::Invalid(message.to_string())
}
