//! Draws herds of furry creatures inside your wgpu engine.

mod coat;
mod crowd;
mod error;
mod frame;
mod model;

pub use coat::Coat;
pub use crowd::{CoatId, Creature, CreatureId, Crowd, ModelId, PoseId};
pub use error::{Error, Result};
pub use frame::{
    Batch, Camera, Counters, Environment, Method, PendingCounters, Renderer, Settings, Target, View,
};
pub use model::{Bounds, Level, Mesh, Model};
pub use {glam, wgpu};
