//! Opening, hosting, joining, saving, importing, exporting and leaving, done off the frame thread.

use super::hosting::{self, Flags, Recovery};
use super::lessons::open_watched;
use crate::client::SaveTicket;
use crate::files::{self, Check, ExportOptions, Exported, Opened, Source};
use crate::formats::names::is_page;
use crate::interact::import::{Import, ReadyImport};
use crate::interact::{Activity, fetching};
use crate::jobs::{Jobs, Queue, Task};
use crate::net::{self, Code, Link, Sockets, StoppedRoom, Stopping};
use crate::scene::Scene;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub(super) enum Outcome {
    Opened {
        scene: Box<Opened>,
        /// Whether this person leaves the room for it.
        is_alone: bool,
    },
    Joined(Box<Link>),
    /// With the reason, if their port and codes could not be kept for the next start.
    Bound(Box<Sockets>, Option<String>),
    Stopped(Box<Result<StoppedRoom, net::Error>>),
    Imported(ReadyImport),
    Exported(PathBuf, Exported),
    Saved(Box<files::Result<Saved>>),
    RecentFiles(Arc<[PathBuf]>),
    /// With where any unsent work has gone.
    Left(Option<String>),
    Failed(String),
}

/// A scene that has been written to a file.
pub(super) struct Saved {
    pub ticket: SaveTicket,
    pub scene: Opened,
    pub path: PathBuf,
    /// Of the file's text.
    pub digest: blake3::Hash,
    /// Of what the file held.
    pub backup: Option<PathBuf>,
    /// Whether the scene stays with the file that it had.
    pub is_copy: bool,
}

/// A scene with edits that never reached their room.
pub(super) struct UnsentWork {
    pub recovery: Recovery,
    pub scene: Opened,
}

impl UnsentWork {
    /// Writes it to a recovery file, and says where or why not.
    pub fn keep(&self) -> String {
        let Opened { source, document, assets, .. } = &self.scene;
        let kept =
            self.recovery.keep_unsaved(&mut source.clone(), document, assets, &Default::default());
        kept.unwrap_or_else(|error| {
            format!("the edits that never reached the room are lost: {error}")
        })
    }
}

enum Kind {
    Opening(files::Progress),
    Joining(Arc<Mutex<net::Progress>>),
    Binding,
    Stopping,
    Importing(files::Progress),
    Exporting,
    Saving,
    /// Nothing that the person waits for.
    Unseen,
}

impl Kind {
    /// Whether it leads to another scene, and so is cancelled by a later one that does.
    fn changes_scene(&self) -> bool {
        matches!(self, Kind::Opening(_) | Kind::Joining(_))
    }
}

/// The tasks that have been started, and whose outcomes have not been taken.
#[derive(Default)]
pub(super) struct Tasks {
    jobs: Jobs,
    running: Vec<(Kind, Task<Outcome>)>,
    /// Each drops a cancelled task, whose outcome may be a link or a socket that is slow to close.
    cleanups: Vec<Task<()>>,
}

impl Tasks {
    /// Opens a scene, or with no path an empty one.
    pub fn open(&mut self, path: Option<PathBuf>, is_alone: bool) {
        let progress = files::Progress::default();
        self.cancel_scene_change();
        self.start(Kind::Opening(progress.clone()), move || {
            let opened = path.map(|path| open_watched(Some(&path), &progress)).transpose();
            let scene = opened.map(|it| it.unwrap_or_default().into());
            scene.map_or_else(failed, |scene| Outcome::Opened { scene, is_alone })
        });
    }

    pub fn join(&mut self, address: String, code: Code, name: String) {
        let progress = Arc::new(Mutex::new(net::Progress::Connecting));
        self.cancel_scene_change();
        self.start(Kind::Joining(progress.clone()), move || {
            let note = |now| *progress.lock().unwrap_or_else(PoisonError::into_inner) = now;
            super::join_as((&address, false), &code, &name, note)
                .map_or_else(failed, |it| Outcome::Joined(it.into()))
        });
    }

    /// Opens the sockets of a room that has this title, unless that is under way.
    pub fn bind(&mut self, flags: Flags, title: String) {
        if self.running.iter().any(|(kind, _)| matches!(kind, Kind::Binding)) {
            return;
        }
        self.start(Kind::Binding, move || {
            flags.bind(&title).map_or_else(failed, |sockets| {
                let problem = flags.keep_door(sockets.door()).err();
                Outcome::Bound(sockets.into(), problem.map(|error| error.to_string()))
            })
        });
    }

    /// Gives up opening a scene or joining a room.
    pub fn cancel_scene_change(&mut self) {
        self.cancel(Kind::changes_scene);
    }

    /// Gives up the files that were meant for a scene that has gone.
    pub fn cancel_imports(&mut self) {
        self.cancel(|kind| matches!(kind, Kind::Importing(_)));
    }

    pub fn cancel_binding(&mut self) {
        self.cancel(|kind| matches!(kind, Kind::Binding));
    }

    /// Waits for a hosted room to say goodbye to its guests.
    pub fn stop(&mut self, stopping: Stopping) {
        self.start(Kind::Stopping, move || Outcome::Stopped(stopping.wait().into()));
    }

    pub fn is_stopping(&self) -> bool {
        self.stopping().is_some()
    }

    pub fn import(&mut self, import: Import) {
        let progress = files::Progress::default();
        self.start(Kind::Importing(progress.clone()), move || {
            import.read(&files::Disk, &progress).map_or_else(failed, Outcome::Imported)
        });
    }

