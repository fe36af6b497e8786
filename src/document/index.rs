//! Finds a document's objects by id, by name and by link, so that no edit has to visit them all.

use super::{Id, Object};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    /// A number for each place, rising. Unlike a place, it stays when an earlier object goes.
    ranks: Vec<usize>,
    by_id: HashMap<Id, usize>,
    by_name: HashMap<String, Id>,
    /// The objects that link to each name.
    links: HashMap<String, HashSet<Id>>,
    /// The objects that have formulas or fields.
    formulas: HashSet<Id>,
    /// How many objects head an exercise or a copy of one.
    pub exercise_heads: usize,
}

impl Index {
    pub fn place(&self, id: Id) -> Option<usize> {
        let rank = *self.by_id.get(&id)?;
        match self.ranks.get(rank) == Some(&rank) {
            true => Some(rank),
            false => self.ranks.binary_search(&rank).ok(),
        }
    }

    pub fn named(&self, name: &str) -> Option<Id> {
        self.by_name.get(name).copied()
    }

    /// The places of the objects that link to this name, in order.
    pub fn dependants(&self, name: &str) -> Vec<usize> {
        self.places(self.links.get(name).into_iter().flatten())
    }

    /// The same objects, in no order, for a caller that may stop early.
    pub fn linkers(&self, name: &str) -> impl Iterator<Item = Id> {
        self.links.get(name).into_iter().flatten().copied()
    }

    pub fn is_linked_to(&self, name: &str) -> bool {
        self.links.contains_key(name)
    }

    pub fn has_formulas(&self) -> bool {
        !self.formulas.is_empty()
    }

    /// The places of the objects that have formulas or fields, in order.
    pub fn with_formulas(&self) -> Vec<usize> {
        self.places(self.formulas.iter())
    }

    #[cfg(feature = "scene")]
    pub fn ids_with_formulas(&self) -> impl Iterator<Item = Id> {
        self.formulas.iter().copied()
    }

    fn places<'a>(&self, ids: impl Iterator<Item = &'a Id>) -> Vec<usize> {
        let mut places: Vec<_> = ids.filter_map(|id| self.place(*id)).collect();
        places.sort_unstable();
        places
    }

    pub fn push(&mut self, id: Id, object: &Object) {
        let rank = self.ranks.last().map_or(0, |last| last + 1);
        self.ranks.push(rank);
        self.by_id.insert(id, rank);
        self.note(id, object);
    }

    pub fn remove(&mut self, place: usize, id: Id, object: &Object) {
        self.ranks.remove(place);
        self.by_id.remove(&id);
        self.forget(id, object);
    }

    pub fn redescribe(&mut self, id: Id, before: &Object, after: &Object) {
        self.forget(id, before);
        self.note(id, after);
    }

    fn note(&mut self, id: Id, object: &Object) {
        self.by_name.extend(object.name.clone().map(|name| (name, id)));
        self.exercise_heads += usize::from(object.heads_exercise());
        self.formulas.extend(object.has_formulas().then_some(id));
        for name in object.links() {
            self.links.entry(name.into()).or_default().insert(id);
        }
    }

    fn forget(&mut self, id: Id, object: &Object) {
        if let Some(name) = &object.name {
            self.by_name.remove(name);
        }
        self.exercise_heads -= usize::from(object.heads_exercise());
        if object.has_formulas() {
            self.formulas.remove(&id);
        }
        for name in object.links() {
            if self.links.get_mut(name).is_some_and(|ids| ids.remove(&id) && ids.is_empty()) {
                self.links.remove(name);
            }
        }
    }
}

impl Object {
    /// Whether an index notes the same of the two, apart from their names and links.
    pub(super) fn is_indexed_as(&self, other: &Self) -> bool {
        self.has_formulas_of(other) && self.heads_exercise() == other.heads_exercise()
    }
}
