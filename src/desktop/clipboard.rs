//! Joins the panel's text fields to the system's clipboard.

use egui::{OutputCommand, PlatformOutput};

/// Where the system has none, text is still copied from one field to another.
#[derive(Default)]
pub(super) struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    /// Readies egui for a paste.
    pub fn offer_to(&mut self, egui: &mut egui_winit::State) {
        if let Some(text) = self.system().and_then(|system| system.get_text().ok()) {
            egui.set_clipboard_text(text);
        }
    }

    pub fn take_from(&mut self, output: &PlatformOutput) {
        for command in &output.commands {
            if let OutputCommand::CopyText(text) = command
                && let Some(system) = self.system()
            {
                _ = system.set_text(text);
            }
        }
    }

    /// It is kept, since on some systems what was copied lasts only as long as it does.
    fn system(&mut self) -> Option<&mut arboard::Clipboard> {
        self.0 = self.0.take().or_else(|| arboard::Clipboard::new().ok());
        self.0.as_mut()
    }
}
