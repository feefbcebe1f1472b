//! The live viewer: a scene in a window, with panels and a flame graph. `docs/viewer.md` is its manual.

mod app;
mod capture;
mod document;
mod input;
mod painter;
mod panels;
mod picture;
mod plot;
mod rig;
mod screen;
mod watch;
mod window;

pub use capture::read_capture;
pub use document::Document;
pub use picture::Picture;
pub use rig::{Mode, Rig};
pub use window::{Display, Options};
