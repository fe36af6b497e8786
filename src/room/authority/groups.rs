//! Who works with whom on an exercise for groups.

use super::{Authority, refusal};
use crate::document::{CopyOf, Exercise};
use crate::room::{Rejection, limits};

const USUAL_GROUP: u32 = 3;

impl Authority {
    /// The group that a student is in, or else the first that has room and is still at work.
    pub(super) fn group_of(&mut self, name: &str) -> u32 {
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

    /// Gives a student a share in their group's copy of each exercise of which they have none, and
    /// says whether they now have all. What has been handed in without them is not theirs.
    pub(super) fn join_group(&mut self, name: &str, group: u32, exercises: &[Exercise]) -> bool {
        for exercise in exercises {
            if self.copy_of(exercise, |it| it.is_owned_by(name)).is_none()
                && let Some((id, mut copy)) =
                    self.copy_of(exercise, |it| it.group == Some(group) && !it.handed_in)
            {
                copy.owners.push(name.into());
                self.rewrite_copy(id, copy);
            }
        }
        self.hand_out(name, Some(group), exercises)
    }

    /// Moves a student to a group, from this step on. Their work of other steps stays theirs.
    pub(super) fn regroup(&mut self, name: &str, group: u32) -> Result<(), Rejection> {
        let is_here = self.roster.students().any(|student| student.name == name);
        if !is_here || !(1..=limits::PEOPLE as u32).contains(&group) {
            return Err(refusal("there is no such student or group"));
        }
        let scene = self.document.clone();
        let of_step = || {
            scene
                .copies()
                .filter(|(id, it)| it.group.is_some() && scene.is_in_step(*id, self.class.step))
        };
        let left: Vec<_> =
            of_step().filter(|(_, it)| it.is_owned_by(name) && it.group != Some(group)).collect();
        if left
            .iter()
            .copied()
            .chain(of_step().filter(|(_, it)| it.group == Some(group)))
            .any(|(_, it)| it.handed_in)
        {
            return Err(refusal(
                "one of those groups has handed in; ask them to take it back first",
            ));
        }
        self.attendance.edit(name).into_iter().for_each(|student| student.group = Some(group));
        left.into_iter().for_each(|(id, copy)| self.disown(id, copy.clone(), name));
        self.copies_are_due = true;
        self.hand_out_copies();
        Ok(())
    }
}
