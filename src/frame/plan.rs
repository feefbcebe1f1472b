//! One prepared frame, and the commands that cull and draw it.

use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;

use glam::UVec2;

use super::buffers::{Bindings, Buffers};
use super::draws::Draw;
use super::gpu;
use super::pipelines::{Output, Variant};
use super::profile::{Timed, Timers};
use super::renderer::Shared;
use super::stages::Purpose::{self, *};
use super::stages::{STAGES, Size};
use crate::coat::Kind;

/// The two lists of creatures. A frame without occlusion has only the first.
pub(super) const EARLY: u32 = 0;
pub(super) const LATE: u32 = 1;

pub(super) struct Plan {
    pub size: UVec2,
    pub creatures: u32,
    pub coats: u32,
    /// Fins and outer shells are one draw, and need all that any other does.
    pub outer: Variant,
    /// Those of one list.
    pub draws: Vec<Draw>,
    /// The lists that have been filled so far, and the bytes of each one's batches.
    pub lists: Range<u32>,
    pub list_bytes: u32,
    pub measures_coats: bool,
    pub has_budget: bool,
    pub has_outer_shells: bool,
    pub fog: bool,
    pub bindings: Arc<Bindings>,
    pub hook_bindings: Option<wgpu::BindGroup>,
    pub hook_offsets: Vec<u32>,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub crowd_bytes: u64,
}

impl Plan {
    /// `draw` in each of `lists`.
    pub fn in_lists(&self, draw: Draw, lists: Range<u32>) -> impl Iterator<Item = Draw> {
        lists.map(move |list| Draw { offset: draw.offset + list * self.list_bytes, ..draw })
    }
}

/// A plan, with what it needs to record commands.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub shared: &'a Shared,
    pub buffers: &'a Buffers,
    pub plan: &'a Plan,
    pub timers: Option<&'a Timers>,
}

impl Frame<'_> {
    /// Picks every creature's detail, and then runs `listing`.
    pub fn cull(self, encoder: &mut wgpu::CommandEncoder, listing: &[Purpose]) {
        if self.plan.measures_coats {
            self.run(encoder, None, &[Measure], None);
        }
        if self.plan.has_budget {
            // It surveys the frame as the last one's detail would have it, and corrects that.
            self.run(encoder, Some(Timed::Budget), &[Cull, ListAll, Batch, Graze, Budget], None);
        } else {
            encoder.clear_buffer(&self.buffers.steering, 0, None);
        }
        self.run(encoder, Some(Timed::Cull), &[&[Cull], listing].concat(), None);
    }

    /// Fills the late list. Without `depth`, each creature stays as hidden as it last was.
    pub fn occlude(self, encoder: &mut wgpu::CommandEncoder, depth: Option<&wgpu::BindGroup>) {
        let purposes: &[_] = if depth.is_some() { &[Occlude, ListLate, Batch] } else { &[ListLate, Batch] };
        self.run(encoder, Some(Timed::Occlusion), purposes, depth);
    }

    pub fn graze(self, encoder: &mut wgpu::CommandEncoder) {
        if self.plan.has_outer_shells {
            self.run(encoder, Some(Timed::Graze), &[Graze], None);
        }
    }

    fn run(
        self,
        encoder: &mut wgpu::CommandEncoder,
        timed: Option<Timed>,
        purposes: &[Purpose],
        depth: Option<&wgpu::BindGroup>,
    ) {
        let Self { shared, buffers, plan, timers } = self;
        let Variant { kind, features, .. } = plan.outer;
        let zeroed = [
            (Cull, &buffers.tally),
            (Cull, &buffers.batches),
            (Graze, &buffers.masks),
            (Budget, &buffers.survey),
        ];
        for (_, buffer) in zeroed.into_iter().filter(|(purpose, _)| purposes.contains(purpose)) {
            encoder.clear_buffer(buffer, 0, None);
        }
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some(&format!("pelage {}", timed.map_or("measure coats", Timed::name))),
            timestamp_writes: timers.zip(timed).map(|(timers, timed)| timers.compute(timed)),
        });
        for (index, stage) in STAGES.iter().enumerate().filter(|(_, stage)| purposes.contains(&stage.purpose))
        {
            let pipeline = shared.stage(index, kind == Kind::Plain && !features.riders && !features.sheared);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, plan.bindings.stage(&shared.device, index, pipeline), &[]);
            if stage.purpose == Occlude {
                pass.set_bind_group(1, depth, &[]);
            } else if shared.binds_hooks(index) {
                pass.set_bind_group(1, plan.hook_bindings.as_ref(), &plan.hook_offsets);
            }
            match stage.size {
                Size::PerCreature => {
                    pass.dispatch_workgroups(plan.creatures.div_ceil(gpu::GROUP_SIZE).max(1), 1, 1)
                }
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

    pub fn draw_batches(self, pass: &mut wgpu::RenderPass, output: Output, lists: Range<u32>) {
        self.bind_hooks(pass, output);
        pass.set_vertex_buffer(0, self.plan.vertices.slice(..));
        pass.set_index_buffer(self.plan.indices.slice(..), wgpu::IndexFormat::Uint32);
        for draws in self.plan.draws.chunk_by(|a, b| a.variant == b.variant) {
            pass.set_pipeline(&self.shared.pipeline(draws[0].variant, output, self.plan.fog));
            for draw in draws.iter().flat_map(|&draw| self.plan.in_lists(draw, lists.clone())) {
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
