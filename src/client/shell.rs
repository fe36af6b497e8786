//! What a shell tells its client: its messages, and the scenes and rooms that it has opened.

use super::{Client, notices::Cause, save_point::SavePoint};
use crate::document::{Assets, Document};
use crate::formats::Opened;
use crate::interact::Activity;
use crate::scene::Scene;
use crate::session::Link;
use std::time::Duration;

// These serve Lissom's own shells, and change with them.
#[doc(hidden)]
impl Client {
    /// Gives the performance overlay a monotonic clock. Nothing else in a frame depends on it.
    pub fn time_stages_with(&mut self, clock: fn() -> Duration) {
        self.stopwatch.clock = Some(clock);
    }

    /// Shows a message for a while, and logs it.
    pub fn notify(&mut self, message: String) {
        self.notices.say(message);
    }

    /// Says what is wrong with something now, if anything is.
    pub fn set_problem(&mut self, cause: Cause, problem: Option<&str>) {
        self.notices.set_problem(cause, problem);
    }

    /// Says what the shell is doing in the background, if anything.
    pub fn set_activity(&mut self, activity: Option<Activity>) {
        self.shell_activity = activity;
    }

    /// Takes the decoded models and the warnings of a scene that the room has, or is about to.
    pub fn adopt(&mut self, opened: &Opened) {
        self.scene.adopt(opened);
        self.files.learn_names(&opened.source);
        opened.warnings.iter().for_each(|warning| self.notices.show(warning.clone()));
    }

    /// Switches the room to another scene, and then returns this person to their seat.
    pub fn switch(&mut self, scene: Document, assets: &Assets) {
        self.controls.release(&mut self.link);
        self.link.switch(scene, assets);
        self.switching = true;
    }

    /// Merges a new version of the scene's file into the room.
    pub fn reload(&mut self, scene: Document, assets: &Assets) {
        self.save_point.follow_reload(&scene, &self.link);
        self.link.revise(scene, assets);
    }

    /// Says that a copy of this scene has been saved.
    pub fn mark_saved(&mut self, scene: Document) {
        self.save_point = SavePoint::at(scene);
    }

    /// Whether there are edits that can no longer reach the room, and are in no saved copy.
    pub fn has_unsent_work(&self) -> bool {
        self.is_cut_off()
            && !self.link.is_settled()
            && !self.save_point.equals(self.link.finished())
    }

    /// Lets go of everything where it is, and takes in the room's last messages, before leaving.
    pub fn release(&mut self, now: Duration) {
        self.controls.release(&mut self.link);
        self.link.pump_at(now);
        self.link.events().iter().for_each(|event| self.notices.handle_event(event));
    }

    /// Goes to another room, which `scene` is to mirror, and returns the link to close.
    pub fn move_to(&mut self, link: Link, scene: Scene) -> Link {
        self.controls.release(&mut self.link);
        self.controls = self.controls.moved_to(&link);
        self.files.leave_scene();
        (self.scene, self.save_point) = (scene, SavePoint::now(&link));
        self.replace_link(link)
    }

    /// Goes to another room that has the same scene, keeping the view of it, and returns the link
    /// to close.
    pub fn continue_in(&mut self, link: Link) -> Link {
        self.controls.start_afresh(&mut self.link);
        self.save_point.detach_from(&self.link);
        self.replace_link(link)
    }

    fn replace_link(&mut self, mut link: Link) -> Link {
        link.report_all();
        self.notices.set_problem(Cause::Saving, None);
        (self.last_step, self.switching) = (None, false);
        std::mem::replace(&mut self.link, link)
    }
}
