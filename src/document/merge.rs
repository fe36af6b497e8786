//! Carries the changes between two readings of a file into a scene that people have since edited.

use super::{Document, Edit, Id, Object};
use crate::parameter::{Param, Parameters};
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

impl Document {
    /// The edits, in an order that works, that make here the changes from `before` to `after`.
    ///
    /// A value that was edited here stays, unless `after` changes it too. So do objects that were
    /// added here. One that was removed here comes back only if `after` changes it.
    pub fn merging(
        &self,
        before: &Document,
        after: &Document,
        mut new_id: impl FnMut() -> Id,
    ) -> Vec<Edit> {
        let (here, mut earlier) = (counterparts(before, self), counterparts(after, before));
        let kept: HashSet<Id> = earlier.values().copied().collect();
        let dropped = before.objects().filter(|(id, _)| !kept.contains(id));
        let mut edits: Vec<Edit> =
            dropped.filter_map(|(id, _)| Some(Edit::Remove { id: *here.get(&id)? })).collect();
        if before.settings() != after.settings() {
            edits.push(Edit::Settings(after.settings().clone()));
        }
        for (id, written) in after.objects() {
            let old = earlier.remove(&id).and_then(|id| Some((before.get(id)?, here.get(&id))));
            let namesake = || self.named(written.name.as_deref()?);
            edits.push(match (old, namesake()) {
                (Some((old, _)), _) if old == written => continue,
                (Some((old, Some(&id))), _) => {
                    let shown = self.get(id).unwrap_or(old);
                    Edit::Replace { id, object: Arc::new(keeping_edits(written, old, shown)) }
                }
                (_, Some(id)) => Edit::Replace { id, object: written.clone() },
                _ => Edit::Add { id: new_id(), object: written.clone() },
            });
        }
        self.in_working_order(edits)
    }

    /// Puts each edit after those that add what it links to, and leaves out any that never fits.
    fn in_working_order(&self, mut waiting: Vec<Edit>) -> Vec<Edit> {
        let (mut trial, mut ordered) = (self.clone(), Vec::new());
        loop {
            let done = ordered.len();
            ordered.extend(waiting.extract_if(.., |edit| trial.apply(edit).is_ok()));
            if ordered.len() == done {
                return ordered;
            }
        }
    }
}

/// For each object of `from`, the one of `to` that continues it: the one with its name, or among
/// those with no name an equal one, or else the next with the same kind of shape.
fn counterparts(from: &Document, to: &Document) -> HashMap<Id, Id> {
    let mut unnamed: HashMap<_, VecDeque<(Id, &Arc<Object>)>> = HashMap::new();
    let kind = |object: &Object| (object.shape.key(), object.drawn_by.is_some());
    for (id, object) in to.objects().filter(|(_, object)| object.name.is_none()) {
        unnamed.entry(kind(object)).or_default().push_back((id, object));
    }
    let (mut pairs, mut changed) = (HashMap::new(), Vec::new());
    for (id, object) in from.objects() {
        if let Some(name) = &object.name {
            pairs.extend(to.named(name).map(|other| (id, other)));
            continue;
        }
        let alike = unnamed.entry(kind(object)).or_default();
        match alike.iter().position(|(_, other)| *other == object) {
            Some(place) => pairs.extend(alike.remove(place).map(|(other, _)| (id, other))),
            None => changed.push((id, kind(object))),
        }
    }
    let next = |(id, kind)| Some((id, unnamed.get_mut(&kind)?.pop_front()?.0));
    pairs.extend(changed.into_iter().filter_map(next));
    pairs
}

/// `written`, with each value that it shares with `old` taken from `shown`. A point counts as one
/// value, so that an author who moves it gets all of it.
fn keeping_edits(written: &Object, old: &Object, shown: &Object) -> Object {
    let (mut merged, mut whole) = (written.clone(), None::<Param>);
    let mut edited = Vec::new();
    for entry in shown.entries() {
        if whole.as_ref().is_some_and(|whole| whole.contains(&entry.param)) {
            continue;
        }
        let value_in = |object: &Object| object.get(&entry.param).map(|entry| entry.value);
        let was = value_in(old);
        whole = Some(entry.param.clone());
        if was != Some(entry.value) && was == value_in(written) {
            edited.push(entry);
        }
    }
    for entry in edited {
        // A value that no longer fits the author's rules gives way to theirs.
        _ = merged.set(&entry.param, entry.value);
    }
    merged
}
