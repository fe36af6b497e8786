//! Opening, hosting, joining, leaving and saving, as the window asks for them.

use super::Participant;
use crate::app::hosting::{Flags, Recovery, Start, Storage};
use crate::app::tasks::{Outcome, UnsentWork};
use crate::client::Cause;
use crate::files::{ExportOptions, Opened, Source};
use crate::interact::{RoomCommand, room_command::FileCommand};
use crate::net::{Link, Setup, Status};
use crate::scene::Scene;
use std::path::PathBuf;

impl Participant {
    /// Carries out a command that the client has handed back.
    pub(super) fn room_command(&mut self, command: RoomCommand) {
        match command {
            RoomCommand::Open(path) => self.open(Some(path), false),
            RoomCommand::File(FileCommand::New) => self.open(None, false),
            RoomCommand::File(FileCommand::OpenAlone(path)) => self.open(path, true),
            RoomCommand::Join { address, code, name } => match code.parse() {
                Ok(code) => self.tasks.join(address, code, name),
                Err(mistake) => self.fail(mistake),
            },
            RoomCommand::Host => {
                self.tasks.cancel_scene_change();
                self.host();
            }
            RoomCommand::Leave => self.work_alone(),
            RoomCommand::SaveCopy(path) => self.save_copy(path),
            RoomCommand::File(FileCommand::Save { path, .. }) => self.save(path),
            RoomCommand::File(FileCommand::Import(import)) => self.tasks.import(import),
            RoomCommand::Export(path) => self.export(path, ExportOptions::default()),
            RoomCommand::File(FileCommand::Export(path, options)) => self.export(path, options),
            RoomCommand::Dismiss => self.recovered = None,
            RoomCommand::TeacherCode(_) | RoomCommand::File(FileCommand::Delete(_)) => {}
        }
    }

    fn open(&mut self, path: Option<PathBuf>, is_alone: bool) {
        self.recovered = None;
        self.tasks.open(path, is_alone);
    }

    fn export(&mut self, path: PathBuf, options: ExportOptions) {
        self.tasks.export(self.snapshot(), self.client.scene_to_export(), path, options);
    }

