//! How the scene is drawn, and its camera, clock and weather.

use egui::{ComboBox, Slider, Ui};
use pelage::{DebugView, Method};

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
    row(ui, "Show", |ui| {
        let name = |view: Option<DebugView>| view.map_or("picture", DebugView::name);
        ComboBox::from_id_salt("show").selected_text(name(settings.debug_view)).show_ui(ui, |ui| {
            for view in [None].into_iter().chain(DebugView::ALL.map(Some)) {
                ui.selectable_value(&mut settings.debug_view, view, name(view));
            }
        });
    });
    slider(ui, "Quality", Slider::new(&mut settings.quality, 0.1..=4.0).logarithmic(true));
    let counters = &app.picture.counters;
    let fragments = app.picture.overdraw.as_ref().map_or(1_000_000, |overdraw| overdraw.fragments.shaded);
    budget(ui, "Fragments", &mut settings.budget.fragments, fragments);
    budget(ui, "Triangles", &mut settings.budget.triangles, counters.triangles);
    if settings.budget != Default::default() {
        ui.weak(format!("Detail: mesh {:.2}, shells {:.2}", counters.mesh_detail, counters.shell_detail));
    }
    ui.horizontal(|ui| {
        ui.checkbox(&mut settings.culling, "Culling");
        ui.checkbox(&mut settings.occlusion, "Occlusion");
    });
    ui.horizontal(|ui| {
        ui.checkbox(&mut settings.freeze_culling, "Freeze culling");
        ui.checkbox(&mut app.controls.vsync, "Vsync").on_hover_text("Turn it off to compare frame times");
    });
}

/// A budget starts at what the frame costs now.
fn budget(ui: &mut Ui, label: &str, budget: &mut Option<u32>, cost: u64) {
    row(ui, label, |ui| {
        let mut limited = budget.is_some();
        ui.checkbox(&mut limited, "at most");
        *budget = limited.then(|| budget.unwrap_or(cost.try_into().unwrap_or(u32::MAX)));
        if let Some(most) = budget {
            let speed = f64::from(*most) / 200.0 + 1.0;
            ui.add(egui::DragValue::new(most).speed(speed).update_while_editing(false));
        }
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
    let rain = &mut app.document.stage.scene.stage.rain;
    row(ui, "Rain", |ui| {
        let mut raining = *rain > 0.0;
        if ui.checkbox(&mut raining, "").changed() {
            *rain = raining.into();
        }
    });
}
