//! Choosing files to open, to add and to write.

mod download_dialog;
mod file_dialog;

use super::requests::{Purpose, Requests};
use super::{Platform, WindowState, shortcuts};
use crate::interact::Overview;
use egui::{Context, Key, Modifiers};

#[derive(Default)]
pub(super) struct Files {
    file_dialog: file_dialog::FileDialog,
    download_dialog: download_dialog::DownloadDialog,
}

impl Files {
    /// Takes the keys for files and whatever has been dropped, and shows the dialog that is open.
    pub fn show(
        &mut self,
        context: &Context,
        overview: &Overview,
        window: &mut WindowState,
        platform: &mut dyn Platform,
        requests: &mut Requests,
    ) {
        if !shortcuts::panel_has_keyboard(context) {
            for (key, purpose) in [(Key::O, Purpose::Opening), (Key::S, Purpose::Saving)] {
                if context.input_mut(|input| input.consume_key(Modifiers::COMMAND, key)) {
                    requests.choose_file = Some(purpose);
                }
            }
        }
        if let Some(path) =
            context.input(|input| Some(input.raw.dropped_files.first()?.path().into()))
        {
            requests.open(path, overview);
        }
        if platform.is_page() {
            window.upload = requests.choose_file.take_if(|it| *it == Purpose::Opening).is_some();
            self.download_dialog.show(context, overview, requests);
        } else {
            self.file_dialog.show(context, overview, platform, requests);
        }
    }
}
