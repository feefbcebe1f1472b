//! One camera's frame: the compute pass that culls, and the draws that follow.

use std::mem::offset_of;

use super::buffers::{Bindings, Buffers};
use super::counters::PendingCounters;
use super::draws::{BATCHES_PER_LEVEL, Draw, draws};
use super::renderer::State;
use super::stages::{BATCHING, STAGES, Size};
use super::uniform::uniform;
use super::{Camera, Environment, Method, Renderer, Settings, gpu};
use crate::crowd::array::largest_binding;
use crate::error::within_limit;
use crate::{Crowd, Result};

/// Draws a [`Crowd`] for one camera. Keep it from frame to frame, and use one for each camera in a submit.
///
/// Each frame, call [`prepare`](Self::prepare); then, in a pass of your own,
/// [`draw_opaque`](Self::draw_opaque) and [`draw_blended`](Self::draw_blended).
pub struct View {
    /// How fur is drawn, from the next `prepare` on.
    pub settings: Settings,
    /// Light and wind, from the next `prepare` on.
    pub environment: Environment,
    renderer: Renderer,
    buffers: Buffers,
    frame: Option<Frame>,
}

/// What the last `prepare` left for the draws.
struct Frame {
    has_outer_shells: bool,
    draws: Vec<Draw>,
    creatures: u32,
    bindings: Bindings,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
}

impl View {
    /// A view with the default settings and environment.
    pub fn new(renderer: &Renderer) -> Self {
        Self {
            settings: Settings::default(),
            environment: Environment::default(),
            renderer: renderer.clone(),
            buffers: Buffers::new(&renderer.0.device),
            frame: None,
        }
    }

    /// Sends the crowd's edits to the GPU, and records the compute pass that culls it and picks its detail.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        crowd: &mut Crowd,
        camera: &Camera,
    ) -> Result<()> {
        let shared = &*self.renderer.0;
        let method = self.settings.method;
        let mut view = uniform(shared.target, camera, &self.environment, &self.settings)?;
        view.creature_count = crowd.creature_count() as u32;
        view.batch_count = BATCHES_PER_LEVEL * crowd.arrays.levels.len() as u32;

        let room = largest_binding(&shared.device) as usize;
        within_limit("outer_triangles", view.triangle_room as usize, room / size_of::<[u32; 3]>())?;
        let mut entries_each = 1;
        if method.uses_plain_shells() {
            // A plain shell is an entry of its own, so a vast crowd gets fewer.
            let entries = (room / size_of::<gpu::Entry>() - gpu::MAX_NEAR) / crowd.creature_count().max(1);
            view.most_shells = view.most_shells.min((entries as u32).saturating_sub(1));
            entries_each += view.most_shells;
        }
        crowd.upload();
        self.buffers.reserve(&shared.device, &view, entries_each);
        shared.queue.write_buffer(&self.buffers.uniform, 0, &view.bytes());

        let frame = Frame {
            has_outer_shells: method == Method::Adaptive && view.most_shells > 0,
            draws: draws(crowd, method, view.mirrored != 0),
            creatures: view.creature_count,
            bindings: self.buffers.bind(shared, &crowd.arrays),
            vertices: crowd.arrays.vertices.buffer.clone(),
            indices: crowd.arrays.indices.buffer.clone(),
        };
        self.cull(encoder, &frame);
        self.frame = Some(frame);
        Ok(())
    }

    fn cull(&self, encoder: &mut wgpu::CommandEncoder, frame: &Frame) {
        encoder.clear_buffer(&self.buffers.tally, 0, None);
        encoder.clear_buffer(&self.buffers.batches, 0, None);
        if frame.has_outer_shells {
            encoder.clear_buffer(&self.buffers.masks, 0, None);
        }
        let descriptor = wgpu::ComputePassDescriptor { label: Some("pelage cull"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        for i in 0..if frame.has_outer_shells { STAGES.len() } else { BATCHING } {
            pass.set_pipeline(&self.renderer.0.stages[i]);
            pass.set_bind_group(0, &frame.bindings.stages[i], &[]);
            match STAGES[i].size {
                Size::PerCreature => {
                    pass.dispatch_workgroups(frame.creatures.div_ceil(gpu::GROUP_SIZE), 1, 1)
                }
                Size::Groups(count) => pass.dispatch_workgroups(count, 1, 1),
                Size::Indirect(offset) => {
                    pass.dispatch_workgroups_indirect(&self.buffers.tally, offset as u64)
                }
            }
        }
    }

    /// Draws bodies and the solid part of the coat, with depth. Before any `prepare`, it draws nothing.
    ///
    /// Like `draw_blended`, it changes the pass's pipeline, bind group 0, vertex buffer 0 and index buffer.
    pub fn draw_opaque(&self, pass: &mut wgpu::RenderPass) {
        let Some(frame) = &self.frame else { return };
        pass.set_vertex_buffer(0, frame.vertices.slice(..));
        pass.set_index_buffer(frame.indices.slice(..), wgpu::IndexFormat::Uint32);
        for draw in &frame.draws {
            pass.set_pipeline(self.renderer.0.pipeline(draw.state));
            pass.set_bind_group(0, &frame.bindings.draw, &[draw.offset]);
            let arguments = u64::from(draw.offset) + offset_of!(gpu::Batch, index_count) as u64;
            pass.draw_indexed_indirect(&self.buffers.batches, arguments);
        }
    }

    /// Blends the soft outlines, testing depth but not writing it. Call it after all that is opaque, sky included.
    pub fn draw_blended(&self, pass: &mut wgpu::RenderPass) {
        let Some(frame) = self.frame.as_ref().filter(|frame| frame.has_outer_shells) else { return };
        pass.set_pipeline(self.renderer.0.pipeline(State::OuterShells));
        pass.set_bind_group(0, &frame.bindings.draw, &[0]);
        pass.set_index_buffer(self.buffers.stream.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed_indirect(&self.buffers.tally, offset_of!(gpu::Tally, outer_draw) as u64);
    }

    /// Records a copy of what the last `prepare` decided, to be read once the GPU gets there.
    pub fn read_counters(&self, encoder: &mut wgpu::CommandEncoder) -> PendingCounters {
        let (draws, blended) =
            self.frame.as_ref().map_or((&[][..], false), |frame| (&frame.draws, frame.has_outer_shells));
        PendingCounters::record(&self.renderer.0.device, encoder, &self.buffers, draws.to_vec(), blended)
    }
}
