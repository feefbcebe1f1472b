//! A control for each of a coat's settings.

use anyhow::Result;
use egui::{ComboBox, DragValue, Slider, TextEdit, Ui};
use pelage::{Coat, CoatSetting, Pattern};

use super::{row, slider};
use crate::scene::{CoatTable, MAPS};
use crate::viewer::Document;

/// Each group starts at the setting that it names.
const GROUPS: [(&str, &str); 6] = [
    ("length", "Strands"),
    ("comb", "Grooming"),
    ("root_shade", "Colour"),
    ("shine", "Light"),
    ("droop", "Motion"),
    ("soak", "Stone and water"),
];

pub fn show(document: &mut Document, herd: usize, ui: &mut Ui) -> Result<()> {
    let before = document.coat(herd)?;
    let mut table = before.clone();
    let presets = Coat::PRESETS.iter().copied();
    menu(ui, "Preset", &mut table.coat, presets);
    menu(
        ui,
        "Pattern",
        &mut table.coat.pattern,
        Pattern::ALL.into_iter().map(|pattern| (pattern.name(), pattern)),
    );

    let title =
        |setting: &CoatSetting| GROUPS.iter().find(|&&(first, _)| first == setting.name).map(|group| group.1);
    let mut settings: Vec<_> = table.coat.settings().collect();
    for group in settings.chunk_by_mut(|_, next| title(next).is_none()) {
        let name = title(&group[0]).unwrap_or_default();
        ui.collapsing(name, |ui| group.iter_mut().for_each(|setting| control(ui, setting)));
    }
    ui.collapsing("Maps", |ui| MAPS.into_iter().for_each(|key| map_file(ui, key, &mut table)));
    if table == before { Ok(()) } else { document.set_coat(herd, table) }
}

fn menu<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    choices: impl Iterator<Item = (&'static str, T)> + Clone,
) {
    let current = choices.clone().find(|(_, choice)| choice == value).map_or("custom", |(name, _)| name);
    row(ui, label, |ui| {
        let menu = ComboBox::from_id_salt(label).selected_text(current).width(ui.spacing().slider_width);
        menu.show_ui(ui, |ui| {
            choices.for_each(|(name, choice)| _ = ui.selectable_value(value, choice, name))
        });
    });
}

fn control(ui: &mut Ui, CoatSetting { name, values, range }: &mut CoatSetting) {
    match values {
        [number] => {
            let wide = *range.end() >= 10.0 || *name == "clump_size";
            slider(ui, name, Slider::new(number, range.clone()).logarithmic(wide).smallest_positive(0.001));
        }
        color => row(ui, *name, |ui| {
            for channel in color.iter_mut() {
                ui.add(DragValue::new(channel).range(range.clone()).speed(0.01).update_while_editing(false));
            }
        }),
    }
}

/// A name counts once it has been typed whole.
fn map_file(ui: &mut Ui, key: &'static str, table: &mut CoatTable) {
    let (id, current) = (ui.id().with(key), table.maps.get(key).map(|path| path.display().to_string()));
    let mut name = ui.data_mut(|data| data.remove_temp(id)).or(current).unwrap_or_default();
    let field = row(ui, key, |ui| ui.add(TextEdit::singleline(&mut name).hint_text("an image file")));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, name));
    } else if field.lost_focus() && name.is_empty() {
        table.maps.remove(key);
    } else if field.lost_focus() {
        table.maps.insert(key, name.into());
    }
}
