//! What a host calls each frame, for one camera.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::{UVec2, Vec2};

use super::buffers::Buffers;
use super::counters::PendingCounters;
use super::draws::{BATCHES_PER_KIND, draws};
use super::history::History;
use super::pipelines::{Output, State, Variant};
use super::plan::{Frame, Plan};
use super::profile::Profiler;
use super::pyramid::check_depth;
use super::stages::Purpose::{Batch, ListAll, ListEarly};
use super::uniform::uniform;
use super::{Camera, DebugView, Edges, Environment, Measure, Method, Pass, Renderer, Report, Settings, gpu};
use crate::coat::Kind;
use crate::crowd::Features;
use crate::error::{ensure, within_limit};
use crate::plumbing::largest_binding;
use crate::{Crowd, Error, Result};

/// Draws a [`Crowd`] for one camera. Keep it from frame to frame, and use one for each camera in a submit.
///
/// Each frame, call [`prepare`](Self::prepare); then, in a pass of your own,
/// [`draw_opaque`](Self::draw_opaque) and [`draw_blended`](Self::draw_blended).
pub struct View {
    /// How fur is drawn, from the next `prepare` on.
    pub settings: Settings,
    /// Light and wind, from the next `prepare` on.
    pub environment: Environment,
    /// Names its tracks in puffin. Give each view that you profile its own.
    pub name: String,
    /// The bind group of [`Hooks::layout`](crate::Hooks::layout), from the next `prepare` on.
    pub hook_bindings: Option<wgpu::BindGroup>,
    /// Its dynamic offsets, if it has any.
    pub hook_offsets: Vec<u32>,
    /// Shifts the picture right and down by this many pixels. Motion vectors and detail leave it out.
    pub jitter: Vec2,
    /// The viewport's top left pixel, in a depth texture that hides creatures.
    pub corner: UVec2,
    renderer: Renderer,
    history: History,
    buffers: Buffers,
    profiler: Profiler,
    plan: Option<Plan>,
    /// Until the frame is fully prepared.
    half_done: Option<HalfDone>,
    /// Whether `draw_prepass` and `draw_opaque` have drawn the early list, and so must now leave it out.
    drew_early: [AtomicBool; 2],
    /// As of the last `prepare`.
    debug_view: Option<DebugView>,
    culled_for: Option<Camera>,
}

#[derive(Clone, Copy)]
struct HalfDone {
    occludes: bool,
    /// The depth will not be that of the camera that is culled for.
    frozen: bool,
    corner: UVec2,
}

/// When a frame is given the host's depth.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Never,
    AtOnce,
    AfterEarlyDraws,
}

impl View {
    /// A view with the default settings and environment.
    pub fn new(renderer: &Renderer) -> Self {
        Self {
            settings: Settings::default(),
            environment: Environment::default(),
            name: "pelage".into(),
            hook_bindings: None,
            hook_offsets: Vec::new(),
            jitter: Vec2::ZERO,
            corner: UVec2::ZERO,
            history: History::default(),
            renderer: renderer.clone(),
            buffers: Buffers::new(&renderer.0.device),
            profiler: Profiler::default(),
            plan: None,
            half_done: None,
            drew_early: Default::default(),
            debug_view: None,
            culled_for: None,
        }
    }

