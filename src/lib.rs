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
    Batch, Camera, Counters, Environment, Method, PendingCounters, Renderer, Settings, Target, View,
};
pub use model::{Bounds, Clip, FurLengthSource, Joint, Level, Mesh, Model, Skeleton};
pub use {glam, wgpu};
