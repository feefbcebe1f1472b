//! Takes a file through each stage of loading, and joins its parts into one model.

use std::collections::BTreeMap;

use foldhash::HashMap;
use glam::{Affine3A, Vec3};

use super::detail::Kept;
use super::document::Document;
use super::hierarchy::Hierarchy;
use super::part::{self, Part, Vertex};
use super::targets::{MAX_DELTAS, Targets};
use super::uri::Resolver;
use super::{At, FurLengthSource, LoadOptions, PartFur, PartInfo, animation, fur, material, rig};
use crate::Result;
use crate::error::{ensure, within_limit};
use crate::model::morph::Delta;
use crate::model::{Bounds, Clip, Mesh, Model, Morphs, Skeleton, standing};

/// Of triangles that share a point. A smooth mesh has about eight for each triangle, and a fan of 11,000 fits.
const MAX_PAIRS: usize = 1 << 26;

/// All that is taken from a file, before its parts become one mesh.
pub(super) struct Scene {
    pub parts: Vec<Part>,
    skeleton: Skeleton,
    clips: Vec<Clip>,
    targets: Targets,
    pub fur_length_source: FurLengthSource,
    pub warnings: Vec<String>,
}

impl Scene {
    pub fn read(bytes: &[u8], resolver: Resolver, options: &LoadOptions) -> Result<Self> {
        let document = Document::parse(bytes, resolver)?;
        let hierarchy = Hierarchy::read(&document.json).at("nodes")?;
        let (order, mut targets) = (options.order(), Targets::default());
        let mut parts = part::read_scene(&document, &hierarchy, &order, &mut targets)?;
        let mut rig = rig::bind(&document, &hierarchy, &mut parts)?;
        check_crowding(&parts)?;
        let mut kept = Kept::default();
        material::apply(&document, &mut kept, &mut parts)?;
        let clips = animation::read_clips(&document, &rig.slots, &targets)?;
        fur::settle(&document, options, &mut parts)?;
        if let Some(height) = options.height {
            rig.skeleton.place(standing(Bounds::around(column(&parts, |vertex| vertex.rest)), height)?);
        }
        // Last, so that a part is the same whichever others are loaded with it.
        select(&document, options, &mut parts)?;
        parts.iter_mut().try_for_each(|part| kept.normal(&document, part))?;
        let in_use = |&source: &_| parts.iter().any(|part| part.fur == PartFur::Grown(source));
        let fur_length_source = order.into_iter().find(in_use).unwrap_or(FurLengthSource::Uniform);
        let warnings = document.into_warnings();
        Ok(Self { parts, skeleton: rig.skeleton, clips, targets, fur_length_source, warnings })
    }

    pub fn into_model(self) -> Result<Model> {
        let Self { parts, skeleton, clips, targets, fur_length_source, warnings } = self;
        let morphs = morphs(&parts, targets)?;
        let model = flatten(&parts, &morphs, skeleton.model_from_file())?;
        let describe = |Part { names, triangles, fur, .. }| PartInfo {
            name: names.shown,
            material: names.material,
            triangles: triangles.len(),
            fur,
        };
        let parts = parts.into_iter().map(describe).collect();
        Ok(Model { skeleton, clips, morphs, parts, fur_length_source, warnings, ..model })
    }
}

/// Building the levels takes time for each pair of triangles at a point, so a mesh that is collapsed or
/// repeated in place could take hours.
fn check_crowding(parts: &[Part]) -> Result<()> {
    let (mut counts, mut pairs) = (HashMap::<_, usize>::default(), 0_usize);
    for part in parts {
        for &corner in part.triangles.as_flattened() {
            let count = counts.entry(point(&part.vertices[corner as usize])).or_default();
            pairs = pairs.saturating_add(*count);
            *count += 1;
        }
        within_limit("pairs of triangles that share a point", pairs, MAX_PAIRS)
            .at(format_args!("node {}", part.node))?;
    }
    Ok(())
}

fn select(document: &Document, options: &LoadOptions, parts: &mut Vec<Part>) -> Result<()> {
    let LoadOptions { bald, furry, only, without, .. } = options;
    for name in [bald, furry, only, without].into_iter().flatten() {
        if !parts.iter().any(|part| part.names.is_among(std::slice::from_ref(name))) {
            document.warn(format!("no node, mesh or material is named {name:?}"));
        }
    }
    parts.retain(|part| (only.is_empty() || part.names.is_among(only)) && !part.names.is_among(without));
    ensure!(!parts.is_empty(), "no part is left with only {only:?} and without {without:?}");
    Ok(())
}

