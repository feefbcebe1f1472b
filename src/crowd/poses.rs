//! Poses in a crowd: joint palettes in one storage buffer, each with the bounds that the cull uses.

use bytemuck::Zeroable;
use glam::{Affine3A, Vec3A, Vec4};

use super::lag::Spring;
use super::{Crowd, ModelId, PoseId, gpu};
use crate::error::ensure;
use crate::model::{check_palette, check_weights};
use crate::{Bounds, Result};

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub model: ModelId,
    pub index: u32,
    pub users: isize,
    /// The edit that added it. It has no motion in its first frame.
    added: u32,
    /// The same, in steps of time.
    born: u64,
}

impl Crowd {
    /// Adds a pose of `model`, which any number of its creatures can share.
    ///
    /// `palette` has a matrix for each joint, from the mesh's positions to their posed place in model space.
    pub fn add_pose(&mut self, model: ModelId, palette: &[Affine3A]) -> Result<PoseId> {
        let owner = self.models.get(model)?;
        check_palette(palette, owner.joint_bounds.len())?;
        let room = gpu::Pose::room(palette.len(), owner.targets.len());
        self.arrays.joints.check_room(room)?;
        self.arrays.poses.check_room(1)?;
        let record = gpu::Pose {
            first_joint: self.arrays.joints.insert(&vec![Zeroable::zeroed(); room]),
            joint_count: palette.len() as u32,
            weight_rows: owner.targets.len().div_ceil(gpu::Pose::WEIGHTS_PER_ROWS) as u32,
            first_box: owner.first_box,
            source: gpu::NONE,
            ..Zeroable::zeroed()
        };
        let entry = Entry {
            model,
            index: self.arrays.poses.insert(&[record]),
            users: 0,
            added: self.current_edit(),
            born: self.springs.step,
        };
        let id = self.poses.insert(entry);
        self.set_pose(id, palette).map(|()| id)
    }

    /// Changes a pose for every creature that shares it.
    pub fn set_pose(&mut self, id: PoseId, palette: &[Affine3A]) -> Result<()> {
        puffin::profile_scope!("pelage set pose");
        let Entry { model, index, added, born, .. } = *self.poses.get(id)?;
        let joint_bounds = &self.models.get(model)?.joint_bounds;
        check_palette(palette, joint_bounds.len())?;
        // A skinned vertex is a blend of points in its joints' boxes, so it lies in the box around them all.
        let (mut bounds, mut stretch) = (Bounds::EMPTY, 0.0_f32);
        for (moved, matrix) in joint_bounds.iter().zip(palette).filter(|(moved, _)| **moved != Bounds::EMPTY)
        {
            bounds = bounds.union(moved.transformed(*matrix));
            stretch = stretch.max(greatest_stretch(matrix));
        }

        let mut worn = self.models.get(model)?.users.iter().flat_map(|&((coat, _), _)| self.coats.get(coat));
        let lags = worn.any(|entry| entry.coat.lag > 0.0);
        let edit = self.current_edit();
        let pose = &mut self.arrays.poses.edit(index, 1)[0];
        (pose.center, pose.half_size, pose.stretch) = (bounds.center(), bounds.size() / 2.0, stretch);
        let (current, previous) =
            self.arrays.joints.edit(pose.first_joint, 2 * palette.len()).split_at_mut(palette.len());
        if added != edit && std::mem::replace(&mut pose.palette_edit, edit) != edit {
            previous.copy_from_slice(current);
        }
        if born != self.springs.step && lags {
            self.springs
                .poses
                .entry(id)
                .or_insert_with(|| current.iter().copied().map(Spring::at_rest).collect());
        }
        current.iter_mut().zip(palette).for_each(|(rows, matrix)| *rows = gpu::rows(matrix));
        Ok(())
    }

    /// Sets a pose's [morph weights](crate::Morphs), one for each target. They start at the model's own.
    pub fn set_pose_weights(&mut self, id: PoseId, weights: &[f32]) -> Result<()> {
        let Entry { model, index, added, .. } = *self.poses.get(id)?;
        check_weights(weights, self.models.get(model)?.targets.len())?;
        let edit = self.current_edit();
        let targets = &self.models.get(model)?.targets;
        let changes = || weights.iter().zip(targets).map(|(weight, (rest, reach))| (weight - rest, reach));
        let pose = &mut self.arrays.poses.edit(index, 1)[0];
        pose.swell = changes().map(|(change, reach)| change.abs() * reach).sum();
        let (first, rows) =
            (pose.first_joint + gpu::PALETTES as u32 * pose.joint_count, pose.weight_rows as usize);
        let (current, previous) = self.arrays.joints.edit(first, 2 * rows).split_at_mut(rows);
        if added != edit && std::mem::replace(&mut pose.weights_edit, edit) != edit {
            previous.copy_from_slice(current);
        }
        bytemuck::cast_slice_mut(current)
            .iter_mut()
            .zip(changes())
            .for_each(|(stored, (change, _))| *stored = change);
        Ok(())
    }

    /// Sets what the [deformation hook](crate::Hooks::deformation) is given for this pose. They start at 0.
    pub fn set_pose_parameters(&mut self, id: PoseId, parameters: Vec4) -> Result<()> {
        let Entry { index, added, .. } = *self.poses.get(id)?;
        ensure!(parameters.is_finite(), "a pose's parameters must be finite, not {parameters}");
        let edit = self.current_edit();
        let pose = &mut self.arrays.poses.edit(index, 1)[0];
        if added != edit && std::mem::replace(&mut pose.parameters_edit, edit) != edit {
            pose.previous_parameters = pose.parameters;
        }
        pose.parameters = parameters;
        Ok(())
    }

    /// Makes [`import_palettes`](Self::import_palettes) fill a pose from this matrix on, or stop doing so.
    pub fn set_pose_source(&mut self, id: PoseId, first_matrix: Option<u32>) -> Result<()> {
        let edit = self.current_edit();
        let entry = self.poses.get_mut(id)?;
        let pose = &mut self.arrays.poses.edit(entry.index, 1)[0];
        // The CPU does not know what an imported pose was.
        if std::mem::replace(&mut pose.source, first_matrix.unwrap_or(gpu::NONE)) != gpu::NONE {
            (entry.added, pose.palette_edit) = (edit, 0);
        }
        // The CPU's palette must come back with the CPU's bounds and lag.
        self.arrays.joints.edit(pose.first_joint, gpu::PALETTES * pose.joint_count as usize);
        Ok(())
    }

    /// Removes a pose that no creature has.
    pub fn remove_pose(&mut self, id: PoseId) -> Result<()> {
        let Entry { users, index, model, .. } = *self.poses.get(id)?;
        ensure!(users == 0, "the pose cannot be removed while {users} creatures have it");
        self.set_pose_source(id, None)?;
        let gpu::Pose { first_joint, joint_count, .. } = self.arrays.poses[index as usize];
        self.arrays
            .joints
            .free(first_joint, gpu::Pose::room(joint_count as usize, self.models.get(model)?.targets.len()));
        self.arrays.poses.free(index, 1);
        self.springs.poses.remove(&id);
        self.poses.remove(id).map(drop)
    }
}

/// The most that a transform can lengthen a vector: Gershgorin's bound, which is exact without shear.
pub(super) fn greatest_stretch(transform: &Affine3A) -> f32 {
    let gram = transform.matrix3.transpose() * transform.matrix3;
    (gram.abs() * Vec3A::ONE).max_element().sqrt()
}