    /// `build` gives the objects of `scene` as they are deformed.
    pub fn export(
        &mut self,
        scene: Opened,
        build: impl FnOnce() -> Scene + Send + 'static,
        path: PathBuf,
        options: ExportOptions,
    ) {
        self.start(Kind::Exporting, move || {
            let checked = options.check(&path).and_then(|()| scene.check_not_read(&path));
            let exported = checked.and_then(|()| match is_page(&path) {
                true => super::outputs::write_page(&scene, &path).map(|()| Exported::default()),
                false => build().export_with(&path, &options),
            });
            exported.map_or_else(failed, |it| Outcome::Exported(absolute(path), it))
        });
    }

    /// Any file of that name is backed up first, unless it has the digest `own`.
    pub fn save(
        &mut self,
        mut scene: Opened,
        ticket: SaveTicket,
        path: PathBuf,
        own: Option<blake3::Hash>,
        is_copy: bool,
    ) {
        self.start(Kind::Saving, move || {
            let saved = write_scene(&mut scene, &path, own).map(|(digest, backup)| Saved {
                ticket,
                scene,
                path: absolute(path),
                digest,
                backup,
                is_copy,
            });
            Outcome::Saved(saved.into())
        });
    }

    pub fn is_saving(&self) -> bool {
        self.running.iter().any(|(kind, _)| matches!(kind, Kind::Saving))
    }

    pub fn add_recent(&mut self, path: PathBuf) {
        self.start(Kind::Unseen, move || Outcome::RecentFiles(super::recent::add(&path)));
    }

    pub fn close(&mut self, mut link: Link, unsent: Option<UnsentWork>) {
        self.start(Kind::Unseen, move || {
            let kept = unsent.as_ref().map(UnsentWork::keep);
            link.close().map_or_else(failed, |()| Outcome::Left(kept))
        });
    }

    /// The outcome of a task that has finished. A room that is stopping comes back first, since
    /// the others may act on it.
    pub fn poll(&mut self) -> Option<Outcome> {
        self.cleanups.retain(|task| !task.is_finished());
        let is_finished = |index: &usize| self.running[*index].1.is_finished();
        let index = match self.stopping() {
            Some(index) => Some(index).filter(is_finished),
            None => (0..self.running.len()).find(is_finished),
        };
        index.map(|index| self.take(index))
    }

    /// Waits for one of those that may have something to write, if any is left.
    pub fn wait(&mut self) -> Option<Outcome> {
        self.cancel(|kind| kind.changes_scene() || matches!(kind, Kind::Binding));
        let index = self.stopping().or(self.running.len().checked_sub(1))?;
        Some(self.take(index))
    }

    pub fn activity(&self) -> Option<Activity> {
        self.running.iter().find_map(|(kind, _)| match kind {
            Kind::Opening(progress) => Some(("opening".into(), Some(progress.fraction()))),
            Kind::Joining(progress) => Some(fetching(*progress.lock().ok()?)),
            Kind::Binding => Some(("opening the room".into(), None)),
            Kind::Stopping => Some(("closing the room".into(), None)),
            Kind::Importing(progress) => Some(("adding".into(), Some(progress.fraction()))),
            Kind::Exporting => Some(("exporting".into(), None)),
            Kind::Saving => Some(("saving".into(), None)),
            Kind::Unseen => None,
        })
    }

    fn start(&mut self, kind: Kind, work: impl FnOnce() -> Outcome + Send + 'static) {
        self.running.push((kind, self.jobs.spawn(Queue::Blocking, work)));
    }

    fn stopping(&self) -> Option<usize> {
        self.running.iter().position(|(kind, _)| matches!(kind, Kind::Stopping))
    }

    fn take(&mut self, index: usize) -> Outcome {
        self.running.remove(index).1.join().unwrap_or_else(failed)
    }

    fn cancel(&mut self, unwanted: impl Fn(&Kind) -> bool) {
        for (_, task) in self.running.extract_if(.., |(kind, _)| unwanted(kind)) {
            self.cleanups.push(self.jobs.spawn(Queue::Blocking, move || drop(task)));
        }
    }
}

impl Drop for Tasks {
    /// A task that was dropped before it began would be skipped, and a save must not be.
    fn drop(&mut self) {
        while self.wait().is_some() {}
    }
}

/// Saves a scene, and returns the digest of its text and the backup of any file that it replaces.
fn write_scene(
    scene: &mut Opened,
    path: &Path,
    own: Option<blake3::Hash>,
) -> files::Result<(blake3::Hash, Option<PathBuf>)> {
    let target = files::follow_links(path);
    Source::check_path(&target).and(files::check_unlocked(&target))?;
    // The scene's own file comes first, and may be saved over.
    if scene.needed_files().iter().any(|asset| files::is_same_file(asset, path)) {
        scene.check_not_read(path)?;
    }
    let text = scene.source.text_for(&scene.document, &scene.assets, path, Check::Contents)?;
    let backup = hosting::back_up(&target, own)?;
    files::write_atomically(path, |file| file.write_all(text.as_bytes()))?;
    Ok((Source::digest_of(text.as_bytes()), backup))
}

fn absolute(path: PathBuf) -> PathBuf {
    std::path::absolute(&path).unwrap_or(path)
}

fn failed(problem: impl ToString) -> Outcome {
    Outcome::Failed(problem.to_string())
}
