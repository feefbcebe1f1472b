//! Transforms and palettes that are already on the GPU.

use wgpu::util::DeviceExt;

use super::Crowd;
use super::lag::TELEPORT;
use crate::Result;
use crate::error::ensure;
use crate::plumbing::{GROUP_SIZE, bind_group, compute_pipeline, largest_binding, module};

/// The host's own storage buffers of `mat4x4f`.
#[derive(Clone, Copy, Debug)]
pub struct Matrices<'a> {
    /// This frame's.
    pub current: &'a wgpu::Buffer,
    /// Last frame's, for motion vectors. Without those, give `current` again.
    pub previous: &'a wgpu::Buffer,
}

pub(super) struct Importer {
    transforms: wgpu::ComputePipeline,
    palettes: wgpu::ComputePipeline,
}

pub(crate) fn shader() -> String {
    let files = concat!(include_str!("../../shaders/crowd.wgsl"), include_str!("../../shaders/import.wgsl"));
    format!("const GROUP_SIZE = {GROUP_SIZE}u;\nconst TELEPORT = {TELEPORT};\n{files}")
}

impl Crowd {
    /// Records a pass that gives each creature with a [`source`](crate::Creature::source) its transform.
    ///
    /// Call it every frame, after the frame's edits and before its first `prepare`.
    pub fn import_transforms(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        matrices: Matrices,
    ) -> Result<()> {
        let pipeline = self.importer(matrices)?.transforms.clone();
        self.import(
            encoder,
            &pipeline,
            matrices,
            self.creature_count(),
            &[(3, &self.arrays.creatures.buffer)],
        );
        Ok(())
    }

    /// The same for each pose with a [source](Self::set_pose_source). Its bounds are worked out on the GPU too.
    pub fn import_palettes(&mut self, encoder: &mut wgpu::CommandEncoder, matrices: Matrices) -> Result<()> {
        let pipeline = self.importer(matrices)?.palettes.clone();
        let arrays = &self.arrays;
        let buffers =
            [(4, &arrays.poses.buffer), (5, &arrays.joints.buffer), (6, &arrays.joint_boxes.buffer)];
        self.import(encoder, &pipeline, matrices, arrays.poses.len(), &buffers);
        Ok(())
    }

    /// Checks the host's buffers, and brings ours up to date.
    fn importer(&mut self, Matrices { current, previous }: Matrices) -> Result<&Importer> {
        let sizes = size_of::<glam::Mat4>() as u64..=largest_binding(&self.device);
        for buffer in [current, previous] {
            ensure!(
                buffer.usage().contains(wgpu::BufferUsages::STORAGE),
                "a buffer of matrices needs STORAGE usage"
            );
            let size = buffer.size();
            ensure!(
                sizes.contains(&size) && size.is_multiple_of(*sizes.start()),
                "a buffer of {size} bytes cannot be bound as matrices"
            );
        }
        self.current_edit();
        self.upload();
        Ok(self.importer.get_or_insert_with(|| {
            let module = module(&self.device, "pelage import", shader());
            let pipeline = |entry_point| compute_pipeline(&self.device, &module, entry_point, None, &[]);
            Importer { transforms: pipeline("import_transforms"), palettes: pipeline("import_palettes") }
        }))
    }

    fn import(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &wgpu::ComputePipeline,
        matrices: Matrices,
        count: usize,
        buffers: &[(u32, &wgpu::Buffer)],
    ) {
        let edit = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("pelage edit"),
            contents: bytemuck::bytes_of(&[self.edit, self.springs.trail_in_steps.to_bits()]),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let inputs = [(0, &edit), (1, matrices.current), (2, matrices.previous)];
        let resources =
            inputs.iter().chain(buffers).map(|&(binding, buffer)| (binding, buffer.as_entire_binding()));
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("pelage import"),
            timestamp_writes: None,
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind_group(&self.device, &pipeline.get_bind_group_layout(0), resources), &[]);
        // A browser warns of an empty dispatch.
        pass.dispatch_workgroups((count as u32).div_ceil(GROUP_SIZE).max(1), 1, 1);
    }
}
