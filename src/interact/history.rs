//! Undo and redo of one person's own edits.

use crate::document::{Document, Edit, Id};
use crate::room::{Hold, Lock};
use crate::session::Link;
use std::{collections::VecDeque, sync::Arc};

const MOST_STEPS: usize = 200;

/// Each step is the edits that take back one gesture.
#[derive(Default)]
pub(super) struct History {
    undo: VecDeque<Vec<Edit>>,
    redo: VecDeque<Vec<Edit>>,
    /// The step that a program's tool is still adding to, with its latest edit last.
    open: Vec<Edit>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Undo,
    Redo,
}

/// Someone is holding what a step would change.
pub(super) struct Held;

impl History {
    /// Notes how to take back something that has just been done.
    pub fn record(&mut self, undo: Vec<Edit>) {
        if undo.is_empty() {
            return;
        }
        self.redo.clear();
        if self.undo.len() == MOST_STEPS {
            self.undo.pop_front();
        }
        self.undo.push_back(undo);
    }

    /// Makes an edit as one step.
    pub fn submit(&mut self, link: &mut Link, edit: Edit) {
        self.record(undoing(link.finished(), &edit));
        link.submit(edit);
    }

    /// Makes an edit as a part of the step that [`Self::close_step`] ends.
    pub fn submit_in_step(&mut self, link: &mut Link, edit: Edit) {
        // A stroke changes the same thing in every frame, and only how it was at first counts.
        let is_covered =
            |undo: &Edit| undo.id() == edit.id() && undo.param().contains(&edit.param());
        if matches!(edit, Edit::Add { .. } | Edit::Remove { .. })
            || !self.open.iter().any(is_covered)
        {
            self.open.extend(undoing(link.finished(), &edit).into_iter().rev());
        }
        link.submit(edit);
    }

    pub fn close_step(&mut self) {
        let mut step = std::mem::take(&mut self.open);
        step.reverse();
        self.record(step);
    }

    pub fn can(&self, direction: Direction) -> bool {
        !(if direction == Direction::Undo { &self.undo } else { &self.redo }).is_empty()
    }

    /// Takes one step. A step whose object someone is holding is kept for later.
    pub fn step(&mut self, link: &mut Link, direction: Direction) -> Result<(), Held> {
        self.close_step();
        let (from, to) = match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        };
        let applies = |edit: &Edit| link.finished().inverse(edit).is_some();
        // Steps on objects that someone has since removed would seem to do nothing.
        while from.pop_back_if(|step| !step.iter().any(applies)).is_some() {}
        let locks = from.back().into_iter().flatten();
        let mut locks = locks.filter_map(|edit| Some(Lock { id: edit.id()?, param: edit.param() }));
        if locks.any(|lock| link.hold(&lock) != Hold::Free) {
            return Err(Held);
        }
        let Some(step) = from.pop_back() else { return Ok(()) };
        let (mut back, mut renamed) = (Vec::new(), Vec::new());
        for mut edit in step {
            // An id is never used twice, so what comes back comes under a new one.
            if let Edit::Add { id, .. } = &mut edit {
                let new = link.new_id();
                renamed.push((std::mem::replace(id, new), new));
            } else if let Some(id) = edit.id_mut() {
                *id = renamed.iter().find(|(old, _)| old == id).map_or(*id, |(_, new)| *new);
            }
            back.extend(link.finished().inverse(&edit));
            link.submit(edit);
        }
        back.reverse();
        to.push_back(back);
        renamed.into_iter().for_each(|(old, new)| self.rename(old, new));
        Ok(())
    }

    fn rename(&mut self, old: Id, new: Id) {
        let ids = self.undo.iter_mut().chain(&mut self.redo).flatten().filter_map(Edit::id_mut);
        ids.filter(|id| **id == old).for_each(|id| *id = new);
    }
}

/// The edits that would take this one back. There are none if it cannot be made.
pub(super) fn undoing(before: &Document, edit: &Edit) -> Vec<Edit> {
    let mut after = before.clone();
    if after.apply(edit).is_err() {
        return Vec::new();
    }
    // What was joined to an object that goes, or loses its name, must be joined again.
    let others = after.objects().filter(|(id, _)| Some(*id) != edit.id());
    let detached = others.filter_map(|(id, now)| {
        let was = before.get(id).filter(|was| !Arc::ptr_eq(was, now))?;
        Some(Edit::Replace { id, object: was.clone() })
    });
    before.inverse(edit).into_iter().chain(detached).collect()
}
