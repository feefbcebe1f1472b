//! One prepared frame, and the commands that cull and draw it.

use std::mem::offset_of;

use glam::UVec2;

use super::buffers::{Bindings, Buffers};
use super::draws::Draw;
use super::pipelines::{Output, Variant};
use super::profile::Timers;
use super::renderer::Shared;
use super::stages::{Purpose, STAGES, Size};
use super::{Edges, gpu};
use crate::coat::Kind;

pub(super) struct Plan {
    pub size: UVec2,
    pub creatures: u32,
    pub coats: u32,
    /// Fins and outer shells are one draw, and need all that any other does.
    pub outer: Variant,
    pub draws: Vec<Draw>,
    pub has_outer_shells: bool,
    pub fog: bool,
    pub bindings: Bindings,
    pub hook_bindings: Option<wgpu::BindGroup>,
    pub hook_offsets: Vec<u32>,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub crowd_bytes: u64,
}

/// A plan, with what it needs to record commands.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub shared: &'a Shared,
    pub buffers: &'a Buffers,
    pub plan: &'a Plan,
}

impl Frame<'_> {
    pub fn cull(self, encoder: &mut wgpu::CommandEncoder, timers: Option<&Timers>) {
        use Purpose::*;
        let runs =
            |purpose| self.plan.bindings.stages.iter().any(|&(index, _)| STAGES[index].purpose == purpose);
        if !runs(Budget) {
            encoder.clear_buffer(&self.buffers.steering, 0, None);
        }
        if runs(Measure) {
            self.run(encoder, Measure, None);
        }
        // A budget surveys the first cull, corrects the detail and culls again. All that counts as its time.
        for passes in
            [&[Cull][..], &[Graze], &[Budget, Cull, Graze]].into_iter().filter(|passes| runs(passes[0]))
        {
            for (index, &purpose) in passes.iter().enumerate() {
                let (first, last) = (index == 0, index + 1 == passes.len());
                self.run(
                    encoder,
                    purpose,
                    timers.filter(|_| first || last).map(|timers| timers.compute(passes[0], first, last)),
                );
            }
        }
    }

    fn run(
        self,
        encoder: &mut wgpu::CommandEncoder,
        purpose: Purpose,
        timestamp_writes: Option<wgpu::ComputePassTimestampWrites>,
    ) {
        let Self { shared, buffers, plan } = self;
        let (label, zeroed): (_, &[_]) = match purpose {
            Purpose::Measure => ("pelage measure coats", &[]),
            Purpose::Cull => ("pelage cull", &[&buffers.tally, &buffers.batches]),
            Purpose::Graze => ("pelage graze", &[&buffers.masks]),
            Purpose::Budget => ("pelage budget", &[&buffers.survey]),
        };
        zeroed.iter().for_each(|buffer| encoder.clear_buffer(buffer, 0, None));
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes });
        for (index, bind_group) in
            plan.bindings.stages.iter().filter(|&&(index, _)| STAGES[index].purpose == purpose)
        {
            pass.set_pipeline(
                shared.stage(*index, plan.outer.kind == Kind::Plain && !plan.outer.features.riders),
            );
            pass.set_bind_group(0, bind_group, &[]);
            if shared.binds_hooks(*index) {
                pass.set_bind_group(1, plan.hook_bindings.as_ref(), &plan.hook_offsets);
            }
            match STAGES[*index].size {
                Size::PerCreature => pass.dispatch_workgroups(plan.creatures.div_ceil(gpu::GROUP_SIZE), 1, 1),
                Size::GroupPerCoat => pass.dispatch_workgroups(plan.coats, 1, 1),
                Size::Groups(count) => pass.dispatch_workgroups(count, 1, 1),
                Size::Indirect(offset) => pass.dispatch_workgroups_indirect(&buffers.tally, offset as u64),
            }
        }
    }

    fn bind_hooks(self, pass: &mut wgpu::RenderPass, output: Output) {
        if self.shared.draw_binds_hooks(output) {
            pass.set_bind_group(1, self.plan.hook_bindings.as_ref(), &self.plan.hook_offsets);
        }
    }

    /// All that writes depth.
    pub fn draw_opaque(self, pass: &mut wgpu::RenderPass, output: Output) {
        self.draw_batches(pass, output);
        if self.shared.edges == Edges::Opaque {
            self.draw_outer_shells(pass, output);
        }
    }

    pub fn draw_batches(self, pass: &mut wgpu::RenderPass, output: Output) {
        self.bind_hooks(pass, output);
        pass.set_vertex_buffer(0, self.plan.vertices.slice(..));
        pass.set_index_buffer(self.plan.indices.slice(..), wgpu::IndexFormat::Uint32);
        for draws in self.plan.draws.chunk_by(|a, b| a.variant == b.variant) {
            pass.set_pipeline(&self.shared.pipeline(draws[0].variant, output, self.plan.fog));
            for draw in draws {
                pass.set_bind_group(0, &self.plan.bindings.draw, &[draw.offset]);
                let arguments = u64::from(draw.offset) + offset_of!(gpu::Batch, index_count) as u64;
                pass.draw_indexed_indirect(&self.buffers.batches, arguments);
            }
        }
    }

    pub fn draw_outer_shells(self, pass: &mut wgpu::RenderPass, output: Output) {
        if self.plan.has_outer_shells {
            self.bind_hooks(pass, output);
            pass.set_pipeline(&self.shared.pipeline(self.plan.outer, output, self.plan.fog));
            pass.set_bind_group(0, &self.plan.bindings.draw, &[0]);
            pass.set_index_buffer(self.buffers.stream.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed_indirect(&self.buffers.tally, offset_of!(gpu::Tally, outer_draw) as u64);
        }
    }
}
