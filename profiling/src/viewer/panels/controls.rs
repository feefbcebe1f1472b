//! How the scene is drawn, and its camera, clock and weather.

use egui::{Slider, Ui};
use pelage::Method;

use super::{row, slider};
use crate::viewer::Mode;
use crate::viewer::app::App;

pub fn drawing(app: &mut App, ui: &mut Ui) {
    let settings = &mut app.document.stage.view.settings;
    ui.horizontal(|ui| {
        for method in Method::ALL {
            let choice = ui.selectable_value(&mut settings.method, method, method.name());
            if method == Method::Reference {
                choice.on_hover_text("One sample a pixel here; pelage render takes nine");
            }
        }
    });
    ui.horizontal(|ui| {
        ui.checkbox(&mut settings.culling, "Culling");
        ui.checkbox(&mut app.controls.vsync, "Vsync").on_hover_text("Turn it off to compare frame times");
    });
}

pub fn scene(app: &mut App, ui: &mut Ui) {
    row(ui, "Camera", |ui| {
        ui.selectable_value(&mut app.document.rig.mode, Mode::Orbit, "orbit");
        ui.selectable_value(&mut app.document.rig.mode, Mode::Fly, "fly");
        if ui.button("Reset").clicked() {
            app.document.reset_camera();
        }
    });
    row(ui, "Time", |ui| ui.checkbox(&mut app.controls.paused, "Paused (P)"));
    slider(ui, "Wind", Slider::new(&mut app.document.stage.scene.stage.wind, 0.0..=4.0));
}
