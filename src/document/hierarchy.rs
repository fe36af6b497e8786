//! The tree that objects' parents make.

use super::{Document, Id, Object};
use glam::Affine3A;
use std::sync::Arc;

impl Document {
    /// The map from an object's space to the world, before any animation or formula.
    pub fn world_from(&self, id: Id) -> Affine3A {
        self.lineage(id).fold(Affine3A::IDENTITY, |inner, (_, it)| it.transform.matrix() * inner)
    }

    pub(super) fn parent_of(&self, id: Id) -> Option<Id> {
        self.named(self.get(id)?.parent.as_deref()?)
    }

    /// An object, its parent, and so on.
    pub(crate) fn lineage(&self, id: Id) -> impl Iterator<Item = (Id, &Arc<Object>)> {
        let found = |id| Some((id, self.get(id)?));
        std::iter::successors(found(id), move |(_, it)| found(self.named(it.parent.as_deref()?)?))
    }

    /// An object and all its descendants, in order.
    pub(crate) fn family(&self, id: Id) -> Vec<Id> {
        let (mut places, mut next) = (Vec::from_iter(self.index.place(id)), 0);
        while let Some(&place) = places.get(next) {
            let name = self.objects[place].1.name.as_deref();
            let linked = name.into_iter().flat_map(|name| self.index.dependants(name));
            places.extend(linked.filter(|at| self.objects[*at].1.parent.as_deref() == name));
            next += 1;
        }
        places.sort_unstable();
        places.into_iter().map(|place| self.objects[place].0).collect()
    }

    /// A value for each object, in order, made from that of its parent or else from `top`.
    pub(crate) fn inherited<T: Copy>(&self, top: T, from: impl Fn(T, Id, &Object) -> T) -> Vec<T> {
        let parent =
            |at: &usize| self.index.place(self.named(self.objects[*at].1.parent.as_deref()?)?);
        let (mut values, mut unknown) = (vec![None; self.len()], Vec::new());
        for place in 0..self.len() {
            unknown.extend(
                std::iter::successors(Some(place), parent).take_while(|at| values[*at].is_none()),
            );
            let mut value =
                unknown.last().and_then(parent).and_then(|at| values[at]).unwrap_or(top);
            while let Some(at) = unknown.pop() {
                value = from(value, self.objects[at].0, &self.objects[at].1);
                values[at] = Some(value);
            }
        }
        values.into_iter().flatten().collect()
    }
}
