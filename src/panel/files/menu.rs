//! The buttons, the keys and the list of recent files that start something.

use super::{FileAction, name_of};
use crate::interact::Overview;
use crate::panel::question::is_unsaved;
use crate::panel::requests::Requests;
use crate::panel::style;
use egui::{Context, Key, Modifiers, Ui};

/// A page lists the rest in a dialog.
const MOST_LISTED: usize = 6;

/// The head of the Scene page.
pub(in crate::panel) fn show_menu(ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
    let actions = [
        ("New", FileAction::New),
        ("Open…", FileAction::Open),
        ("Save", FileAction::Save(None)),
        ("Save as…", FileAction::SaveAs),
        ("Export…", FileAction::Export),
    ];
    ui.horizontal_wrapped(|ui| {
        for (caption, action) in actions {
            if ui.button(caption).clicked() {
                requests.file_action = Some(action);
            }
        }
    });
    let files = &overview.files;
    let state = match files.path.as_deref().map(name_of) {
        Some(name) if overview.autosaved => format!("Every edit is saved in {name}."),
        Some(name) if is_unsaved(overview) => format!("{name} has unsaved changes."),
        Some(name) => format!("{name} is saved."),
        None if overview.may_open() => "This scene has no file yet.".into(),
        None => "This is the room's scene. Save keeps a copy for you.".into(),
    };
    style::hint(ui, style::in_order(&state));
    if !files.recent.is_empty() {
        show_recent(ui, overview, requests);
    }
}

fn show_recent(ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
    let files = &overview.files;
    // Only a page's files have no folder.
    let is_kept = files.recent[0].parent().is_none_or(|it| it.as_os_str().is_empty());
    style::heading(ui, if is_kept { "Saved in this browser" } else { "Recent" });
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for path in files.recent.iter().take(MOST_LISTED) {
            let folder = path.parent().map(name_of).unwrap_or_default();
            let folder = crate::room::plain_text(&folder, 20);
            if style::item(ui, files.path.as_ref() == Some(path), &name_of(path), &folder).clicked()
            {
                requests.open(Some(path.clone()), overview);
            }
        }
        if is_kept && ui.add(style::quiet_button("See all, or delete…")).clicked() {
            requests.file_action = Some(FileAction::ListKept);
        }
    });
}

/// The files that have been dropped on a window.
pub(super) fn dropped(context: &Context) -> Option<FileAction> {
    let paths: Vec<_> =
        context.input(|it| it.raw.dropped_files.iter().map(|file| file.path().into()).collect());
    (!paths.is_empty()).then_some(FileAction::Drop(paths))
}

/// It comes before the pages, so that a field gives up what is being typed in time to be saved.
pub(in crate::panel) fn take_keys(context: &Context, requests: &mut Requests) {
    let has_dialog = context.memory(|memory| memory.top_modal_layer().is_some());
    // Ctrl is held to look around, while S and E walk. AltGr comes as Ctrl and Alt.
    if has_dialog || context.input(|it| it.pointer.any_down() || it.modifiers.alt) {
        return;
    }
    let (plain, shifted) = (Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT);
    // egui takes a key with Shift for the same without, so that one comes first.
    let keys = [
        (shifted, Key::S, FileAction::SaveAs),
        (plain, Key::S, FileAction::Save(None)),
        (plain, Key::N, FileAction::New),
        (plain, Key::O, FileAction::Open),
        (plain, Key::E, FileAction::Export),
    ];
    let pressed = |(modifiers, key, action)| {
        context.input_mut(|input| input.consume_key(modifiers, key)).then_some(action)
    };
    if let Some(action) = keys.into_iter().find_map(pressed) {
        context.memory_mut(|memory| memory.stop_text_input());
        requests.file_action = Some(action);
    }
}
