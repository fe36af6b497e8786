//! Works out the steps of a reload, in an order that works. It changes nothing, so it can run on
//! any thread.

use super::baseline::{Baseline, Entry};
use super::pairing::{Change, Earlier, pair};
use super::{Reload, Step};
use crate::document::Document;
use std::collections::{HashSet, VecDeque};

impl Baseline {
    /// The reload that carries a new version of the file into `room`.
    pub fn plan(mut self, written: Document, room: &Document) -> Reload {
        self.rebase(&written);
        let (current, shelved) = (self.entries.len(), self.removed.len());
        let tracked: HashSet<_> = self.entries.iter().filter_map(|entry| entry.id).collect();
        // A file may also take over something that people have added, as a saved copy does.
        let added = room.objects().filter(|(id, _)| !tracked.contains(id));
        let added =
            added.map(|(id, object)| Entry { is_unsure: true, ..Entry::new(object, Some(id)) });
        let known: Vec<_> = self.entries.into_iter().chain(added).chain(self.removed).collect();

        let earlier = known.iter().enumerate().map(|(at, entry)| {
            let shown = entry.id.filter(|_| at < current).and_then(|id| room.get(id));
            let alias = shown.filter(|shown| **shown != entry.written).map(|shown| &**shown);
            let (is_current, is_last_resort) = (at < current, at >= current && entry.id.is_none());
            Earlier { object: &entry.written, alias, is_current, is_last_resort }
        });
        let later = written.objects().map(|(_, object)| &**object);
        let pairs = pair(&Vec::from_iter(earlier), &Vec::from_iter(later), Change::Written);

        let mut known: Vec<_> = known.into_iter().map(Some).collect();
        let mut entries: Vec<_> = written.objects().map(|(_, it)| Entry::new(it, None)).collect();
        let (mut steps, mut unnamings) = (VecDeque::new(), Vec::new());
        if self.written.settings() != written.settings() {
            steps.push_back(Step::Settings { before: self.written.settings().clone() });
        }
        for place in in_link_order(&written) {
            let from = pairs[place].and_then(|pair| known[pair.earlier].take());
            let is_guess = pairs[place].is_some_and(|pair| pair.is_guess);
            let new = &entries[place].written;
            match from {
                Some(from) if !is_guess && from.shelved.is_none() && from.written == *new => {
                    entries[place] = from;
                }
                // Losing its name cuts the links to it, which have to be rewritten first.
                Some(from) if from.written.name.is_some() && new.name.is_none() => {
                    unnamings.push(Step::Write { place, from: Some(from), is_guess });
                }
                from => steps.push_back(Step::Write { place, from, is_guess }),
            }
        }
        steps.extend(unnamings);
        let gone = in_link_order(&self.written).into_iter().rev().filter_map(|at| known[at].take());
        steps.extend(gone.map(Step::Remove));

        let removed = known.drain(known.len() - shelved..).flatten().collect();
        Reload::new(Baseline { written, entries, removed, saves: VecDeque::new() }, steps)
    }
}

/// The places of a scene's objects, each after those that it links to wherever that can be.
fn in_link_order(scene: &Document) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; scene.len()]);
    // With a list for a stack, because a chain may be as long as the scene.
    let mut stack: Vec<_> = (0..scene.len()).rev().map(|place| (place, false)).collect();
    while let Some((place, is_ready)) = stack.pop() {
        if is_ready {
            order.push(place);
        } else if !std::mem::replace(&mut is_seen[place], true) {
            stack.push((place, true));
            let links = scene.objects[place].1.links();
            let linked = links.filter_map(|name| scene.index.place(scene.named(name)?));
            stack.extend(linked.map(|linked| (linked, false)));
        }
    }
    order
}
