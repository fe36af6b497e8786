//! Where a room's work is kept.

use crate::document::{Assets, Document};
use crate::room::{Backup, Register};

/// Puts a room's state somewhere safe, or says why it could not and leaves the last good copy.
pub type Save = Box<dyn FnMut(&Document, &Assets) -> Result<(), String> + Send>;

/// Whether a save was made.
#[derive(PartialEq)]
pub(crate) enum Saved {
    Now,
    /// It is to be tried again shortly, and nothing is wrong.
    Later,
}

/// A place for a room's state and its backups. It is called on a thread of its own.
pub(crate) trait Store: Send {
    /// Whether it wants every change, and not just backups and the last state.
    fn is_continuous(&self) -> bool {
        true
    }

    /// Whether it writes to the very file that the scene is read from.
    fn is_the_scene(&self) -> bool {
        false
    }

    fn save(&mut self, scene: &Document, assets: &Assets) -> Result<Saved, String>;

    /// Saves for the last time. `holds_work` says whether the scene differs from its file.
    fn close(
        &mut self,
        scene: &Document,
        assets: &Assets,
        _holds_work: bool,
    ) -> Result<(), String> {
        self.save(scene, assets).map(drop)
    }

    /// Keeps what is known of the class, to go with the saves that follow.
    fn save_register(&mut self, _register: &Register) -> Result<Saved, String> {
        Ok(Saved::Now)
    }

    /// Keeps the room as it was before some of its work was discarded.
    fn back_up(&mut self, _backup: &Backup) -> Result<(), String> {
        Ok(())
    }

    /// What the teacher should read, since this was last asked.
    fn messages(&mut self) -> Vec<String> {
        Vec::new()
    }
}

impl Store for Save {
    fn save(&mut self, scene: &Document, assets: &Assets) -> Result<Saved, String> {
        self(scene, assets).map(|()| Saved::Now)
    }
}
