//! Messages for the person, and the signs that carry them into a headset.

use crate::avatar::Pose;
use crate::net::{Event, Link, Status};
use crate::scene::{DrawList, Text};
use glam::{Vec3, Vec4};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

const MOST: usize = 4;
/// Above and behind a scene, where every seat can read it.
const INVITATION_PLACE: Vec3 = Vec3::new(0.0, 3.75, -3.6);
const ALARM_PLATE: Vec4 = Vec4::new(0.22, 0.012, 0.01, 0.92);

/// What can go wrong and stay so.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    /// What was last opened, joined, hosted or saved from the window.
    Errand,
    /// The files of the scene, as they were last saved.
    Scene,
    /// The room's own saving.
    Saving,
}

struct Problem {
    cause: Cause,
    text: String,
    /// Its first line, for a headset.
    gist: Arc<str>,
    /// A headset has nothing to close it with, so there it goes by itself, if there is a time.
    worn_until: Option<Instant>,
    dismissed: bool,
}

#[derive(Default)]
pub(super) struct Notices {
    /// With the time at which each goes.
    shown: VecDeque<(Arc<str>, Instant)>,
    /// The latest comes last.
    problems: Vec<Problem>,
    invitation: Option<Arc<str>>,
}

impl Notices {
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
        self.shown.push_back((message.as_str().into(), read_by(&message)));
    }

    pub fn tell_of(&mut self, event: &Event) {
        let Some(message) = event.message() else { return };
        match event {
            Event::SaveFailed(_) => self.track(Cause::Saving, Some(&message)),
            Event::SavedAgain => {
                self.track(Cause::Saving, None);
                self.say(message);
            }
            _ => self.say(message),
        }
    }

    /// Notes what is wrong with something now. Saying the same again changes nothing.
    pub fn track(&mut self, cause: Cause, wrong: Option<&str>) {
        self.problems.retain(|known| known.cause != cause || Some(&*known.text) == wrong);
        let is_new = self.problems.iter().all(|known| known.cause != cause);
        let Some(text) = wrong.filter(|_| is_new) else { return };
        log::info!("{text}");
        let gist = text.lines().next().unwrap_or_default();
        self.problems.push(Problem {
            cause,
            text: text.into(),
            gist: gist.into(),
            worn_until: (cause != Cause::Scene).then(|| read_by(gist)),
            dismissed: false,
        });
    }

    /// The latest problem that has not been dismissed.
    pub fn problem(&self) -> Option<&str> {
        self.standing().map(|problem| &*problem.text)
    }

    pub fn dismiss(&mut self) {
        if let Some(problem) = self.problems.iter_mut().rfind(|problem| !problem.dismissed) {
            problem.dismissed = true;
        }
    }

    pub fn recent(&self) -> impl Iterator<Item = &Arc<str>> {
        let now = Instant::now();
        self.shown.iter().filter(move |(_, until)| *until > now).map(|(message, _)| message)
    }

    /// Hangs the address and code in the world, while this person hosts.
    pub fn post_invitation(&mut self, link: &Link, list: &mut DrawList) {
        if link.status() != Status::Hosting {
            self.invitation = None;
        } else if self.invitation.is_none() {
            self.invitation = link.invitation().map(|to| {
                format!("Address  {}      Code  {}", crate::net::as_typed(&to.address), to.code)
                    .into()
            });
        }
        list.texts
            .extend(self.invitation.clone().map(|text| Text::new(text, INVITATION_PLACE, 0.17)));
    }

    /// Floats the latest message, or else what is under way or wrong, below the line of sight.
    pub fn float_before(
        &self,
        eye: Pose,
        progress: Option<(String, Option<f32>)>,
        list: &mut DrawList,
    ) {
        let under_way = progress.map(|(what, done)| match done {
            Some(done) => format!("{what}: {:.0}%", 100.0 * done).into(),
            None => what.into(),
        });
        let sign = |text| Text {
            width: Some(0.6),
            ..Text::new(text, eye.point(Vec3::new(0.0, -0.22, -0.7)), 0.024)
        };
        let unread = |it: &&Problem| it.worn_until.is_none_or(|until| until > Instant::now());
        let alarm = |it: &Problem| Text { plate: ALARM_PLATE, ..sign(it.gist.clone()) };
        let news = self.recent().last().cloned().or(under_way).map(sign);
        list.texts.extend(news.or_else(|| self.standing().filter(unread).map(alarm)));
    }

    fn standing(&self) -> Option<&Problem> {
        self.problems.iter().rfind(|problem| !problem.dismissed)
    }
}

/// When a message that appears now will have been read.
fn read_by(message: &str) -> Instant {
    let letters = message.len().min(400) as u32;
    Instant::now() + Duration::from_secs(2) + Duration::from_millis(70) * letters
}
