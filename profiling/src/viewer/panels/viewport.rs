//! The scene's picture, and the messages that lie over it.

use egui::text::LayoutJob;
use egui::{
    Align, Color32, Frame, Layout, Pos2, Rect, Rgba, RichText, Sense, TextFormat, Ui, UiBuilder, pos2,
};
use glam::{UVec2, Vec2};
use pelage::DebugView;

use super::grouped;
use crate::Gpu;
use crate::viewer::Mode;
use crate::viewer::app::{App, Notice};
use crate::viewer::painter::PICTURE;

const MARGIN: f32 = 10.0;
const ERROR: Color32 = Color32::from_rgb(255, 140, 130);

/// Gives the picture's size in pixels.
pub fn show(app: &mut App, gpu: &Gpu, ui: &mut Ui) -> Option<UVec2> {
    let (rect, response) = ui.allocate_exact_size(ui.available_size().max(egui::Vec2::ZERO), Sense::drag());
    app.document.rig.steer(&response);
    let tint = if app.picture.is_too_heavy() { Color32::GRAY } else { Color32::WHITE };
    ui.painter().image(PICTURE, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), tint);

    let over = |layout| UiBuilder::new().max_rect(rect.shrink(MARGIN)).layout(layout);
    if rect.shrink(MARGIN).is_positive() {
        notices(app, &mut ui.new_child(over(Layout::top_down(Align::Min))));
        let bottom = &mut ui.new_child(over(Layout::bottom_up(Align::Min)));
        hint(app.document.rig.mode, bottom);
        app.document.stage.view.settings.debug_view.into_iter().for_each(|view| legend(view, bottom));
    }
    let pixels = (Vec2::new(rect.width(), rect.height()) * ui.pixels_per_point()).round().as_uvec2();
    Some(pixels.clamp(UVec2::ONE, UVec2::splat(gpu.device.limits().max_texture_dimension_2d)))
}

fn notices(app: &mut App, ui: &mut Ui) {
    if app.picture.is_too_heavy() {
        let [triangles, limit] = [app.picture.counters.triangles, app.picture.limit].map(grouped);
        let text = format!(
            "Not drawn: {triangles} triangles would stall the window (the limit is {limit}).\n\
             Choose another method or a smaller herd, or look at fewer creatures."
        );
        card(ui, |ui| ui.colored_label(ui.visuals().warn_fg_color, text));
    }
    let text = match &app.notice {
        None => return,
        Some(Notice::Done(text)) => RichText::new(text),
        // A parser's error points at its column.
        Some(Notice::Failed(text)) => RichText::new(text).monospace().color(ERROR),
    };
    card(ui, |ui| {
        ui.label(text);
        if ui.button("Dismiss").clicked() {
            app.notice = None;
        }
    });
}

fn legend(view: DebugView, ui: &mut Ui) {
    let mut text = LayoutJob::default();
    for (value, [r, g, b]) in view.legend() {
        let (background, color) =
            (Rgba::from_rgb(r, g, b).into(), if g > 0.2 { Color32::BLACK } else { Color32::WHITE });
        text.append(&format!("  {value}  "), 0.0, TextFormat { color, background, ..Default::default() });
    }
    text.append(view.unit(), MARGIN, TextFormat { color: Color32::WHITE, ..Default::default() });
    card(ui, |ui| ui.add(egui::Label::new(text).selectable(false).truncate()));
}

fn hint(mode: Mode, ui: &mut Ui) {
    let text = match mode {
        Mode::Orbit => "Drag to orbit  ·  right-drag to pan  ·  scroll to zoom  ·  drop a file to open it",
        Mode::Fly => "Drag to look  ·  W A S D to move  ·  Q E down and up  ·  Shift to hurry",
    };
    card(ui, |ui| ui.add(egui::Label::new(text).selectable(false).truncate()));
}

fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) {
    Frame::NONE.fill(Color32::from_black_alpha(215)).corner_radius(5).inner_margin(7).show(ui, contents);
}
