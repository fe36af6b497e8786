//! The dialog that chooses a file to open or to write.

use crate::interact::{Overview, RoomCommand};
use crate::panel::platform::{EntryKind, Platform};
use crate::panel::requests::{Purpose, Requests};
use crate::panel::style::{self, ROW};
use crate::room::plain_text;
use egui::{Context, Label, RichText, ScrollArea, Ui};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(super) struct FileDialog {
    /// Absent while the dialog is closed.
    purpose: Option<Purpose>,
    /// Kept from one time to the next.
    folder: PathBuf,
    listed: Vec<(EntryKind, OsString)>,
    typed: String,
    problem: Option<String>,
}

impl FileDialog {
    pub fn show(
        &mut self,
        context: &Context,
        overview: &Overview,
        platform: &dyn Platform,
        requests: &mut Requests,
    ) {
        if let Some(purpose) = requests.choose_file.take() {
            (self.purpose, self.typed) = (Some(purpose), String::new());
            self.enter(&self.folder.join("."), platform);
        }
        let Some(purpose) = self.purpose else { return };
        let shown = style::dialog("files").show(context, |ui| self.lay_out(ui, purpose, platform));
        if shown.should_close() {
            self.purpose = None;
        }
        let Some(mut path) = shown.inner else { return };
        let is_folder = |path: &Path| platform.entry_kind(path) == Some(EntryKind::Folder);
        if is_folder(&path) {
            return self.enter(&path, platform);
        }
        if purpose != Purpose::Opening && !ends_in(&path, endings(purpose)) {
            path.add_extension(endings(purpose)[0]);
        }
        let name = plain_text(&path.display().to_string(), 300);
        let exists = platform.entry_kind(&path).is_some();
        let missing = match purpose {
            Purpose::Opening => (!exists).then(|| format!("There is no file called {name}.")),
            _ => (!path.parent().is_some_and(is_folder))
                .then(|| format!("There is no folder to hold {name}.")),
        };
        if missing.is_some() {
            return self.problem = missing;
        }
        self.purpose = None;
        self.folder = path.parent().unwrap_or(&self.folder).into();
        let warning = exists.then(|| format!("{name} exists already. Replace it?"));
        match purpose {
            Purpose::Opening => requests.open(path, overview),
            Purpose::Saving => requests.ask_if(warning, "Replace", RoomCommand::SaveCopy(path)),
            Purpose::Exporting => requests.ask_if(warning, "Replace", RoomCommand::Export(path)),
        }
    }

    /// Gives the file or folder that was chosen.
    fn lay_out(
        &mut self,
        ui: &mut Ui,
        purpose: Purpose,
        platform: &dyn Platform,
    ) -> Option<PathBuf> {
        let (window, mut chosen) = (ui.ctx().content_rect().size(), None);
        let (title, hint, verb) = match purpose {
            Purpose::Opening => ("Open a scene or a model", "A name or a path", "Open"),
            Purpose::Saving => ("Save a copy", "A name, such as my-scene", "Save"),
            Purpose::Exporting => (
                "Export the shapes as they are now",
                "A name that ends in .glb, .obj, .stl or .html",
                "Export",
            ),
        };
        style::fit_dialog(ui, 480.0);
        ui.heading(title);
        ui.horizontal(|ui| {
            let parent = self.folder.parent().map(Path::to_owned);
            for (caption, folder) in [("Up", parent), ("Home", platform.home())] {
                if ui.add_enabled(folder.is_some(), egui::Button::new(caption)).clicked() {
                    chosen = folder;
                }
            }
            ui.add(Label::new(RichText::new(self.folder.display().to_string()).weak()).truncate());
        });
        ui.separator();
        let height = (window.y - 240.0).clamp(2.0 * ROW, 290.0);
        let list = ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
        list.min_scrolled_height(height).max_height(height).show_rows(
            ui,
            ROW,
            self.listed.len(),
            |ui, rows| {
                for (kind, name) in &self.listed[rows] {
                    let aside = if *kind == EntryKind::File { "" } else { "folder" };
                    if style::item(ui, false, &plain_text(&name.to_string_lossy(), 255), aside)
                        .clicked()
                    {
                        chosen = Some(self.folder.join(name));
                    }
                }
            },
        );
        ui.separator();
        let field = ui.add(style::text_field(&mut self.typed).hint_text(hint));
        let entered = style::entered(&field);
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if let Some(problem) = &self.problem {
            ui.colored_label(style::ALARM, problem);
        }
        ui.add_space(4.0);
        let buttons = |ui: &mut Ui| {
            let ready = !self.typed.trim().is_empty();
            if ui.add_enabled(ready, style::main_button(verb)).clicked() || ready && entered {
                let path = self.folder.join(expand(&self.typed, platform.home()));
                if platform.entry_kind(&path) == Some(EntryKind::Folder) {
                    self.typed.clear();
                }
                chosen = Some(path);
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        };
        ui.horizontal(|ui| style::at_the_end(ui, buttons));
        chosen
    }

    /// Lists a folder, or stays where it is and says why not.
    fn enter(&mut self, folder: &Path, platform: &dyn Platform) {
        let endings = self.purpose.map_or(&[][..], endings);
        let listing = platform.read_folder(folder);
        self.problem = listing
            .as_ref()
            .err()
            .map(|error| format!("Cannot read {}: {error}", folder.display()));
        let Ok(listing) = listing else { return };
        (self.folder, self.listed) = listing;
        self.listed.retain(|(kind, name)| {
            !name.as_encoded_bytes().starts_with(b".")
                && (*kind == EntryKind::Folder || ends_in(name.as_ref(), endings))
        });
        self.listed
            .sort_by_cached_key(|(kind, name)| (*kind, name.to_string_lossy().to_lowercase()));
    }
}

/// A name with none of them is given the first, when it is to be written.
fn endings(purpose: Purpose) -> &'static [&'static str] {
    match purpose {
        Purpose::Opening => &["toml", "glb", "gltf", "obj", "stl", "ply", "3mf"],
        Purpose::Saving => &["toml"],
        Purpose::Exporting => &["glb", "obj", "stl", "html"],
    }
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// A path as a shell would take it: without its quotes, and with `~` for the home folder.
fn expand(typed: &str, home: Option<PathBuf>) -> PathBuf {
    let typed = typed.trim();
    let unquoted =
        ['"', '\''].iter().find_map(|&quote| typed.strip_prefix(quote)?.strip_suffix(quote));
    let path = Path::new(unquoted.unwrap_or(typed));
    match (path.strip_prefix("~"), home) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
