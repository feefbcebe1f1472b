//! Reads a glTF 2.0 file's default scene into one mesh, one skeleton and its clips.
//!
//! Only the `gltf` crate's JSON model is used. Its validation refuses ordinary files and its readers
//! misread quantised ones, so indices and ranges are checked here, at the point of use.

mod accessor;
mod animation;
mod document;
mod fur;
mod hierarchy;
mod material;
mod part;
mod rig;
#[cfg(test)]
mod tests;
mod uri;

use std::fmt::Display;
use std::path::Path;

use document::Document;
pub use fur::FurLengthSource;
use hierarchy::Hierarchy;
use part::Part;

use super::{Clip, Mesh, Model, Skeleton};
use crate::{Error, Result};

impl Model {
    /// Loads the default scene of a `.glb` or `.gltf` file, in the file's own world units.
    ///
    /// Buffers and images in other files are read only from the model's folder and those below it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let load = || Scene::read(&uri::read_file(path)?, path.parent())?.into_model();
        load().at(path.display())
    }

    /// Loads a self-contained file from memory: a `.glb`, or a `.gltf` with data URIs.
    pub fn from_gltf(bytes: &[u8]) -> Result<Self> {
        Scene::read(bytes, None)?.into_model()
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
    fur_length_source: FurLengthSource,
    warnings: Vec<String>,
}

impl Scene {
    fn read(bytes: &[u8], folder: Option<&Path>) -> Result<Self> {
        let document = Document::parse(bytes, folder)?;
        let hierarchy = Hierarchy::read(&document.json)?;
        let mut parts = part::read_scene(&document, &hierarchy)?;
        material::apply(&document, &mut parts);
        let fur_length_source = fur::settle(&document, &mut parts);
        let rig = rig::bind(&document, &hierarchy, &mut parts)?;
        let clips = animation::read_clips(&document, &rig.slots)?;
        Ok(Self {
            parts,
            skeleton: rig.skeleton,
            clips,
            fur_length_source,
            warnings: document.into_warnings(),
        })
    }

    fn into_model(self) -> Result<Model> {
        let Self { parts, skeleton, clips, fur_length_source, warnings } = self;
        Ok(Model { skeleton, clips, fur_length_source, warnings, ..flatten(&parts)? })
    }
}

fn flatten(parts: &[Part]) -> Result<Model> {
    fn column<T>(parts: &[Part], field: impl Fn(&part::Vertex) -> T) -> Vec<T> {
        parts.iter().flat_map(|part| &part.vertices).map(field).collect()
    }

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
        joints: &column(parts, |vertex| vertex.influences.map(|(joint, _)| joint)),
        weights: &column(parts, |vertex| vertex.influences.map(|(_, weight)| weight)),
        uvs: &column(having(|part| part.has_uvs), |vertex| vertex.uv.into()),
        combs: &column(having(|part| part.has_combs), |vertex| vertex.comb.into()),
        gloss: &gloss,
    })
}

/// Puts the place where an error arose in front of its message.
trait At<T> {
    fn at(self, place: impl Display) -> Result<T>;
}

impl<T, E: Display> At<T> for Result<T, E> {
    fn at(self, place: impl Display) -> Result<T> {
        self.map_err(|error| invalid(format_args!("{place}: {error}")))
    }
}

fn invalid(message: impl Display) -> Error {
    Error::Invalid(message.to_string())
}
