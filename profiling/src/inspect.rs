//! What `pelage inspect` says about a model.

use std::fmt::{self, Display};

use anyhow::Result;
use pelage::Model;
use serde::Serialize;

/// A model's report: as JSON, or through `Display` for people.
#[derive(Serialize)]
pub struct Report {
    bounds: Bounds,
    joints: usize,
    /// Of each mesh level.
    triangles: Vec<usize>,
    clips: Vec<Clip>,
    fur_length_source: String,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Bounds {
    min: [f32; 3],
    max: [f32; 3],
}

#[derive(Serialize)]
struct Clip {
    name: String,
    duration: f32,
}

impl Report {
    /// Describes `model`, with its bounds at rest or `time` seconds into `clip`.
    pub fn new(model: &Model, clip: Option<&str>, time: f32) -> Result<Self> {
        let (skeleton, morphs) = (model.skeleton(), model.morphs());
        let (palette, weights) = match clip.map(|clip| model.clip(clip)).transpose()? {
            Some(clip) => (skeleton.sample(clip, time), morphs.sample(clip, time)),
            None => (skeleton.rest(), morphs.rest().into()),
        };
        let bounds = model.morphed_bounds(&palette, &weights)?;
        Ok(Self {
            bounds: Bounds { min: bounds.min.into(), max: bounds.max.into() },
            joints: skeleton.joint_count(),
            triangles: model.levels().iter().map(pelage::Level::triangles).collect(),
            clips: model
                .clips()
                .iter()
                .map(|clip| Clip { name: clip.name().into(), duration: clip.duration() })
                .collect(),
            fur_length_source: model.fur_length_source().to_string(),
            warnings: model.warnings().into(),
        })
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "bounds      {:.3?} to {:.3?}", self.bounds.min, self.bounds.max)?;
        writeln!(out, "joints      {}", self.joints)?;
        writeln!(out, "triangles   {:?} at each level", self.triangles)?;
        writeln!(out, "fur length  {}", self.fur_length_source)?;
        for (index, Clip { name, duration }) in self.clips.iter().enumerate() {
            writeln!(out, "clip {index:<6} {name:?}, {duration:.2} s")?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(out, "warning     {warning}"))
    }
}
