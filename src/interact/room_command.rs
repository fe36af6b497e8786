//! The commands that need a shell's files or sockets.

use super::import::Import;
use crate::document::{Asset, AssetHash};
use crate::formats::ExportOptions;
use std::{collections::HashMap, path::PathBuf, sync::Arc};

/// A request that concerns the room as a whole.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum RoomCommand {
    /// Opens a scene file, a model file or a lesson's name. A teacher's class follows.
    Open(PathBuf),
    /// Lets others join this room.
    Host,
    /// Leaves for another room.
    Join {
        /// As the projector shows it.
        address: String,
        /// Likewise.
        code: String,
        /// What to call this person.
        name: String,
    },
    /// Makes this person a teacher of the room that they have joined, if it is the teacher's code.
    TeacherCode(String),
    /// Leaves the room or stops hosting it, and keeps its scene to work on alone.
    Leave,
    /// Writes the scene as it is now to a scene file, with its models and images. It replaces any
    /// file of that name.
    SaveCopy(PathBuf),
    /// Writes the objects as they are deformed to a GLB, OBJ, STL or 3MF file, replacing any of that
    /// name.
    Export(PathBuf),
    /// Takes down the report of what went wrong last.
    Dismiss,
    /// What the panel asks of files.
    #[doc(hidden)]
    File(FileCommand),
}

/// A request that concerns the scene's file, or a file to add to it.
#[derive(Clone, Debug)]
pub enum FileCommand {
    /// Starts an empty scene. A teacher's class follows.
    New,
    /// Leaves the room for a scene, or an empty one, once that has opened.
    OpenAlone(Option<PathBuf>),
    /// Writes the scene, and makes this its file.
    Save {
        path: PathBuf,
        /// Whether a page, which keeps its files in the browser, also downloads it.
        downloads: bool,
    },
    /// Deletes a scene that the browser keeps.
    Delete(PathBuf),
    Import(Import),
    Export(PathBuf, ExportOptions),
}

impl From<FileCommand> for super::Command {
    fn from(command: FileCommand) -> Self {
        RoomCommand::File(command).into()
    }
}

/// What a shell knows of the scene's file.
#[derive(Clone, Debug, Default)]
pub(crate) struct FilesOverview {
    /// The file name of each model, image and shader that was read on this machine.
    pub names: Arc<HashMap<AssetHash, String>>,
    /// The file that Save writes.
    pub path: Option<PathBuf>,
    /// The latest first. In a page, these are all the scenes that the browser keeps.
    pub recent: Arc<[PathBuf]>,
    pub saves: SaveCounts,
}

/// How many saves have ended, by which the panel knows when its own has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SaveCounts {
    pub done: u32,
    pub failed: u32,
}

impl FilesOverview {
    pub fn name_of<'a>(&'a self, asset: &'a Asset) -> Option<&'a str> {
        match asset {
            Asset::Hash(hash) => self.names.get(hash).map(String::as_str),
            Asset::Path(path) => path.rsplit('/').next(),
        }
    }
}
