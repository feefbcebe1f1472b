//! Times frames side by side.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use pelage::glam::UVec2;
use pelage::{Camera, Measure};
use pelage_cli::render::{FRAME_STEP, draw, median_ms};
use pelage_cli::scene::Scene;
use pelage_cli::{Canvas, Gpu, Stage};

pub const SIZE: UVec2 = UVec2::new(1280, 720);
/// An entrant draws up to the second of these many frames, and no more than the first once it has had its time.
const FRAMES: [usize; 2] = [3, 60];
const TIME_EACH: Duration = Duration::from_millis(1500);

/// Draws one frame, and waits for it.
pub type Frame = Box<dyn Fn(&Gpu, &mut Stage, &Canvas, &Camera) -> Result<()>>;

pub struct Entrant {
    name: String,
    pub stage: Stage,
    pub frame: Frame,
    canvas: Canvas,
    camera: Camera,
    times: Vec<Duration>,
}

impl Entrant {
    pub fn new(gpu: &Gpu, name: &str, scene: &Scene, size: UVec2) -> Result<Self> {
        let stage = Stage::new(gpu, scene)?;
        let (canvas, camera) = (Canvas::new(gpu, size)?, stage.camera(size)?);
        Ok(Self { name: name.into(), stage, frame: Box::new(draw), canvas, camera, times: Vec::new() })
    }

    fn time_frame(&mut self, gpu: &Gpu) -> Result<Duration> {
        let start = Instant::now();
        self.stage.animate(self.times.len() as f32 * FRAME_STEP)?;
        (self.frame)(gpu, &mut self.stage, &self.canvas, &self.camera)?;
        Ok(start.elapsed())
    }

    pub fn median_ms(&self) -> f64 {
        median_ms(self.times.iter().copied()).unwrap_or_default()
    }
}

/// They take turns frame by frame, so that a busy spell slows them all. Two frames first compile and settle.
pub fn run(gpu: &Gpu, entrants: &mut [Entrant]) -> Result<()> {
    for round in 0..2 + FRAMES[1] {
        for entrant in entrants.iter_mut() {
            if entrant.times.len() < FRAMES[0] || entrant.times.iter().sum::<Duration>() < TIME_EACH {
                let time = entrant.time_frame(gpu)?;
                entrant.times.extend((round >= 2).then_some(time));
            }
        }
    }
    Ok(())
}

/// Runs them, and prints each one's time over the first's, with what it drew.
pub fn report(gpu: &Gpu, title: &str, entrants: impl IntoIterator<Item = Result<Entrant>>) -> Result<()> {
    let mut entrants = entrants.into_iter().collect::<Result<Vec<_>>>()?;
    run(gpu, &mut entrants)?;
    println!("\n{title:26}       ms   ratio  visible  triangles  fragments  draws  GPU bytes");
    let first = entrants[0].median_ms();
    for entrant in &mut entrants {
        let (ms, mut encoder) = (entrant.median_ms(), gpu.encoder());
        entrant.stage.view.profile(&mut encoder, Measure::Overdraw);
        gpu.finish(encoder)?;
        let report = entrant.stage.view.report().cloned().context("the GPU did not return its figures")?;
        let (counters, fragments) = (&report.counters, report.overdraw.map_or(0, |all| all.fragments.shaded));
        let (name, ratio, visible) = (&entrant.name, ms / first, entrant.stage.visible(counters));
        let pelage::Counters { triangles, draws, gpu_bytes, .. } = counters;
        println!(
            "  {name:24}{ms:9.2}{ratio:8.2}{visible:9}{triangles:11}{fragments:11}{draws:7}{gpu_bytes:11}"
        );
    }
    Ok(())
}