    /// Sends the crowd's edits to the GPU, and records the compute passes that cull it and pick its detail.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        crowd: &mut Crowd,
        camera: &Camera,
    ) -> Result<()> {
        self.begin(encoder, crowd, camera, Depth::Never)?;
        self.finish(encoder);
        Ok(())
    }

    /// Like `prepare`, and leaves out the creatures that `depth` hides.
    ///
    /// It is this frame's depth attachment, in which you have drawn terrain and buildings with this camera.
    pub fn prepare_behind(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        crowd: &mut Crowd,
        camera: &Camera,
        depth: &wgpu::Texture,
    ) -> Result<()> {
        check_depth(depth, self.renderer.0.target, self.corner, camera.size)?;
        self.begin(encoder, crowd, camera, Depth::AtOnce)?;
        self.prepare_late(encoder, depth)
    }

    /// The first half of `prepare`, for creatures to hide each other too. It lists those that were seen in the
    /// last frame. Draw them, and then call [`prepare_late`](Self::prepare_late), or the rest will be missing.
    pub fn prepare_early(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        crowd: &mut Crowd,
        camera: &Camera,
    ) -> Result<()> {
        self.begin(encoder, crowd, camera, Depth::AfterEarlyDraws)
    }

    /// The second half. It lists the rest, but for those that `depth` hides. After it, `draw_opaque` and
    /// `draw_prepass` each leave out what they drew before it.
    pub fn prepare_late(&mut self, encoder: &mut wgpu::CommandEncoder, depth: &wgpu::Texture) -> Result<()> {
        let (Some(plan), Some(HalfDone { occludes, frozen, corner })) = (&mut self.plan, self.half_done)
        else {
            return Err(Error::Invalid("prepare_late must follow prepare_early".into()));
        };
        let shared = &*self.renderer.0;
        check_depth(depth, shared.target, corner, plan.size)?;
        if occludes {
            plan.lists.end = 2;
            let depth = (!frozen).then(|| self.buffers.pyramid.bind(shared, depth, plan.size));
            self.frame().iter().for_each(|frame| frame.occlude(encoder, depth.as_ref()));
        }
        self.finish(encoder);
        Ok(())
    }

    fn finish(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.half_done = None;
        self.frame().iter().for_each(|frame| frame.graze(encoder));
        if let (Some(plan), Some(DebugView::Overdraw)) = (&self.plan, self.debug_view) {
            let frame = Frame { shared: &self.renderer.0, buffers: &self.buffers, plan, timers: None };
            self.profiler.count_for_heat_map(encoder, frame);
        }
    }

    fn begin(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        crowd: &mut Crowd,
        camera: &Camera,
        depth: Depth,
    ) -> Result<()> {
        puffin::profile_scope!("pelage prepare", &self.name);
        let (shared, settings) = (&*self.renderer.0, self.effective_settings());
        let method = settings.method;
        let culled_for = self.culled_for.filter(|_| self.settings.freeze).unwrap_or(*camera);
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
            (false, _) => (0..1, &[ListAll, Batch]),
            (true, Depth::AtOnce) => (1..1, &[]),
            (true, _) => (0..1, &[ListEarly, Batch]),
        };
        self.buffers.reserve(&shared.device, &view, entries_each, 1 + u32::from(occludes));
        shared.queue.write_buffer(&self.buffers.cull_uniform, 0, &view.bytes());
        shared.queue.write_buffer(&self.buffers.draw_uniform, 0, &drawn.bytes());

        let kind = Kind::ALL[view.kinds as usize - 1];
        let draws = draws(crowd, method, &view);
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
        (self.plan, self.drew_early) = (Some(plan), Default::default());
        self.half_done = Some(HalfDone { occludes, frozen: culled_for != *camera, corner: self.corner });
        self.profiler.begin_frame();
        self.frame().iter().for_each(|frame| frame.cull(encoder, listing));
        Ok(())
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
        within_limit("outer_triangles", view.triangle_room as usize, room / size_of::<[u32; 3]>())?;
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

    /// Makes the next frame's motion vectors zero. Call it when the camera cuts.
    pub fn cut(&mut self) {
        self.history.forget();
    }

    fn frame(&self) -> Option<Frame<'_>> {
        let (shared, timers) = (&self.renderer.0, self.profiler.timers());
        Some(Frame { shared, buffers: &self.buffers, plan: self.plan.as_ref()?, timers })
    }

    /// All that writes depth, but for what this kind of pass has drawn already.
    fn draw_solid(&self, pass: &mut wgpu::RenderPass, output: Output, drew_early: &AtomicBool) {
        let Some(frame) = self.frame() else { return };
        let lists = frame.plan.lists.clone();
        if self.half_done.is_some() {
            drew_early.store(true, Ordering::Relaxed);
            return frame.draw_batches(pass, output, lists);
        }
        frame.draw_batches(
            pass,
            output,
            lists.start.max(drew_early.load(Ordering::Relaxed).into())..lists.end,
        );
        if frame.shared.edges == Edges::Opaque {
            frame.draw_outer_shells(pass, output);
        }
    }

    fn output_of(&self, debug_view: Option<DebugView>) -> Output {
        let plain = if self.renderer.0.target.is_shadow() { Output::Depth } else { Output::Picture };
        debug_view.map_or(plain, DebugView::output)
    }

    /// Writes the very depth that `draw_opaque` will, in a pass with no colour attachment or, if the target
    /// has [`motion`](crate::Target::motion), with just that one.
    ///
    /// A motion vector is the way from a point's last place to this one, in texture coordinates of the viewport.
    pub fn draw_prepass(&self, pass: &mut wgpu::RenderPass) {
        puffin::profile_scope!("pelage draw prepass");
        let output = self.renderer.0.target.motion.map_or(Output::Depth, |_| Output::Motion);
        self.draw_solid(pass, output, &self.drew_early[0]);
    }

    /// Draws bodies and the solid part of the coat, with depth. Before any `prepare`, it draws nothing.
    ///
    /// Like `draw_blended`, it changes the pass's pipeline, bind groups 0 and 1, vertex buffer 0 and index buffer.
    pub fn draw_opaque(&self, pass: &mut wgpu::RenderPass) {
        puffin::profile_scope!("pelage draw opaque");
        self.draw_solid(pass, self.output_of(self.debug_view), &self.drew_early[1]);
    }

    /// Blends the soft outlines, testing depth but not writing it. Call it after all that is opaque, sky included.
    pub fn draw_blended(&self, pass: &mut wgpu::RenderPass) {
        puffin::profile_scope!("pelage draw blended");
        if let Some(frame) = self.frame().filter(|frame| frame.shared.edges != Edges::Opaque) {
            frame.draw_outer_shells(pass, self.output_of(self.debug_view));
        }
        if self.debug_view == Some(DebugView::Overdraw) {
            self.profiler.draw_heat_map(pass);
        }
    }

    /// Records a copy of what the last `prepare` decided, to be read once the GPU gets there.
    pub fn read_counters(&self, encoder: &mut wgpu::CommandEncoder) -> PendingCounters {
        PendingCounters::record(&self.renderer.0.device, encoder, &self.buffers, self.plan.as_ref())
    }

    /// Measures this frame, and sends earlier frames' figures to puffin as they arrive. Call it after your
    /// passes. It never blocks, and a view that it is not called on pays nothing.
    ///
    /// GPU times start with the next frame, and need a device with [`wgpu::Features::TIMESTAMP_QUERY`].
    pub fn profile(&mut self, encoder: &mut wgpu::CommandEncoder, measure: Measure) {
        puffin::profile_scope!("pelage profile");
        self.profiler.collect(&self.name);
        if let Some(plan) = &self.plan {
            self.profiler.measure(
                encoder,
                Frame { shared: &self.renderer.0, buffers: &self.buffers, plan, timers: None },
                measure,
            );
        }
    }

    /// For the descriptor of the pass that you draw in, after `prepare`: a pass can be timed only as a whole.
    /// It is `None` unless the view is being [profiled](Self::profile).
    pub fn timestamp_writes(&self, pass: Pass) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        Some(self.profiler.timers()?.render(pass))
    }

    /// The newest figures from [`profile`](Self::profile). Any that have just arrived go to puffin too.
    pub fn report(&mut self) -> Option<&Report> {
        self.profiler.collect(&self.name)
    }
}
