//! The system's own dialog for choosing files.

use crate::panel::{FileChoice, FileRequest, PendingChoice};
use std::time::{Duration, Instant};
use winit::window::Window;

/// Set to `panel`, it has the panel's own dialog used, as a script that drives the window needs.
const VARIABLE: &str = "LISSOM_DIALOGS";
/// rfd answers alike for a dialog that was cancelled and one that could not be shown. Nobody
/// cancels one as quickly as this.
const TOO_QUICK: Duration = Duration::from_millis(400);

/// Opens a dialog over a window, unless this system has none. It does not wait.
pub(super) fn open(request: &FileRequest, parent: &Window) -> Option<PendingChoice> {
    if std::env::var_os(VARIABLE).is_some_and(|it| it == "panel") || !is_installed() {
        return None;
    }
    // A portal's filter tells capitals apart, and cameras write `.JPG`.
    let capitals = request.endings.iter().map(|it| it.to_uppercase()).filter(|_| NEEDS_PORTAL);
    let endings: Vec<_> = request.endings.iter().map(|it| it.to_string()).chain(capitals).collect();
    let mut dialog = rfd::AsyncFileDialog::new()
        .set_parent(parent)
        .set_title(request.title)
        .add_filter(request.filter, &endings);
    if let Some(folder) = &request.folder {
        dialog = dialog.set_directory(folder);
    }
    let began = Instant::now();
    let choice = move |files: Option<Vec<rfd::FileHandle>>| match files {
        Some(files) if !files.is_empty() => {
            FileChoice::Chosen(files.iter().map(|file| file.path().into()).collect())
        }
        _ if began.elapsed() < TOO_QUICK => FileChoice::Unavailable,
        _ => FileChoice::Cancelled,
    };
    Some(match &request.new_name {
        Some(name) => {
            let file = dialog.set_file_name(name).save_file();
            Box::pin(async move { choice(file.await.map(|it| vec![it])) })
        }
        None if request.takes_several => {
            let files = dialog.pick_files();
            Box::pin(async move { choice(files.await) })
        }
        None => {
            let file = dialog.pick_file();
            Box::pin(async move { choice(file.await.map(|it| vec![it])) })
        }
    })
}

const NEEDS_PORTAL: bool = !cfg!(any(windows, target_os = "macos"));

/// On Linux the dialog is the desktop portal's, on the session's bus, or else zenity's.
fn is_installed() -> bool {
    use std::env::{split_paths, var_os};
    let has = |variable, name| {
        var_os(variable).is_some_and(|all| split_paths(&all).any(|it| it.join(name).exists()))
    };
    !NEEDS_PORTAL
        || var_os("DBUS_SESSION_BUS_ADDRESS").is_some()
        || has("XDG_RUNTIME_DIR", "bus")
        || has("PATH", "zenity")
}
