//! The scene's picture. A frame is culled first, and drawn only once its counters have come back.
//!
//! That costs a frame of delay and no waiting. In return, a frame that would hang the window or trip the
//! driver's watchdog, such as `reference` on a big herd, is known before it reaches the GPU.

use anyhow::Result;
use glam::UVec2;
use pelage::{Counters, DebugView, GpuTimes, Measure, Method, Overdraw, PendingCounters};

use crate::{Canvas, Gpu, Stage};

/// Triangles that take a few seconds to draw in software. The limit for a GPU is an estimate.
const SOFTWARE_LIMIT: u64 = 12_000_000;
const HARDWARE_LIMIT: u64 = 400_000_000;
/// Counting draws the frame again for each species, so it is done only once in this many frames.
const COUNTING_PERIOD: u32 = 8;

/// The last frame that was drawn, and the next one on its way.
pub struct Picture {
    /// The most triangles that a frame may have.
    pub limit: u64,
    /// Of the last frame that came back, drawn or not.
    pub counters: Counters,
    /// Whether to count overdraw now and then.
    pub counting: bool,
    /// The latest count, while `counting` is on.
    pub overdraw: Option<Overdraw>,
    /// The latest times.
    pub times: GpuTimes,
    frames: u32,
    /// Known before the frame is drawn, and so without those that occlusion lists late.
    culled_triangles: u64,
    /// Of the last frame that was culled.
    method: Method,
    culled: Option<(PendingCounters, UVec2)>,
    canvas: Option<(Canvas, UVec2)>,
}

impl Picture {
    /// No picture yet, and a limit that suits the device.
    pub fn new(gpu: &Gpu) -> Self {
        let software = gpu.device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        let limit = if software { SOFTWARE_LIMIT } else { HARDWARE_LIMIT };
        Self {
            limit,
            counters: Counters::default(),
            counting: true,
            overdraw: None,
            times: GpuTimes::default(),
            frames: 0,
            culled_triangles: 0,
            method: Method::default(),
            culled: None,
            canvas: None,
        }
    }

    /// What was last drawn.
    pub fn canvas(&self) -> Option<&Canvas> {
        self.canvas.as_ref().map(|(canvas, _)| canvas)
    }

    /// Whether the last frame was left undrawn.
    pub fn is_too_heavy(&self) -> bool {
        self.culled_triangles > self.limit
    }

    /// Whether a frame has been culled, and waits to be drawn.
    pub fn is_on_its_way(&self) -> bool {
        self.culled.is_some()
    }

    /// Starts a frame of `size` pixels at `time` seconds, unless one is on its way.
    pub fn cull(&mut self, gpu: &Gpu, stage: &mut Stage, size: UVec2, time: f32) -> Result<()> {
        if self.is_on_its_way() {
            return Ok(());
        }
        stage.animate(time)?;
        puffin::profile_scope!("cull");
        let (camera, mut encoder) = (stage.camera(size)?, gpu.encoder());
        // The heat map is drawn by `prepare` itself, so it waits until a frame is known to be light enough.
        let settings = stage.view.settings;
        if self.is_too_heavy() || std::mem::replace(&mut self.method, settings.method) != settings.method {
            stage.view.settings.debug_view.take_if(|view| *view == DebugView::Overdraw);
        }
        let prepared = stage.prepare(&mut encoder, &camera);
        stage.view.settings = settings;
        prepared?;
        self.culled = Some((stage.view.read_counters(&mut encoder), size));
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// Draws the frame that was started, if it has come back and is within the limit. Says if it came back.
    pub fn draw(&mut self, gpu: &Gpu, stage: &mut Stage) -> Result<bool> {
        puffin::profile_scope!("draw");
        gpu.device.poll(wgpu::PollType::Poll)?;
        let back = self.culled.as_ref().and_then(|(pending, size)| Some((pending.get()?, *size)));
        let Some((counters, size)) = back else { return Ok(false) };
        (self.culled_triangles, self.culled) = (counters.triangles, None);
        if self.is_too_heavy() {
            self.counters = counters;
        } else {
            let mut encoder = gpu.encoder();
            stage.draw(&mut encoder, self.resized(gpu, size)?)?;
            self.measure(&mut encoder, stage);
            gpu.queue.submit([encoder.finish()]);
        }
        Ok(true)
    }

    fn measure(&mut self, encoder: &mut wgpu::CommandEncoder, stage: &mut Stage) {
        if let Some(report) = stage.view.report() {
            (self.counters, self.times) = (report.counters.clone(), report.times.clone());
            self.overdraw = report.overdraw.clone().or(self.overdraw.take()).filter(|_| self.counting);
        }
        let count = self.counting && self.frames.is_multiple_of(COUNTING_PERIOD);
        stage.view.profile(encoder, if count { Measure::Overdraw } else { Measure::Times });
        self.frames = self.frames.wrapping_add(1);
    }

    fn resized(&mut self, gpu: &Gpu, size: UVec2) -> Result<&Canvas> {
        let fitting = self.canvas.take().filter(|&(_, old)| old == size);
        let canvas = fitting.map_or_else(|| Canvas::new(gpu, size), |(canvas, _)| Ok(canvas))?;
        Ok(&self.canvas.insert((canvas, size)).0)
    }
}
