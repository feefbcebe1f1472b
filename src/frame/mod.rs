//! A frame: cull a crowd for a view in compute, then draw it with indirect draws.

mod buffers;
mod counters;
mod draws;
mod gpu;
mod renderer;
mod settings;
mod shaders;
mod stages;
#[cfg(test)]
mod tests;
mod uniform;
mod view;

pub use counters::{Batch, Counters, PendingCounters};
pub use renderer::Renderer;
pub use settings::{Camera, Environment, Method, Settings, Target};
pub use view::View;
