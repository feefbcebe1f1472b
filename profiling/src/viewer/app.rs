//! The viewer's state, and what happens in one frame.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::UVec2;
use puffin_egui::GlobalProfilerUi;

use super::capture::Capture;
use super::plot::Plot;
use super::{Document, Picture, panels};
use crate::Gpu;

const WATCH_PERIOD: Duration = Duration::from_millis(250);

/// The switches that belong to neither the scene nor its view.
pub struct Controls {
    pub paused: bool,
    pub vsync: bool,
    pub flame_graph: bool,
}

/// The outcome of the last thing that the user did, shown over the picture.
pub enum Notice {
    Done(String),
    Failed(String),
}

pub struct App {
    pub document: Document,
    pub picture: Picture,
    pub controls: Controls,
    pub frame_time: Plot,
    pub overdraw: Plot,
    pub profiler: GlobalProfilerUi,
    /// While there is one, it fills the window and the scene rests.
    pub capture: Option<Capture>,
    pub notice: Option<Notice>,
    /// How many frames of the scene, or of a capture, have been shown.
    pub frames: u32,
    /// The scene's clock in seconds. An `f32` would drift as it is summed.
    time: f64,
    last_frame: Instant,
    last_watch: Instant,
}

impl App {
    pub fn new(gpu: &Gpu, context: &egui::Context, input: Option<&Path>) -> Result<Self> {
        panels::set_style(context);
        let capture = input.filter(|path| Capture::is_named_like(path)).map(Capture::open).transpose()?;
        Ok(Self {
            // The profiler comes first: it learns each scope's name only the first time that it runs.
            profiler: GlobalProfilerUi::default(),
            document: Document::new(gpu, input.filter(|_| capture.is_none()))?,
            picture: Picture::new(gpu),
            controls: Controls { paused: false, vsync: true, flame_graph: false },
            frame_time: Plot::new("Frame time", "ms", panels::ACCENT),
            overdraw: Plot::new("Mean overdraw", "×", egui::Color32::LIGHT_BLUE),
            capture,
            notice: None,
            frames: 0,
            time: 0.0,
            last_frame: Instant::now(),
            last_watch: Instant::now(),
        })
    }

    /// Opens a scene, a model or a capture.
    pub fn open(&mut self, gpu: &Gpu, path: &Path) {
        (self.capture, self.notice) = (None, None);
        let opened = if Capture::is_named_like(path) {
            Capture::open(path).map(|capture| self.capture = Some(capture))
        } else {
            self.document.open(gpu, path)
        };
        self.report(opened);
    }

    /// Shows an error in the window.
    pub fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.notice = Some(Notice::Failed(format!("{error:#}").trim_end().into()));
        }
    }

    /// Draws the frame that was culled last time, runs the panels, and culls the next frame.
    pub fn frame(&mut self, gpu: &Gpu, context: &egui::Context, input: egui::RawInput) -> egui::FullOutput {
        self.follow_files(gpu);
        let drawn = self.draw(gpu);
        self.report(drawn);
        let mut size = None;
        let output = context.run(input, |context| size = panels::show(self, gpu, context));
        // A puffin frame runs from one cull to the next, and so holds all the work for one picture.
        if !self.picture.is_on_its_way() {
            puffin::GlobalProfiler::lock().new_frame();
        }
        if let Some(size) = size {
            let culled = self.cull(gpu, size);
            // A frame that failed never comes back, and `--frames` must still end.
            self.frames = self.frames.saturating_add(culled.is_err().into());
            self.report(culled);
        }
        output
    }

    fn follow_files(&mut self, gpu: &Gpu) {
        if self.last_watch.elapsed() < WATCH_PERIOD {
            return;
        }
        self.last_watch = Instant::now();
        if let Some(reloaded) = self.document.refresh(gpu) {
            self.notice = None;
            self.report(reloaded);
        }
    }

    fn draw(&mut self, gpu: &Gpu) -> Result<()> {
        let came_back = self.picture.draw(gpu, &mut self.document.stage)?;
        self.frames = self.frames.saturating_add((came_back || self.capture.is_some()).into());
        if came_back {
            let step = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
            self.time += if self.controls.paused { 0.0 } else { step.as_secs_f64() };
            if !self.picture.is_too_heavy() {
                self.frame_time.push(step.as_secs_f32() * 1e3);
                self.picture.overdraw.iter().for_each(|overdraw| self.overdraw.push(overdraw.mean()));
            }
        }
        Ok(())
    }

    fn cull(&mut self, gpu: &Gpu, size: UVec2) -> Result<()> {
        let Document { stage, rig, .. } = &mut self.document;
        (stage.scene.camera.eye, stage.scene.camera.target) = (Some(rig.eye()), Some(rig.target));
        self.picture.cull(gpu, stage, size, self.time as f32)
    }
}
