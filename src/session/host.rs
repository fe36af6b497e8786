//! An authority with its saving and reloading, wherever it runs.

use super::Error;
use super::wire::{ASSET_BYTES, ASSETS, size, within_limits};
use crate::document::{AssetHash, Assets, Document};
use crate::jobs::{Jobs, Queue, Task};
use crate::room::{Authority, Backup, Plan, Register, Rejection};
use std::{sync::Arc, time::Duration};

/// Where a shell keeps a room's state. Only [`Self::finish`] may wait.
pub trait Persistence: Send {
    /// Whether it writes to the very file that the scene is read from.
    fn overwrites_scene(&self) -> bool;

    /// Replaces whatever waits to be saved.
    fn save(&mut self, scene: &Document, assets: &Assets);

    /// Likewise for what is kept of the class.
    fn save_register(&mut self, _register: Register) {}

    /// Queues a backup, which must be written before the next save.
    fn back_up(&mut self, backup: Backup);

    /// What has happened since this was last asked.
    fn poll(&mut self) -> SaveReport;

    /// Makes the last save. `holds_work` says whether the scene differs from its file.
    fn finish(&mut self, scene: &Document, assets: &Assets, holds_work: bool)
    -> Result<(), String>;
}

/// How saving is going.
#[derive(Default)]
pub struct SaveReport {
    /// Lines for the teachers.
    pub messages: Vec<String>,
    /// The scenes that have been written.
    pub written: Vec<Document>,
    /// Why the latest save failed, if it did.
    pub failure: Option<String>,
}

/// Runs an authority, in a room of one or behind a [`Router`](super::Router).
pub struct AuthorityHost {
    /// The room's true state.
    pub authority: Authority,
    jobs: Jobs,
    persistence: Option<Box<dyn Persistence>>,
    /// The authority's revision at the latest save.
    saved: u64,
    /// The same, of its register.
    register_saved: u64,
    planning: Option<Task<Plan>>,
    /// Why the latest reload was not made.
    refusal: Option<Rejection>,
}

impl AuthorityHost {
    /// A room that is not saved. `seed` must differ each time that the same room is started.
    pub fn new(document: Document, assets: Assets, seed: u128, jobs: Jobs) -> Self {
        let authority = Authority::new(document, assets, super::derive("lissom run", seed));
        Self {
            authority,
            jobs,
            persistence: None,
            saved: 0,
            register_saved: 0,
            planning: None,
            refusal: None,
        }
    }

    /// Has every change from now on saved.
    pub fn save_to(&mut self, persistence: Box<dyn Persistence>) {
        if persistence.overwrites_scene() {
            self.authority.saves_over_scene();
        }
        self.persistence = Some(persistence);
    }

    /// Returns lines for a log, which the room's teachers are told too.
    pub(super) fn tick(&mut self, now: Duration) -> Vec<String> {
        let SaveReport { messages, written, failure } =
            self.persistence.as_mut().map(|it| it.poll()).unwrap_or_default();
        if self.authority.is_saving_over_scene() {
            written.into_iter().for_each(|saved| self.authority.note_save(saved));
        }
        messages.iter().for_each(|line| self.authority.notify_teachers(line.clone()));
        self.plan_reload();
        self.authority.tick(now);
        self.save_changes();
        self.authority.report_saving(failure);
        messages
    }

    /// Takes in assets whose hashes are known to be right, as far as the limits allow.
    pub(super) fn share(&mut self, assets: impl IntoIterator<Item = (AssetHash, Arc<[u8]>)>) {
        for (hash, bytes) in assets {
            let known = self.authority.assets();
            if known.len() < ASSETS && size(known) + bytes.len() as u64 <= ASSET_BYTES {
                self.authority.add_asset(hash, bytes);
            }
        }
    }

    pub(super) fn revise(&mut self, written: Document, assets: Assets) -> Result<(), Error> {
        self.share(assets);
        self.refusal = None;
        self.authority.queue_reload(None, written).map_err(unshareable)
    }

    /// How the latest reload went, once it is over.
    pub(super) fn poll_reload(&mut self) -> Option<Result<(), Error>> {
        let is_over = !self.authority.is_reloading();
        is_over.then(|| self.refusal.take().map_or(Ok(()), |reason| Err(unshareable(reason))))
    }

    /// Checks that a joiner could be sent the scene.
    pub fn check_shareable(&self) -> Result<(), Error> {
        let assets = self.authority.assets();
        let mut used = self.authority.document().assets();
        let problem = match used.find(|a| a.hash().is_none_or(|hash| !assets.contains_key(&hash))) {
            Some(asset) => {
                let name = String::from(asset.clone());
                format!("`{}` has not been loaded; open it first", name.escape_debug())
            }
            None if !within_limits(assets) => {
                format!("it has over {ASSETS} models and images, or over 1 GiB of them; use fewer")
            }
            None => return Ok(()),
        };
        Err(Error::Unshareable(problem))
    }

    /// Waits for the last save.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.authority.finish_reload();
        self.save_changes();
        let Some(mut persistence) = self.persistence.take() else { return Ok(()) };
        persistence.save_register(self.authority.register());
        let room = &self.authority;
        let saved = persistence.finish(room.document(), room.assets(), room.holds_work());
        // Nobody is left in the room to be told.
        persistence.poll().messages.iter().for_each(|line| log::info!("{line}"));
        saved.map_err(Error::Save)
    }

    fn plan_reload(&mut self) {
        if let Some(task) = self.planning.take_if(|task| task.is_finished()) {
            let plan = task.join().expect("any two valid scenes can be compared");
            self.refusal = self.authority.begin_reload(plan).err();
            let refused = self.refusal.as_ref().map(|why| format!("it was not reloaded: {why}"));
            refused.into_iter().for_each(|line| self.authority.notify_teachers(line));
        }
        if self.planning.is_none() {
            // The other queues may be seconds deep in the scene's own models.
            self.planning = self.authority.planner().map(|it| self.jobs.spawn(Queue::Blocking, it));
        }
    }

    pub(super) fn save_changes(&mut self) {
        let (backups, revision) = (self.authority.take_backups(), self.authority.revision());
        let Some(persistence) = &mut self.persistence else { return };
        backups.into_iter().for_each(|backup| persistence.back_up(backup));
        let register = self.authority.register_revision();
        if std::mem::replace(&mut self.register_saved, register) != register {
            persistence.save_register(self.authority.register());
        }
        // A reload's backup comes at its end, and until then the save must hold what it replaces.
        if revision != self.saved && !self.authority.is_mid_reload() {
            persistence.save(self.authority.document(), self.authority.assets());
            self.saved = revision;
        }
    }
}

fn unshareable(reason: Rejection) -> Error {
    Error::Unshareable(reason.to_string())
}
