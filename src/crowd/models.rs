//! Models in a crowd. All their levels share one vertex buffer and one index buffer.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::vertices::{self, Features};
use super::{CoatId, Crowd, ModelId, PoseId, gpu};
use crate::coat::Kind;
use crate::error::ensure;
use crate::{Bounds, Model, Result};

pub(super) const MAX_LEVELS: usize = 1 << 14;

pub(super) struct Entry {
    pub index: u32,
    /// For each joint, the box around the vertices that it moves; and where the GPU has them.
    pub joint_bounds: Vec<Bounds>,
    pub first_box: u32,
    /// For creatures that name no pose.
    pub rest: Option<PoseId>,
    /// How many creatures may use it, for each coat and for being mirrored or not.
    pub users: Vec<((CoatId, bool), isize)>,
    /// For each morph target: its weight at rest, and the farthest that it moves a vertex.
    pub targets: Vec<(f32, f32)>,
    /// Of each level.
    features: Vec<Features>,
    layers: Vec<u32>,
    /// Riders included.
    vertex_count: usize,
    index_count: usize,
}

/// A mesh level that some creature might be drawn with.
#[derive(Clone, Copy)]
pub(crate) struct UsedLevel {
    pub model: ModelId,
    pub model_index: u32,
    /// Its place among the model's levels, and among the crowd's.
    pub detail: u32,
    pub index: u32,
    pub mirrored: bool,
    pub kind: Kind,
    /// Its error, in cells of the coarsest coat of that kind.
    pub error_cells: f32,
    pub features: Features,
}

impl Crowd {
    /// Adds a model, which the crowd then no longer needs. Keep it to sample its clips.
    pub fn add_model(&mut self, model: &Model) -> Result<ModelId> {
        let (levels, rest, arrays) = (model.levels(), model.skeleton().rest(), &mut self.arrays);
        let ((riders, ridden), own_count) = (vertices::riders(model), model.vertices().count());
        let mut images: Vec<_> =
            model.materials().iter().flat_map(|m| [&m.color, &m.normal]).flatten().collect();
        images.sort_by_key(|image| Arc::as_ptr(image));
        images.dedup_by_key(|image| Arc::as_ptr(image));
        let index_count = levels.iter().map(|level| 2 * level.indices.len()).sum();
        crate::model::check_palette(&rest, rest.len())?;
        arrays.vertices.check_room(own_count + riders.len())?;
        arrays.textures.check_room(images.len())?;
        arrays.indices.check_room(index_count)?;
        arrays.levels.check_room(levels.len())?;
        arrays.joint_boxes.check_room(rest.len())?;
        arrays.joints.check_room(gpu::Pose::room(rest.len(), model.morphs().rest().len()))?;
        arrays.poses.check_room(1)?;

        let layers: Vec<_> = images.iter().map(|&image| arrays.textures.insert(image.clone())).collect();
        let layer = |image: &Option<Arc<_>>| {
            Some(
                layers[images
                    .iter()
                    .position(|known| image.as_ref().is_some_and(|own| Arc::ptr_eq(known, own)))?],
            )
        };
        let own = model.vertices().map(|vertex| {
            let material = model
                .material(vertex)
                .map(|material| (material, [layer(&material.color), layer(&material.normal)]));
            vertices::record(vertex, material, ridden[vertex.source as usize].clone())
        });
        let vertices: Vec<_> = own.chain(riders).collect();
        let (mut indices, mut records) = (Vec::with_capacity(index_count), Vec::new());
        let mut first_vertex = arrays.vertices.insert(&vertices);
        let first_rider = first_vertex + own_count as u32;
        arrays
            .vertices
            .edit(first_vertex, own_count)
            .iter_mut()
            .for_each(|vertex| vertex.first_rider += first_rider);
        let mut joint_bounds = model.joint_bounds();
        joint_bounds.resize(rest.len(), Bounds::EMPTY);
        let mut overhang = 0.0_f32;
        for level in levels {
            // It never falls, so that a budget culls nothing more.
            overhang = overhang.max(level.overhang(&joint_bounds));
            let [first_index, index_count, front_count] =
                [indices.len(), level.indices.len(), level.front_count].map(|n| n as u32);
            records.push(gpu::Level {
                first_index,
                index_count,
                front_count,
                first_vertex,
                vertex_count: level.vertices.len() as u32,
                error: level.error,
                overhang,
            });
            let own = level.indices.iter().map(|index| first_vertex + index);
            // Mirrored creatures draw the reversed copy, and so need no pipeline of their own.
            indices.extend(own.clone().chain(own.rev()));
            first_vertex += level.vertices.len() as u32;
        }
        let first_index = arrays.indices.insert(&indices);
        records.iter_mut().for_each(|level| level.first_index += first_index);

        let record = gpu::Model {
            first_level: arrays.levels.insert(&records),
            level_count: levels.len() as u32,
            longest_fur: model.vertices().map(|vertex| vertex.fur).fold(0.0, f32::max),
            areas: levels[0].areas(),
        };
        let id = self.models.insert(Entry {
            index: arrays.models.insert(&[record]),
            first_box: arrays.joint_boxes.insert(&joint_bounds.iter().map(Into::into).collect::<Vec<_>>()),
            joint_bounds,
            rest: None,
            users: Vec::new(),
            targets: model.morphs().rest().iter().copied().zip(model.morph_reaches()).collect(),
            features: levels.iter().map(|level| Features::of(level, model)).collect(),
            layers,
            vertex_count: vertices.len(),
            index_count,
        });
        self.models.get_mut(id)?.rest = Some(self.add_pose(id, &rest)?);
        Ok(id)
    }

