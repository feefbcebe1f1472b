//! What a host calls each frame, for one camera.

mod prepare;

use glam::{UVec2, Vec2};

use self::prepare::{Depth, HalfDone};
use super::buffers::Buffers;
use super::counters::PendingCounters;
use super::history::History;
use super::pipelines::Output;
use super::plan::{EARLY, Frame, LATE, Plan};
use super::profile::Profiler;
use super::pyramid::check_depth;
use super::{Camera, DebugView, Edges, Environment, Measure, Pass, Renderer, Report, Settings};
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
    /// As of the last `prepare`.
    debug_view: Option<DebugView>,
    culled_for: Option<Camera>,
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

    /// The second half. It lists the rest, but for those that `depth` hides. Draw them with
    /// [`draw_late`](Self::draw_late).
    pub fn prepare_late(&mut self, encoder: &mut wgpu::CommandEncoder, depth: &wgpu::Texture) -> Result<()> {
        let (Some(plan), Some(HalfDone { occludes, frozen, corner })) = (&mut self.plan, self.half_done)
        else {
            return Err(Error::Invalid("prepare_late must follow prepare_early".into()));
        };
        let shared = &*self.renderer.0;
        check_depth(depth, shared.target, corner, plan.size)?;
        if occludes {
            plan.lists.end = LATE + 1;
            let depth = (!frozen).then(|| self.buffers.pyramid.bind(shared, depth, plan.size));
            self.frame().iter().for_each(|frame| frame.occlude(encoder, depth.as_ref()));
        }
        self.finish(encoder);
        Ok(())
    }

    /// Makes the next frame's motion vectors zero. Call it when the camera cuts.
    pub fn cut(&mut self) {
        self.history.forget();
    }

    fn frame(&self) -> Option<Frame<'_>> {
        let (shared, timers) = (&self.renderer.0, self.profiler.timers());
        Some(Frame { shared, buffers: &self.buffers, plan: self.plan.as_ref()?, timers })
    }

    /// All that writes depth, from one list on.
    fn draw_solid(&self, pass: &mut wgpu::RenderPass, output: Output, first_list: u32) {
        let Some(frame) = self.frame() else { return };
        frame.draw_batches(pass, output, frame.plan.lists.start.max(first_list)..frame.plan.lists.end);
        if frame.shared.edges == Edges::Opaque && self.half_done.is_none() {
            frame.draw_outer_shells(pass, output);
        }
    }

    fn prepass_output(&self) -> Output {
        self.renderer.0.target.motion.map_or(Output::Depth, |_| Output::Motion)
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
        self.draw_solid(pass, self.prepass_output(), EARLY);
    }

    /// Draws bodies and the solid part of the coat, with depth. Before any `prepare`, it draws nothing.
    ///
    /// Like `draw_blended`, it changes the pass's pipeline, bind groups 0 and 1, vertex buffer 0 and index buffer.
    pub fn draw_opaque(&self, pass: &mut wgpu::RenderPass) {
        puffin::profile_scope!("pelage draw opaque");
        self.draw_solid(pass, self.output_of(self.debug_view), EARLY);
    }

    /// The part of `draw_opaque` that [`prepare_late`](Self::prepare_late) added.
    pub fn draw_late(&self, pass: &mut wgpu::RenderPass) {
        self.draw_solid(pass, self.output_of(self.debug_view), LATE);
    }

    /// The same part of `draw_prepass`.
    pub fn draw_late_prepass(&self, pass: &mut wgpu::RenderPass) {
        self.draw_solid(pass, self.prepass_output(), LATE);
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
