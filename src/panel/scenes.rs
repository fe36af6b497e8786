//! The Scene page: the lessons, and opening and saving files.

use super::requests::{Purpose, Requests};
use super::style;
use crate::interact::Overview;
use egui::Ui;

pub(super) fn show(
    ui: &mut Ui,
    overview: &Overview,
    _adjustment: &mut super::fields::Adjustment,
    requests: &mut Requests,
) {
    let may_open = overview.may_open();
    ui.horizontal(|ui| {
        if ui.add_enabled(may_open, egui::Button::new("Open a file…")).clicked() {
            requests.choose_file = Some(Purpose::Opening);
        }
        if ui.button("Save a copy…").clicked() {
            requests.choose_file = Some(Purpose::Saving);
        }
        if ui.button("Export…").on_hover_text("As a model or a web page").clicked() {
            requests.choose_file = Some(Purpose::Exporting);
        }
    });
    style::hint(
        ui,
        match may_open {
            true => "You can also drop a scene or a model on the window.",
            false => "Only a teacher can change the room's scene.",
        },
    );
    style::heading(ui, "Lessons");
    ui.add_enabled_ui(may_open, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for &(name, title) in &overview.lessons {
            let is_open = overview.document.settings().title.as_deref() == Some(title);
            let short = title.split_once(": ").map_or(title, |(short, _)| short);
            if style::item(ui, is_open, short, name).clicked() {
                requests.open(name.into(), overview);
            }
        }
    });
}
