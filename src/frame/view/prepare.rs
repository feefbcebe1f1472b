//! Checks what a view was given, plans its frame, and records the compute passes.

use glam::{UVec2, Vec2};

use super::View;
use crate::coat::Kind;
use crate::crowd::Features;
use crate::error::{ensure, within_limit};
use crate::frame::draws::{BATCHES_PER_KIND, draws};
use crate::frame::pipelines::{State, Variant};
use crate::frame::plan::{EARLY, Frame, LATE, Plan};
use crate::frame::stages::Purpose::{Batch, ListAll, ListEarly};
use crate::frame::uniform::uniform;
use crate::frame::{Camera, DebugView, Edges, Environment, Method, Settings, gpu};
use crate::plumbing::largest_binding;
use crate::{Crowd, Result};

#[derive(Clone, Copy)]
pub(super) struct HalfDone {
    pub occludes: bool,
    /// The depth will not be that of the camera that is culled for.
    pub frozen: bool,
    pub corner: UVec2,
}

/// When a frame is given the host's depth.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    Never,
    AtOnce,
    AfterEarlyDraws,
}

impl View {
    pub(super) fn begin(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        crowd: &mut Crowd,
        camera: &Camera,
        depth: Depth,
    ) -> Result<()> {
        puffin::profile_scope!("pelage prepare", &self.name);
        let (shared, settings) = (&*self.renderer.0, self.effective_settings());
        let method = settings.method;
        let culled_for = self.culled_for.filter(|_| self.settings.freeze_culling).unwrap_or(*camera);
        let (mut view, entries_each) = self.uniform(&culled_for, crowd)?;
        let mut drawn = if culled_for == *camera { view.clone() } else { self.uniform(camera, crowd)?.0 };
        let needs_hooks = shared.draw_binds_hooks(self.output_of(settings.debug_view));
        ensure!(
            !needs_hooks || self.hook_bindings.is_some(),
            "the hooks have a layout, so the view needs hook_bindings"
        );
        let heat_map = settings.debug_view == Some(DebugView::Overdraw);
        ensure!(
            !heat_map || shared.target.takes_floats(),
            "the heat map cannot be drawn to an integer format"
        );
        self.history.advance(&mut drawn, crowd.show());
        if shared.edges == Edges::Opaque && !shared.target.is_shadow() {
            let (shells, dither) = self.history.shifts();
            view.shell_shift = if self.settings.shell_shift { shells } else { 0.0 };
            (drawn.shell_shift, drawn.dither_shift) = (view.shell_shift, dither);
        }
        let occludes = depth != Depth::Never
            && settings.culling
            && settings.occlusion
            && !method.uses_plain_shells()
            && !shared.target.is_biased_to_eye();
        let (lists, listing): (_, &[_]) = match (occludes, depth) {
            (false, _) => (EARLY..LATE, &[ListAll, Batch]),
            (true, Depth::AtOnce) => (LATE..LATE, &[]),
            (true, _) => (EARLY..LATE, &[ListEarly, Batch]),
        };
        self.buffers.reserve(&shared.device, &view, entries_each, 1 + u32::from(occludes));
        shared.queue.write_buffer(&self.buffers.cull_uniform, 0, &view.bytes());
        shared.queue.write_buffer(&self.buffers.draw_uniform, 0, &drawn.bytes());

        let kind = Kind::ALL[view.kinds as usize - 1];
        let Environment { water_level, rain, .. } = self.environment;
        let wet = shared.sources.water.is_some()
            || water_level.is_finite()
            || rain > 0.0
            || crowd.wet_creatures > 0;
        let all = Features {
            wet: wet && !shared.target.is_shadow(),
            sheared: crowd.sheared_creatures > 0,
            ..Features::default()
        };
        let draws = draws(crowd, method, &view, all);
        let features =
            draws.iter().fold(Default::default(), |all: Features, draw| all | draw.variant.features);
        let plan = Plan {
            size: camera.size,
            creatures: view.creature_count,
            coats: crowd.arrays.coats.len() as u32,
            outer: Variant::new(State::OuterShells, kind, features),
            draws,
            lists,
            list_bytes: view.batch_count * size_of::<gpu::Batch>() as u32,
            measures_coats: method == Method::Adaptive && kind > Kind::Plain,
            has_budget: view.fragment_budget > 0.0 || view.triangle_budget > 0.0,
            has_outer_shells: method == Method::Adaptive && view.most_shells > 0,
            fog: view.fog_density > 0.0,
            bindings: self.buffers.bind(shared, &crowd.arrays),
            hook_bindings: self.hook_bindings.clone(),
            hook_offsets: self.hook_offsets.clone(),
            vertices: crowd.arrays.vertices.buffer.clone(),
            indices: crowd.arrays.indices.buffer.clone(),
            crowd_bytes: crowd.gpu_bytes(),
        };
        (self.culled_for, self.debug_view) = (Some(culled_for), settings.debug_view);
        self.plan = Some(plan);
        self.half_done = Some(HalfDone { occludes, frozen: culled_for != *camera, corner: self.corner });
        self.profiler.begin_frame();
        self.frame().iter().for_each(|frame| frame.cull(encoder, listing));
        Ok(())
    }

    pub(super) fn finish(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.half_done = None;
        self.frame().iter().for_each(|frame| frame.graze(encoder));
        if let (Some(plan), Some(DebugView::Overdraw)) = (&self.plan, self.debug_view) {
            let frame = Frame { shared: &self.renderer.0, buffers: &self.buffers, plan, timers: None };
            self.profiler.count_for_heat_map(encoder, frame);
        }
    }

    /// The shaders' view of a camera and a crowd, and the most entries that one creature can need.
    fn uniform(&self, camera: &Camera, crowd: &Crowd) -> Result<(gpu::View, u32)> {
        let (shared, settings) = (&self.renderer.0, self.effective_settings());
        let mut view = uniform(shared.target, camera, &self.environment, &settings)?;
        ensure!(self.jitter.is_finite(), "jitter must be finite, not {}", self.jitter);
        view.jitter = self.jitter * Vec2::new(2.0, -2.0) / view.size;
        view.corner = self.corner;
        view.deform_margin = shared.deform_margin;
        view.creature_count = crowd.creature_count() as u32;
        view.kinds = if settings.method == Method::Bare { 1 } else { crowd.richest_kind() as u32 + 1 };
        view.batch_count = BATCHES_PER_KIND * view.kinds * crowd.arrays.levels.len() as u32;

        let room = largest_binding(&shared.device) as usize;
        within_limit("max_outer_triangles", view.triangle_room as usize, room / size_of::<[u32; 3]>())?;
        if !settings.method.uses_plain_shells() {
            return Ok((view, 1));
        }
        // A plain shell is an entry of its own, so a vast crowd gets fewer.
        let entries = (room / size_of::<gpu::Entry>() - gpu::MAX_NEAR) / crowd.creature_count().max(1);
        let entries_each = (1 + view.most_shells).min(entries as u32);
        Ok((gpu::View { most_shells: entries_each.saturating_sub(1), ..view }, entries_each))
    }

    /// Only bodies cast shadows.
    fn effective_settings(&self) -> Settings {
        let shadow = Settings { method: Method::Bare, debug_view: None, ..self.settings };
        if self.renderer.0.target.is_shadow() { shadow } else { self.settings }
    }
}
