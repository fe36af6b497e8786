//! Messages for the person, and the texts that show them in the world.

use crate::avatar::Pose;
use crate::document::Interface;
use crate::interact::Activity;
use crate::scene::{DrawList, Text};
use crate::session::{Event, Invitation, Link, Status, as_typed};
use glam::{Vec3, Vec4};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

const MOST: usize = 4;
/// Above and behind a scene, where every seat can read it.
const INVITATION_PLACE: Vec3 = Vec3::new(0.0, 3.75, -3.6);
const ALARM_PLATE: Vec4 = Vec4::new(0.22, 0.012, 0.01, 0.92);

/// What can go wrong and stay so.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// What was last opened, joined, hosted or saved from the window.
    Command,
    /// The files of the scene, as they were last saved.
    Scene,
    /// The room's own saving.
    Saving,
}

struct Problem {
    cause: Cause,
    text: String,
    /// Its first line, for a headset.
    summary: Arc<str>,
    /// In a headset it is in the way, so there it goes by itself, if there is a time.
    hud_until: Option<Duration>,
    dismissed: bool,
}

#[derive(Default)]
pub(super) struct Notices {
    /// The sum of the frames' lengths, which unlike a link's clock goes on from room to room.
    now: Duration,
    /// With the time at which each goes.
    shown: VecDeque<(Arc<str>, Duration)>,
    /// The latest comes last.
    problems: Vec<Problem>,
    invitation: Option<Arc<str>>,
    /// The scene's own advice, once it has been given.
    hint: Option<String>,
}

impl Notices {
    pub fn advance(&mut self, by: Duration) {
        self.now = self.now.saturating_add(by);
    }

    /// Shows a message, and logs it unless it is still showing.
    pub fn say(&mut self, message: String) {
        if !self.recent().any(|shown| **shown == *message) {
            log::info!("{message}");
        }
        self.show(message);
    }

    pub fn show(&mut self, message: String) {
        self.shown.retain(|(shown, _)| **shown != *message);
        if self.shown.len() == MOST {
            self.shown.pop_front();
        }
        self.shown.push_back((message.as_str().into(), self.read_by(&message)));
    }

    /// Gives a scene's own advice once, for a headset, whose panel may be closed.
    pub fn show_hint(&mut self, interface: &Interface) {
        if interface.hints && self.hint != interface.hint {
            self.hint.clone_from(&interface.hint);
            interface.hint.iter().for_each(|hint| self.show(hint.replace('*', "")));
        }
    }

    pub fn handle_event(&mut self, event: &Event) {
        let Some(message) = event.message() else { return };
        match event {
            Event::SaveFailed(_) => self.set_problem(Cause::Saving, Some(&message)),
            Event::SavedAgain => {
                self.set_problem(Cause::Saving, None);
                self.say(message);
            }
            _ => self.say(message),
        }
    }

    /// Notes what is wrong with something now. Saying the same again changes nothing.
    pub fn set_problem(&mut self, cause: Cause, wrong: Option<&str>) {
        self.problems.retain(|known| known.cause != cause || Some(&*known.text) == wrong);
        let is_new = self.problems.iter().all(|known| known.cause != cause);
        let Some(text) = wrong.filter(|_| is_new) else { return };
        log::info!("{text}");
        let summary = text.lines().next().unwrap_or_default();
        self.problems.push(Problem {
            cause,
            text: text.into(),
            summary: summary.into(),
            hud_until: (cause != Cause::Scene).then(|| self.read_by(summary)),
            dismissed: false,
        });
    }

    /// The latest problem that has not been dismissed.
    pub fn problem(&self) -> Option<&str> {
        self.current_problem().map(|problem| &*problem.text)
    }

    /// Takes that problem down, and says whether there was one.
    pub fn dismiss(&mut self) -> bool {
        let problem = self.problems.iter_mut().rfind(|problem| !problem.dismissed);
        problem.map(|problem| problem.dismissed = true).is_some()
    }

    pub fn recent(&self) -> impl Iterator<Item = &Arc<str>> {
        self.shown.iter().filter(move |(_, until)| *until > self.now).map(|(message, _)| message)
    }

    /// Shows the link, or else the address and code, in the world, while this person hosts and
    /// the door is open. It is for a headset: a window has it in its corner.
    pub fn draw_invitation(&mut self, link: &Link, list: &mut DrawList) {
        if link.status() != Status::Hosting || link.rules().door_closed {
            self.forget_invitation();
        } else if self.invitation.is_none() {
            let typed = |to: Invitation| {
                format!("Address  {}      Code  {}", as_typed(&to.address), to.code)
            };
            self.invitation = link.web_link().or(link.invitation().map(typed)).map(Arc::from);
        }
        list.texts
            .extend(self.invitation.clone().map(|text| Text::new(text, INVITATION_PLACE, 0.17)));
    }

    pub fn forget_invitation(&mut self) {
        self.invitation = None;
    }

    /// Shows the latest message, or else what is under way or wrong, below the line of sight.
    pub fn draw_hud(&self, eye: Pose, activity: Option<Activity>, list: &mut DrawList) {
        let under_way = activity.map(|(what, done)| match done {
            Some(done) => format!("{what}: {:.0}%", 100.0 * done).into(),
            None => what.into(),
        });
        let label = |text| Text {
            width: Some(0.6),
            ..Text::new(text, eye.point(Vec3::new(0.0, -0.22, -0.7)), 0.024)
        };
        let unread = |it: &&Problem| it.hud_until.is_none_or(|until| until > self.now);
        let alarm = |it: &Problem| Text { plate: ALARM_PLATE, ..label(it.summary.clone()) };
        let message = self.recent().last().cloned().or(under_way).map(label);
        list.texts.extend(message.or_else(|| self.current_problem().filter(unread).map(alarm)));
    }

    fn current_problem(&self) -> Option<&Problem> {
        self.problems.iter().rfind(|problem| !problem.dismissed)
    }

    /// When a message that appears now will have been read.
    fn read_by(&self, message: &str) -> Duration {
        let letters = message.len().min(400) as u32;
        self.now.saturating_add(Duration::from_secs(2) + Duration::from_millis(70) * letters)
    }
}