/// The source vertices are those of each part in turn.
fn flatten(parts: &[Part], morphs: &Morphs, model_from_file: Affine3A) -> Result<Model> {
    let corners = |(part, first): (&Part, u32)| -> Vec<_> {
        part.triangles.as_flattened().iter().map(|index| first + index).collect()
    };
    let having = |has: fn(&Part) -> bool| if parts.iter().any(has) { parts } else { &[] };
    let gloss: Vec<_> = parts.iter().flat_map(|part| part.vertices.iter().map(|_| part.gloss)).collect();
    let mesh = Mesh {
        positions: &column(parts, |vertex| model_from_file.transform_point3(vertex.position).into()),
        indices: &with_first_vertices(parts).flat_map(corners).collect::<Vec<_>>(),
        normals: &column(parts, |vertex| vertex.normal.into()),
        colors: &column(parts, |vertex| vertex.albedo.extend(vertex.fur).into()),
        uvs: &column(having(|part| part.has_uvs), |vertex| vertex.uv.into()),
        combs: &column(having(|part| part.has_combs), |vertex| vertex.comb.into()),
        gloss: &gloss,
        ..Mesh::default()
    };
    let mut vertices = mesh.vertices()?;
    let mut materials = Vec::new();
    for (part, first) in with_first_vertices(parts) {
        let textured =
            part.material.color.is_some() || part.material.normal.is_some() || part.material.cutoff > 0.0;
        let material = textured.then_some(materials.len() as u32);
        materials.extend(textured.then(|| part.material.clone()));
        for (vertex, own) in vertices[first as usize..].iter_mut().zip(&part.vertices) {
            (vertex.influences, vertex.material) = (own.influences, material);
            vertex.comb = vertex.comb.filter(|_| part.has_combs);
            vertex.untextured = own.untextured.clamp(Vec3::ZERO, Vec3::ONE);
        }
    }
    for delta in &morphs.deltas {
        // Any blend will do in which unlike targets do not cancel.
        let share = 0.5 + (delta.target as f32 * 0.618).fract();
        vertices[delta.vertex as usize].morphed +=
            model_from_file.transform_vector3(delta.position) * share + delta.normal * 1e-6;
    }
    let texture_error = parts.iter().map(|part| part.texture_error).fold(0.0, f32::max);
    Ok(Model::build(vertices, &mesh, materials, texture_error * model_from_file.x_axis.length()))
}

fn morphs(parts: &[Part], Targets { names, rest, .. }: Targets) -> Result<Morphs> {
    let mut deltas = Vec::with_capacity(parts.iter().map(|part| part.deltas.len()).sum());
    for (part, first) in with_first_vertices(parts) {
        deltas.extend(part.deltas.iter().map(|delta| Delta { vertex: first + delta.vertex, ..*delta }));
    }
    let anchored = if deltas.is_empty() { &[] } else { parts };
    let deltas =
        weld_normal_deltas(deltas, &column(anchored, |vertex| (vertex.fur > 0.0).then(|| point(vertex))))?;
    Ok(Morphs {
        names,
        rest,
        deltas,
        anchors: column(anchored, |vertex| (vertex.position, vertex.influences)),
    })
}

/// Furry vertices at one point must turn alike, or shells would crack there. So each gets their mean, even one
/// that the target leaves alone.
fn weld_normal_deltas(deltas: Vec<Delta>, furry_points: &[Option<[u32; 3]>]) -> Result<Vec<Delta>> {
    let mut copies = HashMap::<_, Vec<u32>>::default();
    for (vertex, point) in (0..).zip(furry_points) {
        point.iter().for_each(|point| copies.entry(point).or_default().push(vertex));
    }
    let mut turns = HashMap::<_, Vec3>::default();
    for delta in deltas.iter().filter(|delta| delta.normal != Vec3::ZERO) {
        let point = &furry_points[delta.vertex as usize];
        point.iter().for_each(|point| *turns.entry((point, delta.target)).or_default() += delta.normal);
    }
    let turned = turns.keys().map(|(point, _)| copies[point].len()).sum();
    within_limit("vertices that morph targets turn", turned, MAX_DELTAS)?;

    let mut all: BTreeMap<_, _> =
        deltas.into_iter().map(|delta| ((delta.vertex, delta.target), delta)).collect();
    for ((point, target), sum) in turns {
        for &vertex in &copies[point] {
            let still = Delta { vertex, target, position: Vec3::ZERO, normal: Vec3::ZERO };
            all.entry((vertex, target)).or_insert(still).normal = sum / copies[point].len() as f32;
        }
    }
    Ok(all.into_values().collect())
}

/// Adding zero turns -0 into 0.
fn point(vertex: &Vertex) -> [u32; 3] {
    (vertex.position + 0.0).to_array().map(f32::to_bits)
}

fn with_first_vertices(parts: &[Part]) -> impl Iterator<Item = (&Part, u32)> {
    parts
        .iter()
        .scan(0, |next, part| Some((part, std::mem::replace(next, *next + part.vertices.len() as u32))))
}

fn column<T>(parts: &[Part], field: impl Fn(&Vertex) -> T) -> Vec<T> {
    parts.iter().flat_map(|part| &part.vertices).map(field).collect()
}
