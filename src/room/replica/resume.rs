//! Carrying unanswered edits over to an authority that has restarted from its save.
//!
//! A save has no ids, and may hold some, all or none of those edits. So objects are recognised by
//! their descriptions, and each edit is put in a form that does no harm if it was made before.

use super::{Ending, Pending, Replica, claims::Claim};
use crate::document::{Document, Edit, Id, Object};
use crate::room::{Event, Rejection};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

/// The descriptions that each edited object has passed through.
type Histories = BTreeMap<Id, Vec<Arc<Object>>>;

impl Replica {
    pub(super) fn resume(&mut self, resumed: Document) {
        let mut old = std::mem::replace(&mut self.confirmed, resumed);
        let pending = std::mem::take(&mut self.pending);
        let edits = pending.iter().map(|pending| &*pending.edit);
        let mut new_ids = recognise(&old, &histories(old.clone(), edits), &self.confirmed);
        self.easings.clear();
        // A drag cannot go on under another id, such as every copy of an exercise now has, but what
        // it has done so far can stay.
        let mut dragged = Vec::new();
        let is_moved =
            |claim: &mut Claim| new_ids.get(&claim.lock.id).is_some_and(|id| *id != claim.lock.id);
        for Claim { lock, named, values, .. } in
            Vec::from_iter(self.claims.extract_if(.., is_moved))
        {
            let id = new_ids[&lock.id];
            dragged.extend(values.into_iter().map(|(param, value)| Edit::Set { id, param, value }));
            self.report(Event::Lost(named));
        }
        self.abandon_claims(|claim| {
            !claim.lock.is_named() && new_ids.get(&claim.lock.id) != Some(&claim.lock.id)
        });

        let mut rewritten = HashSet::new();
        for Pending { serial, guard, edit, .. } in pending {
            let edit = edit.into_edit();
            _ = old.apply(&edit);
            let edit = match (edit.id().map(|id| (id, new_ids.get(&id).copied())), edit) {
                (Some((id, None)), Edit::Add { object, .. }) => {
                    Edit::Add { id: *new_ids.entry(id).or_insert(self.new_id()), object }
                }
                (Some((_, None)), Edit::Remove { .. }) => continue,
                (Some((_, None)), edit) => {
                    self.report(Event::Rejected { edit, reason: Rejection::Gone });
                    continue;
                }
                (Some((_, Some(id))), Edit::Add { object, .. }) => Edit::Replace { id, object },
                (Some((was, Some(id))), Edit::Remove { .. }) => {
                    new_ids.remove(&was);
                    Edit::Remove { id }
                }
                // Appending twice would double the points.
                (Some((was, Some(id))), Edit::Extend { .. }) if rewritten.insert(id) => {
                    let Some(object) = old.get(was).cloned() else { continue };
                    Edit::Replace { id, object }
                }
                (ids, mut edit) => {
                    let new = ids.and_then(|(_, new)| new);
                    edit.id_mut().into_iter().zip(new).for_each(|(id, new)| *id = new);
                    edit
                }
            };
            self.pending.push_back(Pending {
                serial,
                guard,
                ending: Ending::None,
                edit: edit.into(),
            });
        }
        for edit in dragged.into_iter().map(Into::into) {
            self.serial += 1;
            self.pending.push_back(Pending {
                serial: self.serial,
                guard: None,
                ending: Ending::None,
                edit,
            });
        }
        self.report(Event::SceneReplaced);
    }
}

fn histories<'a>(mut scene: Document, edits: impl Iterator<Item = &'a Edit>) -> Histories {
    let mut histories = Histories::new();
    for (id, edit) in edits.filter_map(|edit| Some((edit.id()?, edit))) {
        let history = histories.entry(id).or_insert_with(|| Vec::from_iter(scene.get(id).cloned()));
        // A path that has grown is known by its beginning.
        if scene.apply(edit).is_ok() && !matches!(edit, Edit::Extend { .. }) {
            history.extend(scene.get(id).cloned());
        }
    }
    histories
}

/// Pairs old ids with new ones, the surest first, so that no object is taken for its double.
fn recognise(old: &Document, edited: &Histories, new: &Document) -> HashMap<Id, Id> {
    let mut pairs = Pairs { unpaired: new.objects().map(Some).collect(), ..Pairs::default() };
    for (id, object) in old.objects().filter(|(id, o)| o.name.is_some() || !edited.contains_key(id))
    {
        pairs.pair(id, |other| match object.name {
            Some(_) => other.name == object.name,
            None => is_same(object, other),
        });
    }
    for (&id, history) in edited {
        pairs.pair(id, |other| history.iter().any(|object| is_same(object, other)));
    }
    // What remains has been changed by someone else, or has gone.
    for ((id, object), in_its_place) in old.objects().zip(pairs.unpaired) {
        let anonymous = |object: &Object| object.name.is_none() && object.drawn_by.is_none();
        if let Some((new, other)) = in_its_place
            && anonymous(object)
            && anonymous(other)
            && object.shape.key() == other.shape.key()
        {
            pairs.found.entry(id).or_insert(new);
        }
    }
    pairs.found
}

#[derive(Default)]
struct Pairs<'a> {
    found: HashMap<Id, Id>,
    unpaired: Vec<Option<(Id, &'a Arc<Object>)>>,
    /// A save keeps the order, so the next match is most likely here.
    next: usize,
}

impl Pairs<'_> {
    fn pair(&mut self, old: Id, fits: impl Fn(&Object) -> bool) {
        let mut places = (self.next..self.unpaired.len()).chain(0..self.next);
        if !self.found.contains_key(&old)
            && let Some(place) = places.find(|&at| self.unpaired[at].is_some_and(|(_, o)| fits(o)))
        {
            self.found.extend(self.unpaired[place].take().map(|(new, _)| (old, new)));
            self.next = place + 1;
        }
    }
}

/// Whether two objects differ at most by points at the end of a path.
fn is_same(a: &Object, b: &Object) -> bool {
    let Some((first, second)) = a.shape.path().zip(b.shape.path()) else { return a == b };
    first.points.iter().zip(&second.points).all(|(a, b)| a == b) && {
        let mut grown = a.clone();
        grown.shape.path_mut().into_iter().for_each(|path| path.points.clone_from(&second.points));
        grown == *b
    }
}
