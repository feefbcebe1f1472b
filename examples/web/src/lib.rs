//! A walking herd in a canvas. `page.js` drives it.

mod herd;
mod screen;
mod shaders;

use herd::Herd;
use pelage::glam::camera::rh::{proj::directx::perspective_infinite_reverse, view::look_at_mat4};
use pelage::glam::{EulerRot, Quat, UVec2, Vec3};
use pelage::{Camera, Counters, DebugView, PendingCounters, Renderer, View};
use screen::Screen;
use wasm_bindgen::prelude::*;

const SKY: Vec3 = Vec3::new(0.36, 0.48, 0.66);
const TARGET: Vec3 = Vec3::new(0.0, 0.3, 0.0);

/// What the page's controls say.
#[wasm_bindgen]
#[derive(Default)]
pub struct Controls {
    /// Of the canvas, in pixels.
    pub width: u32,
    pub height: u32,
    pub count: u32,
    /// Of the orbit, in radians and metres.
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
    pub rain: bool,
    pub overdraw: bool,
}

#[wasm_bindgen]
impl Controls {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }
}

#[wasm_bindgen]
pub struct Demo {
    screen: Screen,
    herd: Herd,
    view: View,
    pending: Option<PendingCounters>,
    counters: Counters,
}

#[wasm_bindgen]
impl Demo {
    pub async fn open(canvas: web_sys::HtmlCanvasElement) -> Result<Demo, JsError> {
        console_error_panic_hook::set_once();
        let screen = Screen::new(canvas).await?;
        let view = View::new(&Renderer::new(&screen.device, &screen.queue, screen.target())?);
        Ok(Self {
            herd: Herd::new(&screen.device, &screen.queue)?,
            screen,
            view,
            pending: None,
            counters: Counters::default(),
        })
    }

    /// Draws a frame, unless the last is still under way. Says whether it did.
    pub fn draw(&mut self, controls: &Controls, seconds: f32) -> Result<bool, JsError> {
        self.screen.check()?;
        if let Some(pending) = &self.pending {
            let Some(counters) = pending.get() else { return Ok(false) };
            self.counters = counters;
        }
        let Self { screen, herd, view, .. } = self;
        herd.resize(controls.count as usize)?;
        herd.walk(seconds)?;
        view.environment = pelage::Environment {
            fog: SKY,
            fog_distance: 150.0,
            wind: 0.5,
            rain: controls.rain.into(),
            time: seconds,
            ..Default::default()
        };
        view.settings.debug_view = controls.overdraw.then_some(DebugView::Overdraw);

        let (frame, mut encoder) = (
            screen.next_frame(controls.width, controls.height)?,
            screen.device.create_command_encoder(&Default::default()),
        );
        view.prepare_early(&mut encoder, &mut herd.crowd, &camera(controls, frame.size()))?;
        view.draw_opaque(&mut frame.pass(&mut encoder, Some(SKY)));
        view.prepare_late(&mut encoder, &frame.depth)?;
        let mut pass = frame.pass(&mut encoder, None);
        view.draw_late(&mut pass);
        view.draw_blended(&mut pass);
        drop(pass);
        self.pending = Some(view.read_counters(&mut encoder));
        screen.queue.submit([encoder.finish()]);
        Ok(true)
    }

    /// Of the last frame that has come back: creatures drawn, triangles, draws and bytes.
    pub fn counters(&self) -> Vec<f64> {
        let Counters { visible, triangles, draws, gpu_bytes, .. } = self.counters;
        vec![visible.into(), triangles as f64, draws.into(), gpu_bytes as f64]
    }
}

fn camera(controls: &Controls, size: UVec2) -> Camera {
    let back = Quat::from_euler(EulerRot::YXZ, controls.yaw, -controls.pitch, 0.0) * Vec3::Z;
    Camera {
        view_from_world: look_at_mat4(TARGET + controls.distance * back, TARGET, Vec3::Y),
        clip_from_view: perspective_infinite_reverse(0.75, size.x as f32 / size.y as f32, 0.05),
        size,
    }
}
