//! Decides which parts grow fur, and from which source each takes its lengths.

use std::collections::HashMap;

use gltf::json::material::AlphaMode;

use super::FurLengthSource::{self, Attribute, Automatic, Color0Alpha, Color1Alpha, Texture, Uniform};
use super::PartFur::{self, BaldByMask, BaldByName, BaldByRequest, BaldUnpainted, Grown};
use super::document::Document;
use super::names::Words;
use super::paint::Paint;
use super::part::Part;
use super::thickness::LengthField;
use super::{LoadOptions, maps};
use crate::Result;
use crate::model::surface::Surface;

/// A loose piece with under this share of the area is an eye, a tooth or a claw, if one piece has over the next.
const SMALL_PIECE: f32 = 0.02;
const BODY: f32 = 0.6;

const HOW_TO_EXPORT: &str = "in Blender's glTF export, under Data > Mesh > Vertex Colors, set Use Vertex \
    Color to Name (export_vertex_color='NAME') and enter the colour attribute's name, since the other \
    settings can lose alpha";

/// Sets each part's fur, its gloss, and its vertices' lengths.
pub(super) fn settle(document: &Document, options: &LoadOptions, parts: &mut [Part]) -> Result<()> {
    maps::apply(document, options, parts)?;
    let order = options.order();
    let judge = Judge { options, last_resort: order[order.len() - 1], whole_names: whole_names(parts) };
    let mut furs: Vec<_> = parts.iter().map(|part| judge.fur(part, part.masked)).collect();
    if furs.contains(&BaldByMask) && !furs.iter().any(|fur| matches!(fur, Grown(_))) {
        document.warn(
            "alpha masks would leave the whole model bald, so it grows fur anyway: give the mane or other cards \
             a material of their own, and the body an opaque one",
        );
        furs = parts.iter().map(|part| judge.fur(part, false)).collect();
    }
    let painted = furs.iter().any(|fur| matches!(fur, Grown(Attribute | Color0Alpha | Color1Alpha)));
    for (part, fur) in parts.iter_mut().zip(furs) {
        let unpainted = painted && fur == Grown(judge.last_resort) && !part.names.is_among(&options.furry);
        // On a body, alpha that only blends is no hole.
        if matches!(fur, Grown(_)) && part.surface.alpha_mode == AlphaMode::Blend {
            part.material.cutoff = 0.0;
        }
        part.fur = match part.paint {
            Paint::Opaque if unpainted => Grown(Uniform),
            _ if unpainted => BaldUnpainted,
            _ => fur,
        };
    }
    if order.contains(&Color0Alpha) && !painted && !parts.iter().any(|part| part.fur == Grown(Texture)) {
        document.warn(advice(parts));
    }
    set_lengths(parts, options.invert_fur);
    shave_small_pieces(parts, options);
    for part in parts.iter_mut().filter(|part| part.vertices.iter().all(|vertex| vertex.fur == 0.0)) {
        part.gloss = part.surface.gloss.unwrap_or(part.names.words.iter().any(Words::is_eye).into());
    }
    Ok(())
}

struct Judge<'a> {
    options: &'a LoadOptions,
    last_resort: FurLengthSource,
    whole_names: Vec<Words>,
}

impl Judge<'_> {
    /// What a part's own paint, names and material call for.
    fn fur(&self, part: &Part, masked: bool) -> PartFur {
        let source = if let Paint::Lengths(source) = part.paint { source } else { self.last_resort };
        let named = part.names.words.iter().any(|name| name.is_bald() && !self.whole_names.contains(name));
        match source {
            _ if part.names.is_among(&self.options.bald) => BaldByRequest,
            _ if part.names.is_among(&self.options.furry) => Grown(source),
            Attribute => Grown(source),
            // Under a mask, vertex alpha is opacity.
            _ if masked => BaldByMask,
            Color0Alpha | Color1Alpha => Grown(source),
            _ if named => BaldByName,
            _ => Grown(source),
        }
    }
}

/// The names that cover most of the surface. `Sabre_Tooth` or `BigHorn` is then the animal, and no part of it.
fn whole_names(parts: &[Part]) -> Vec<Words> {
    let (mut areas, mut total) = (HashMap::<_, f32>::new(), 0.0);
    for part in parts {
        let area = part.rest_area();
        part.names.words.iter().for_each(|name| *areas.entry(name).or_default() += area);
        total += area;
    }
    areas.into_iter().filter(|&(_, area)| area > total / 2.0).map(|(name, _)| name.clone()).collect()
}

fn advice(parts: &[Part]) -> String {
    let has = |paint| parts.iter().any(|part| part.paint == paint);
    let finding = match (has(Paint::Opaque), has(Paint::Rgb)) {
        (true, _) => {
            "the vertex colours' alpha is 1 everywhere. If fur length was painted there, it was lost:"
        }
        (_, true) => "the vertex colours have no alpha. If fur length was painted there, it was lost:",
        _ => "no fur length is painted. To choose it, paint the alpha of a colour attribute; then,",
    };
    format!("{finding} {HOW_TO_EXPORT}")
}

fn set_lengths(parts: &mut [Part], invert: bool) {
    let field = parts.iter().any(|part| part.fur == Grown(Automatic)).then(|| LengthField::measure(parts));
    for part in parts {
        for vertex in &mut part.vertices {
            vertex.fur = match (part.fur, &field) {
                (Grown(Automatic | Uniform), _) if invert => 0.0,
                (Grown(_), _) if invert => 1.0 - vertex.fur,
                (Grown(Automatic), Some(field)) => field.at(vertex.rest),
                (Grown(Uniform), _) => 1.0,
                (Grown(_), _) => vertex.fur,
                _ => 0.0,
            };
        }
    }
}

/// Eyes are often in the body's own mesh, with no name. Only automatic lengths are overruled.
fn shave_small_pieces(parts: &mut [Part], options: &LoadOptions) {
    let mut guessed: Vec<_> = parts
        .iter_mut()
        .filter(|part| part.fur == Grown(Automatic) && !part.names.is_among(&options.furry))
        .collect();
    let (mut positions, mut indices) = (Vec::new(), Vec::new());
    for part in &guessed {
        indices.extend(part.triangles.as_flattened().iter().map(|corner| corner + positions.len() as u32));
        positions.extend(part.vertices.iter().map(|vertex| vertex.rest));
    }
    let shares = Surface::new(positions.iter().copied(), &indices).piece_shares(&positions);
    if shares.iter().any(|&share| share > BODY) {
        let vertices = guessed.iter_mut().flat_map(|part| &mut part.vertices);
        vertices
            .zip(shares)
            .filter(|&(_, share)| share < SMALL_PIECE)
            .for_each(|(vertex, _)| vertex.fur = 0.0);
    }
}
