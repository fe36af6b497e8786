//! The names that a room gives to people and objects.

use serde::{Deserialize, Serialize};

/// One person in a room, kept across a reconnection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PersonId(pub u32);

impl PersonId {
    /// Not a person: the creator of the objects that a scene starts with.
    pub const SCENE: Self = Self(0);
}

/// One object in a room. Each creator numbers its own, so making one needs no round trip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Id {
    /// Who made it.
    pub creator: PersonId,
    /// Which of theirs it is.
    pub serial: u32,
}

impl Id {
    /// The object at this place, from 0, in a newly opened scene.
    pub fn in_scene(index: u32) -> Self {
        Self { creator: PersonId::SCENE, serial: index }
    }
}
