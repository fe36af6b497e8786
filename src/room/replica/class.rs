//! This person's part in the class.

use super::Replica;
use crate::document::PersonId;
use crate::room::message::{Request, ToAuthority};
use crate::room::{Act, Class, Event, Lock, Role, limits, permission, plain_text};
use std::collections::{BTreeMap, VecDeque};

/// Text messages that are kept to read.
const MOST_TEXTS: usize = 100;

/// What one person knows of the class.
#[derive(Clone, Debug, Default)]
pub struct ClassView {
    /// How the lesson stands.
    pub class: Class,
    /// This person's answers to polls, by question.
    pub answers: BTreeMap<String, String>,
    /// The latest text messages, oldest first, each with its sender's name.
    pub texts: VecDeque<(String, String)>,
}

/// The latest hand-in and answer, until the authority has made them or has refused something.
#[derive(Debug, Default)]
pub(super) struct Unconfirmed {
    hand_in: Option<(u32, bool)>,
    /// By its question, since a room that restarts has other ids.
    pub answer: Option<(String, u8)>,
}

impl Replica {
    /// What this person knows of the class.
    #[doc(hidden)]
    pub fn class(&self) -> &ClassView {
        &self.class
    }

    /// Raises a hand, sends a text message, answers a poll or hands in.
    #[doc(hidden)]
    pub fn act(&mut self, act: Act) {
        match act {
            Act::HandIn { step, done } => self.unconfirmed.hand_in = Some((step, done)),
            Act::Answer { poll, option } => {
                let polls = self.confirmed.polls_in_step(self.class.class.step);
                let question =
                    { polls }.find(|(id, _)| *id == poll).map(|(_, it)| it.question.clone());
                self.unconfirmed.answer = question.map(|question| (question, option));
            }
            _ if !self.connected => self.report(Event::Notice(Self::MUST_WAIT.into())),
            _ => {}
        }
        self.send(ToAuthority::Request(Request::Act(act)));
    }

    /// Sends again what a connection may have lost. Making either twice does no harm.
    pub(super) fn repeat_acts(&mut self) {
        let Unconfirmed { hand_in, answer } = std::mem::take(&mut self.unconfirmed);
        hand_in.into_iter().for_each(|(step, done)| self.act(Act::HandIn { step, done }));
        let answer = answer.and_then(|(question, option)| {
            let mut polls = self.confirmed.polls_in_step(self.class.class.step);
            polls
                .find(|(_, it)| it.question == question)
                .map(|(poll, _)| Act::Answer { poll, option })
        });
        answer.into_iter().for_each(|answer| self.act(answer));
    }

    /// Notes that the scene has changed, perhaps by taking a hand-in.
    pub(super) fn confirm_hand_in(&mut self) {
        let (scene, name) = (&self.confirmed, &self.me.name);
        self.unconfirmed
            .hand_in
            .take_if(|(step, done)| scene.has_handed_in(name, *step) == Some(*done));
    }

    /// Whether this person sees a lock's object in this step, and may hold the lock.
    #[doc(hidden)]
    pub fn can_grab(&self, lock: &Lock) -> bool {
        let scene = self.predicted();
        scene.is_in_step(lock.id, self.class.class.step)
            && permission::check_lock(&self.me, scene, lock).is_ok()
    }

    pub(super) fn note_class(&mut self, class: Class) {
        let before = std::mem::replace(&mut self.class.class, class);
        let raised = self.class.class.hands.iter().filter(|person| !before.hands.contains(person));
        let names = raised.filter_map(|person| self.name_of(*person)).take(limits::PEOPLE);
        let notices = names.map(|name| Event::Notice(format!("{name} has raised a hand")));
        let notices: Vec<_> = notices.filter(|_| self.me.role == Role::Teacher).collect();
        notices.into_iter().for_each(|notice| self.report(notice));
    }

    pub(super) fn note_text(&mut self, from: PersonId, text: &str) {
        let Some(name) = self.name_of(from).map(String::from) else { return };
        let text = plain_text(text, limits::TEXT);
        if from != self.me.id {
            self.report(Event::Notice(format!("{name}: {text}")));
        }
        let texts = &mut self.class.texts;
        texts.drain(..(texts.len() + 1).saturating_sub(MOST_TEXTS));
        texts.push_back((name, text));
    }

    fn name_of(&self, person: PersonId) -> Option<&str> {
        let mut members = self.peers.values().map(|peer| &peer.member).chain([&self.me]);
        Some(&members.find(|member| member.id == person)?.name)
    }
}
