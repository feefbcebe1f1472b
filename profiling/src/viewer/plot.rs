//! A line of one measure's latest values.

use std::collections::VecDeque;

use egui::{Color32, RichText, Sense, Shape, TextStyle, Ui, pos2, vec2};

use super::panels::flush_right;

const LENGTH: usize = 120;
const HEIGHT: f32 = 56.0;

pub struct Plot {
    name: &'static str,
    unit: &'static str,
    color: Color32,
    /// The newest first.
    values: VecDeque<f32>,
}

impl Plot {
    pub fn new(name: &'static str, unit: &'static str, color: Color32) -> Self {
        Self { name, unit, color, values: VecDeque::new() }
    }

    pub fn push(&mut self, value: f32) {
        self.values.push_front(value);
        self.values.truncate(LENGTH);
    }

    pub fn show(&self, ui: &mut Ui) {
        let mut sorted = Vec::from(self.values.clone());
        sorted.sort_by(f32::total_cmp);
        let at = |share: f32| sorted.get((share * sorted.len() as f32) as usize).copied().unwrap_or_default();
        ui.horizontal(|ui| {
            ui.label(self.name);
            let lately = self.values.iter().take(8).sum::<f32>() / self.values.len().clamp(1, 8) as f32;
            let lately = RichText::new(format!("{lately:.1} {}", self.unit)).monospace().color(self.color);
            flush_right(ui, |ui| _ = ui.label(lately).on_hover_text("The mean of the last eight frames"));
        });
        // Scaled to the usual values, since one hitch would flatten them.
        self.draw(ui, (1.5 * at(0.9)).ceil().max(1.0));
    }

    fn draw(&self, ui: &mut Ui, top: f32) {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        let point = |(age, value): (usize, &f32)| {
            let x = rect.right() - rect.width() * age as f32 / (LENGTH - 1) as f32;
            pos2(x, rect.bottom() - HEIGHT * (value / top).min(1.0))
        };
        let (painter, visuals) = (ui.painter(), ui.visuals());
        painter.rect_filled(rect, 3.0, visuals.extreme_bg_color);
        painter.add(Shape::line(self.values.iter().enumerate().map(point).collect(), (1.5, self.color)));
        let (corner, font) = (rect.min + vec2(4.0, 2.0), TextStyle::Small.resolve(ui.style()));
        let scale = format!("{top} {}", self.unit);
        painter.text(corner, egui::Align2::LEFT_TOP, scale, font, visuals.weak_text_color());
    }
}
