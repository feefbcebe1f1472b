//! Poses in a crowd: joint palettes in one storage buffer, each with the bounds that the cull uses.

use bytemuck::Zeroable;
use glam::{Affine3A, Vec3A};

use super::{Crowd, ModelId, PoseId, find, gpu};
use crate::model::check_palette;
use crate::{Bounds, Result};

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub model: ModelId,
    pub index: u32,
    pub first_joint: u32,
}

impl Crowd {
    /// Adds a pose of `model`, which any number of its creatures can share.
    ///
    /// `palette` has a matrix for each joint, from the mesh's positions to their posed place in model space.
    pub fn add_pose(&mut self, model: ModelId, palette: &[Affine3A]) -> Result<PoseId> {
        check_palette(palette, find(&self.models, model, "model")?.joint_count)?;
        self.arrays.joints.check_room(palette.len())?;
        self.arrays.poses.check_room(1)?;
        let pose = Entry {
            model,
            index: self.arrays.poses.extend([Zeroable::zeroed()]),
            first_joint: self.arrays.joints.extend(palette.iter().map(|_| Zeroable::zeroed())),
        };
        self.write_pose(pose, palette);
        Ok(self.poses.insert(pose))
    }

    /// Changes a pose for every creature that shares it.
    pub fn set_pose(&mut self, id: PoseId, palette: &[Affine3A]) -> Result<()> {
        let pose = *find(&self.poses, id, "pose")?;
        check_palette(palette, self.models[pose.model].joint_count)?;
        self.write_pose(pose, palette);
        Ok(())
    }

    fn write_pose(&mut self, Entry { model, index, first_joint }: Entry, palette: &[Affine3A]) {
        puffin::profile_scope!("pelage set pose");
        for (rows, matrix) in self.arrays.joints.edit(first_joint, palette.len()).iter_mut().zip(palette) {
            *rows = gpu::rows(matrix);
        }
        // A skinned vertex is a blend of points in its joints' boxes, so it lies in the box around them all.
        let (mut bounds, mut stretch) = (Bounds::EMPTY, 0.0_f32);
        for &(joint, moved) in &self.models[model].joint_bounds {
            bounds = bounds.union(moved.transformed(palette[joint]));
            stretch = stretch.max(greatest_stretch(&palette[joint]));
        }
        let (center, half_size) = (bounds.center(), bounds.size() / 2.0);
        self.arrays.poses.set(index, gpu::Pose { center, stretch, half_size, padding: 0 });
    }
}

/// The most that a transform can lengthen a vector: Gershgorin's bound, which is exact without shear.
pub(super) fn greatest_stretch(transform: &Affine3A) -> f32 {
    let gram = transform.matrix3.transpose() * transform.matrix3;
    (gram.abs() * Vec3A::ONE).max_element().sqrt()
}
