//! The panel's own dialog for choosing a file, for a headset or a system that has none.

use super::{Ending, form, names};
use crate::panel::platform::{EntryKind, FileRequest, Platform};
use crate::panel::{WindowState, style};
use crate::room::plain_text;
use egui::{Context, Label, RichText, ScrollArea, Ui};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(super) struct FileDialog {
    /// Where a file was last chosen, in this dialog or in the system's.
    last_folder: Option<PathBuf>,
    title: &'static str,
    endings: Vec<&'static str>,
    /// Whether the file is to be written, and so need not exist.
    is_new: bool,
    folder: PathBuf,
    listed: Vec<(EntryKind, OsString)>,
    typed: String,
    is_fresh: bool,
    problem: Option<String>,
}

impl FileDialog {
    pub fn last_folder(&self) -> Option<&Path> {
        self.last_folder.as_deref()
    }

    pub fn remember(&mut self, chosen: &Path) {
        self.last_folder = chosen.parent().map(Into::into);
    }

    pub fn open(&mut self, request: FileRequest, platform: &dyn Platform) {
        (self.title, self.endings) = (request.title, request.endings);
        (self.is_new, self.is_fresh) = (request.new_name.is_some(), true);
        self.typed = request.new_name.unwrap_or_default();
        let known = request.folder.filter(|it| is_folder(it, platform));
        self.enter(known.as_deref().unwrap_or(".".as_ref()), platform);
    }

    pub fn show(
        &mut self,
        context: &Context,
        platform: &dyn Platform,
        window: &WindowState,
    ) -> Option<Ending<PathBuf>> {
        form::show(context, self.title, 480.0, |ui| {
            let clicked = self.show_folder(ui, platform);
            let chosen = self.show_field(ui, platform, window).or(clicked)?;
            self.check(chosen, platform)
        })
    }

    /// Gives a path back if it will do. A folder is entered instead.
    fn check(&mut self, path: PathBuf, platform: &dyn Platform) -> Option<PathBuf> {
        if is_folder(&path, platform) {
            self.enter(&path, platform);
            return None;
        }
        let name = plain_text(&path.display().to_string(), 300);
        self.problem = match self.is_new {
            true => (!path.parent().is_some_and(|it| is_folder(it, platform)))
                .then(|| format!("There is no folder to hold {name}.")),
            false => (platform.entry_kind(&path).is_none())
                .then(|| format!("There is no file called {name}.")),
        };
        self.problem.is_none().then_some(path)
    }

    /// Gives the file or folder that was clicked.
    fn show_folder(&mut self, ui: &mut Ui, platform: &dyn Platform) -> Option<PathBuf> {
        let mut chosen = None;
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
        let row = style::row_height(ui);
        let height = (ui.ctx().content_rect().height() - 260.0).clamp(2.0 * row, 290.0);
        let list = ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
        let list = list.min_scrolled_height(height).max_height(height);
        list.show_rows(ui, row, self.listed.len(), |ui, rows| {
            for (kind, name) in &self.listed[rows] {
                let aside = if *kind == EntryKind::File { "" } else { "folder" };
                let shown = plain_text(&name.to_string_lossy(), 255);
                if style::item(ui, false, &shown, aside).clicked() {
                    chosen = Some(self.folder.join(name));
                }
            }
        });
        ui.separator();
        chosen
    }

    /// Gives the file or folder that was typed.
    fn show_field(
        &mut self,
        ui: &mut Ui,
        platform: &dyn Platform,
        window: &WindowState,
    ) -> Option<PathBuf> {
        let field = style::text_field(&mut self.typed).hint_text("A name or a path");
        form::name_field(ui, field, &mut self.is_fresh, window);
        if let Some(problem) = &self.problem {
            ui.colored_label(style::ALARM, problem);
        }
        let verb = if self.is_new { "Save here" } else { "Choose" };
        form::buttons(ui, verb, !self.typed.trim().is_empty()).then_some(())?;
        let path = self.folder.join(expand(&self.typed, platform.home()));
        if is_folder(&path, platform) {
            self.typed.clear();
        }
        self.is_fresh = true;
        Some(path)
    }

    /// Lists a folder, or stays where it is and says why not.
    fn enter(&mut self, folder: &Path, platform: &dyn Platform) {
        self.is_fresh = true;
        let listing = platform.read_folder(folder);
        self.problem = listing
            .as_ref()
            .err()
            .map(|error| format!("Cannot read {}: {error}", folder.display()));
        let Ok(listing) = listing else { return };
        (self.folder, self.listed) = listing;
        self.listed.retain(|(kind, name)| {
            !name.as_encoded_bytes().starts_with(b".")
                && (*kind == EntryKind::Folder || names::ends_in(name.as_ref(), &self.endings))
        });
        self.listed
            .sort_by_cached_key(|(kind, name)| (*kind, name.to_string_lossy().to_lowercase()));
    }
}

fn is_folder(path: &Path, platform: &dyn Platform) -> bool {
    platform.entry_kind(path) == Some(EntryKind::Folder)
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
