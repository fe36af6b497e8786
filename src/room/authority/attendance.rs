//! Keeping the register, and each student's name for them while there is work under it.

use super::{Authority, refusal};
use crate::document::PersonId;
use crate::room::{Attendee, Farewell, JoinRequest, Member, Notification, Register};
use crate::room::{Rejection, Role, limits, plain_text};
use std::collections::HashSet;
use std::time::Duration;

/// Seconds between two saves of a register in which only time has passed.
const SAVED_EVERY: u64 = 60;

/// The register, and the date.
#[derive(Clone, Debug, Default)]
pub(super) struct Attendance {
    pub register: Register,
    /// Rises whenever the register is worth saving.
    pub revision: u64,
    /// The date at which the room's clock started.
    opened: u64,
    /// The room's clock in whole seconds, as far as time has been counted.
    counted: u64,
}

impl Attendance {
    pub fn date(&self, now: Duration) -> u64 {
        self.opened.saturating_add(now.as_secs())
    }

    /// A student's entry, to change it.
    pub fn edit(&mut self, name: &str) -> Option<&mut Attendee> {
        self.revision += 1;
        self.register.student_mut(name)
    }
}

impl Authority {
    /// Goes on from a register, in a room whose clock started at this date.
    #[doc(hidden)]
    pub fn resume_class(&mut self, register: Register, opened: u64) {
        self.class.step = register.step.clamp(1, self.document.settings().last_step());
        self.class.messages_off = register.messages_off;
        self.attendance = Attendance {
            revision: register.students.len() as u64,
            register,
            opened,
            ..Attendance::default()
        };
    }

    /// What is to be saved beside the scene.
    #[doc(hidden)]
    pub fn register(&self) -> Register {
        let (step, messages_off) = (self.class.step, self.class.messages_off);
        Register { step, messages_off, ..self.attendance.register.clone() }
    }

    /// Rises whenever that is worth saving.
    #[cfg(any(feature = "core", feature = "net"))]
    pub(crate) fn register_revision(&self) -> u64 {
        self.attendance.revision
    }

    /// Gives someone a seat, and the name that they had before or else one that is free.
    pub(super) fn admit(
        &mut self,
        now: Duration,
        request: &JoinRequest,
        role: Role,
    ) -> Result<Member, Farewell> {
        let (key, students) = (Register::hash_of(request.key), &self.attendance.register.students);
        let with_work = self.names_with_work();
        let is_kept = |name: &str| {
            let is_anothers =
                |it: &Attendee| it.name == name && !it.key.is_empty() && it.key != key;
            with_work.contains(name) && students.iter().any(is_anothers)
        };
        let former = students.iter().find(|student| student.key == key);
        let name = former.map_or(&request.name, |student| &student.name).clone();
        let request = JoinRequest { name, ..request.clone() };
        let member = self.roster.admit(now, &request, role, self.rules.door_closed, is_kept)?;
        self.note_arrival(now, &member, key, &with_work);
        Ok(member)
    }

    /// A name that a stranger took would bring them its copies and its answers.
    fn names_with_work(&self) -> HashSet<String> {
        let students = self.attendance.register.students.iter();
        let answered = students.filter(|it| !it.answers.is_empty()).map(|it| &it.name);
        let owners = self.document.copies().flat_map(|(_, copy)| &copy.owners);
        answered.chain(owners).cloned().collect()
    }

    fn note_arrival(&mut self, now: Duration, who: &Member, key: String, work: &HashSet<String>) {
        let date = self.attendance.date(now);
        let students = &mut self.attendance.register.students;
        if who.role == Role::Teacher {
            // One who followed the class's link, and then typed the teacher's code.
            let left = students.extract_if(.., |it| it.key == key && !work.contains(&it.name));
            return self.attendance.revision += left.count() as u64;
        }
        students.iter_mut().filter(|it| it.key == key).for_each(|it| it.key.clear());
        if !students.iter().any(|student| student.name == who.name) {
            let is_here = |name: &String| self.roster.members().any(|it| it.name == *name);
            let is_idle = |it: &Attendee| !work.contains(&it.name) && !is_here(&it.name);
            if students.len() >= Register::MOST {
                let Some(oldest) = students.iter().position(is_idle) else { return };
                students.remove(oldest);
            }
            students.push(Attendee { name: who.name.clone(), arrived: date, ..Default::default() });
        }
        if let Some(student) = self.attendance.edit(&who.name) {
            (student.key, student.last_seen) = (key, date);
        }
    }

    /// Adds the time that has passed to each student who is here.
    pub(super) fn count_attendance(&mut self, now: Duration) {
        let date = self.attendance.date(now);
        let Attendance { register, revision, counted, .. } = &mut self.attendance;
        let before = std::mem::replace(counted, now.as_secs().max(*counted));
        if before == *counted {
            return;
        }
        for member in self.roster.students() {
            if let Some(student) = register.student_mut(&member.name) {
                student.seconds = student.seconds.saturating_add(*counted - before);
                student.last_seen = date;
                *revision += u64::from(before / SAVED_EVERY != *counted / SAVED_EVERY);
            }
        }
    }

    /// Lets a student go on under the name, and with the work, of someone who is not here.
    pub(super) fn rename(
        &mut self,
        now: Duration,
        person: PersonId,
        name: &str,
    ) -> Result<(), Rejection> {
        let name = plain_text(name, limits::NAME);
        let former = self.roster.students().find(|it| it.id == person).map(|it| it.name.clone());
        let is_free = !name.is_empty() && self.roster.members().all(|it| it.name != name);
        let problem = "only a student can be renamed, and only to a name that nobody here has";
        let former = former.filter(|_| is_free).ok_or_else(|| refusal(problem))?;
        self.take_locks(|grant| grant.holder == person);
        self.merge_work(&former, &name);
        let Some((member, key)) = self.roster.rename(person, name) else { return Ok(()) };
        self.note_arrival(now, &member, Register::hash_of(key), &self.names_with_work());
        self.announce(Notification::Joined(member.clone()));
        self.tell_answers(&member);
        self.copies_are_due = true;
        Ok(())
    }

    /// Files what was done under one name under another. Where both have a copy, the other's stays.
    fn merge_work(&mut self, from: &str, to: &str) {
        let scene = self.document.clone();
        let has_own =
            |of: &String| scene.copies().any(|(_, it)| it.of == *of && it.is_owned_by(to));
        for (id, copy) in scene.copies().filter(|(_, copy)| copy.is_owned_by(from)) {
            let mut copy = copy.clone();
            copy.owners.extend((!has_own(&copy.of)).then(|| to.into()));
            self.disown(id, copy, from);
        }
        let register = &mut self.attendance.register;
        let Some(at) = register.students.iter().position(|it| it.name == from) else { return };
        let mut later = register.students.remove(at);
        later.handed_in.retain(|of, _| !has_own(of));
        match register.student_mut(to) {
            Some(student) => {
                student.seconds += later.seconds;
                student.answers.extend(later.answers);
                student.handed_in.extend(later.handed_in);
            }
            None => register.students.push(Attendee { name: to.into(), ..later }),
        }
    }
}
