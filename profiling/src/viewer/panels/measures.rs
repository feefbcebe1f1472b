//! What the last frames cost: plots, and the GPU's counters.

use egui::{Label, RichText, Ui};

use super::{flush_right, grouped};
use crate::viewer::app::App;

pub fn show(app: &mut App, ui: &mut Ui) {
    app.frame_time.show(ui);
    let times = &app.picture.times;
    let stages = times
        .stages()
        .map(|(stage, span)| format!("{stage} {:.1}", (span.end - span.start).as_secs_f32() * 1e3));
    let stages = times.total().map_or("unavailable".into(), |_| stages.collect::<Vec<_>>().join("  "));
    ui.add(Label::new(RichText::new(format!("GPU ms: {stages}")).small()).truncate());

    app.overdraw.show(ui);
    ui.checkbox(&mut app.picture.counting, "Count overdraw").on_hover_text("It slows one frame in eight");
    if let Some(overdraw) = &app.picture.overdraw {
        counter(ui, "Fragments".into(), overdraw.fragments.shaded);
    }

    let (stage, counters) = (&app.document.stage, &app.picture.counters);
    for (name, count) in [
        ("Creatures", stage.creatures as u64),
        ("    in view", stage.visible(counters).into()),
        ("    with outer shells", counters.shells.iter().skip(1).sum::<u32>().into()),
        ("Triangles", counters.triangles),
        ("    in outer shells", counters.outer_triangles.into()),
        ("Draws", counters.draws.into()),
    ] {
        counter(ui, name.into(), count);
    }
    for (name, count) in [
        ("Creatures without room", counters.creatures_without_room),
        ("Triangles without room", counters.triangles_without_room),
    ] {
        if count > 0 {
            counter(ui, RichText::new(name).color(ui.visuals().warn_fg_color), count.into());
        }
    }
}

fn counter(ui: &mut Ui, name: RichText, count: u64) {
    ui.horizontal(|ui| {
        ui.label(name);
        flush_right(ui, |ui| _ = ui.monospace(grouped(count)));
    });
}
