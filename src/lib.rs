//! Draws herds of furry creatures inside your wgpu engine.

mod error;
mod model;

pub use error::{Error, Result};
pub use model::{Bounds, Mesh, Model};
pub use {glam, wgpu};
