//! Opening, hosting, joining, leaving and saving, as the window asks for them.

use super::Participant;
use crate::app::errands::Outcome;
use crate::app::{hosting::Flags, notices::Cause};
use crate::files::{Opened, Source};
use crate::interact::{Command, RoomCommand};
use crate::net::{BadCode, Link, Rejection, Role, Status};
use crate::scene::Scene;

impl Participant {
    pub(super) fn room_command(&mut self, command: RoomCommand) {
        if matches!(command, RoomCommand::Dismiss) {
            return self.notices.dismiss();
        }
        self.notices.track(Cause::Errand, None);
        if let Err(mistake) = self.start_errand(command) {
            self.notices.track(Cause::Errand, Some(&mistake.to_string()));
        }
    }

    fn start_errand(&mut self, command: RoomCommand) -> Result<(), BadCode> {
        match command {
            RoomCommand::Open(_) if self.link.role() != Role::Teacher && !self.is_cut_off() => {
                self.notices.say(Rejection::NotTeacher.to_string());
            }
            RoomCommand::Open(path) => self.errands.open(path),
            RoomCommand::Join { address, code, name } => {
                self.errands.join(address, code.parse()?, name)
            }
            RoomCommand::TeacherCode(code) => self.link.present_code(code.parse()?),
            RoomCommand::Host => {
                let link = self.lend_link();
                self.errands.host(link, self.flags.clone());
            }
            RoomCommand::Leave => match self.flags.save.clone() {
                // The scene must go on being saved, which only a room that is opened anew can do.
                Some(save) => {
                    let link = self.lend_link();
                    self.errands.reopen(link, save);
                }
                None => self.stay_with(self.room_of_one()),
            },
            RoomCommand::SaveCopy(path) => self.errands.save_copy(self.snapshot(), path),
            RoomCommand::Export(path) => {
                self.errands.export(self.snapshot(), self.link.time(), path);
            }
            RoomCommand::Dismiss => {}
        }
        Ok(())
    }

    pub(super) fn finish_errand(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Left => {}
            Outcome::Failed(problem) => self.notices.track(Cause::Errand, Some(&problem)),
            Outcome::Exported(path) => self.notices.say(format!("exported `{}`", path.display())),
            Outcome::Saved(path, document) => {
                self.notices.say(format!("saved `{}`", path.display()));
                self.unchanged = document;
            }
            Outcome::Hosting(link, problem) => {
                self.link = *link;
                self.notices.track(Cause::Errand, problem.as_deref());
            }
            Outcome::Reopened(Ok(link)) => self.stay_with(*link),
            Outcome::Reopened(Err(problem)) => {
                self.stay_with(self.room_of_one());
                self.flags.save = None;
                let problem = format!("the scene is no longer being saved: {problem}");
                self.notices.track(Cause::Errand, Some(&problem));
            }
            Outcome::Joined(link) => self.move_to(*link),
            Outcome::Opened(opened) => self.switch_to(*opened),
        }
        if !self.errands.has_link() {
            std::mem::take(&mut self.postponed).into_iter().for_each(|it| self.command(it));
        }
    }

    fn switch_to(&mut self, opened: Opened) {
        self.controls.release(&mut self.link);
        if self.is_cut_off() {
            let (document, assets) = (opened.document.clone(), opened.assets.clone());
            self.move_to(Link::alone(document, assets, self.link.name()));
        } else {
            self.link.switch(opened.document.clone(), &opened.assets);
            self.after_switch = Some(Command::ResetView);
        }
        self.watch(&opened);
        self.adopt(opened);
    }

    /// Goes to another room, with another scene.
    fn move_to(&mut self, link: Link) {
        self.controls.release(&mut self.link);
        self.controls = self.controls.moved_to(&link);
        (self.scene, self.source, self.live) = (Scene::new(), Source::default(), None);
        (self.unchanged, self.flags.save) = (link.finished().clone(), None);
        self.replace_link(link);
    }

    /// Goes to another room that has the same scene, and keeps the view of it.
    fn stay_with(&mut self, link: Link) {
        self.controls.start_afresh(&mut self.link);
        self.replace_link(link);
    }

    fn replace_link(&mut self, link: Link) {
        self.notices.track(Cause::Saving, None);
        self.errands.close(std::mem::replace(&mut self.link, link));
    }

    /// Takes the link for an errand, and leaves a copy of its scene for those who ask meanwhile.
    fn lend_link(&mut self) -> Link {
        self.controls.release(&mut self.link);
        let stand_in = self.room_of_one();
        std::mem::replace(&mut self.link, stand_in)
    }

    fn room_of_one(&self) -> Link {
        Link::alone(self.link.finished().clone(), self.link.assets().clone(), self.link.name())
    }

    fn snapshot(&self) -> Opened {
        let (document, assets) = (self.link.finished().clone(), self.link.assets().clone());
        Opened { document, assets, source: self.source.clone(), ..Opened::default() }
    }

    fn is_cut_off(&self) -> bool {
        matches!(self.link.status(), Status::Reconnecting | Status::Ended(_))
    }

    /// Says where the room listens and is saved, should this person host it from the window.
    pub(crate) fn host_with(&mut self, flags: Flags) {
        self.flags = Flags { fresh: false, ..flags };
    }
}
