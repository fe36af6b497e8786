//! Handing out copies of exercises, and taking copies in.

use super::{Authority, refusal};
use crate::document::{CopyOf, Document, Each, Edit, Exercise, Id, Object};
use crate::parameter::Data;
use crate::room::{
    Member, Notification, Rejection, Role, limits, plain_text, weight::checked_weight,
};
use std::{collections::HashMap, time::Duration};

/// Objects that one call hands out before it leaves the other students to the next tick.
const OBJECTS_AT_ONCE: usize = 500;

impl Authority {
    /// Sees that each student who is here has a copy of every exercise of this step.
    pub(super) fn hand_out_copies(&mut self) {
        if self.is_mid_reload() || !std::mem::take(&mut self.copies_are_due) {
            return;
        }
        self.count_votes();
        self.follow_renaming();
        let mut exercises = self.exercises.clone();
        exercises.retain(|exercise| self.document.is_in_step(exercise.id, self.class.step));
        let (for_groups, for_people): (Vec<_>, Vec<_>) =
            exercises.into_iter().partition(|exercise| exercise.each == Each::Group);
        let mut students: Vec<_> =
            self.roster.students().map(|it| (it.seat, it.name.clone())).collect();
        students.sort_unstable();
        let (before, mut left_out) = (self.document.len(), Vec::new());
        for (_, name) in students {
            if self.document.len() >= before + OBJECTS_AT_ONCE {
                return self.copies_are_due = true;
            }
            let group = (!for_groups.is_empty()).then(|| self.group_of(&name));
            let for_group = group.is_none_or(|group| self.join_group(&name, group, &for_groups));
            if !(for_group && self.hand_out(&name, None, &for_people)) {
                left_out.push(name);
            }
        }
        if let Some(first) = left_out.first() {
            let (count, most) = (left_out.len(), limits::OBJECTS_FOR_COPIES);
            self.tell_teachers(Notification::Notice(refusal(&format!(
                "there is no copy for {count} of the class, such as {first}: the exercise is too large, \
                 or the room has {most} objects"
            ))));
        }
    }

    /// Makes the copies that a student lacks, and says whether they now have all.
    pub(super) fn hand_out(
        &mut self,
        name: &str,
        group: Option<u32>,
        exercises: &[Exercise],
    ) -> bool {
        let lacks =
            |exercise: &&Exercise| self.copy_of(exercise, |it| it.is_owned_by(name)).is_none();
        let lacking: Vec<_> = exercises.iter().filter(lacks).cloned().collect();
        if lacking.is_empty() {
            return true;
        }
        // Copies start as the file has them, so the teacher can demonstrate on the original.
        let (written, room) = (self.reloading.baseline.written().clone(), self.document.clone());
        let as_written = lacking.iter().map(|exercise| {
            let id = self.reloading.baseline.written_id(exercise.id)?;
            written.get(id)?.each.map(|_| Exercise { id, ..exercise.clone() })
        });
        let edits = (as_written.collect::<Option<Vec<_>>>())
            .and_then(|exercises| self.edits_for_copy(&written, &exercises, name, group))
            .or_else(|| self.edits_for_copy(&room, &lacking, name, group));
        edits.map(|edits| edits.into_iter().for_each(|edit| _ = self.apply_own(edit))).is_some()
    }

    fn edits_for_copy(
        &mut self,
        source: &Document,
        exercises: &[Exercise],
        name: &str,
        group: Option<u32>,
    ) -> Option<Vec<Edit>> {
        let objects = self.document.copy_exercises(source, exercises, name, group);
        (self.document.len() + objects.len() <= limits::OBJECTS_FOR_COPIES).then_some(())?;
        self.check_assets(objects.iter().flat_map(Object::assets)).ok()?;
        let objects = objects.into_iter().map(|object| (self.free_id(None), object)).collect();
        let edits = self.document.edits_to_add(objects)?;
        edits.iter().all(|edit| checked_weight(edit).is_ok()).then_some(edits)
    }

