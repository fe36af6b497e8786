//! An authority with its clock and its saving, on whichever thread runs it.

use super::wire::{ASSET_BYTES, ASSETS};
use super::{Error, Save, saver::Saver};
use crate::document::{AssetHash, Assets, Document};
use crate::room::Authority;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// What a room starts from.
#[derive(Default)]
#[non_exhaustive]
pub struct Setup {
    /// The scene, with its models and images named by hash.
    pub document: Document,
    /// Their bytes, and those of `original`.
    pub assets: Assets,
    /// What a reset goes back to, if not `document`.
    pub original: Option<Document>,
    /// Called on a thread of its own within 0.3 s of each change, and once more on closing.
    pub save: Option<Save>,
}

impl Setup {
    /// A room that is not saved.
    pub fn new(document: Document, assets: Assets) -> Self {
        Self { document, assets, ..Self::default() }
    }
}

pub(super) struct Keeper {
    pub authority: Authority,
    started: Instant,
    saver: Option<Saver>,
    saved: u64,
}

impl Keeper {
    pub fn unsaved(document: Document, assets: Assets) -> Self {
        let authority = Authority::new(document, assets, super::random() as u64);
        Self { authority, started: Instant::now(), saver: None, saved: 0 }
    }

    pub fn new(setup: Setup) -> Result<Self, Error> {
        let mut keeper = Self::unsaved(setup.document, setup.assets);
        setup.original.into_iter().for_each(|original| keeper.authority.resets_to(original));
        keeper.saver = setup.save.map(Saver::start).transpose().map_err(Error::System)?;
        Ok(keeper)
    }

    pub fn now(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn tick(&mut self) {
        self.authority.tick(self.now());
        self.save_changes();
        self.authority.report_saving(self.save_failure());
    }

    pub fn save_failure(&self) -> Option<String> {
        self.saver.as_ref()?.failure()
    }

    /// Takes in assets whose hashes are known to be right, as far as the limits allow.
    pub fn share(&mut self, assets: impl IntoIterator<Item = (AssetHash, Arc<[u8]>)>) {
        for (hash, bytes) in assets {
            let known = self.authority.assets();
            if known.len() < ASSETS && size(known) + bytes.len() as u64 <= ASSET_BYTES {
                self.authority.add_asset(hash, bytes);
            }
        }
    }

    pub fn revise(&mut self, written: Document, assets: Assets) -> Result<(), Error> {
        self.share(assets);
        self.authority.revise(written).map_err(|reason| Error::Unshareable(reason.to_string()))
    }

    pub fn check_shareable(&self) -> Result<(), Error> {
        let assets = self.authority.assets();
        let mut used = self.authority.document().assets();
        let problem = match used.find(|a| a.hash().is_none_or(|hash| !assets.contains_key(&hash))) {
            Some(asset) => {
                format!(
                    "`{}` has not been loaded; open it first",
                    String::from(asset.clone()).escape_debug()
                )
            }
            None if assets.len() > ASSETS || size(assets) > ASSET_BYTES => {
                format!("it has over {ASSETS} models and images, or over 1 GiB of them; use fewer")
            }
            None => return Ok(()),
        };
        Err(Error::Unshareable(problem))
    }

    /// Waits for the last save.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.save_changes();
        self.saver.take().map_or(Ok(()), |mut saver| saver.finish().map_err(Error::Save))
    }

    fn save_changes(&mut self) {
        let revision = self.authority.revision();
        if let Some(saver) = self.saver.as_ref().filter(|_| revision != self.saved) {
            saver.keep(self.authority.document(), self.authority.assets());
            self.saved = revision;
        }
    }
}

pub(super) fn size(assets: &Assets) -> u64 {
    assets.values().map(|bytes| bytes.len() as u64).sum()
}
