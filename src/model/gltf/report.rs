//! What the loader tells of a model: its parts, where their fur came from, and its warnings.

use std::fmt;

use crate::{Mesh, Model};

/// What decides the length of fur from place to place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FurLengthSource {
    /// The file's `_FUR_LENGTH` attribute.
    Attribute,
    /// Painted in the alpha of the file's `COLOR_0`.
    Color0Alpha,
    /// Painted in the alpha of `COLOR_1`, where Blender's default export can put it.
    Color1Alpha,
    /// The red channel of the caller's image, or of one in the file that has `fur length` in its name.
    Texture,
    /// Measured: full length on the body, and shorter on thin parts and around bald ones.
    Automatic,
    /// Given in [`Mesh::colors`].
    MeshColors,
    /// Full length everywhere.
    Uniform,
}

/// Whether a part of a file grows fur, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PartFur {
    /// It does, to these lengths.
    Grown(FurLengthSource),
    /// It is in [`LoadOptions::bald`](super::LoadOptions::bald).
    BaldByRequest,
    /// It is named as an eye, a tooth, a claw or the like.
    BaldByName,
    /// Its material cuts it out with alpha, as for the cards of a mane.
    BaldByMask,
    /// Other parts have painted lengths, and it has none.
    BaldUnpainted,
}

/// One primitive of a file, as shown by one node.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PartInfo {
    /// Its mesh's name, or else its node's, or empty.
    pub name: String,
    /// Its material's name, or empty.
    pub material: String,
    /// How many triangles it has in the file.
    pub triangles: usize,
    /// Whether it grows fur.
    pub fur: PartFur,
}

impl Model {
    /// Where this model's fur lengths came from. Where its parts differ, the source that ranks first.
    pub fn fur_length_source(&self) -> FurLengthSource {
        self.fur_length_source
    }

    /// The parts that were loaded from a file. A model made from a [`Mesh`] has none.
    pub fn parts(&self) -> &[PartInfo] {
        &self.parts
    }

    /// What the loader left out or guessed, in words for whoever made the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl FurLengthSource {
    pub(in crate::model) fn of(mesh: &Mesh) -> Self {
        if mesh.colors.is_empty() { Self::Uniform } else { Self::MeshColors }
    }
}

impl fmt::Display for FurLengthSource {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Attribute => "the _FUR_LENGTH attribute",
            Self::Color0Alpha => "painted COLOR_0 alpha",
            Self::Color1Alpha => "painted COLOR_1 alpha",
            Self::Texture => "a fur length texture",
            Self::Automatic => "automatic, shorter on thin parts",
            Self::MeshColors => "the mesh's colour alpha",
            Self::Uniform => "uniform",
        })
    }
}

impl fmt::Display for PartFur {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Grown(source) => return source.fmt(formatter),
            Self::BaldByRequest => "bald, as asked",
            Self::BaldByName => "bald, for its name",
            Self::BaldByMask => "bald, for its alpha mask",
            Self::BaldUnpainted => "bald, since only other parts are painted",
        })
    }
}