    pub(super) fn copy_of(
        &self,
        exercise: &Exercise,
        chosen: impl Fn(&CopyOf) -> bool,
    ) -> Option<(Id, CopyOf)> {
        let mut copies = self.document.copies();
        let (id, copy) = copies.find(|(_, copy)| copy.of == exercise.name && chosen(copy))?;
        Some((id, copy.clone()))
    }

    /// Hands in a student's copies of one step, or takes them back.
    pub(super) fn hand_in(
        &mut self,
        now: Duration,
        who: &Member,
        step: u32,
        done: bool,
    ) -> Result<(), Rejection> {
        if self.rules.frozen && !done && who.role == Role::Student {
            return Err(Rejection::Frozen);
        }
        let scene = self.document.clone();
        let is_meant =
            |(id, copy): &(Id, &CopyOf)| copy.is_owned_by(&who.name) && scene.is_in_step(*id, step);
        let own: Vec<_> = scene.copies().filter(is_meant).collect();
        if own.is_empty() {
            return Err(refusal("you have nothing to hand in here"));
        }
        let date = self.attendance.date(now);
        for (id, copy) in own.into_iter().filter(|(_, copy)| copy.handed_in != done) {
            for owner in &copy.owners {
                let Some(student) = self.attendance.edit(owner) else { continue };
                student.handed_in.remove(&copy.of);
                student.handed_in.extend(done.then(|| (copy.of.clone(), date)));
            }
            self.rewrite_copy(id, copy.clone().handed_in(done));
        }
        Ok(())
    }

    pub(super) fn rewrite_copy(&mut self, id: Id, copy: CopyOf) {
        self.apply_own(Edit::Assign { id, param: "copy".into(), data: Some(Data::new(copy)) });
    }

    /// Takes a student off a copy. One that is then nobody's goes to a backup.
    pub(super) fn disown(&mut self, id: Id, mut copy: CopyOf, student: &str) {
        copy.owners.retain(|owner| owner != student);
        match copy.owners.is_empty() {
            true => _ = self.apply_own(Edit::Remove { id }),
            false => self.rewrite_copy(id, copy),
        }
    }

    /// If an edit removes a copy, backs the room up, and gives the removals of the copy's parts. Left
    /// behind, those would be everyone's to see and to change.
    pub(super) fn prepare_removal(&mut self, edit: &Edit) -> Vec<Edit> {
        let Edit::Remove { id } = *edit else { return Vec::new() };
        let Some(copy) = self.document.get(id).and_then(|object| object.copy.as_ref()) else {
            return Vec::new();
        };
        self.back_up_all(&format!("a copy was removed ({})", copy.caption()));
        self.copies_are_due = true;
        let parts = self.document.family(id).into_iter().filter(|part| *part != id);
        parts.map(|id| Edit::Remove { id }).collect()
    }

    /// Keeps copies and hand-ins with their exercise when that has been renamed, or renumbered.
    fn follow_renaming(&mut self) {
        let now = self.document.exercises();
        let before = std::mem::replace(&mut self.exercises, now.clone());
        let renamed = |old: &Exercise| match now.iter().find(|it| it.id == old.id) {
            Some(new) => Some(new.name.clone()).filter(|name| *name != old.name),
            // Another has taken the number of one that is gone.
            None => (now
                .iter()
                .any(|it| it.name == old.name && before.iter().any(|was| was.id == it.id)))
            .then(|| format!("removed {}", plain_text(&old.name, 100))),
        };
        let names: HashMap<_, _> =
            before.iter().filter_map(|it| Some((&it.name, renamed(it)?))).collect();
        if names.is_empty() {
            return;
        }
        for (id, copy) in self.document.clone().copies() {
            names
                .get(&copy.of)
                .into_iter()
                .for_each(|name| self.rewrite_copy(id, copy.clone().of(name.clone())));
        }
        for student in &mut self.attendance.register.students {
            let dates = std::mem::take(&mut student.handed_in).into_iter();
            student.handed_in =
                dates.map(|(of, date)| (names.get(&of).cloned().unwrap_or(of), date)).collect();
        }
        self.attendance.revision += 1;
    }
}
