//! Taking in a scene's file again, after its author has saved it.

use super::Authority;
use crate::document::{Asset, Document, Id};
use crate::room::{Rejection, weight::checked_weight};
use std::collections::HashSet;

/// Above the places in any file, so that undoing a removal finds its id free.
pub(super) const FIRST_REVISED: u32 = 1 << 31;

impl Authority {
    /// Makes the changes from the scene as it was opened to `written`, which a reset then goes to.
    ///
    /// What people have dragged and drawn stays, unless `written` changes it too. It waits for no
    /// lock: a drag goes on over the new description.
    pub fn revise(&mut self, written: Document) -> Result<(), Rejection> {
        self.check_assets(written.assets())?;
        let mut serials = self.next_revised..u32::MAX;
        let is_free = |id: &Id| self.document.get(*id).is_none();
        let new_id = || serials.by_ref().map(Id::in_scene).find(is_free).unwrap_or(Id::in_scene(0));
        let edits = self.document.merging(&self.original, &written, new_id);
        edits.iter().try_for_each(|edit| checked_weight(edit).map(drop))?;
        self.next_revised = serials.start;
        edits.into_iter().for_each(|edit| self.impose(edit));

        // A model that is saved again and again would otherwise fill the room.
        let before = std::mem::replace(&mut self.original, written);
        let used = self.original.assets().chain(self.document.assets());
        let used: HashSet<_> = used.filter_map(Asset::hash).collect();
        for hash in before.assets().filter_map(Asset::hash).filter(|hash| !used.contains(hash)) {
            self.assets.remove(&hash);
        }
        Ok(())
    }
}
