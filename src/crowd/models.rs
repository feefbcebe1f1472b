//! Models in a crowd. All their levels share one vertex buffer and one index buffer.

use super::{Crowd, ModelId, PoseId, gpu};
use crate::{Bounds, Model, Result};

pub(super) const MAX_LEVELS: usize = 1 << 14;

pub(super) struct Entry {
    pub index: u32,
    pub joint_count: usize,
    /// The joints that move any vertex, each with the box around those.
    pub joint_bounds: Vec<(usize, Bounds)>,
    /// For creatures that name no pose.
    pub rest: PoseId,
    /// How many creatures use it as it is, and how many mirrored.
    pub users: [usize; 2],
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
}

impl Crowd {
    /// Adds a model, which the crowd then no longer needs. Keep it to sample its clips.
    pub fn add_model(&mut self, model: &Model) -> Result<ModelId> {
        let (levels, rest, arrays) = (model.levels(), model.skeleton().rest(), &mut self.arrays);
        crate::model::check_palette(&rest, rest.len())?;
        arrays.vertices.check_room(levels.iter().map(|level| level.vertices.len()).sum())?;
        arrays.indices.check_room(levels.iter().map(|level| 2 * level.indices.len()).sum())?;
        arrays.levels.check_room(levels.len())?;
        arrays.joints.check_room(rest.len())?;
        arrays.poses.check_room(1)?;

        let first_level = arrays.levels.len() as u32;
        for level in levels {
            let first_vertex = arrays.vertices.extend(level.vertices.iter().map(Into::into));
            let indices = level.indices.iter().map(|index| first_vertex + index);
            // Mirrored creatures draw the reversed copy, and so need no pipeline of their own.
            let first_index = arrays.indices.extend(indices.clone().chain(indices.rev()));
            let (index_count, front_count) = (level.indices.len() as u32, level.front_count as u32);
            arrays.levels.extend([gpu::Level {
                first_index,
                index_count,
                front_count,
                first_vertex,
                error: level.error,
            }]);
        }
        let longest_fur = model.vertices().map(|vertex| vertex.fur).fold(0.0, f32::max);
        let index = arrays.models.extend([gpu::Model {
            first_level,
            level_count: levels.len() as u32,
            longest_fur,
            areas: levels[0].areas(),
        }]);

        let used_joints =
            model.joint_bounds().into_iter().enumerate().filter(|(_, bounds)| *bounds != Bounds::EMPTY);
        let id = self.models.insert(Entry {
            index,
            joint_count: rest.len(),
            joint_bounds: used_joints.collect(),
            rest: PoseId::default(),
            users: [0; 2],
        });
        self.models[id].rest = self.add_pose(id, &rest)?;
        Ok(id)
    }

    pub(crate) fn used_levels(&self) -> impl Iterator<Item = UsedLevel> {
        self.models.iter().flat_map(|(model, entry)| {
            let gpu::Model { first_level, level_count, .. } = self.arrays.models[entry.index as usize];
            let sides = [false, true].into_iter().filter(|&mirrored| entry.users[usize::from(mirrored)] > 0);
            sides.flat_map(move |mirrored| {
                (0..level_count).map(move |detail| UsedLevel {
                    model,
                    model_index: entry.index,
                    detail,
                    index: first_level + detail,
                    mirrored,
                })
            })
        })
    }
}
