//! The library on a real device, through its public API.

mod arguments;
mod batching;
mod budget;
mod coat;
mod culling;
mod detail;
mod files;
mod grooming;
mod hooks;
mod host;
mod import;
mod input;
mod lag;
mod lifetime;
mod light;
mod motion;
mod overflow;
mod pictures;
mod pose;
mod presets;
mod profiling;
mod rig;
mod shadows;
mod shapes;
mod targets;
