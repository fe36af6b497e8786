//! Decides when the cache lets go of a model or an image.

use super::origins::{Origin, Origins};

/// What nobody holds or asks for is kept for this many updates, since a deletion is often undone,
/// and what is adopted is needed only once the room has taken its document.
const LIFE: u32 = 300;

/// What decides how long an entry stays.
#[derive(Default)]
pub(super) struct Life {
    /// The updates that have ended since it was last held or asked for, counting that one.
    pub idle: u32,
    /// If a program added it.
    pub origin: Option<Origin>,
    /// The updates for which it stays in any case.
    grace: u32,
}

impl Life {
    pub fn added(origin: Origin) -> Self {
        Self { origin: Some(origin), ..Self::default() }
    }

    /// Keeps it until a room has had time to name it by its hash.
    pub fn await_room(&mut self) {
        self.grace = LIFE;
    }

    /// Counts one more update, and says whether its entry stays.
    pub fn survives(&mut self, is_held: bool, origins: &Origins) -> bool {
        let is_used = is_held || self.idle == 0;
        self.idle = if is_held { 1 } else { self.idle.saturating_add(1) };
        self.grace = self.grace.saturating_sub(1);
        match self.origin {
            Some(origin) => is_used || self.grace > 0 || !origins.is_replaced(origin),
            None => self.idle < LIFE,
        }
    }
}
