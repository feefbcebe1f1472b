//! `pelage profile`: measures a stage's frames without a window.

mod summary;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use glam::UVec2;
use image::RgbImage;
use indicatif::ProgressBar;
use pelage::{Budget, Camera, DebugView, Measure, Report};
use puffin::{GlobalFrameView, GlobalProfiler};
pub use summary::Summary;

use crate::render::{FRAME_STEP, draw};
use crate::{Canvas, Gpu, Stage, legend};

/// Frames that a budget gets to settle in before any is measured.
const SETTLING_FRAMES: u32 = 30;

/// All that a run found.
pub struct Profile {
    /// The figures.
    pub summary: Summary,
    heat_map: RgbImage,
    capture: GlobalFrameView,
}

impl Profile {
    /// Writes report.json, overdraw.png and capture.puffin.
    pub fn save(&self, folder: &Path) -> Result<()> {
        std::fs::write(folder.join("report.json"), serde_json::to_string_pretty(&self.summary)? + "\n")?;
        self.heat_map.save(folder.join("overdraw.png"))?;
        let mut capture = Vec::new();
        self.capture.lock().write(&mut capture)?;
        Ok(std::fs::write(folder.join("capture.puffin"), capture)?)
    }
}

/// Measures `frames` frames, of which the last is at `end` seconds. It turns puffin's scopes on.
pub fn measure(
    gpu: &Gpu,
    stage: &mut Stage,
    size: UVec2,
    end: f32,
    frames: u32,
    progress: &ProgressBar,
) -> Result<Profile> {
    let (camera, canvas) = (stage.camera(size)?, Canvas::new(gpu, size)?);
    let time = |frames_left: u32| end - frames_left as f32 * FRAME_STEP;
    progress.set_length(u64::from(frames) + 2);

    // The first frame compiles pipelines, and has no timers.
    stage.animate(time(frames))?;
    for _ in 0..if stage.view.settings.budget == Budget::default() { 1 } else { SETTLING_FRAMES } {
        draw(gpu, stage, &canvas, &camera)?;
    }
    count(gpu, stage)?;
    progress.inc(1);

    let capture = GlobalFrameView::default();
    capture.lock().set_max_recent(frames as usize);
    puffin::set_scopes_on(true);
    let mut measured = Vec::new();
    for frames_left in (0..frames).rev() {
        let start = Instant::now();
        plain_frame(gpu, stage, &canvas, &camera, time(frames_left))?;
        measured.push((start.elapsed(), count(gpu, stage)?));
        GlobalProfiler::lock().new_frame();
        progress.inc(1);
    }
    puffin::set_scopes_on(false);

    let shown = stage.view.settings.debug_view.replace(DebugView::Overdraw);
    draw(gpu, stage, &canvas, &camera)?;
    stage.view.settings.debug_view = shown;
    let mut heat_map = canvas.read(gpu)?;
    legend::paint(&mut heat_map, DebugView::Overdraw);
    Ok(Profile { summary: Summary::new(gpu, stage, size, &measured)?, heat_map, capture })
}

/// The frame as a host would draw it. It ends before any counting starts, so that its time is honest.
fn plain_frame(gpu: &Gpu, stage: &mut Stage, canvas: &Canvas, camera: &Camera, time: f32) -> Result<()> {
    puffin::profile_scope!("frame");
    stage.animate(time)?;
    draw(gpu, stage, canvas, camera)
}

fn count(gpu: &Gpu, stage: &mut Stage) -> Result<Report> {
    puffin::profile_scope!("count overdraw");
    let mut encoder = gpu.encoder();
    stage.view.profile(&mut encoder, Measure::Overdraw);
    gpu.finish(encoder)?;
    stage.view.report().cloned().context("the GPU did not return its figures")
}
