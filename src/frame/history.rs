//! What a view remembers from frame to frame, for hosts that average over frames.

use glam::Mat4;

use super::gpu;
use crate::crowd::gpu::NONE;

/// Steps that spread any run of frames evenly over 0 to 1, and do not fall in with each other.
const SHIFT_STEPS: [f64; 2] = [0.618_033_988_75, 0.414_213_562_37];

#[derive(Default)]
pub(super) struct History {
    frame: u32,
    /// The last frame's view, and the crowd's edit that it showed.
    last: Option<(gpu::View, u32)>,
}

impl History {
    /// Tells `view` about the last frame, and remembers it for the next.
    pub fn advance(&mut self, view: &mut gpu::View, edit: u32) {
        let (last, last_edit) = self.last.replace((view.clone(), edit)).unwrap_or((view.clone(), edit));
        view.previous_clip_from_world = last.clip_from_world * Mat4::from_translation(view.eye - last.eye);
        (view.previous_wind, view.previous_wind_phases) = (last.wind, last.wind_phases);
        view.edit = if edit == last_edit { NONE } else { edit };
        self.frame = self.frame.wrapping_add(1);
    }

    /// This frame's shift of the shells, from -0.5 to 0.5, and of the dither, from 0 to 1.
    pub fn shifts(&self) -> (f32, f32) {
        let [shells, dither] = SHIFT_STEPS.map(|step| (f64::from(self.frame) * step).fract() as f32);
        (shells - 0.5, dither)
    }

    pub fn forget(&mut self) {
        self.last = None;
    }
}
