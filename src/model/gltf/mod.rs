//! Reads a glTF 2.0 file's default scene into one mesh, one skeleton and its clips.
//!
//! Only the `gltf` crate's JSON model is used. Its validation refuses ordinary files and its readers
//! misread quantised ones, so indices and ranges are checked here, at the point of use.

mod accessor;
mod animation;
mod container;
mod document;
#[cfg(feature = "draco")]
mod draco;
mod fur;
mod hierarchy;
mod images;
mod material;
mod names;
mod options;
mod packed;
mod part;
mod primitive;
mod rig;
mod targets;
#[cfg(test)]
mod tests;
mod uri;

use std::fmt::Display;
use std::path::Path;

use document::Document;
pub use fur::FurLengthSource;
use hierarchy::Hierarchy;
pub use options::LoadOptions;
use part::Part;
use targets::Targets;
use uri::Resolver;

use super::morph::Delta;
use super::{Clip, Mesh, Model, Morphs, Skeleton};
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
        let load = || Scene::read(&resolver.read(path)?, resolver)?.into_model();
        load().at(path.display())
    }

    /// Loads a self-contained file from memory: a `.glb`, or a `.gltf` with data URIs.
    pub fn from_gltf(bytes: &[u8]) -> Result<Self> {
        Self::from_gltf_with(bytes, &LoadOptions::default())
    }

    /// Like [`Self::from_gltf`], with the caller's choices.
    pub fn from_gltf_with(bytes: &[u8], options: &LoadOptions) -> Result<Self> {
        let resolver = Resolver::new(None, options.outside_files);
        let load = || resolver.admit(bytes.len()).and_then(|()| Scene::read(bytes, resolver)?.into_model());
        load().at("glTF")
    }

    /// What the loader left out or guessed, in words for whoever made the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// All that is taken from a file, before its parts become one mesh.
struct Scene {
    parts: Vec<Part>,
    skeleton: Skeleton,
    clips: Vec<Clip>,
    targets: Targets,
    fur_length_source: FurLengthSource,
    warnings: Vec<String>,
}

impl Scene {
    fn read(bytes: &[u8], resolver: Resolver) -> Result<Self> {
        let document = Document::parse(bytes, resolver)?;
        let hierarchy = Hierarchy::read(&document.json).at("nodes")?;
        let mut targets = Targets::default();
        let mut parts = part::read_scene(&document, &hierarchy, &mut targets)?;
        material::apply(&document, &mut parts)?;
        let fur_length_source = fur::settle(&document, &mut parts);
        let rig = rig::bind(&document, &hierarchy, &mut parts)?;
        let clips = animation::read_clips(&document, &rig.slots, &targets)?;
        Ok(Self {
            parts,
            skeleton: rig.skeleton,
            clips,
            targets,
            fur_length_source,
            warnings: document.into_warnings(),
        })
    }

    fn into_model(self) -> Result<Model> {
        let Self { parts, skeleton, clips, targets, fur_length_source, warnings } = self;
        let morphs = morphs(&parts, targets);
        Ok(Model { skeleton, clips, morphs, fur_length_source, warnings, ..flatten(&parts)? })
    }
}

fn flatten(parts: &[Part]) -> Result<Model> {
    let (mut indices, mut first) = (Vec::new(), 0);
    for part in parts {
        indices.extend(part.triangles.as_flattened().iter().map(|index| first + index));
        first += part.vertices.len() as u32;
    }
    let having = |has: fn(&Part) -> bool| if parts.iter().any(has) { parts } else { &[] };
    let gloss: Vec<_> = parts.iter().flat_map(|part| part.vertices.iter().map(|_| part.gloss)).collect();
    Model::from_mesh(Mesh {
        positions: &column(parts, |vertex| vertex.position.into()),
        indices: &indices,
        normals: &column(parts, |vertex| vertex.normal.into()),
        colors: &column(parts, |vertex| vertex.albedo.extend(vertex.fur).into()),
        joints: &column(parts, |vertex| std::array::from_fn(|place| vertex.influences.0[place].0)),
        weights: &column(parts, |vertex| std::array::from_fn(|place| vertex.influences.0[place].1)),
        uvs: &column(having(|part| part.has_uvs), |vertex| vertex.uv.into()),
        combs: &column(having(|part| part.has_combs), |vertex| vertex.comb.into()),
        gloss: &gloss,
    })
}

fn morphs(parts: &[Part], Targets { names, rest, .. }: Targets) -> Morphs {
    let (mut deltas, mut first) = (Vec::new(), 0);
    for part in parts {
        deltas.extend(part.deltas.iter().map(|delta| Delta { vertex: first + delta.vertex, ..*delta }));
        first += part.vertices.len() as u32;
    }
    let anchors =
        column(if deltas.is_empty() { &[] } else { parts }, |vertex| (vertex.position, vertex.influences));
    Morphs { names, rest, deltas, anchors }
}

fn column<T>(parts: &[Part], field: impl Fn(&part::Vertex) -> T) -> Vec<T> {
    parts.iter().flat_map(|part| &part.vertices).map(field).collect()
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
