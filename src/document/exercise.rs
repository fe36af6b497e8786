//! Exercises: objects of which each person or group has a copy.
#![cfg_attr(not(feature = "app"), allow(dead_code, reason = "rooms and scenes each use a part"))]

use super::checks::{check_count, check_name};
use super::{Document, Id, Object};
use crate::parameter::{Invalid, choices, parameters};
use std::collections::HashSet;
use std::sync::Arc;

/// How many objects a question about one may visit. Each value of a drag asks, and a student could
/// otherwise slow the room with a long chain of parents.
const FURTHEST_SEARCH: usize = 32;

choices! {
    /// Who gets a copy of an exercise.
    pub enum Each {
        /// Every student.
        #[default]
        Person = "person",
        /// Every group of students.
        Group = "group",
    }
}

parameters! {
    /// What makes an object, with its children, someone's copy of an exercise. A room writes it.
    pub struct CopyOf {
        /// The name of the exercise.
        of: String = String::new();
        /// The names of the students who may change it.
        owners: Vec<String> = Vec::new();
        /// The number of their group, from 1, unless it is one person's.
        group: Option<u32> = None, within 1..=1000;
        /// Whether they have handed it in, and so cannot change it.
        handed_in: bool = false;
    }
    checked by CopyOf::check_rules;
}

impl CopyOf {
    pub(crate) fn is_owned_by(&self, name: &str) -> bool {
        self.owners.iter().any(|owner| owner == name)
    }

    /// Whose it is, in a line.
    pub(crate) fn caption(&self) -> String {
        let owners = self.owners.join(", ");
        self.group.map_or(owners.clone(), |group| format!("Group {group}: {owners}"))
    }

    fn check_rules(&self) -> Result<(), Invalid> {
        check_name("of", [&self.of])?;
        check_count("owners", self.owners.len(), 1000)?;
        check_name("owners", &self.owners)
    }
}

/// An object with `each`, which with its children is the original of everyone's copies.
#[derive(Clone, Debug)]
pub(crate) struct Exercise {
    pub id: Id,
    /// Its name, or if it has none, its number among the exercises that have none.
    pub name: String,
    pub each: Each,
}

impl Object {
    /// Whether it heads an original or a copy.
    pub(crate) fn heads_exercise(&self) -> bool {
        self.each.is_some() || self.copy.is_some()
    }
}

impl Document {
    /// The head of the original or the copy that an object is part of.
    pub(crate) fn exercise_head(&self, id: Id) -> Option<(Id, &Arc<Object>)> {
        let depth = if self.has_exercises() { FURTHEST_SEARCH } else { 0 };
        self.lineage(id).take(depth).find(|(_, object)| object.heads_exercise())
    }

    /// Whether it has any exercise, or any copy of one.
    pub(crate) fn has_exercises(&self) -> bool {
        self.index.exercise_heads > 0
    }

    /// The copy that an object is part of.
    pub(crate) fn copy_around(&self, id: Id) -> Option<&CopyOf> {
        self.exercise_head(id)?.1.copy.as_ref()
    }

    /// The head of every copy.
    pub(crate) fn copies(&self) -> impl Iterator<Item = (Id, &CopyOf)> {
        self.objects()
            .take_while(|_| self.has_exercises())
            .filter_map(|(id, object)| Some((id, object.copy.as_ref()?)))
    }

    /// Whether a student has handed in all their copies of a step, if they have any.
    pub(crate) fn has_handed_in(&self, student: &str, step: u32) -> Option<bool> {
        let own =
            self.copies().filter(|(id, it)| it.is_owned_by(student) && self.is_in_step(*id, step));
        own.map(|(_, copy)| copy.handed_in).reduce(|a, b| a && b)
    }

    /// One copy for each person or group that has any in a step, in order of group and name.
    pub(crate) fn work_in_step(&self, step: u32) -> Vec<&CopyOf> {
        let copies =
            self.copies().filter(|(id, it)| !it.owners.is_empty() && self.is_in_step(*id, step));
        let mut work: Vec<_> = copies.map(|(_, copy)| copy).collect();
        work.sort_by_cached_key(|copy| (copy.group, sort_key(&copy.owners[0])));
        work.dedup_by_key(|copy| (copy.group, &copy.owners));
        work
    }

    /// Every exercise. One that is inside another is only a part of that.
    pub(crate) fn exercises(&self) -> Vec<Exercise> {
        let mut unnamed = 0;
        let heads = self
            .objects()
            .take_while(|_| self.has_exercises())
            .filter_map(|(id, object)| Some((id, object, object.each?)));
        let outermost = heads.filter(|(id, ..)| !self.is_inside_exercise(*id));
        let exercise = |(id, object, each): (Id, &Arc<Object>, Each)| {
            unnamed += u32::from(object.name.is_none());
            let name = object.name.clone().unwrap_or_else(|| format!("exercise {unnamed}"));
            Exercise { id, name, each }
        };
        outermost.map(exercise).collect()
    }

    fn is_inside_exercise(&self, id: Id) -> bool {
        self.lineage(id).skip(1).any(|(_, parent)| parent.heads_exercise())
    }

    /// Whether an original or a copy stands on an object, follows it or reads it, however indirectly.
    /// Copies that `is_own` accepts do not count. If too much depends on it to tell, it is taken to.
    pub(crate) fn supports_exercise(&self, id: Id, is_own: impl Fn(&CopyOf) -> bool) -> bool {
        let (mut waiting, mut seen) =
            (Vec::from_iter(self.has_exercises().then_some(id)), HashSet::new());
        while let Some(id) = waiting.pop() {
            for (id, _) in self.dependants(id) {
                let is_others =
                    |(_, head): (Id, &Arc<Object>)| !head.copy.as_ref().is_some_and(&is_own);
                if seen.len() > FURTHEST_SEARCH || self.exercise_head(id).is_some_and(is_others) {
                    return true;
                }
                waiting.extend(seen.insert(id).then_some(id));
            }
        }
        false
    }

    /// The objects that link to one.
    pub(crate) fn dependants(&self, id: Id) -> impl Iterator<Item = (Id, &Arc<Object>)> {
        let name = self.get(id).and_then(|object| object.name.as_deref());
        name.into_iter()
            .flat_map(|name| self.index.linkers(name))
            .filter_map(|id| Some((id, self.get(id)?)))
    }
}

/// Orders people's names as a list of them would be: without regard to case, and 2 before 10.
pub(crate) fn sort_key(name: &str) -> (String, usize, String) {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (stem.to_lowercase(), name.len() - stem.len(), name.into())
}