    /// Removes a model that no creature uses, and all its poses.
    pub fn remove_model(&mut self, id: ModelId) -> Result<()> {
        ensure!(self.models.get(id)?.users.is_empty(), "the model cannot be removed while creatures use it");
        let poses: Vec<_> =
            self.poses.iter().filter(|(_, pose)| pose.model == id).map(|(id, _)| id).collect();
        poses.into_iter().try_for_each(|pose| self.remove_pose(pose))?;

        let (entry, arrays) = (self.models.remove(id)?, &mut self.arrays);
        let gpu::Model { first_level, level_count, .. } = arrays.models[entry.index as usize];
        let gpu::Level { first_vertex, first_index, .. } = arrays.levels[first_level as usize];
        arrays.vertices.free(first_vertex, entry.vertex_count);
        arrays.indices.free(first_index, entry.index_count);
        arrays.levels.free(first_level, level_count as usize);
        arrays.joint_boxes.free(entry.first_box, entry.joint_bounds.len());
        arrays.models.free(entry.index, 1);
        entry.layers.into_iter().for_each(|layer| arrays.textures.free(layer));
        Ok(())
    }

    pub(crate) fn used_levels(&self) -> impl Iterator<Item = UsedLevel> {
        self.models.iter().flat_map(move |(model, entry)| {
            let gpu::Model { first_level, level_count, .. } = self.arrays.models[entry.index as usize];
            // Coats of one kind share a draw, and so a shader.
            let mut uses = BTreeMap::new();
            for &((coat, mirrored), _) in &entry.users {
                let worn = self.coats.get(coat).expect("a coat that is worn stays");
                let (stone, density) = uses.entry((worn.kind, mirrored)).or_insert((false, f32::MAX));
                *stone |= worn.coat.stone > 0.0;
                *density = density.min(self.arrays.coats[worn.index as usize].density);
            }
            uses.into_iter().flat_map(move |((kind, mirrored), (stone, density))| {
                (0..level_count).map(move |detail| UsedLevel {
                    model,
                    model_index: entry.index,
                    detail,
                    index: first_level + detail,
                    mirrored,
                    kind,
                    error_cells: self.arrays.levels[(first_level + detail) as usize].error * density,
                    features: Features { stone, ..entry.features[detail as usize] },
                })
            })
        })
    }
}
