//! Handing out copies of exercises, forming groups, and taking copies in.

use super::{Authority, presenting::refusal};
use crate::document::{CopyOf, Document, Each, Edit, Exercise, Id, Object};
use crate::parameter::Data;
use crate::room::{Member, Notification, Rejection, Role, limits, weight::checked_weight};
use std::time::Duration;

/// Objects that one call hands out before it leaves the other students to the next tick.
const OBJECTS_AT_ONCE: usize = 500;
const USUAL_GROUP: u32 = 3;

impl Authority {
    /// Sees that each student who is here has a copy of every exercise of this step.
    pub(super) fn hand_out_copies(&mut self) {
        if self.is_mid_reload() || !std::mem::take(&mut self.copies_are_due) {
            return;
        }
        self.count_votes();
        let mut exercises = self.document.exercises();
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
    fn hand_out(&mut self, name: &str, group: Option<u32>, exercises: &[Exercise]) -> bool {
        let lacks =
            |exercise: &&Exercise| self.copy_of(exercise, |it| it.is_owned_by(name)).is_none();
        let lacking: Vec<_> = exercises.iter().filter(lacks).cloned().collect();
        if lacking.is_empty() {
            return true;
        }
        // Copies start as the file has them, so the teacher can demonstrate on the original.
        let (written, room) = (self.reloading.baseline.written().clone(), self.document.clone());
        let in_file = written.exercises();
        let as_written =
            lacking.iter().map(|it| in_file.iter().find(|own| own.name == it.name).cloned());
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

    fn copy_of(
        &self,
        exercise: &Exercise,
        chosen: impl Fn(&CopyOf) -> bool,
    ) -> Option<(Id, CopyOf)> {
        let mut copies = self.document.copies();
        let (id, copy) = copies.find(|(_, copy)| copy.of == exercise.name && chosen(copy))?;
        Some((id, copy.clone()))
    }

    /// The group that a student is in, or else the first that has room and is still at work.
    fn group_of(&mut self, name: &str) -> u32 {
        let register = &self.attendance.register;
        let copies = || self.document.copies().map(|(_, copy)| copy);
        let known = register.student(name).and_then(|student| student.group);
        let by_copy = || copies().filter(|copy| copy.is_owned_by(name)).find_map(|copy| copy.group);
        let size = self.document.settings().group_size.unwrap_or(USUAL_GROUP) as usize;
        let has_room = |group: &u32| {
            let is_closed = |copy: &CopyOf| copy.handed_in || copy.owners.len() >= size;
            register.students.iter().filter(|it| it.group == Some(*group)).count() < size
                && !copies().any(|copy| copy.group == Some(*group) && is_closed(copy))
        };
        let group = known.or_else(by_copy).or_else(|| (1..).find(has_room)).unwrap_or(1);
        if known.is_none() {
            self.attendance.edit(name).into_iter().for_each(|student| student.group = Some(group));
        }
        group
    }

    /// Makes a student an owner of their group's copies and of no other's, unless that has been
    /// handed in. Says whether they now have all.
    fn join_group(&mut self, name: &str, group: u32, exercises: &[Exercise]) -> bool {
        for exercise in exercises {
            if let Some((id, mut copy)) = self.copy_of(exercise, |it| it.is_owned_by(name)) {
                if copy.group == Some(group) || copy.handed_in {
                    continue;
                }
                copy.owners.retain(|owner| owner != name);
                self.rewrite_copy(id, copy);
            }
            if let Some((id, mut copy)) = self.copy_of(exercise, |it| it.group == Some(group)) {
                copy.owners.push(name.into());
                self.rewrite_copy(id, copy);
            }
        }
        self.hand_out(name, Some(group), exercises)
    }

    pub(super) fn regroup(&mut self, name: &str, group: u32) -> Result<(), Rejection> {
        let student =
            self.attendance.edit(name).filter(|_| (1..=limits::PEOPLE as u32).contains(&group));
        student.ok_or_else(|| refusal("there is no such student or group"))?.group = Some(group);
        self.copies_are_due = true;
        self.hand_out_copies();
        Ok(())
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

    fn rewrite_copy(&mut self, id: Id, copy: CopyOf) {
        self.apply_own(Edit::Assign { id, param: "copy".into(), data: Some(Data::new(copy)) });
    }

    /// The edits that must follow one, for the copies to stay whole and stay their exercise's.
    pub(super) fn consequences(&self, edit: &Edit) -> Vec<Edit> {
        let scene = &self.document;
        let Some(before) = edit.id().and_then(|id| scene.get(id)) else { return Vec::new() };
        match edit {
            // Left behind, a copy's parts would be everyone's to see and to change.
            Edit::Remove { id } if before.copy.is_some() => {
                let parts = scene.family(*id).into_iter().filter(|part| part != id);
                parts.map(|id| Edit::Remove { id }).collect()
            }
            Edit::Replace { object, .. } if before.each.is_some() && object.name != before.name => {
                let name_of = |it: Exercise| (Some(it.id) == edit.id()).then_some(it.name);
                let was = scene.exercises().into_iter().find_map(name_of);
                let copies = scene.copies().filter(|(_, copy)| Some(&copy.of) == was.as_ref());
                let data = object.name.as_deref().map(Data::from);
                let follow =
                    |(id, _)| Edit::Assign { id, param: "copy.of".into(), data: data.clone() };
                copies.filter(|_| data.is_some()).map(follow).collect()
            }
            _ => Vec::new(),
        }
    }
}
