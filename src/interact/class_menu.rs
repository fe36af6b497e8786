//! The part of the wrist menu that concerns the class.

use super::command::{ClassCommand, Command};
use crate::document::{Edit, Id};
use crate::room::{Act, Order, Role, Showing};
use crate::session::{Link, Status};

/// All that its buttons depend on, so that they are made again only when that changes.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct State {
    teaches: bool,
    has_company: bool,
    hides_people: bool,
    step: u32,
    has_steps: bool,
    leads: bool,
    has_hand_raised: bool,
    may_write: bool,
    has_handed_in: Option<bool>,
    has_work_to_tour: bool,
    tours: bool,
    shares: bool,
    /// Whether the step's poll is closed, if it has one.
    poll: Option<(Id, bool)>,
}

impl State {
    pub fn of(link: &Link, showing: &Showing, hides_people: bool) -> Self {
        let (class, scene, step) = (&link.class().class, link.finished(), link.step());
        Self {
            teaches: link.role() == Role::Teacher,
            has_company: link.status() != Status::Alone && link.others().next().is_some(),
            hides_people,
            step,
            has_steps: !scene.settings().step.is_empty(),
            leads: class.leader == Some(link.me()),
            has_hand_raised: class.hands.contains(&link.me()),
            may_write: !class.messages_off,
            has_handed_in: scene.has_handed_in(link.name(), step),
            has_work_to_tour: scene.copies().any(|(id, _)| scene.is_in_step(id, step)),
            tours: *showing != Showing::Own,
            shares: class.showing != Showing::Own,
            poll: link.polls().next().map(|(id, poll)| (id, poll.closed)),
        }
    }

    /// Row by row, from the one nearest the tools. Each has its caption, and whether it is lit.
    pub fn rows(self) -> Vec<Vec<(&'static str, Command, bool)>> {
        let mut rows = if self.teaches { self.for_teacher() } else { self.for_student() };
        if let Some(last) = rows.last_mut().filter(|_| self.has_company) {
            last.push(("People", Command::TogglePeople, !self.hides_people));
        }
        rows.retain(|row| !row.is_empty());
        rows
    }

    fn for_teacher(self) -> Vec<Vec<(&'static str, Command, bool)>> {
        use ClassCommand::{Look, Share, Tour};
        let (mut lesson, mut work, mut other) = (Vec::new(), Vec::new(), Vec::new());
        if self.has_steps {
            lesson.push(("Back", Order::PreviousStep.into(), false));
            lesson.push(("Next", Order::NextStep.into(), false));
        }
        if self.has_company {
            lesson.push(("Lead", Order::Lead(!self.leads).into(), self.leads));
            lesson.push(("Gather", Command::Gather, false));
            other.push(("Chat", Order::Messages(!self.may_write).into(), self.may_write));
        }
        if let Some((id, closed)) = self.poll {
            let (param, value) = ("poll.closed".into(), (!closed).into());
            other.push(("Poll", Command::Edit(Edit::Set { id, param, value }), !closed));
        }
        if self.has_work_to_tour {
            work.push(("Original", Look(Showing::Own).into(), !self.tours));
            work.push(("Tour", Tour(1).into(), false));
            work.push(("All", Look(Showing::All).into(), false));
            work.push(("Show", Share(!self.shares).into(), self.shares));
        }
        vec![lesson, work, other]
    }

    /// A headset has no keyboard, so its messages are ready-made.
    fn for_student(self) -> Vec<Vec<(&'static str, Command, bool)>> {
        let mut row =
            vec![("Hand up", Act::Hand(!self.has_hand_raised).into(), self.has_hand_raised)];
        if let Some(done) = self.has_handed_in {
            row.push(("Hand in", Act::HandIn { step: self.step, done: !done }.into(), done));
        }
        if self.may_write {
            row.push(("Slower", Act::Say("Slower, please".into()).into(), false));
            row.push(("Stuck", Act::Say("I am stuck".into()).into(), false));
        }
        vec![row, Vec::new()]
    }
}

/// What stands above the menu: the step, and for a teacher its notes and the raised hands.
pub(super) fn heading(link: &Link) -> String {
    let settings = link.finished().settings();
    let mut lines = Vec::from_iter(settings.step_heading(link.step()));
    if link.role() == Role::Teacher {
        lines.extend(settings.step_at(link.step()).and_then(|step| step.notes.clone()));
        let name = |id: &_| link.members().find(|it| it.id == *id).map(|it| it.name.as_str());
        let hands: Vec<_> = link.class().class.hands.iter().filter_map(name).collect();
        lines.extend((!hands.is_empty()).then(|| format!("Hands up: {}", hands.join(", "))));
    }
    lines.join("\n").trim().chars().take(1500).collect()
}