    pub(super) fn finish_task(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Left(message) => message.into_iter().for_each(|it| self.client.notify(it)),
            Outcome::Failed(problem) => self.fail(problem),
            Outcome::Imported(files) => self.client.import(files, &mut self.source),
            Outcome::Exported(path, exported) => {
                self.client.report_export(&path.display().to_string(), &exported)
            }
            Outcome::Saved(saved) => self.finish_save(*saved),
            Outcome::RecentFiles(paths) => self.client.set_recent_files(paths),
            Outcome::Bound(sockets, problem) => {
                let failure = self.client.link_mut().host_on(*sockets).err();
                let problem = failure.map(|error| error.to_string()).or(problem);
                self.client.set_problem(Cause::Command, problem.as_deref());
            }
            Outcome::Stopped(room) => {
                if let Err(error) = self.client.link_mut().resume_alone(*room) {
                    self.continue_unsaved(error);
                }
                if std::mem::take(&mut self.hosts_again) {
                    self.host();
                }
            }
            Outcome::Joined(link) => self.move_to(*link, None),
            Outcome::Opened { scene, is_alone } => self.switch_to(*scene, is_alone),
        }
    }

    fn fail(&mut self, problem: impl ToString) {
        self.client.set_problem(Cause::Command, Some(&problem.to_string()));
    }

    fn host(&mut self) {
        if self.tasks.is_stopping() {
            return self.hosts_again = true;
        }
        match self.link().room_title() {
            Ok(title) => self.tasks.bind(self.flags.clone(), title),
            Err(error) => self.fail(error),
        }
    }

    /// A room that this person hosts goes on as a room of one. Any other is left, with its scene.
    fn work_alone(&mut self) {
        self.hosts_again = false;
        self.tasks.cancel_binding();
        match self.link().status() {
            Status::Alone => {}
            Status::Hosting => {
                self.client.link_mut().stop_hosting().into_iter().for_each(|it| self.tasks.stop(it))
            }
            Status::Ended(reason) if self.flags.save.is_some() => self.continue_unsaved(reason),
            _ => self.continue_alone(),
        }
    }

    /// Goes on after this person's own room has failed.
    fn continue_unsaved(&mut self, cause: impl std::fmt::Display) {
        // It has ended, so this does not wait, and its error would only repeat the cause.
        _ = self.client.link_mut().close();
        self.continue_alone();
        match self.flags.save.take() {
            Some(_) => self.fail(format!("the scene is no longer being saved: {cause}")),
            None => self.fail(cause),
        }
    }

    fn continue_alone(&mut self) {
        let link = self.link();
        // The work goes along, so the room that closes need not keep it.
        self.storage.iter().for_each(|storage| storage.note_copy(link.confirmed().clone()));
        let mut setup = Setup::new(link.finished().clone(), link.assets().clone());
        setup.register.step = link.step();
        let written = self.file.as_ref().map(|file| &file.written);
        setup.original = Some(written.map_or(link.confirmed(), |it| &it.document).clone());
        setup.assets.extend(written.iter().flat_map(|written| written.assets.clone()));
        let (link, storage) = self.room_of_one(setup, self.source.clone());
        self.file.iter_mut().for_each(|file| file.watch(storage.clone()));
        self.storage = storage;
        self.tasks.close(self.client.continue_in(link), None);
    }

    fn switch_to(&mut self, opened: Opened, is_alone: bool) {
        self.tasks.cancel_imports();
        if is_alone || self.client.is_cut_off() {
            let setup = Setup::new(opened.document.clone(), opened.assets.clone());
            let (link, storage) = self.room_of_one(setup, opened.source.clone());
            self.move_to(link, storage);
        } else {
            self.client.switch(opened.document.clone(), &opened.assets);
            self.storage.iter().for_each(|storage| storage.note_switch(opened.source.clone()));
        }
        self.watch(&opened);
        self.remember_file(&opened);
        self.adopt(opened);
    }

    /// Goes to another room, with another scene.
    fn move_to(&mut self, link: Link, storage: Option<Storage>) {
        self.tasks.cancel_binding();
        self.tasks.cancel_imports();
        self.client.release(self.link().elapsed());
        let unsent = self.unsent_work();
        (self.source, self.file) = (Source::default(), None);
        (self.storage, self.flags.save) = (storage, None);
        self.tasks.close(self.client.move_to(link, Scene::new()), unsent);
    }

    /// A room with no save, whose work is kept for recovery.
    fn room_of_one(&self, mut setup: Setup, source: Source) -> (Link, Option<Storage>) {
        let (scene, assets, name) =
            (setup.document.clone(), setup.assets.clone(), self.link().name());
        let storage = self.recovery.clone().map(|recovery| Storage::unsaved(recovery, source));
        setup.store = storage.clone().map(|storage| Box::new(storage) as _);
        match Link::alone_with(setup, name) {
            Ok(link) => (link, storage),
            Err(error) => {
                log::warn!("this room will keep no backups: {error}");
                (Link::alone(scene, assets, name), None)
            }
        }
    }

    /// This person's scene, if it has edits that can no longer reach its room.
    pub(super) fn unsent_work(&self) -> Option<UnsentWork> {
        let recovery = self.recovery.clone().filter(|_| self.client.has_unsent_work())?;
        Some(UnsentWork { recovery, scene: self.snapshot() })
    }

    pub(super) fn snapshot(&self) -> Opened {
        let (document, assets) = (self.link().finished().clone(), self.link().assets().clone());
        let written =
            self.file.as_ref().map(|it| (it.written.files.clone(), it.written.parts.clone()));
        let (files, parts) = written.unwrap_or_default();
        Opened { document, assets, files, parts, source: self.source.clone(), ..Opened::default() }
    }

    /// Says what this person's own room started from, and how it would be hosted from the window.
    pub(crate) fn start_from(&mut self, flags: Flags, start: Start) {
        self.host_with(flags);
        (self.storage, self.recovery) = (Some(start.storage.clone()), Some(start.recovery.clone()));
        self.watch(start.written());
        self.keep_recent_files();
        self.remember_file(start.written());
        self.recovered = start.offer;
        self.adopt(start.opened);
    }

    /// Says where a joiner's work goes if it cannot reach the room.
    pub(in crate::app) fn recover_to(&mut self, recovery: Recovery) {
        self.recovered = recovery.take_offer();
        self.recovery = Some(recovery);
        self.keep_recent_files();
    }

    /// Says where the room listens and is saved, should this person host it from the window.
    pub(crate) fn host_with(&mut self, flags: Flags) {
        self.flags = Flags { fresh: false, ..flags };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interact::{HeadsetInput, Input};
    use crate::net::Door;

    fn hosted() -> Link {
        Link::host(Setup::default(), Door::at(([127, 0, 0, 1], 0).into()), "Ada").unwrap()
    }

    fn headset_shows_the_code(ada: &mut Participant) -> bool {
        let code = ada.link().invitation().unwrap().code.to_string();
        let frame = ada.frame(&Input { headset: Some(HeadsetInput::default()), desk: None });
        frame.draw_list.texts.iter().any(|it| it.text.contains(&code))
    }

    #[test]
    fn a_headset_that_is_put_back_on_shows_the_code_of_the_room_that_is_hosted_now() {
        let mut ada = Participant::new(hosted());
        assert!(headset_shows_the_code(&mut ada));
        ada.move_to(hosted(), None);
        ada.frame(&Input::default());
        assert!(headset_shows_the_code(&mut ada));
    }
}
