//! New, Open, Save, Import and Export: from the request, through a dialog, to a command.

mod export_dialog;
mod file_dialog;
mod form;
mod menu;
mod names;
mod page_dialogs;
mod purpose;

pub(super) use menu::{show_menu, take_keys};
pub(super) use names::name_of;
pub use names::window_title;

use super::question::Step;
use super::requests::Requests;
use super::{FileChoice, Panel, PendingChoice, Platform, WindowState};
use crate::formats::scene::{is_archive, is_scene};
use crate::interact::import::{Import, ImportAs};
use crate::interact::room_command::{FileCommand, SaveCounts};
use crate::interact::{Overview, RoomCommand};
use egui::Context;
use export_dialog::ExportDialog;
use file_dialog::FileDialog;
use page_dialogs::SaveDialog;
use purpose::Purpose;
use std::path::PathBuf;
use std::task::{Poll, Waker};

/// What a button or a key asks for.
pub(super) enum FileAction {
    New,
    Open,
    /// In a page, lists the scenes that the browser keeps.
    ListKept,
    /// With what is to follow once the scene is in its file.
    Save(Option<Step>),
    SaveAs,
    Export,
    Import(ImportAs),
    /// Files that have been dropped on the window.
    Drop(Vec<PathBuf>),
    /// Files that have been chosen in a browser's dialog.
    Upload(Vec<PathBuf>),
}

/// How a dialog of the panel's own has ended.
enum Ending<T> {
    Done(T),
    Cancelled,
}

enum Dialog {
    Export,
    /// The system's.
    System(Purpose, PendingChoice),
    Folders(Purpose),
    /// In a page, the scene's name.
    Name,
    Kept,
    Message(&'static str),
}

#[derive(Default)]
pub(super) struct Files {
    dialog: Option<Dialog>,
    // These three keep their settings from one time to the next.
    export: ExportDialog,
    folders: FileDialog,
    name: SaveDialog,
    /// What a browser's dialog was last opened for. It does not say when it is cancelled.
    upload: Option<Purpose>,
    /// What is to follow the save whose file is being chosen.
    after_save: Option<Step>,
    /// The same once the save has been sent, with the counts from before it.
    awaited: Option<(SaveCounts, Step)>,
    /// Whether the system's dialog has failed, or the person would rather not use it.
    avoids_system: bool,
}

/// What one pass reads and writes.
struct Pass<'a> {
    context: &'a Context,
    overview: &'a Overview,
    window: &'a mut WindowState,
    platform: &'a mut dyn Platform,
    requests: &'a mut Requests,
}

impl Panel {
    /// Gives a page's panel the names of files that were dropped on it, or chosen in its dialog.
    pub fn receive_files(&mut self, paths: Vec<PathBuf>, were_dropped: bool) {
        let action = if were_dropped { FileAction::Drop(paths) } else { FileAction::Upload(paths) };
        self.requests.file_action = Some(action);
    }
}

impl Files {
    /// Begins what has been asked for or dropped, and shows the dialog that is open.
    pub fn show(
        &mut self,
        context: &Context,
        overview: &Overview,
        window: &mut WindowState,
        platform: &mut dyn Platform,
        requests: &mut Requests,
    ) {
        let pass = &mut Pass { context, overview, window, platform, requests };
        let saves = overview.files.saves;
        if let Some((before, step)) = self.awaited.take_if(|(before, _)| *before != saves)
            && saves.failed == before.failed
        {
            pass.requests.take_step(step);
        }
        if let Some(action) = pass.requests.file_action.take().or_else(|| menu::dropped(context)) {
            self.begin(action, pass);
        }
        if let Some(dialog) = self.dialog.take() {
            self.show_dialog(dialog, pass);
        }
    }

    fn begin(&mut self, action: FileAction, pass: &mut Pass) {
        let overview = pass.overview;
        (self.dialog, self.after_save) = (None, None);
        match action {
            FileAction::New => pass.requests.open(None, overview),
            FileAction::Open => self.choose(Purpose::Open, pass),
            FileAction::ListKept => self.dialog = Some(Dialog::Kept),
            FileAction::Save(then) => {
                self.after_save = then;
                match overview.files.path.clone() {
                    Some(path) => self.save(path, false, pass),
                    None => self.choose(Purpose::Save, pass),
                }
            }
            FileAction::SaveAs => self.choose(Purpose::Save, pass),
            FileAction::Export => {
                self.export.open(overview);
                self.dialog = Some(Dialog::Export);
            }
            FileAction::Drop(paths) if paths.iter().any(|it| is_scene(it) || is_archive(it)) => {
                self.finish(Purpose::Open, paths, false, pass)
            }
            // Whoever cannot add a model to the room can still look at it alone.
            FileAction::Drop(paths) if !may_import(overview) => {
                self.finish(Purpose::Open, paths, false, pass)
            }
            FileAction::Drop(paths) => {
                self.finish(Purpose::Import(ImportAs::Objects(None)), paths, false, pass)
            }
            FileAction::Import(_) if !may_import(overview) => {
                self.dialog = Some(Dialog::Message(
                    "Only a teacher can add files to a room, and only while it is in reach. To \
                     use your own, choose Room, then Leave the room.",
                ))
            }
            FileAction::Import(purpose) => self.choose(Purpose::Import(purpose), pass),
            FileAction::Upload(paths) => {
                let purpose = self.upload.take().unwrap_or(Purpose::Open);
                self.finish(purpose, paths, false, pass);
            }
        }
    }

