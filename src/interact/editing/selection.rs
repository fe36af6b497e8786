//! The objects that one person has selected.

use crate::document::{Document, Id};
use crate::parameter::Param;

#[derive(Debug, Default)]
pub(in crate::interact) struct Selection {
    /// The last is the one that the panel shows.
    ids: Vec<Id>,
    /// The handle of that one which was last taken.
    pub point: Option<Param>,
    /// The step of the lesson that they were selected in.
    step: u32,
}

impl Selection {
    /// More would make each frame of a drag slow.
    pub const MOST: usize = 1000;

    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    pub fn active(&self) -> Option<Id> {
        self.ids.last().copied()
    }

    pub fn contains(&self, id: Id) -> bool {
        self.ids.contains(&id)
    }

    pub fn set(&mut self, ids: impl IntoIterator<Item = Id>) {
        self.ids.clear();
        self.ids.extend(ids.into_iter().take(Self::MOST));
        self.point = None;
    }

    pub fn toggle(&mut self, id: Id) {
        match self.ids.iter().position(|it| *it == id) {
            Some(place) => _ = self.ids.remove(place),
            None if self.ids.len() < Self::MOST => self.ids.push(id),
            None => {}
        }
        self.point = None;
    }

    /// Forgets the objects that have gone, and all of them when a lesson moves on.
    pub fn keep_those_in(&mut self, document: &Document, step: u32) {
        if std::mem::replace(&mut self.step, step) != step {
            self.set(None);
        }
        let active = self.active();
        self.ids.retain(|id| document.get(*id).is_some());
        if self.active() != active {
            self.point = None;
        }
    }

    /// Those that do not already move with another, the active one first.
    pub fn roots(&self, document: &Document) -> Vec<Id> {
        let is_root = |id: &Id| !document.lineage(*id).skip(1).any(|(it, _)| self.contains(it));
        self.ids.iter().rev().copied().filter(is_root).collect()
    }
}
