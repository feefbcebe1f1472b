#![doc = include_str!("../docs/integration.md")]

mod coat;
mod crowd;
mod error;
mod frame;
mod model;
mod plumbing;
#[cfg(feature = "samples")]
pub mod samples;

pub use coat::{Coat, CoatSetting, Map, Maps, Pattern};
pub use crowd::{CoatId, Creature, CreatureId, Crowd, Matrices, ModelId, PoseId, seat_between};
pub use error::{Error, Result};
pub use frame::{
    Batch, Budget, Camera, Counters, Culled, DebugView, Edges, Environment, Fragments, GpuTimes, Hooks,
    Lighting, Measure, Method, Overdraw, Pass, PendingCounters, Renderer, Report, Settings, Target, View,
};
pub use model::{
    Bounds, Clip, FurLengthSource, Joint, Level, LoadOptions, Mesh, Model, Morphs, PartFur, PartInfo,
    Skeleton,
};
pub use {glam, puffin, wgpu};

/// Compiles the code in the other pages.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/models.md")]
#[doc = include_str!("../docs/coats.md")]
#[doc = include_str!("../docs/stone.md")]
#[doc = include_str!("../docs/profiling.md")]
struct Manual;
