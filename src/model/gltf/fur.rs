//! Where fur grows: painted in vertex alpha or, failing that, guessed from names.

use std::fmt;

use glam::Vec3;

use super::document::Document;
use super::part::{Part, Vertex};
use crate::{Mesh, Model};

/// Anything above this is 1, give or take a step of an 8-bit channel.
const FULL: f32 = 0.995;
const EYE_WORDS: [&str; 5] = ["eye", "eyeball", "iris", "pupil", "cornea"];
const BALD_WORDS: [&str; 6] = ["tooth", "teeth", "fang", "claw", "nose", "tongue"];
/// A name such as `body_no_eyes` is not plainly an eye.
const FURRY_WORDS: [&str; 2] = ["body", "fur"];
/// Many parts can share one name, so only this much of it is searched.
const NAME_CHARACTERS: usize = 128;
const UNPAINTED: &str = "no fur length is painted, so the coat is equally long everywhere except on parts \
    named as eyes, teeth, claws, a nose or a tongue. Paint it in the alpha of a colour attribute; in \
    Blender's glTF export, set Use Vertex Color to Name (export_vertex_color='NAME'), since the other \
    settings can lose alpha";

/// What decides the length of a model's fur from place to place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FurLengthSource {
    /// Painted in the alpha of the file's `COLOR_0`.
    Color0Alpha,
    /// Painted in the alpha of `COLOR_1`, where Blender's default export can put it.
    Color1Alpha,
    /// Given in [`Mesh::colors`].
    MeshColors,
    /// Nothing is painted: full length, except on parts that a file names as eyes, teeth and the like.
    Uniform,
}

impl FurLengthSource {
    pub(in crate::model) fn of(mesh: &Mesh) -> Self {
        if mesh.colors.is_empty() { Self::Uniform } else { Self::MeshColors }
    }
}

impl fmt::Display for FurLengthSource {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Color0Alpha => "painted COLOR_0 alpha",
            Self::Color1Alpha => "painted COLOR_1 alpha",
            Self::MeshColors => "the mesh's colour alpha",
            Self::Uniform => "uniform",
        })
    }
}

impl Model {
    /// Where this model's fur lengths came from.
    pub fn fur_length_source(&self) -> FurLengthSource {
        self.fur_length_source
    }
}

/// One of a primitive's colour attributes.
pub(super) struct Colors {
    pub set: u32,
    pub rgba: Vec<[f32; 4]>,
    pub has_alpha: bool,
}

/// What a part's vertex colours say about its fur.
#[derive(Clone, Copy)]
pub(super) enum Paint {
    /// No alpha, or only the all-white set that Blender writes as a placeholder.
    Absent,
    /// Real colours with an alpha of 1 throughout: full length, or never painted.
    Opaque,
    Lengths(FurLengthSource),
}

impl Paint {
    /// Takes fur lengths from the first set that is more than a placeholder. Only `COLOR_0` tints.
    pub fn apply(first: Option<Colors>, second: Option<Colors>, vertices: &mut [Vertex]) -> Self {
        let is_real = |colors: &Colors| colors.rgba.as_flattened().iter().any(|&channel| channel < FULL);
        let Some(colors) = first.filter(is_real).or_else(|| second.filter(is_real)) else {
            return Self::Absent;
        };
        for (vertex, &[r, g, b, a]) in vertices.iter_mut().zip(&colors.rgba) {
            vertex.fur = a;
            if colors.set == 0 {
                vertex.albedo = Vec3::new(r, g, b);
            }
        }
        match (colors.rgba.iter().any(|&[.., alpha]| alpha < FULL), colors.set) {
            (true, 0) => Self::Lengths(FurLengthSource::Color0Alpha),
            (true, _) => Self::Lengths(FurLengthSource::Color1Alpha),
            (false, _) if colors.has_alpha => Self::Opaque,
            (false, _) => Self::Absent,
        }
    }
}

/// Shaves the parts that should be bald, which depends on whether any other part is painted.
pub(super) fn settle(document: &Document, parts: &mut [Part]) -> FurLengthSource {
    let painted = parts.iter().find_map(|part| match part.paint {
        Paint::Lengths(source) => Some(source),
        Paint::Absent | Paint::Opaque => None,
    });
    for part in parts {
        let bald = match part.paint {
            Paint::Absent => painted.is_some() || part.named_bald,
            Paint::Opaque => part.named_bald,
            Paint::Lengths(_) => false,
        };
        if bald {
            part.vertices.iter_mut().for_each(|vertex| vertex.fur = 0.0);
        }
        if part.vertices.iter().all(|vertex| vertex.fur <= 0.0) {
            part.gloss = part.surface.gloss.unwrap_or(f32::from(part.named_eye));
        }
    }
    if painted.is_none() {
        document.warn(UNPAINTED);
    }
    painted.unwrap_or(FurLengthSource::Uniform)
}

pub(super) fn is_bald_part(name: &str) -> bool {
    is_eye(name) || is_one_of(name, &BALD_WORDS)
}

pub(super) fn is_eye(name: &str) -> bool {
    is_one_of(name, &EYE_WORDS)
}

/// Goes by whole words, so that `Eye.L` and `frontClaws` are bald, and `Eyebrow` and `Greyer` are not.
fn is_one_of(name: &str, kinds: &[&str]) -> bool {
    let mut spaced = String::new();
    let mut after_lowercase = false;
    for character in name.chars().take(NAME_CHARACTERS) {
        if after_lowercase && character.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphabetic() { character.to_ascii_lowercase() } else { ' ' });
        after_lowercase = character.is_lowercase();
    }
    let mentions = |list: &[&str]| {
        spaced.split(' ').any(|word| list.contains(&word) || list.contains(&word.trim_end_matches('s')))
    };
    mentions(kinds) && !mentions(&FURRY_WORDS)
}
