//! Tells the person, once, which objects are not drawn in full.

use super::Shared;
use glam::Vec3;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How an object falls short.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Shortfall {
    Coarser,
    LeftOut,
    FewerLines,
    TooManyPoints,
}

/// An object, or one of a run of its surfaces.
#[derive(Clone, Copy)]
pub(crate) struct Affected<'a> {
    /// None for what is not in the document.
    pub object: Option<&'a Shared>,
    pub position: Vec3,
    /// What it asked for, in any unit.
    pub work: u64,
}

/// Shared by a scene and its draw lists, so a headset and its mirror give one warning between them.
#[derive(Debug, Default)]
pub(crate) struct Warnings(Mutex<Told>);

#[derive(Debug, Default)]
struct Told {
    /// A hash of each object that has fallen short, with how.
    known: FxHashSet<u64>,
    unshown: Option<String>,
}

impl Warnings {
    /// Warns of the heaviest new object, if most of the work is that of new ones. So a turn of the
    /// head among many alike says nothing more, but another heavy object is named.
    pub fn report<'a>(&self, shortfall: Shortfall, all: impl Iterator<Item = Affected<'a>>) {
        let mut told = self.lock();
        let (mut count, mut old_work, mut new_work) = (0, 0, 0);
        let (mut last_key, mut is_new, mut heaviest) = (None, false, None::<Affected>);
        for affected in all {
            // Another scene uses the same ids.
            let identity =
                affected.object.map(|it| (it.id, &it.object.name, it.object.shape.key()));
            let key = FxBuildHasher.hash_one((shortfall, identity));
            let is_next = last_key.replace(key) != Some(key);
            if is_next {
                is_new = told.known.insert(key);
            }
            count += usize::from(is_next || identity.is_none());
            *(if is_new { &mut new_work } else { &mut old_work }) += affected.work;
            if is_new && heaviest.is_none_or(|it| it.work < affected.work) {
                heaviest = Some(affected);
            }
        }
        if let Some(heaviest) = heaviest.filter(|_| new_work >= old_work) {
            let message = shortfall.message(heaviest, count - 1);
            told.unshown = Some(message.clone());
            drop(told);
            log::warn!("{message}");
        }
    }

    /// The latest warning, if it has not been taken yet.
    #[cfg(feature = "core")]
    pub fn take(&self) -> Option<String> {
        self.lock().unshown.take()
    }

    fn lock(&self) -> MutexGuard<'_, Told> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shortfall {
    fn message(self, Affected { object, position, .. }: Affected, others: usize) -> String {
        let object = object.map(|shared| &*shared.object);
        let name = match object.and_then(|object| object.name.as_ref()) {
            Some(name) => format!("`{}`", crate::room::plain_text(name, 80)),
            None => format!("the {} at {position:.2}", object.map_or("shape", |it| it.shape.key())),
        };
        let subject = match others {
            0 => format!("{name} is"),
            _ => format!("{name} and {others} more are"),
        };
        let (result, reason) = match self {
            Self::Coarser => ("drawn coarser", TOO_MUCH),
            Self::LeftOut => ("left out", TOO_MUCH),
            Self::FewerLines => (
                "shown with fewer normals and frames",
                "one frame cannot draw them all; show them on fewer objects",
            ),
            Self::TooManyPoints => {
                ("left out", "this GPU cannot hold so many points for one shape; use fewer")
            }
        };
        format!("{subject} {result}, as {reason}")
    }
}

const TOO_MUCH: &str =
    "the scene is too much work for one frame; use fewer faces, deformers, octaves or objects";
