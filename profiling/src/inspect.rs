//! What `pelage inspect` says about a model.

use std::fmt::{self, Display};

use anyhow::Result;
use pelage::{Model, PartInfo};
use serde::Serialize;

/// A model's report: as JSON, or through `Display` for people.
#[derive(Serialize)]
pub struct Report {
    bounds: Bounds,
    joints: usize,
    /// Of each mesh level.
    triangles: Vec<usize>,
    parts: Vec<Part>,
    morphs: Vec<Morph>,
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
struct Part {
    name: String,
    material: String,
    triangles: usize,
    fur: String,
}

#[derive(Serialize)]
struct Morph {
    name: String,
    weight: f32,
}

#[derive(Serialize)]
struct Clip {
    name: String,
    duration: f32,
}

impl Report {
    /// Describes `model`, with its bounds and morph weights at rest or `time` seconds into `clip`.
    pub fn new(model: &Model, clip: Option<&str>, time: f32) -> Result<Self> {
        let (skeleton, morphs) = (model.skeleton(), model.morphs());
        let (palette, weights) = match clip.map(|clip| model.clip(clip)).transpose()? {
            Some(clip) => (skeleton.sample(clip, time), morphs.sample(clip, time)),
            None => (skeleton.rest(), morphs.rest().into()),
        };
        let bounds = model.morphed_bounds(&palette, &weights)?;
        let part = |part: &PartInfo| Part {
            name: part.name.clone(),
            material: part.material.clone(),
            triangles: part.triangles,
            fur: part.fur.to_string(),
        };
        Ok(Self {
            bounds: Bounds { min: bounds.min.into(), max: bounds.max.into() },
            joints: skeleton.joint_count(),
            triangles: model.levels().iter().map(pelage::Level::triangles).collect(),
            parts: model.parts().iter().map(part).collect(),
            morphs: morphs
                .names()
                .iter()
                .cloned()
                .zip(weights)
                .map(|(name, weight)| Morph { name, weight })
                .collect(),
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
        let Bounds { min, max } = self.bounds;
        let [x, y, z] = [0, 1, 2].map(|axis| max[axis] - min[axis]);
        writeln!(out, "size        {x:.3} wide, {y:.3} tall, {z:.3} long, in the file's units")?;
        writeln!(out, "bounds      {min:.3?} to {max:.3?}")?;
        writeln!(out, "joints      {}", self.joints)?;
        writeln!(out, "triangles   {:?} at each level", self.triangles)?;
        writeln!(out, "fur length  {}", self.fur_length_source)?;
        for (index, Part { name, material, triangles, fur }) in self.parts.iter().enumerate() {
            writeln!(out, "part {index:<6} {name:?}, material {material:?}, {triangles} triangles: {fur}")?;
        }
        for (index, Morph { name, weight }) in self.morphs.iter().enumerate() {
            writeln!(out, "morph {index:<5} {name:?}, at {weight:.2}")?;
        }
        for (index, Clip { name, duration }) in self.clips.iter().enumerate() {
            writeln!(out, "clip {index:<6} {name:?}, {duration:.2} s")?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(out, "warning     {warning}"))
    }
}
