//! Undo and redo of one person's own edits.

use super::editor;
use crate::document::{Document, Edit, EditError, Id};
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

    /// Takes one step. One that cannot be taken now, as someone holds its object, is kept for later.
    pub fn step(&mut self, link: &mut Link, direction: Direction) -> editor::Result<()> {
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
            return Err("that object is being held; try again when it is free".into());
        }
        from.back().into_iter().flatten().try_for_each(|edit| editor::check(edit, link))?;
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
fn undoing(before: &Document, edit: &Edit) -> Vec<Edit> {
    apply_undoably(&mut before.clone(), edit).unwrap_or_default()
}

/// Makes an edit, and gives those that would take it back.
pub(super) fn apply_undoably(scene: &mut Document, edit: &Edit) -> Result<Vec<Edit>, EditError> {
    // What was joined to an object that goes, or loses its name, must be joined again.
    let joined = edit.id().into_iter().flat_map(|id| scene.dependants(id));
    let joined = joined.filter(|(id, _)| Some(*id) != edit.id());
    let mut joined: Vec<_> = joined.map(|(id, object)| (id, object.clone())).collect();
    let inverse = scene.inverse(edit);
    scene.apply(edit)?;
    joined.retain(|(id, was)| scene.get(*id).is_some_and(|now| !Arc::ptr_eq(was, now)));
    let rejoin = joined.into_iter().map(|(id, object)| Edit::Replace { id, object });
    Ok(inverse.into_iter().chain(rejoin).collect())
}
