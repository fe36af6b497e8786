//! Names what a program adds, and tells when it has been replaced.
//!
//! An [`Asset`] is a plain value, so nothing tells whether a program still has one. But a line of
//! code that adds one frame after frame is replacing what it added before, and any other is not.

use crate::document::Asset;
use rustc_hash::FxHashMap;
use std::panic::Location;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(super) type Place = &'static Location<'static>;

const PREFIX: &str = "added:";

/// Where and when an asset was added.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    place: Place,
    frame: u64,
}

#[derive(Default)]
pub(super) struct Origins {
    frame: u64,
    /// The last frame in which each place added anything.
    latest: FxHashMap<Place, u64>,
}

impl Origins {
    /// The name is a path, which no room accepts. It holds its place, to tell of once it has gone.
    pub fn add(&mut self, place: Place) -> (Asset, Origin) {
        // Of the whole process, so that one scene's asset means nothing in another.
        static COUNT: AtomicU64 = AtomicU64::new(0);
        self.latest.insert(place, self.frame);
        let name = format!("{PREFIX}{}@{place}", COUNT.fetch_add(1, Relaxed));
        (Asset::Path(name), Origin { place, frame: self.frame })
    }

    pub fn next_frame(&mut self) {
        self.frame += 1;
    }

    pub fn is_replaced(&self, origin: Origin) -> bool {
        self.latest.get(origin.place) != Some(&origin.frame)
    }
}

/// Where a program added this asset, if it did.
pub(super) fn place_of(asset: &Asset) -> Option<&str> {
    let Asset::Path(name) = asset else { return None };
    Some(name.strip_prefix(PREFIX)?.split_once('@')?.1)
}
