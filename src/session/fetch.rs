//! Fetching the models and images that a room's scene uses.

use super::wire::{ASSETS, AssetList, within_limits};
use crate::document::{Asset, AssetHash, Assets, Edit};
use crate::room::{Replica, ToReplica};
use std::{collections::HashSet, io};

/// What one connection has asked for.
#[derive(Default)]
pub(super) struct Fetch {
    wanted: HashSet<AssetHash>,
    /// Those that wait for the open request. Only one is open, so none can pile up at the host.
    next: Vec<AssetHash>,
    is_open: bool,
}

impl Fetch {
    /// Notes what a message uses that is not here.
    pub fn note(&mut self, message: &ToReplica, assets: &Assets) {
        match message {
            ToReplica::Welcome(_, scene) | ToReplica::Scene(scene) => {
                self.wanted.clear();
                self.next.clear();
                self.want(scene.assets(), assets);
            }
            ToReplica::Edited { edit, .. } => {
                if let Edit::Add { object, .. } | Edit::Replace { object, .. } = &**edit {
                    self.want(object.assets(), assets);
                }
            }
            _ => {}
        }
    }

    fn want<'a>(&mut self, used: impl Iterator<Item = &'a Asset>, assets: &Assets) {
        for hash in used.filter_map(Asset::hash).filter(|hash| !assets.contains_key(hash)) {
            if self.wanted.len().max(self.next.len()) < ASSETS && self.wanted.insert(hash) {
                self.next.push(hash);
            }
        }
    }

    /// The hashes to ask for now, if any.
    pub fn poll_request(&mut self) -> Option<Vec<AssetHash>> {
        if self.is_open {
            return None;
        }
        self.next.retain(|hash| self.wanted.contains(hash));
        self.is_open = !self.next.is_empty();
        self.is_open.then(|| std::mem::take(&mut self.next))
    }

    /// Whether every request has been answered.
    pub fn is_idle(&self) -> bool {
        !self.is_open
    }

    /// Takes an answer, apart from anything in it that was not asked for.
    pub fn receive(
        &mut self,
        mut arrived: AssetList,
        assets: &mut Assets,
        replica: &Replica,
    ) -> io::Result<()> {
        self.is_open = false;
        arrived.retain(|(hash, _)| self.wanted.remove(hash));
        assets.extend(arrived.iter().cloned());
        if !within_limits(assets) {
            drop_unused(assets, replica);
        }
        if !within_limits(assets) {
            arrived.iter().for_each(|(hash, _)| _ = assets.remove(hash));
            return Err(io::Error::new(io::ErrorKind::InvalidData, "the room has too many assets"));
        }
        Ok(())
    }
}

/// Keeps only what the authority's scene or this person's own edits use.
pub(super) fn drop_unused(assets: &mut Assets, replica: &Replica) {
    if !assets.is_empty() {
        let used = replica.confirmed().assets().chain(replica.predicted().assets());
        let used: HashSet<_> = used.filter_map(Asset::hash).collect();
        assets.retain(|hash, _| used.contains(hash));
    }
}
