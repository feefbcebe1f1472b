//! The window's layout, and the pieces that its panels share.

mod coat;
mod controls;
mod herd;
mod measures;
mod viewport;

use egui::{CentralPanel, Color32, Context, Key, RichText, SidePanel, TopBottomPanel, Ui, WidgetText};
use glam::UVec2;

use super::app::App;
use crate::Gpu;

pub const ACCENT: Color32 = Color32::from_rgb(240, 160, 80);
const SIDE_WIDTH: f32 = 320.0;
const LABEL_WIDTH: f32 = 94.0;

pub fn set_style(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.style_mut(|style| {
        style.spacing.item_spacing.y = 4.0;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.spacing.slider_width = 125.0;
        style.visuals.slider_trailing_fill = true;
        style.visuals.selection.bg_fill = Color32::from_rgb(150, 85, 30);
        style.visuals.selection.stroke.color = Color32::WHITE;
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(180);
    });
}

/// Lays out the window. Gives the size in pixels that is left for the scene, if it is shown.
pub fn show(app: &mut App, gpu: &Gpu, context: &Context) -> Option<UVec2> {
    puffin::profile_scope!("panels");
    TopBottomPanel::top("bar").show(context, |ui| ui.horizontal(|ui| bar(app, gpu, ui)));
    if let Some(capture) = &mut app.capture {
        CentralPanel::default().show(context, |ui| capture.show(ui));
        return None;
    }
    if !context.wants_keyboard_input() {
        app.controls.paused ^= context.input(|input| input.key_pressed(Key::P));
    }
    SidePanel::left("side").exact_width(SIDE_WIDTH).resizable(false).show(context, |ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| side(app, gpu, ui));
    });
    let bottom = TopBottomPanel::bottom("flame graph").resizable(true).default_height(300.0);
    bottom.show_animated(context, app.controls.flame_graph, |ui| {
        ui.take_available_height();
        app.profiler.ui(ui);
    });
    CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| viewport::show(app, gpu, ui)).inner
}

fn bar(app: &mut App, gpu: &Gpu, ui: &mut Ui) {
    ui.label(RichText::new("pelage").heading().color(ACCENT));
    ui.strong(app.capture.as_ref().map_or_else(|| app.document.name(), |capture| capture.name.clone()));
    flush_right(ui, |ui| {
        if app.capture.is_none() {
            ui.checkbox(&mut app.controls.flame_graph, "Flame graph");
        } else if ui.button("Close capture").clicked() {
            app.capture = None;
        }
        ui.add(egui::Label::new(RichText::new(&gpu.adapter).weak()).truncate());
    });
}

fn side(app: &mut App, gpu: &Gpu, ui: &mut Ui) {
    section(ui, "Frame", true, |ui| measures::show(app, ui));
    section(ui, "Drawing", true, |ui| controls::drawing(app, ui));
    section(ui, "Scene", true, |ui| controls::scene(app, ui));
    for index in 0..app.document.stage.scene.herds.len() {
        let model = &app.document.stage.scene.herds[index].model;
        let title = format!("Herd {}: {}", index + 1, model.file_name().unwrap_or_default().display());
        section(ui, &title, index == 0, |ui| {
            let edited = herd::show(app, gpu, index, ui);
            app.report(edited);
        });
    }
    let warnings = &app.document.stage.warnings;
    if !warnings.is_empty() {
        section(ui, "Warnings", true, |ui| {
            warnings.iter().for_each(|warning| _ = ui.colored_label(ui.visuals().warn_fg_color, warning));
        });
    }
}

fn section(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(RichText::new(title).strong())
        .default_open(open)
        .show_unindented(ui, contents);
    ui.separator();
}

/// A label, and its widgets in a column that all rows share.
fn row<R>(ui: &mut Ui, label: impl Into<WidgetText>, widgets: impl FnOnce(&mut Ui) -> R) -> R {
    let contents = |ui: &mut Ui| {
        let width = ui.label(label).rect.width();
        ui.add_space((LABEL_WIDTH - width).max(0.0));
        widgets(ui)
    };
    ui.horizontal(contents).inner
}

/// A row with a slider, which leaves alone a value from a file that is beyond its range. Says if it moved.
fn slider(ui: &mut Ui, label: &str, slider: egui::Slider) -> bool {
    row(ui, label, |ui| {
        ui.add(slider.clamping(egui::SliderClamping::Edits).update_while_editing(false)).changed()
    })
}

pub fn flush_right(ui: &mut Ui, widgets: impl FnOnce(&mut Ui)) {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), widgets);
}

/// As in 1,234,567.
fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
