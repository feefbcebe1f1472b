//! Measures frames, and hands the figures over when the GPU has them ready.

mod counting;
mod overdraw;
mod publish;
mod timers;

use std::collections::VecDeque;

use counting::Counting;
use overdraw::PendingOverdraw;
pub use overdraw::{Fragments, Overdraw};
use timers::PendingTimes;
pub use timers::{GpuTimes, Pass};
pub(super) use timers::{Timed, Timers};

use super::plan::Frame;
use super::{Counters, PendingCounters};

/// A frame that was never submitted never reports, so only this many are waited for.
const MOST_PENDING: usize = 8;

/// How much [`View::profile`](crate::View::profile) measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Counters and GPU times, which cost next to nothing.
    Times,
    /// Overdraw as well. That draws the frame again for each model in use, after the timed passes.
    Overdraw,
}

/// One frame's figures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Which of the view's frames it was, from 1.
    pub frame: u64,
    /// What was drawn.
    pub counters: Counters,
    /// How long the GPU took.
    pub times: GpuTimes,
    /// What was shaded, if [`Measure::Overdraw`] was asked for.
    pub overdraw: Option<Overdraw>,
}

impl Report {
    /// The fill rate: fragments shaded, over the GPU time of the real passes, culling included.
    pub fn fragments_per_second(&self) -> Option<f64> {
        Some(self.overdraw.as_ref()?.fragments.shaded as f64 / self.times.total()?.as_secs_f64())
    }
}

#[derive(Default)]
pub(super) struct Profiler {
    frame: u64,
    /// When the latest frame began, on puffin's clock.
    began: puffin::NanoSecond,
    /// The last frame that was measured. The one after it is timed.
    measured: Option<u64>,
    timers: Option<Timers>,
    counting: Option<Counting>,
    pending: VecDeque<Pending>,
    latest: Option<Report>,
}

struct Pending {
    frame: u64,
    counters: PendingCounters,
    times: Option<PendingTimes>,
    overdraw: Option<PendingOverdraw>,
}

impl Pending {
    fn get(&self) -> Option<Report> {
        Some(Report {
            frame: self.frame,
            counters: self.counters.get()?,
            times: self.times.as_ref().map_or(Some(GpuTimes::default()), PendingTimes::get)?,
            overdraw: self.overdraw.as_ref().map_or(Some(None), |overdraw| overdraw.get().map(Some))?,
        })
    }
}

impl Profiler {
    pub fn begin_frame(&mut self) {
        if self.measured != Some(self.frame) {
            self.timers = None;
        }
        self.frame += 1;
        if puffin::are_scopes_on() {
            self.began = puffin::now_ns();
        }
    }

    pub fn timers(&self) -> Option<&Timers> {
        self.timers.as_ref()
    }

    pub fn measure(&mut self, encoder: &mut wgpu::CommandEncoder, frame: Frame, measure: Measure) {
        let shared = frame.shared;
        let pending = Pending {
            frame: self.frame,
            counters: PendingCounters::record(&shared.device, encoder, frame.buffers, Some(frame.plan)),
            times: self.timers.as_ref().map(|timers| timers.read(encoder, frame)),
            overdraw: (measure == Measure::Overdraw)
                .then(|| self.counting(frame).count_each_model(encoder, frame)),
        };
        if self.pending.len() == MOST_PENDING {
            self.pending.pop_front();
        }
        self.pending.push_back(pending);
        self.measured = Some(self.frame);
        self.timers = self.timers.take().or_else(|| Timers::new(&shared.device));
    }

    /// Takes in the frames that have arrived, and returns the newest so far.
    pub fn collect(&mut self, name: &str) -> Option<&Report> {
        self.pending.retain(|pending| {
            let Some(report) = pending.get() else { return true };
            if puffin::are_scopes_on() && self.began > 0 {
                publish::publish(name, &report, self.began, self.frame - report.frame);
            }
            self.latest = Some(report);
            false
        });
        self.latest.as_ref()
    }

    pub fn count_for_heat_map(&mut self, encoder: &mut wgpu::CommandEncoder, frame: Frame) {
        self.counting(frame).count(encoder, frame);
    }

    pub fn draw_heat_map(&self, pass: &mut wgpu::RenderPass) {
        self.counting.iter().for_each(|counting| counting.draw_heat_map(pass));
    }

    fn counting(&mut self, frame: Frame) -> &Counting {
        let size =
            frame.plan.size.min(glam::UVec2::splat(frame.shared.device.limits().max_texture_dimension_2d));
        let counting = self.counting.get_or_insert_with(|| Counting::new(frame.shared, size));
        counting.resize(frame.shared, size);
        counting
    }
}
