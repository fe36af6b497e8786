//! Gives the panel this machine's disk, network and fonts.

use super::system_fonts::SystemFonts;
use crate::net::{Browser, Nearby};
use crate::panel::{EntryKind, FileRequest, NearbyRoom, PendingChoice, Platform};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io, sync::Arc};
use winit::window::Window;

#[derive(Default)]
pub(crate) struct NativePlatform {
    discovery: Discovery,
    fonts: SystemFonts,
    /// What the system's dialogs are shown over. With none, the panel uses its own.
    window: Option<Arc<Window>>,
}

#[derive(Default)]
enum Discovery {
    #[default]
    Stopped,
    Running(Browser),
    Unavailable,
}

impl NativePlatform {
    pub(super) fn in_window(window: Arc<Window>) -> Self {
        Self { window: Some(window), ..Self::default() }
    }

    /// For tests, which must keep to loopback.
    #[cfg(test)]
    pub fn without_discovery() -> Self {
        Self { discovery: Discovery::Unavailable, ..Self::default() }
    }
}

impl Platform for NativePlatform {
    fn home(&self) -> Option<PathBuf> {
        dirs::home_dir()
    }

    fn entry_kind(&self, path: &Path) -> Option<EntryKind> {
        Some(if path.metadata().ok()?.is_dir() { EntryKind::Folder } else { EntryKind::File })
    }

    fn read_folder(&self, folder: &Path) -> io::Result<(PathBuf, Vec<(EntryKind, OsString)>)> {
        let folder = dunce::canonicalize(folder)?;
        let describe = |entry: fs::DirEntry| {
            (self.entry_kind(&entry.path()).unwrap_or(EntryKind::File), entry.file_name())
        };
        let entries = fs::read_dir(&folder)?.flatten().map(describe).collect();
        Ok((folder, entries))
    }

    fn choose_files(&mut self, request: &FileRequest) -> Option<PendingChoice> {
        super::file_dialog::open(request, self.window.as_ref()?)
    }

    fn nearby_rooms(&mut self) -> Option<Vec<NearbyRoom>> {
        if let Discovery::Stopped = self.discovery {
            let started =
                Browser::start().inspect_err(|error| log::warn!("cannot look for rooms: {error}"));
            self.discovery = started.map_or(Discovery::Unavailable, Discovery::Running);
        }
        let Discovery::Running(browser) = &mut self.discovery else { return None };
        let listed = |Nearby { title, address }| NearbyRoom { title, address };
        Some(browser.rooms().into_iter().map(listed).collect())
    }

    fn stop_room_discovery(&mut self) {
        if let Discovery::Running(_) = self.discovery {
            self.discovery = Discovery::Stopped;
        }
    }

    fn load_fallback_fonts(&mut self, context: &egui::Context, characters: String) {
        self.fonts.load_for(context.clone(), characters);
    }
}
