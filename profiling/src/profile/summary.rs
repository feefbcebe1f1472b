//! A profile's figures: as report.json, and as a table.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::time::Duration;

use anyhow::{Context, Result};
use glam::UVec2;
use pelage::{Budget, Report};
use serde::{Serialize, Serializer};

use crate::render::median_ms;
use crate::{Gpu, Stage};

/// Times are medians over the frames. Counts are the last frame's.
#[derive(Serialize)]
pub struct Summary {
    adapter: String,
    method: &'static str,
    size: [u32; 2],
    frames: usize,
    frame_ms: f64,
    #[serde(serialize_with = "as_map")]
    stage_ms: Vec<(&'static str, Time)>,
    creatures: usize,
    visible: u32,
    culled: BTreeMap<&'static str, u32>,
    creatures_by_level: Vec<u32>,
    creatures_by_outer_shells: Vec<u32>,
    triangles: u64,
    draws: u32,
    creatures_without_room: u32,
    triangles_without_room: u32,
    mesh_detail: f32,
    shell_detail: f32,
    gpu_bytes: u64,
    #[serde(flatten)]
    all: Fragments,
    covered_pixels: u32,
    overdraw_mean: f32,
    overdraw_peak: u32,
    fragments_per_second: f64,
    species: Vec<Species>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Time {
    Milliseconds(f64),
    Missing(&'static str),
}

#[derive(Serialize)]
struct Fragments {
    fragments: u64,
    fragments_kept: u64,
    fragments_discarded: u64,
    coat_samples: u64,
}

#[derive(Serialize)]
struct Species {
    model: String,
    #[serde(flatten)]
    own: Fragments,
    fragments_per_second: f64,
}

impl From<pelage::Fragments> for Fragments {
    fn from(pelage::Fragments { shaded, kept, discarded, samples, .. }: pelage::Fragments) -> Self {
        Self {
            fragments: shaded,
            fragments_kept: kept,
            fragments_discarded: discarded,
            coat_samples: samples,
        }
    }
}

impl Summary {
    /// `measured` has each frame's wall time without counting, and its report.
    pub(super) fn new(
        gpu: &Gpu,
        stage: &Stage,
        size: UVec2,
        measured: &[(Duration, Report)],
    ) -> Result<Self> {
        let (_, Report { counters, overdraw, .. }) = measured.last().context("no frame was measured")?;
        let overdraw = overdraw.as_ref().context("overdraw was not counted")?;
        let frame_ms = median_ms(measured.iter().map(|&(time, _)| time)).unwrap_or_default();
        let rate = |fragments: pelage::Fragments| fragments.shaded as f64 / frame_ms * 1e3;
        let time = |stage| {
            let spans = measured
                .iter()
                .flat_map(|(_, report)| report.times.stages())
                .filter(|&(name, _)| name == stage);
            median_ms(spans.map(|(_, span)| span.end - span.start))
                .map_or(Time::Missing("unavailable"), Time::Milliseconds)
        };
        let settings = stage.view.settings;
        let adaptive = settings.method == pelage::Method::Adaptive;
        let steered = adaptive && settings.budget != Budget::default();
        let occludes =
            settings.culling && settings.occlusion && (adaptive || settings.method == pelage::Method::Bare);
        let stages = [
            ("budget", steered),
            ("cull", true),
            ("occlusion", occludes),
            ("graze", adaptive),
            ("early", settings.occlusion),
            ("opaque", true),
            ("blended", adaptive),
        ];
        let species = |&(model, own): &_| Species {
            model: stage.name_of(model).into(),
            own: Fragments::from(own),
            fragments_per_second: rate(own),
        };
        let culled = counters.culled;
        Ok(Self {
            adapter: gpu.adapter.clone(),
            method: settings.method.name(),
            size: size.into(),
            frames: measured.len(),
            frame_ms,
            stage_ms: stages
                .into_iter()
                .filter(|&(_, runs)| runs)
                .map(|(stage, _)| (stage, time(stage)))
                .collect(),
            creatures: stage.creatures,
            visible: stage.visible(counters),
            culled: [
                ("behind", culled.behind),
                ("beyond", culled.beyond),
                ("beside", culled.beside),
                ("tiny", culled.tiny),
                ("hidden", culled.hidden),
            ]
            .into(),
            creatures_by_level: counters.levels.clone(),
            creatures_by_outer_shells: counters.shells.clone(),
            triangles: counters.triangles,
            draws: counters.draws,
            creatures_without_room: counters.creatures_without_room,
            triangles_without_room: counters.triangles_without_room,
            mesh_detail: counters.mesh_detail,
            shell_detail: counters.shell_detail,
            gpu_bytes: counters.gpu_bytes,
            all: overdraw.fragments.into(),
            covered_pixels: overdraw.covered_pixels,
            overdraw_mean: overdraw.mean(),
            overdraw_peak: overdraw.peak,
            fragments_per_second: rate(overdraw.fragments),
            species: overdraw.species.iter().map(species).collect(),
        })
    }
}

fn as_map<S: Serializer>(pairs: &[(&str, Time)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, time)| (name, time)))
}

impl Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [width, height] = self.size;
        writeln!(out, "{}, {width}x{height}, {} frames, on {}\n", self.method, self.frames, self.adapter)?;
        writeln!(out, "frame            {:9.2} ms", self.frame_ms)?;
        for (stage, time) in &self.stage_ms {
            match time {
                Time::Milliseconds(ms) => writeln!(out, "  GPU {stage:<11}{ms:9.2} ms")?,
                Time::Missing(word) => writeln!(out, "  GPU {stage:<11}{word:>12}")?,
            }
        }
        let culled: Vec<_> = self.culled.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
        writeln!(
            out,
            "\nvisible          {} of {} (culled: {})",
            self.visible,
            self.creatures,
            culled.join(", ")
        )?;
        writeln!(out, "by mesh level    {:?}", self.creatures_by_level)?;
        writeln!(out, "by outer shells  {:?}", self.creatures_by_outer_shells)?;
        writeln!(out, "triangles        {} in {} draws", self.triangles, self.draws)?;
        writeln!(
            out,
            "overflow         {} creatures, {} triangles",
            self.creatures_without_room, self.triangles_without_room
        )?;
        writeln!(out, "detail           mesh {:.2}, shells {:.2}", self.mesh_detail, self.shell_detail)?;
        writeln!(out, "GPU memory       {:.1} MB", self.gpu_bytes as f64 / 1e6)?;
        writeln!(
            out,
            "overdraw         mean {:.2}, peak {}, over {} pixels",
            self.overdraw_mean, self.overdraw_peak, self.covered_pixels
        )?;
        writeln!(
            out,
            "fill rate        {:.1} million fragments a second\n",
            self.fragments_per_second / 1e6
        )?;

        writeln!(out, "{:>10}{:>11}{:>11}{:>11}", "shaded", "kept", "discarded", "samples")?;
        let species = self.species.iter().map(|species| (species.model.as_str(), &species.own));
        for (name, Fragments { fragments, fragments_kept, fragments_discarded, coat_samples }) in
            species.chain([("all", &self.all)])
        {
            writeln!(
                out,
                "{fragments:>10}{fragments_kept:>11}{fragments_discarded:>11}{coat_samples:>11}  {name}"
            )?;
        }
        Ok(())
    }
}
