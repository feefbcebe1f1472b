//! The workbench behind the `pelage` program, and the host that the library's tests and benchmarks draw in.

mod canvas;
mod gpu;
pub mod inspect;
mod legend;
pub mod profile;
pub mod render;
mod routine;
pub mod scene;
mod scenery;
mod stage;
mod sun;
mod troop;
pub mod viewer;
mod water;

pub use canvas::{Canvas, texture};
pub use gpu::Gpu;
pub use stage::Stage;
pub use sun::Sun;
