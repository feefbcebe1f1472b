//! The library on a real device, through its public API.

mod arguments;
mod batching;
mod budget;
mod coat;
mod culling;
mod detail;
mod input;
mod overflow;
mod pictures;
mod pose;
mod profiling;
mod rig;
mod shapes;
