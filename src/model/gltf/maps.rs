//! Fur lengths from textures.

use std::collections::BTreeMap;

use gltf::json::Index;
use gltf::json::texture::WrappingMode;

use super::document::Document;
use super::images::{Image, label};
use super::names::Words;
use super::paint::Paint;
use super::part::Part;
use super::{At, FurLengthSource, LoadOptions};
use crate::Result;
use crate::error::{ensure, within_limit};

const MAX_MAPS: usize = 256;

/// Gives a map's lengths to each part that has UVs, unless its own paint ranks higher.
pub(super) fn apply(document: &Document, options: &LoadOptions, parts: &mut [Part]) -> Result<()> {
    let order = options.order();
    let Some(rank) = order.iter().position(|&source| source == FurLengthSource::Texture) else {
        return Ok(());
    };
    let outranked = |part: &Part| order[..rank].iter().any(|&source| part.paint == Paint::Lengths(source));
    let wanting = parts.iter_mut().filter(|part| part.has_uvs && !outranked(part)).collect::<Vec<_>>();
    match &options.fur_map {
        Some(bytes) => from_caller(document, bytes, wanting).at("fur_map"),
        None => from_file(document, wanting),
    }
}

fn from_caller(document: &Document, bytes: &[u8], parts: Vec<&mut Part>) -> Result<()> {
    ensure!(!parts.is_empty(), "no part of the model has UVs");
    paint(&document.decoder.decode(bytes)?, parts);
    Ok(())
}

/// glTF has no slot for such a map, so it goes by name: a part takes the one that names its material, or else
/// one that names no material.
fn from_file(document: &Document, parts: Vec<&mut Part>) -> Result<()> {
    let (json, mark) = (&document.json, Words::of("fur length"));
    let images = (0..).zip(&json.images).filter_map(|(index, image)| Some((index, Words::of(label(image)?))));
    let maps: Vec<_> = images.filter(|(_, name)| name.contains(&mark)).collect();
    within_limit("fur length maps", maps.len(), MAX_MAPS).at("images")?;
    // A material that is just called `Fur` would claim every map.
    let claimant = |name: &str| Some(Words::of(name)).filter(|name| !mark.contains(name));
    let materials: Vec<_> =
        json.materials.iter().filter_map(|material| claimant(material.name.as_ref()?)).collect();
    let general = maps.iter().find(|(_, name)| !materials.iter().any(|material| name.contains(material)));

    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for part in parts {
        let material = claimant(&part.names.material).unwrap_or_default();
        if let Some(&(index, _)) = maps.iter().find(|(_, name)| name.contains(&material)).or(general) {
            groups.entry(index).or_default().push(part);
        }
    }
    for (index, parts) in groups {
        if let Some(image) = document.image(Index::new(index))? {
            paint(&image, parts);
        }
    }
    Ok(())
}

fn paint(image: &Image, parts: Vec<&mut Part>) {
    for part in parts {
        let wrap = part.surface.texture.map_or([WrappingMode::Repeat; 2], |texture| texture.wrap);
        for vertex in &mut part.vertices {
            vertex.fur = image.sample(vertex.uv, wrap, |data| data).x;
        }
        part.paint = Paint::Lengths(FurLengthSource::Texture);
    }
}
