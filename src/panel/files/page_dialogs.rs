//! The dialogs of a page, which has no folders: naming a scene, and listing those that it keeps.

use super::{Ending, Pass, form, name_of, names};
use crate::interact::{Overview, room_command::FileCommand};
use crate::panel::{WindowState, style};
use egui::Context;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(super) struct SaveDialog {
    name: String,
    is_fresh: bool,
    /// Whether each save is downloaded too, once the person has been asked.
    downloads: Option<bool>,
}

impl SaveDialog {
    pub fn open(&mut self, overview: &Overview, in_headset: bool) {
        (self.name, self.is_fresh) = (names::scene_stem(overview), true);
        self.downloads = Some(self.downloads(in_headset));
    }

    /// A browser may clear what it keeps, so a download is usual. In a headset it would go unseen.
    pub fn downloads(&self, in_headset: bool) -> bool {
        self.downloads.unwrap_or(!in_headset)
    }

    /// Ends with the file's name.
    pub fn show(
        &mut self,
        context: &Context,
        overview: &Overview,
        window: &WindowState,
    ) -> Option<Ending<String>> {
        form::show(context, "Save as", 340.0, |ui| {
            let field = style::text_field(&mut self.name);
            style::row(ui, "Name", |ui| form::name_field(ui, field, &mut self.is_fresh, window));
            ui.checkbox(self.downloads.get_or_insert_default(), "Download it too, each time");
            style::hint(
                ui,
                "It is saved in this browser, for this address. A download opens anywhere, and \
                 outlasts the browser's data.",
            );
            let name = format!("{}.toml", names::file_stem(&self.name));
            let (path, files) = (Path::new(&name), &overview.files);
            let replaces =
                files.recent.iter().any(|it| it == path) && files.path.as_deref() != Some(path);
            if replaces {
                ui.colored_label(style::AMBER, names::replace_warning(path));
            }
            form::buttons(ui, if replaces { "Replace" } else { "Save it" }, true).then_some(name)
        })
    }
}

/// Ends with the scene to open.
pub(super) fn show_kept(pass: &mut Pass) -> Option<Ending<PathBuf>> {
    let kept = &pass.overview.files.recent;
    form::show(pass.context, "Saved in this browser", 400.0, |ui| {
        let mut chosen = None;
        for path in kept.iter() {
            let row = |ui: &mut egui::Ui| {
                if ui.add(style::quiet_button("Delete")).clicked() {
                    let warning = format!("Delete “{}” from this browser?", name_of(path));
                    pass.requests.ask(warning, "Delete it", FileCommand::Delete(path.clone()));
                }
                let left = egui::Layout::left_to_right(egui::Align::Center);
                ui.with_layout(left, |ui| style::item(ui, false, &name_of(path), "")).inner
            };
            if ui.horizontal(|ui| style::at_the_end(ui, row)).inner.clicked() {
                chosen = Some(path.clone());
            }
        }
        if kept.is_empty() {
            ui.label("Nothing has been saved here yet.");
        }
        if pass.window.in_headset {
            style::hint(ui, "To open a file from this device, leave VR first.");
        }
        ui.add_space(6.0);
        if ui.horizontal(|ui| style::at_the_end(ui, |ui| ui.button("Close").clicked())).inner {
            ui.close();
        }
        chosen
    })
}
