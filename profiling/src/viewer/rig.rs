//! The user's camera: orbiting a point, or flying.

use anyhow::Result;
use egui::{Key, PointerButton, Response};
use glam::{EulerRot, Quat, UVec2, Vec2, Vec3};

use crate::Stage;

const RADIANS_PER_POINT: f32 = 0.005;
/// Of the distance to the target.
const PAN_PER_POINT: f32 = 0.0015;
const ZOOM_PER_POINT: f32 = 0.003;
/// Just short of straight up or down, where the picture would spin.
const STEEPEST: f32 = 1.55;
const NEAREST: f32 = 0.05;
const FARTHEST: f32 = 10_000.0;
/// How many times faster Shift makes flight.
const SPRINT: f32 = 5.0;

/// What stays in place while the camera turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// The target.
    Orbit,
    /// The eye.
    Fly,
}

/// An eye at some distance from its target. Speeds follow that distance, so they suit any scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rig {
    /// How it turns.
    pub mode: Mode,
    /// What it looks at.
    pub target: Vec3,
    distance: f32,
    yaw: f32,
    pitch: f32,
}

impl Rig {
    /// An orbit that starts at the scene's camera.
    pub fn of(stage: &Stage) -> Result<Self> {
        let eye = stage.camera(UVec2::ONE)?.view_from_world.inverse().w_axis.truncate();
        Ok(Self::new(eye, stage.scene.camera.target.unwrap_or(stage.extent().0)))
    }

    /// An orbit through `eye`.
    pub fn new(eye: Vec3, target: Vec3) -> Self {
        let back = eye - target;
        let (yaw, pitch) = (back.x.atan2(back.z), -back.y.atan2(back.x.hypot(back.z)));
        Self {
            mode: Mode::Orbit,
            target,
            distance: back.length(),
            yaw,
            pitch: pitch.clamp(-STEEPEST, STEEPEST),
        }
    }

    /// The same view in another mode.
    pub fn with_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Where it looks from.
    pub fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    /// Turns right and down by these angles in radians.
    pub fn turn(&mut self, angles: Vec2) {
        let eye = self.eye();
        self.yaw -= angles.x;
        self.pitch = (self.pitch - angles.y).clamp(-STEEPEST, STEEPEST);
        if self.mode == Mode::Fly {
            self.target += eye - self.eye();
        }
    }

    /// Moves eye and target right, up and back, in units of the distance between them.
    pub fn slide(&mut self, step: Vec3) {
        self.target += self.rotation() * step * self.distance;
    }

    /// Multiplies the eye's distance from the target.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance * factor).clamp(NEAREST, FARTHEST);
    }

    /// Follows the pointer over the picture, and the keys unless a text field has them.
    pub(super) fn steer(&mut self, picture: &Response) {
        let drag = Vec2::new(picture.drag_delta().x, picture.drag_delta().y);
        if picture.dragged_by(PointerButton::Primary) {
            self.turn(drag * RADIANS_PER_POINT);
        } else {
            self.slide(Vec3::new(-drag.x, drag.y, 0.0) * PAN_PER_POINT);
        }
        let scroll = picture.ctx.input(|input| input.smooth_scroll_delta.y);
        if picture.hovered() && scroll != 0.0 {
            self.zoom((-scroll * ZOOM_PER_POINT).exp());
        }
        if self.mode == Mode::Fly && !picture.ctx.wants_keyboard_input() {
            self.slide(picture.ctx.input(flight));
        }
    }
}

fn flight(input: &egui::InputState) -> Vec3 {
    let axis = |more, less| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
    let heading = Vec3::new(axis(Key::D, Key::A), axis(Key::E, Key::Q), axis(Key::S, Key::W));
    // A slow frame must not fling the camera away.
    heading * input.unstable_dt.min(0.25) * if input.modifiers.shift { SPRINT } else { 1.0 }
}
