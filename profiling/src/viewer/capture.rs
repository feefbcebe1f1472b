//! Saved puffin captures, shown in the same flame graph as the live frames.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use puffin::FrameView;
use puffin_egui::{MaybeMutRef, ProfilerUi};

pub struct Capture {
    pub name: String,
    frames: FrameView,
    graph: ProfilerUi,
}

impl Capture {
    pub fn is_named_like(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("puffin"))
    }

    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self {
            name: path.display().to_string(),
            frames: read_capture(path)?,
            graph: ProfilerUi::default(),
        })
    }

    pub fn show(&mut self, ui: &mut egui::Ui) {
        self.graph.ui(ui, &mut MaybeMutRef::MutRef(&mut self.frames));
    }
}

/// Reads a puffin capture and checks every frame, since the flame graph panics on a damaged one.
pub fn read_capture(path: &Path) -> Result<FrameView> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let checked = FrameView::read(&mut BufReader::new(file)).and_then(check);
    checked.with_context(|| format!("{} is not a usable puffin capture", path.display()))
}

fn check(frames: FrameView) -> Result<FrameView> {
    ensure!(!frames.is_empty(), "it has no frames");
    for frame in frames.all_uniq() {
        let frame = [frame.unpacked()?];
        for thread in frame[0].thread_streams.keys() {
            puffin::merge_scopes_for_thread(frames.scope_collection(), &frame, thread)
                .map_err(|error| anyhow!("frame {} is damaged: {error:?}", frame[0].frame_index()))?;
        }
    }
    Ok(frames)
}
