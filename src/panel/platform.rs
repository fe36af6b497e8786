//! What the panel needs of the machine that it runs on.

use egui::Context;
use std::path::{Path, PathBuf};
use std::{ffi::OsString, io, pin::Pin};

/// The disk, the network and the fonts, as a shell gives them to the panel. By default it has none.
pub trait Platform {
    /// Whether this is a web page, which cannot host, and whose files are uploads and downloads.
    fn is_page(&self) -> bool {
        false
    }

    /// The user's home folder, if there is one.
    fn home(&self) -> Option<PathBuf> {
        None
    }

    /// What is at a path, if anything is.
    fn entry_kind(&self, _path: &Path) -> Option<EntryKind> {
        None
    }

    /// A folder's canonical path, and its entries in any order.
    fn read_folder(&self, _folder: &Path) -> io::Result<(PathBuf, Vec<(EntryKind, OsString)>)> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Opens the system's dialog for choosing files, if there is one. It does not wait.
    fn choose_files(&mut self, _request: &FileRequest) -> Option<PendingChoice> {
        None
    }

    /// The rooms heard of on this network, or `None` if they cannot be listed. The first call
    /// starts the search, and no call waits.
    fn nearby_rooms(&mut self) -> Option<Vec<NearbyRoom>> {
        None
    }

    /// Ends that search, if there is one.
    fn stop_room_discovery(&mut self) {}

    /// Gives the context fonts that have these characters, now or later, where there are any.
    fn load_fallback_fonts(&mut self, _context: &Context, _characters: String) {}
}

/// For a client whose shell lends the panel nothing.
pub(crate) struct NoPlatform;

impl Platform for NoPlatform {}

/// What a dialog for choosing files is to show.
pub struct FileRequest {
    pub title: &'static str,
    /// What the files that it lists are called as a whole.
    pub filter: &'static str,
    /// Theirs, in lower case.
    pub endings: Vec<&'static str>,
    /// Where it starts, if anywhere is known.
    pub folder: Option<PathBuf>,
    /// The name to suggest, if the file is to be written.
    pub new_name: Option<String>,
    pub takes_several: bool,
}

/// The system's dialog, while it is open. The panel polls it in each pass.
pub type PendingChoice = Pin<Box<dyn Future<Output = FileChoice> + Send>>;

/// How a dialog for choosing files ended.
pub enum FileChoice {
    /// At least one.
    Chosen(Vec<PathBuf>),
    Cancelled,
    /// It could not be shown.
    Unavailable,
}

/// Folders are listed first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryKind {
    Folder,
    File,
}

/// A room that has announced itself.
pub struct NearbyRoom {
    pub title: String,
    pub address: String,
}
