//! A frame: cull a crowd for a view in compute, then draw it with indirect draws.

mod buffers;
mod counters;
mod debug;
mod draws;
mod gpu;
mod history;
mod hooks;
mod pipelines;
mod plan;
mod profile;
mod pyramid;
mod readback;
mod renderer;
mod settings;
mod shaders;
mod slots;
mod stages;
mod target;
#[cfg(test)]
mod tests;
mod uniform;
mod view;

pub use counters::{Batch, Counters, Culled, PendingCounters};
pub use debug::DebugView;
pub use hooks::{Hooks, Lighting};
pub use profile::{Fragments, GpuTimes, Measure, Overdraw, Pass, Report};
pub use renderer::Renderer;
pub use settings::{Budget, Camera, Environment, Method, Settings};
pub use target::{Edges, Target};
pub use view::View;
