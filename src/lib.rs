//! Draws herds of furry creatures inside your wgpu engine.

mod coat;
mod crowd;
mod error;
mod frame;
mod model;
#[cfg(feature = "samples")]
pub mod samples;

pub use coat::Coat;
pub use crowd::{CoatId, Creature, CreatureId, Crowd, ModelId, PoseId};
pub use error::{Error, Result};
pub use frame::{
    Batch, Budget, Camera, Counters, Culled, DebugView, Environment, Fragments, GpuTimes, Measure, Method,
    Overdraw, Pass, PendingCounters, Renderer, Report, Settings, Target, View,
};
pub use model::{Bounds, Clip, FurLengthSource, Joint, Level, Mesh, Model, Skeleton};
pub use {glam, puffin, wgpu};
