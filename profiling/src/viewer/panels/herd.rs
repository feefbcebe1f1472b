//! One herd's size, clip and coat.

use anyhow::Result;
use egui::{ComboBox, Slider, TextEdit, Ui};

use super::{coat, row, slider};
use crate::Gpu;
use crate::viewer::Document;
use crate::viewer::app::{App, Notice};

const LARGEST_HERD: usize = 100_000;

pub fn show(app: &mut App, gpu: &Gpu, index: usize, ui: &mut Ui) -> Result<()> {
    // Every row is shown, whichever of them fails.
    let document = &mut app.document;
    let outcomes =
        [size(document, gpu, index, ui), clip(document, gpu, index, ui), coat::show(document, index, ui)];
    outcomes.into_iter().chain([save(app, index, ui)]).collect()
}

fn size(document: &mut Document, gpu: &Gpu, index: usize, ui: &mut Ui) -> Result<()> {
    let herd = &document.stage.scene.herds[index];
    let mut count = herd.at.as_ref().map_or(herd.count.unwrap_or(1), Vec::len);
    // A fence has as many runs as its corners call for.
    if herd.along.is_some()
        || !slider(ui, "Size", Slider::new(&mut count, 1..=LARGEST_HERD).logarithmic(true))
    {
        return Ok(());
    }
    document.edit_herd(gpu, index, |herd| (herd.at, herd.count) = (None, Some(count)))
}

fn clip(document: &mut Document, gpu: &Gpu, index: usize, ui: &mut Ui) -> Result<()> {
    let current = &document.stage.scene.herds[index].clip;
    let mut chosen = current.clone();
    let choices = |ui: &mut Ui| {
        ui.selectable_value(&mut chosen, None, "default");
        for (number, clip) in document.clips(index).iter().enumerate() {
            let name = if clip.name().is_empty() { number.to_string() } else { clip.name().into() };
            ui.selectable_value(&mut chosen, Some(name.clone()), name);
        }
    };
    let menu = ComboBox::from_id_salt("clip").selected_text(current.as_deref().unwrap_or("default"));
    row(ui, "Clip", |ui| menu.width(ui.spacing().slider_width).truncate().show_ui(ui, choices));
    if chosen == *current {
        return Ok(());
    }
    document.edit_herd(gpu, index, |herd| (herd.clip, herd.routine) = (chosen, Vec::new()))
}

fn save(app: &mut App, index: usize, ui: &mut Ui) -> Result<()> {
    let name = TextEdit::singleline(&mut app.document.coat_files[index]);
    let clicked = row(ui, "Coat file", |ui| {
        ui.add_sized([ui.spacing().slider_width, ui.spacing().interact_size.y], name);
        ui.button("Save").clicked()
    });
    if clicked {
        let path = app.document.save_coat(index)?;
        app.notice = Some(Notice::Done(format!("Saved {}", path.display())));
    }
    Ok(())
}
