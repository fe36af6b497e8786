//! The Scene page: its file, its settings, and the lessons.

use super::{fields::Adjustment, files, inspector, requests::Requests, style};
use crate::interact::Overview;
use egui::Ui;

pub(super) fn show(
    ui: &mut Ui,
    overview: &Overview,
    adjustment: &mut Adjustment,
    requests: &mut Requests,
) {
    files::show_menu(ui, overview, requests);
    inspector::settings(ui, overview, adjustment, requests);
    style::heading(ui, "Lessons");
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for &(name, title) in &overview.lessons {
            let is_open = overview.document.settings().title.as_deref() == Some(title);
            let short = title.split_once(": ").map_or(title, |(short, _)| short);
            if style::item(ui, is_open, short, name).clicked() {
                requests.open(Some(name.into()), overview);
            }
        }
    });
}
