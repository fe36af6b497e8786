//! Tells when no program can have changed an entity, so that none need be read to find out.

use super::chunk::new_version;
use super::{Parent, animation::Channels, surfaces::Surface};
use hecs::Archetype;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A run of updates before and between which no program has had the world.
pub(super) struct Epoch {
    number: u64,
    has_ended: AtomicBool,
}

impl Default for Epoch {
    fn default() -> Self {
        Self { number: new_version(), has_ended: false.into() }
    }
}

impl Epoch {
    /// Even a shared borrow of a world can change its components.
    pub fn end(&self) {
        self.has_ended.store(true, Relaxed);
    }

    /// Starts the next with an update, if this one has ended, and says whether it had.
    pub fn renew(&mut self) -> bool {
        let has_ended = *self.has_ended.get_mut();
        if has_ended {
            *self = Self::default();
        }
        has_ended
    }

    pub fn number(&self) -> Option<u64> {
        (!self.has_ended.load(Relaxed)).then_some(self.number)
    }
}

/// Whether the scene's own systems may change these entities within an epoch.
pub(super) fn is_changed_by_scene(table: &Archetype) -> bool {
    table.has::<Surface>() || table.has::<Channels>() || table.has::<Parent>()
}
