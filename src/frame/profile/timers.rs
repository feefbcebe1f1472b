//! GPU times from timestamps around each pass.

use std::ops::Range;
use std::time::Duration;

use wgpu::BufferUsages;

use crate::frame::plan::Frame;
use crate::frame::readback::Readback;
use crate::plumbing::new_buffer;

/// The compute passes in the order of `Timed`, then the host's in the order of `Pass`.
const STAGES: [&str; 8] = ["budget", "cull", "occlusion", "graze", "early", "opaque", "blended", "draw"];
const COMPUTE_STAGES: usize = 4;

#[derive(Clone, Copy)]
pub(in crate::frame) enum Timed {
    Budget,
    Cull,
    Occlusion,
    Graze,
}

impl Timed {
    pub fn name(self) -> &'static str {
        STAGES[self as usize]
    }
}

/// What one of the host's passes draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// What [`View::prepare_early`](crate::View::prepare_early) listed.
    Early,
    /// [`View::draw_opaque`](crate::View::draw_opaque).
    Opaque,
    /// [`View::draw_blended`](crate::View::draw_blended).
    Blended,
    /// The last two together.
    Both,
}

/// When the GPU ran each stage of a frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GpuTimes {
    spans: [Option<Range<Duration>>; STAGES.len()],
}

impl GpuTimes {
    /// The stages that were timed, each with its start and end since the frame's start. They are `budget`,
    /// `cull`, `occlusion`, `graze`, and the host's passes: `early`, and `opaque` and `blended` or, for
    /// [`Pass::Both`], `draw`.
    ///
    /// A stage that did not run, or whose timer is missing or reads zero, is left out.
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Range<Duration>)> {
        STAGES.into_iter().zip(self.spans.clone()).filter_map(|(name, span)| Some((name, span?)))
    }

    /// The sum over the stages, or `None` if the drawing's time is unavailable.
    pub fn total(&self) -> Option<Duration> {
        let drawn = self.spans[COMPUTE_STAGES..].iter().any(Option::is_some);
        drawn.then(|| self.stages().map(|(_, span)| span.end - span.start).sum())
    }

    fn from_ticks(ticks: [[u64; 2]; STAGES.len()], first: Timed, nanoseconds_per_tick: f32) -> Self {
        // Anything before the first stage is left over from another frame.
        let first = ticks[first as usize][0];
        let since = |tick: u64| {
            Duration::from_nanos(((tick - first) as f64 * f64::from(nanoseconds_per_tick)) as u64)
        };
        let span = |[start, end]: [u64; 2]| {
            (0 < first && first <= start && start < end).then(|| since(start)..since(end))
        };
        Self { spans: ticks.map(|ticks| span(ticks).filter(|span| !span.is_empty())) }
    }
}

pub(in crate::frame) struct Timers {
    queries: wgpu::QuerySet,
    ticks: wgpu::Buffer,
}

impl Timers {
    pub fn new(device: &wgpu::Device) -> Option<Self> {
        let count = 2 * STAGES.len() as u32;
        let descriptor =
            wgpu::QuerySetDescriptor { label: Some("pelage timers"), ty: wgpu::QueryType::Timestamp, count };
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: device.create_query_set(&descriptor),
            ticks: new_buffer(
                device,
                "ticks",
                8 * u64::from(count),
                BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
            ),
        })
    }

    pub fn compute(&self, stage: Timed) -> wgpu::ComputePassTimestampWrites<'_> {
        let [beginning_of_pass_write_index, end_of_pass_write_index] = queries_of(stage as usize);
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index,
            end_of_pass_write_index,
        }
    }

    pub fn render(&self, pass: Pass) -> wgpu::RenderPassTimestampWrites<'_> {
        let [beginning_of_pass_write_index, end_of_pass_write_index] =
            queries_of(COMPUTE_STAGES + pass as usize);
        wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index,
            end_of_pass_write_index,
        }
    }

    pub(super) fn read(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        Frame { shared, plan, .. }: Frame,
    ) -> PendingTimes {
        encoder.resolve_query_set(&self.queries, 0..2 * STAGES.len() as u32, &self.ticks, 0);
        let readback = Readback::record(&shared.device, encoder, &[&self.ticks]);
        let first = if plan.has_budget { Timed::Budget } else { Timed::Cull };
        PendingTimes { readback, first, nanoseconds_per_tick: shared.queue.get_timestamp_period() }
    }
}

fn queries_of(stage: usize) -> [Option<u32>; 2] {
    [2 * stage, 2 * stage + 1].map(|query| Some(query as u32))
}

pub(super) struct PendingTimes {
    readback: Readback,
    first: Timed,
    nanoseconds_per_tick: f32,
}

impl PendingTimes {
    pub fn get(&self) -> Option<GpuTimes> {
        Some(GpuTimes::from_ticks(self.readback.get(0, 0)?, self.first, self.nanoseconds_per_tick))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timers_that_read_zero_run_backwards_or_are_stale_are_unavailable() {
        assert_eq!(GpuTimes::from_ticks([[0; 2]; 8], Timed::Cull, 1.0), GpuTimes::default());
        let times = GpuTimes::from_ticks(
            [[40, 50], [100, 110], [0, 0], [110, 110], [0, 0], [130, 120], [0, 0], [0, 0]],
            Timed::Cull,
            2.0,
        );
        assert_eq!(times.stages().collect::<Vec<_>>(), [("cull", Duration::ZERO..Duration::from_nanos(20))]);
        assert_eq!(times.total(), None);
        let times = GpuTimes::from_ticks(
            [[100, 110], [0, 0], [0, 0], [0, 0], [0, 0], [0, 0], [0, 0], [120, 150]],
            Timed::Budget,
            2.0,
        );
        assert_eq!(times.total(), Some(Duration::from_nanos(80)));
    }
}
