//! The dialog that names a download, in a page, where there are no folders to choose from.

use crate::interact::{Overview, RoomCommand};
use crate::panel::requests::{Purpose, Requests};
use crate::panel::style;
use crate::room::plain_text;
use egui::{Context, Ui};

const FORMATS: [(&str, &str); 4] = [
    ("html", "A web page with live handles, to hand in"),
    ("glb", "GLB, with materials"),
    ("stl", "STL, to print"),
    ("obj", "OBJ"),
];

#[derive(Default)]
pub(super) struct DownloadDialog {
    /// Absent while the dialog is closed.
    purpose: Option<Purpose>,
    name: String,
    format: usize,
}

impl DownloadDialog {
    pub fn show(&mut self, context: &Context, overview: &Overview, requests: &mut Requests) {
        if let Some(purpose) = requests.choose_file.take() {
            let title = overview.document.settings().title.as_deref().unwrap_or("Scene");
            let short = title.split_once(": ").map_or(title, |(short, _)| short);
            (self.purpose, self.name) = (Some(purpose), file_stem(short));
        }
        let Some(purpose) = self.purpose else { return };
        let shown = style::dialog("download").show(context, |ui| self.lay_out(ui, purpose));
        self.purpose.take_if(|_| shown.inner || shown.should_close());
        let named = |ending| format!("{}.{ending}", file_stem(&self.name)).into();
        match purpose {
            _ if !shown.inner => {}
            Purpose::Exporting => requests.send(RoomCommand::Export(named(FORMATS[self.format].0))),
            _ => requests.send(RoomCommand::SaveCopy(named("toml"))),
        }
    }

    /// Says whether the person has asked for the download.
    fn lay_out(&mut self, ui: &mut Ui, purpose: Purpose) -> bool {
        style::fit_dialog(ui, 340.0);
        ui.heading(if purpose == Purpose::Exporting { "Export" } else { "Save a copy" });
        style::row(ui, "Name", |ui| ui.add(style::text_field(&mut self.name)));
        if purpose == Purpose::Exporting {
            for (index, (_, caption)) in FORMATS.into_iter().enumerate() {
                ui.radio_value(&mut self.format, index, caption);
            }
        } else {
            style::hint(ui, "With models or images it is a ZIP file, to unpack before opening.");
        }
        ui.add_space(6.0);
        let buttons = |ui: &mut Ui| {
            let clicked = ui.add(style::main_button("Download")).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            clicked || ui.input(|it| it.key_pressed(egui::Key::Enter))
        };
        ui.horizontal(|ui| style::at_the_end(ui, buttons)).inner
    }
}

/// Someone's text as a name that every system takes for one plain file.
fn file_stem(text: &str) -> String {
    let safe = plain_text(text, 60).replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "-");
    let endings = FORMATS.iter().map(|(ending, _)| *ending).chain(["toml"]);
    let bare = safe.rsplit_once('.').filter(|(_, own)| endings.into_iter().any(|it| it == *own));
    let stem = bare.map_or(&*safe, |(stem, _)| stem).trim_matches(['.', ' ']);
    if stem.is_empty() { "Scene" } else { stem }.into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_title_becomes_the_name_of_one_plain_file() {
        let names = ["../a/b: c?", "lamp.toml", " . ", "v1.2 Ñandú"].map(super::file_stem);
        assert_eq!(names, ["-a-b- c-", "lamp", "Scene", "v1.2 Ñandú"]);
    }
}
