//! The scene's picture. A frame is culled first, and drawn only once its counters have come back.
//!
//! That costs a frame of delay and no waiting. In return, a frame that would hang the window or trip the
//! driver's watchdog, such as `reference` on a big herd, is known before it reaches the GPU.

use anyhow::Result;
use glam::UVec2;
use pelage::{Counters, PendingCounters};

use crate::{Canvas, Gpu, Stage};

/// Triangles that take a few seconds to draw in software. The limit for a GPU is an estimate.
const SOFTWARE_LIMIT: u64 = 12_000_000;
const HARDWARE_LIMIT: u64 = 400_000_000;

/// The last frame that was drawn, and the next one on its way.
pub struct Picture {
    /// The most triangles that a frame may have.
    pub limit: u64,
    /// Of the last frame that came back, drawn or not.
    pub counters: Counters,
    culled: Option<(PendingCounters, UVec2)>,
    canvas: Option<(Canvas, UVec2)>,
}

impl Picture {
    /// No picture yet, and a limit that suits the device.
    pub fn new(gpu: &Gpu) -> Self {
        let software = gpu.device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        let limit = if software { SOFTWARE_LIMIT } else { HARDWARE_LIMIT };
        Self { limit, counters: Counters::default(), culled: None, canvas: None }
    }

    /// What was last drawn.
    pub fn canvas(&self) -> Option<&Canvas> {
        self.canvas.as_ref().map(|(canvas, _)| canvas)
    }

    /// Whether the last frame was left undrawn.
    pub fn is_too_heavy(&self) -> bool {
        self.counters.triangles > self.limit
    }

    /// Starts a frame of `size` pixels at `time` seconds, unless one is on its way.
    pub fn cull(&mut self, gpu: &Gpu, stage: &mut Stage, size: UVec2, time: f32) -> Result<()> {
        if self.culled.is_some() {
            return Ok(());
        }
        {
            puffin::profile_scope!("animate");
            stage.animate(time)?;
        }
        puffin::profile_scope!("cull");
        let (camera, mut encoder) = (stage.camera(size)?, gpu.encoder());
        stage.view.prepare(&mut encoder, &mut stage.crowd, &camera)?;
        self.culled = Some((stage.view.read_counters(&mut encoder), size));
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// Draws the frame that was started, if it has come back and is within the limit. Says if it came back.
    pub fn draw(&mut self, gpu: &Gpu, stage: &Stage) -> Result<bool> {
        puffin::profile_scope!("draw");
        gpu.device.poll(wgpu::PollType::Poll)?;
        let back = self.culled.as_ref().and_then(|(pending, size)| Some((pending.get()?, *size)));
        let Some((counters, size)) = back else { return Ok(false) };
        (self.counters, self.culled) = (counters, None);
        if !self.is_too_heavy() {
            let mut encoder = gpu.encoder();
            self.resized(gpu, size)?.draw(&mut encoder, &stage.view, stage.scene.stage.background);
            gpu.queue.submit([encoder.finish()]);
        }
        Ok(true)
    }

    fn resized(&mut self, gpu: &Gpu, size: UVec2) -> Result<&Canvas> {
        let fitting = self.canvas.take().filter(|&(_, old)| old == size);
        let canvas = fitting.map_or_else(|| Canvas::new(gpu, size), |(canvas, _)| Ok(canvas))?;
        Ok(&self.canvas.insert((canvas, size)).0)
    }
}
