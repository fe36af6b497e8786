//! The lesson's steps, raised hands, text messages and polls.

use super::{Authority, refusal};
use crate::document::{Edit, Id, PersonId, Shape};
use crate::parameter::Data;
use crate::room::{Act, Class, Member, Notification, Rejection, Role, Showing, limits, plain_text};
use std::time::Duration;

impl Authority {
    /// Changes how the lesson stands, and tells everyone if that is a change.
    pub(super) fn change_class(&mut self, change: impl FnOnce(&mut Class)) {
        let before = self.class.clone();
        change(&mut self.class);
        if self.class != before {
            let saved = |class: &Class| (class.step, class.messages_off);
            self.attendance.revision += u64::from(saved(&before) != saved(&self.class));
            self.announce(Notification::Class(self.class.clone()));
        }
    }

    /// Goes to the step with this number, or to the nearest that there is.
    pub(super) fn go_to_step(&mut self, number: u32) {
        let step = number.clamp(1, self.document.settings().last_step());
        if step == self.class.step {
            return;
        }
        let scene = self.document.clone();
        self.take_locks(|grant| !scene.is_in_step(grant.lock.id, step));
        self.change_class(|class| (class.step, class.showing) = (step, Showing::Own));
        self.copies_are_due = true;
        self.hand_out_copies();
    }

    /// What someone who has left was doing for the class ends.
    pub(super) fn withdraw(&mut self, person: PersonId) {
        self.change_class(|class| {
            class.hands.retain(|raised| *raised != person);
            class.leader.take_if(|leader| *leader == person);
        });
    }

    pub(super) fn decide_act(&mut self, now: Duration, who: &Member, act: Act) {
        let record = self.roster.present(who.id);
        let is_paid = record.is_some_and(|record| record.acts.pay_for_act(now, &act));
        let done = match act {
            _ if !is_paid && who.role == Role::Student => {
                Err(refusal("not so fast; wait a moment"))
            }
            Act::Hand(is_raised) => {
                self.change_class(|class| match is_raised {
                    true if class.hands.contains(&who.id) => {}
                    true => class.hands.push(who.id),
                    false => class.hands.retain(|raised| *raised != who.id),
                });
                Ok(())
            }
            Act::Say(text) => self.pass_on_text(who, &text),
            Act::Answer { poll, option } => self.take_answer(who, poll, option),
            Act::HandIn { step, done } => self.hand_in(now, who, step, done),
        };
        if let Err(reason) = done {
            self.tell(who.id, Notification::Notice(reason));
        }
    }

    fn pass_on_text(&mut self, who: &Member, text: &str) -> Result<(), Rejection> {
        if self.class.messages_off && who.role == Role::Student {
            return Err(refusal("the teacher has switched messages off"));
        }
        if text.chars().nth(limits::TEXT).is_some() {
            return Err(refusal(&format!("a message has at most {} characters", limits::TEXT)));
        }
        let text = plain_text(text, limits::TEXT);
        if !text.is_empty() {
            self.announce(Notification::Said(who.id, text));
        }
        Ok(())
    }

    fn take_answer(&mut self, who: &Member, id: Id, option: u8) -> Result<(), Rejection> {
        let object = self.document.get(id).ok_or(Rejection::Gone)?.clone();
        let Shape::Poll(poll) = &object.shape else { return Err(Rejection::Gone) };
        let option = poll.options.get(usize::from(option)).ok_or(Rejection::Gone)?;
        if poll.closed || !self.document.is_in_step(id, self.class.step) {
            return Err(refusal("this poll is closed"));
        }
        let student = self.attendance.edit(&who.name).filter(|_| who.role == Role::Student);
        let student = student.ok_or_else(|| refusal("only students answer a poll"))?;
        student.answers.insert(poll.question.clone(), option.clone());
        self.tell_answers(who);
        self.count_votes();
        Ok(())
    }

    /// Only the one who gave them learns of an answer. The rest see the totals.
    pub(super) fn tell_answers(&mut self, who: &Member) {
        let answers = self.attendance.register.answers_of(&who.name);
        self.tell(who.id, Notification::Answers(answers));
    }

    /// Brings each poll's `votes` up to date. One that nobody has answered keeps those of its file.
    pub(super) fn count_votes(&mut self) {
        let students = &self.attendance.register.students;
        let recount = |(id, object): (Id, &std::sync::Arc<crate::document::Object>)| {
            let Shape::Poll(poll) = &object.shape else { return None };
            let answers = || students.iter().filter_map(|it| it.answers.get(&poll.question));
            let count = |option| answers().filter(|answer| *answer == option).count() as u32;
            let votes: Vec<_> = poll.options.iter().map(count).collect();
            let data = Some(Data::new(&votes));
            (votes != poll.votes && answers().next().is_some()).then(|| Edit::Assign {
                id,
                param: "poll.votes".into(),
                data,
            })
        };
        for edit in Vec::from_iter(self.document.objects().filter_map(recount)) {
            self.apply_own(edit);
        }
    }

    /// Begins a new scene with the same people. A backup has what they answered and handed in.
    pub(super) fn restart_class(&mut self) {
        for student in &mut self.attendance.register.students {
            (student.answers, student.handed_in) = Default::default();
        }
        self.attendance.revision += 1;
        self.exercises = self.document.exercises();
        self.change_class(|class| (class.step, class.showing) = (1, Showing::Own));
        self.copies_are_due = true;
    }
}