    /// Opens whichever dialog this person can see and this machine has.
    fn choose(&mut self, purpose: Purpose, pass: &mut Pass) {
        let in_headset = pass.window.in_headset;
        if pass.platform.is_page() {
            self.dialog = match purpose {
                Purpose::Save => {
                    self.name.open(pass.overview, in_headset);
                    Some(Dialog::Name)
                }
                Purpose::Open if in_headset => Some(Dialog::Kept),
                _ if in_headset => Some(Dialog::Message(
                    "A browser cannot show its files in VR. Leave VR, choose the file there, and \
                     come back: the scene stays as it is.",
                )),
                _ => {
                    (self.upload, pass.window.upload) = (Some(purpose), true);
                    None
                }
            };
            return;
        }
        let request = purpose.request(pass.overview, self.folders.last_folder());
        let tries_system = !in_headset && !self.avoids_system;
        self.dialog = Some(match tries_system.then(|| pass.platform.choose_files(&request)) {
            Some(Some(choice)) => Dialog::System(purpose, choice),
            _ => {
                self.folders.open(request, pass.platform);
                Dialog::Folders(purpose)
            }
        });
    }

    /// Shows a dialog, and puts it back unless it has ended.
    fn show_dialog(&mut self, dialog: Dialog, pass: &mut Pass) {
        use Ending::*;
        let (context, overview, is_page) = (pass.context, pass.overview, pass.platform.is_page());
        match dialog {
            Dialog::Export => match self.export.show(context, overview, is_page) {
                None => self.dialog = Some(dialog),
                Some(Done((name, options))) if is_page => {
                    pass.requests.send(FileCommand::Export(name.into(), options))
                }
                Some(Done((name, options))) => self.choose(Purpose::Export(name, options), pass),
                Some(Cancelled) => {}
            },
            Dialog::System(purpose, mut choice) => {
                let polled =
                    choice.as_mut().poll(&mut std::task::Context::from_waker(Waker::noop()));
                let is_pending = polled.is_pending();
                match polled {
                    Poll::Ready(FileChoice::Chosen(paths)) => {
                        self.finish(purpose, paths, true, pass)
                    }
                    Poll::Ready(FileChoice::Cancelled) => {}
                    _ if is_pending && !form::gives_up_on_system(context) => {
                        self.dialog = Some(Dialog::System(purpose, choice))
                    }
                    _ => {
                        self.avoids_system = true;
                        self.choose(purpose, pass);
                    }
                }
            }
            Dialog::Folders(purpose) => {
                match self.folders.show(context, pass.platform, pass.window) {
                    None => self.dialog = Some(Dialog::Folders(purpose)),
                    Some(Done(path)) => self.finish(purpose, vec![path], false, pass),
                    Some(Cancelled) => {}
                }
            }
            Dialog::Name => match self.name.show(context, overview, pass.window) {
                None => self.dialog = Some(dialog),
                Some(Done(name)) => self.save(name.into(), false, pass),
                Some(Cancelled) => {}
            },
            Dialog::Kept => match page_dialogs::show_kept(pass) {
                None => self.dialog = Some(dialog),
                Some(Done(path)) => pass.requests.open(Some(path), overview),
                Some(Cancelled) => {}
            },
            Dialog::Message(text) => {
                if !form::message(context, text) {
                    self.dialog = Some(dialog);
                }
            }
        }
    }

    /// Acts on the files that were chosen. `is_confirmed` says that the dialog has itself asked
    /// before naming one that exists.
    fn finish(
        &mut self,
        purpose: Purpose,
        paths: Vec<PathBuf>,
        is_confirmed: bool,
        pass: &mut Pass,
    ) {
        let Some(first) = crate::formats::main_file(paths.iter().map(PathBuf::as_path)) else {
            return;
        };
        let (path, first) = (purpose.with_ending(first), first.to_owned());
        let exists = pass.platform.entry_kind(&path).is_some();
        let replaces = exists && !(is_confirmed && path == first);
        self.folders.remember(&path);
        match purpose {
            Purpose::Open => pass.requests.open(Some(path), pass.overview),
            Purpose::Import(purpose) => {
                pass.requests.send(FileCommand::Import(Import { paths, purpose }))
            }
            Purpose::Save => self.save(path, replaces, pass),
            Purpose::Export(_, options) => {
                let warning = replaces.then(|| names::replace_warning(&path));
                let export = RoomCommand::File(FileCommand::Export(path, options));
                pass.requests.ask_if(warning, "Replace", export);
            }
        }
    }

    fn save(&mut self, path: PathBuf, replaces: bool, pass: &mut Pass) {
        let is_own = pass.overview.files.path.as_ref() == Some(&path);
        let warning = (replaces && !is_own).then(|| names::replace_warning(&path));
        // After a question that may be cancelled, no later save must set off what was to follow.
        let then = self.after_save.take().filter(|_| warning.is_none());
        self.awaited = then.map(|step| (pass.overview.files.saves, step));
        let downloads = self.name.downloads(pass.window.in_headset);
        let save = RoomCommand::File(FileCommand::Save { path, downloads });
        pass.requests.ask_if(warning, "Replace", save);
    }
}

/// A student's connection carries no files to the room.
fn may_import(overview: &Overview) -> bool {
    use crate::session::Status::*;
    overview.teaches() && matches!(overview.status, Alone | Hosting | Joined(_))
}
