//! Puts a frame's figures into puffin, on two tracks: one of GPU stages, and one whose scopes carry counts.
//!
//! A puffin frame cannot be added to once it has ended, and a scope from the past would stretch the host's
//! current one. So the tracks start at the latest `prepare`, and say how many frames late they are.

use std::ops::Range;

use puffin::{GlobalProfiler, NanoSecond, ScopeDetails, Stream, StreamInfo, ThreadInfo};

use super::{Fragments, Report};
use crate::Culled;

pub(super) fn publish(name: &str, report: &Report, start: NanoSecond, frames_late: u64) {
    let place = |since: std::time::Duration| start + since.as_nanos() as NanoSecond;
    let end = report.times.stages().map(|(_, span)| place(span.end)).max().unwrap_or_else(puffin::now_ns);
    let timed = if report.times.total().is_some() { "" } else { ", draw time unavailable" };
    let title = match report.times.stages().next() {
        Some(_) => format!("frame {}, {frames_late} late{timed}", report.frame),
        None => "unavailable".into(),
    };

    let mut track = Track::default();
    let frame = track.begin("GPU", &title, start);
    for (stage, span) in report.times.stages() {
        track.nest(&[(stage, String::new())], place(span.start)..place(span.end));
    }
    track.stream.end_scope(frame, end);
    track.send(format!("{name} GPU"));

    let mut track = Track::default();
    track.nest(&figures(report), start..end);
    track.send(format!("{name} figures"));
}

fn figures(report: &Report) -> Vec<(&'static str, String)> {
    let counters = &report.counters;
    let Culled { behind, beyond, beside, tiny, hidden } = counters.culled;
    let overflow = (counters.creatures_without_room, counters.triangles_without_room);
    let mut figures = vec![
        ("visible", counters.visible.to_string()),
        (
            "culled",
            format!("{behind} behind, {beyond} beyond, {beside} beside, {tiny} tiny, {hidden} hidden"),
        ),
        ("creatures by level", format!("{:?}", counters.levels)),
        ("creatures by outer shells", histogram(&counters.shells)),
        ("triangles", counters.triangles.to_string()),
        ("draws", counters.draws.to_string()),
        ("overflow", format!("{} creatures, {} triangles", overflow.0, overflow.1)),
        ("detail", format!("mesh {:.2}, shells {:.2}", counters.mesh_detail, counters.shell_detail)),
        ("GPU bytes", counters.gpu_bytes.to_string()),
    ];
    let Some(overdraw) = &report.overdraw else { return figures };
    let rate = report.fragments_per_second().map_or("unavailable".into(), |rate| format!("{rate:.0}"));
    figures.extend([
        ("overdraw mean", format!("{:.3}", overdraw.mean())),
        ("overdraw peak", overdraw.peak.to_string()),
        ("covered pixels", overdraw.covered_pixels.to_string()),
        ("fragments a second", rate),
        ("fragments", describe(overdraw.fragments)),
    ]);
    figures.extend(
        overdraw.species.iter().map(|&(model, own)| ("species", format!("{model:?}: {}", describe(own)))),
    );
    figures
}

fn describe(Fragments { shaded, kept, discarded, samples }: Fragments) -> String {
    format!("{shaded} shaded, {kept} kept, {discarded} discarded, {samples} samples")
}

/// Without the empty bins, since puffin keeps only 127 bytes of a scope's data.
fn histogram(counts: &[u32]) -> String {
    let bins = counts.iter().enumerate().filter(|&(_, &count)| count > 0);
    bins.map(|(bin, count)| format!("{bin}: {count}")).collect::<Vec<_>>().join(", ")
}

#[derive(Default)]
struct Track {
    stream: Stream,
}

impl Track {
    fn begin(&mut self, name: &'static str, data: &str, start: NanoSecond) -> usize {
        let ids = GlobalProfiler::lock()
            .register_user_scopes(&[ScopeDetails::from_scope_name(format!("pelage {name}"))]);
        self.stream.begin_scope(|| start, ids[0], data).0
    }

    /// One scope inside the next, so that the flame graph gives each a whole row to be read in.
    fn nest(&mut self, scopes: &[(&'static str, String)], span: Range<NanoSecond>) {
        let open: Vec<_> = scopes.iter().map(|(name, data)| self.begin(name, data, span.start)).collect();
        open.into_iter().rev().for_each(|scope| self.stream.end_scope(scope, span.end));
    }

    fn send(self, name: String) {
        let info = StreamInfo::parse(self.stream).expect("every scope was ended");
        GlobalProfiler::lock()
            .report_user_scopes(ThreadInfo { start_time_ns: None, name }, &info.as_stream_into_ref());
    }
}
