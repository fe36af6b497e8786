//! Save and Save as: the scene's own file, and the list of recent ones.

use super::{Participant, scene_file::SceneFile};
use crate::app::hosting;
use crate::app::tasks::Saved;
use crate::client::SaveTicket;
use crate::files::{self, Opened};
use crate::formats::scene::is_scene;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(super) struct Saving {
    /// Of what the scene's file held when it was last read or written here.
    pub digest: Option<blake3::Hash>,
    /// Whether anyone else has been in the room since the scene was opened.
    has_had_guests: bool,
    /// Whether what they did has been saved to the scene's file.
    holds_guests_work: bool,
    /// A save that waits for the one under way, which might otherwise overtake it.
    next: Option<PathBuf>,
    /// Whether this user's list of recent files is kept, as it is not for a library's caller.
    keeps_recent: bool,
}

impl Participant {
    /// Writes the scene, and makes `path` its file.
    pub(super) fn save(&mut self, path: PathBuf) {
        if self.tasks.is_saving() {
            return self.saving.next = Some(path);
        }
        let ticket = self.client.begin_save();
        if self.flags.save.as_ref() == Some(&path) {
            self.client.finish_save(&ticket);
            return self.client.notify(format!("`{}` is saved with every edit", path.display()));
        }
        // A lesson is worth a backup as it was before its class.
        let Saving { digest, has_had_guests, holds_guests_work, .. } = self.saving;
        let is_own = self.client.file() == Some(&path) && has_had_guests == holds_guests_work;
        let own = digest.filter(|_| is_own);
        // A room with `--save` goes on saving there, so anywhere else gets a copy.
        self.tasks.save(self.snapshot(), ticket, path, own, self.flags.save.is_some());
    }

    /// Writes the scene, which stays with the file that it has.
    pub(super) fn save_copy(&mut self, path: PathBuf) {
        self.tasks.save(self.snapshot(), self.client.begin_save(), path, None, true);
    }

    pub(super) fn finish_save(&mut self, saved: files::Result<Saved>) {
        match saved {
            Ok(saved) => self.note_save(saved),
            Err(error) => self.client.fail_save(&error.to_string()),
        }
        self.saving.next.take().into_iter().for_each(|path| self.save(path));
    }

    fn note_save(&mut self, Saved { ticket, scene, path, digest, backup, is_copy }: Saved) {
        let kept = backup.map(|it| format!("; what it held is kept as `{}`", it.display()));
        self.client.notify(format!("saved `{}`{}", path.display(), kept.unwrap_or_default()));
        self.add_recent(&path);
        if !self.client.finish_save(&ticket) {
            return;
        }
        self.storage.iter().for_each(|storage| storage.note_copy(ticket.document.clone()));
        if !is_copy {
            self.saving.digest = Some(digest);
            self.saving.holds_guests_work = self.saving.has_had_guests;
            self.follow_saved_file(ticket, scene, path);
        }
    }

    /// From now on, a reset goes back to what was saved, and a reload starts from it.
    fn follow_saved_file(&mut self, ticket: SaveTicket, mut scene: Opened, path: PathBuf) {
        self.client.set_file(Some(path.clone()));
        scene.files.retain(|file| !is_scene(file));
        scene.files.insert(0, path);
        scene.parts.clear();
        // Files may have been imported meanwhile.
        scene.source.include_paths(&self.source);
        self.source = scene.source.clone();
        let is_own_room = self.client.link_mut().note_saved(ticket.document);
        self.file = is_own_room.then(|| SceneFile::new(&scene, self.storage.clone()));
    }

    /// Makes the file that a scene was read from the one that Save writes, if it is fit for that.
    pub(super) fn remember_file(&mut self, opened: &Opened) {
        let first = opened.files.first().filter(|_| opened.parts.is_empty());
        let path = first.and_then(|path| std::path::absolute(path).ok());
        let path = path.filter(|path| is_scene(path) && !hosting::is_backup(path));
        path.iter().for_each(|path| self.add_recent(path));
        self.saving.digest = opened.source.digest();
        (self.saving.has_had_guests, self.saving.holds_guests_work) = (false, false);
        self.client.set_file(path);
    }

    pub(super) fn note_guests(&mut self) {
        self.saving.has_had_guests |= self.client.link().members().nth(1).is_some();
    }

    pub(super) fn keep_recent_files(&mut self) {
        self.saving.keeps_recent = true;
        self.client.set_recent_files(crate::app::recent::list());
    }

    fn add_recent(&mut self, path: &Path) {
        if self.saving.keeps_recent {
            self.tasks.add_recent(path.into());
        }
    }
}
