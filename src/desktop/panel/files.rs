//! The dialog that chooses a file to open or to write.

use super::look::{self, ROW};
use super::{requests::Requests, scenes};
use crate::interact::{Overview, RoomCommand};
use crate::room::plain_text;
use egui::{Context, Label, RichText, ScrollArea, Ui};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Opening,
    Saving,
    Exporting,
}

impl Purpose {
    /// A name with none of them is given the first, when it is to be written.
    fn endings(self) -> &'static [&'static str] {
        match self {
            Purpose::Opening => &["toml", "glb", "gltf", "obj", "stl"],
            Purpose::Saving => &["toml"],
            Purpose::Exporting => &["glb", "obj", "stl"],
        }
    }
}

struct Listed {
    is_file: bool,
    name: OsString,
}

#[derive(Default)]
pub(super) struct Chooser {
    /// Absent while the dialog is closed.
    purpose: Option<Purpose>,
    /// Kept from one time to the next.
    folder: PathBuf,
    listed: Vec<Listed>,
    typed: String,
    problem: Option<String>,
}

impl Chooser {
    pub fn start(&mut self, purpose: Purpose) {
        (self.purpose, self.typed) = (Some(purpose), String::new());
        self.enter(&self.folder.join("."));
    }

    pub fn show(&mut self, context: &Context, overview: &Overview, requests: &mut Requests) {
        let Some(purpose) = self.purpose else { return };
        let shown = look::dialog("files").show(context, |ui| self.lay_out(ui, purpose));
        if shown.should_close() {
            self.purpose = None;
        }
        let Some(mut path) = shown.inner else { return };
        if path.is_dir() {
            return self.enter(&path);
        }
        if purpose != Purpose::Opening && !ends_in(&path, purpose.endings()) {
            path.add_extension(purpose.endings()[0]);
        }
        let name = plain_text(&path.display().to_string(), 300);
        let missing = match purpose {
            Purpose::Opening => {
                (!path.exists()).then(|| format!("There is no file called {name}."))
            }
            _ => (!path.parent().is_some_and(Path::is_dir))
                .then(|| format!("There is no folder to hold {name}.")),
        };
        if missing.is_some() {
            return self.problem = missing;
        }
        self.purpose = None;
        self.folder = path.parent().unwrap_or(&self.folder).into();
        let doubt = path.exists().then(|| format!("{name} exists already. Replace it?"));
        match purpose {
            Purpose::Opening => scenes::open(path, overview, requests),
            Purpose::Saving => requests.ask_if(doubt, "Replace", RoomCommand::SaveCopy(path)),
            Purpose::Exporting => requests.ask_if(doubt, "Replace", RoomCommand::Export(path)),
        }
    }

    /// Gives the file or folder that was chosen.
    fn lay_out(&mut self, ui: &mut Ui, purpose: Purpose) -> Option<PathBuf> {
        let (window, mut chosen) = (ui.ctx().content_rect().size(), None);
        let (title, hint, verb) = match purpose {
            Purpose::Opening => ("Open a scene or a model", "A name or a path", "Open"),
            Purpose::Saving => ("Save a copy", "A name, such as my-scene", "Save"),
            Purpose::Exporting => (
                "Export the shapes as they are now",
                "A name that ends in .glb, .obj or .stl",
                "Export",
            ),
        };
        ui.set_width((window.x - 60.0).clamp(200.0, 480.0));
        ui.heading(title);
        ui.horizontal(|ui| {
            let parent = self.folder.parent().map(Path::to_owned);
            for (caption, folder) in [("Up", parent), ("Home", dirs::home_dir())] {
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
                for Listed { is_file, name } in &self.listed[rows] {
                    let aside = if *is_file { "" } else { "folder" };
                    if look::item(ui, false, &plain_text(&name.to_string_lossy(), 255), aside)
                        .clicked()
                    {
                        chosen = Some(self.folder.join(name));
                    }
                }
            },
        );
        ui.separator();
        let field = ui.add(look::text_field(&mut self.typed).hint_text(hint));
        let entered = look::entered(&field);
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if let Some(problem) = &self.problem {
            ui.colored_label(look::ALARM, problem);
        }
        ui.add_space(4.0);
        let buttons = |ui: &mut Ui| {
            let ready = !self.typed.trim().is_empty();
            if ui.add_enabled(ready, look::main_button(verb)).clicked() || ready && entered {
                let path = self.folder.join(as_meant(&self.typed));
                if path.is_dir() {
                    self.typed.clear();
                }
                chosen = Some(path);
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        };
        ui.horizontal(|ui| look::at_the_end(ui, buttons));
        chosen
    }

    /// Lists a folder, or stays where it is and says why not.
    fn enter(&mut self, folder: &Path) {
        let endings = self.purpose.map_or(&[][..], Purpose::endings);
        let mut list = || {
            let folder = dunce::canonicalize(folder)?;
            let entries = std::fs::read_dir(&folder)?.flatten();
            let shown =
                entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
            let all = shown
                .map(|entry| Listed { is_file: !entry.path().is_dir(), name: entry.file_name() });
            self.listed =
                all.filter(|it| !it.is_file || ends_in(it.name.as_ref(), endings)).collect();
            self.listed
                .sort_by_cached_key(|it| (it.is_file, it.name.to_string_lossy().to_lowercase()));
            self.folder = folder;
            std::io::Result::Ok(())
        };
        self.problem =
            list().err().map(|error| format!("Cannot read {}: {error}", folder.display()));
    }
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// A path as a shell would take it: without its quotes, and with `~` for the home folder.
fn as_meant(typed: &str) -> PathBuf {
    let typed = typed.trim();
    let unquoted =
        ['"', '\''].iter().find_map(|&quote| typed.strip_prefix(quote)?.strip_suffix(quote));
    let path = Path::new(unquoted.unwrap_or(typed));
    match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
