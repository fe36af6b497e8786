//! Setting work aside before it is discarded, for the driver to write down.

use super::Authority;
use crate::document::{Assets, Document};
use crate::room::Register;

/// More than can pile up between two ticks. It bounds the memory of a driver that takes none.
const MOST_WAITING: usize = 16;

/// The room as it was just before some of its work was discarded.
#[derive(Clone, Debug)]
pub struct Backup {
    /// With all of that work.
    pub scene: Document,
    /// The room's models and images.
    pub assets: Assets,
    /// Its class.
    pub register: Register,
    /// What happened to it, in a line.
    pub account: String,
}

impl Authority {
    /// Whether the room holds anything that the scene's file does not.
    pub(crate) fn holds_work(&self) -> bool {
        self.reloading.baseline.is_edited(&self.document)
    }

    /// The backups that must be on the disk before the scene is next saved, the oldest first.
    #[cfg(any(feature = "core", feature = "net"))]
    pub(crate) fn take_backups(&mut self) -> Vec<Backup> {
        std::mem::take(&mut self.backups)
    }

    /// Says that the scene's file is the room's own save, so that it is no copy of anything.
    #[cfg(any(feature = "core", feature = "net"))]
    pub(crate) fn saves_over_scene(&mut self) {
        self.scene_is_save = true;
    }

    /// Whether the scene that the room now shows was read from its save.
    pub(crate) fn is_saving_over_scene(&self) -> bool {
        self.scene_is_save && self.reloading.switched_by.is_none()
    }

    pub(super) fn back_up_all(&mut self, account: &str) {
        self.back_up(self.document.clone(), self.assets.clone(), account.into());
    }

    pub(super) fn back_up(&mut self, scene: Document, assets: Assets, account: String) {
        if self.backups.len() < MOST_WAITING {
            self.backups.push(Backup { scene, assets, register: self.register(), account });
        }
    }
}
