//! The commands that need a shell's files or sockets.

use crate::document::{Asset, AssetHash};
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
    /// Writes the objects as they are deformed to a GLB, OBJ or STL file, replacing any of that name.
    Export(PathBuf),
    /// Takes down the report of what went wrong last.
    Dismiss,
}

/// What a shell knows of the scene's file.
#[derive(Clone, Debug, Default)]
pub(crate) struct FilesOverview {
    /// The file name of each model, image and shader that was read on this machine.
    pub names: Arc<HashMap<AssetHash, String>>,
}

impl FilesOverview {
    pub fn name_of<'a>(&'a self, asset: &'a Asset) -> Option<&'a str> {
        match asset {
            Asset::Hash(hash) => self.names.get(hash).map(String::as_str),
            Asset::Path(path) => path.rsplit('/').next(),
        }
    }
}
