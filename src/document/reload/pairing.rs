//! Works out which object of a scene continues which object of an earlier one.
//!
//! A file gives its objects no ids. They are paired by name, then by being equal, then by how alike
//! their geometry is. Each pass takes time in proportion to the number of objects.

use super::fingerprint::Fingerprint;
use crate::document::Object;
use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

/// A feature that more objects than this share says little about any one of them.
const MOST_SHARERS: usize = 16;

/// An object that a later one may continue.
pub(super) struct Earlier<'a> {
    pub object: &'a Object,
    /// Another description by which it is known: the one that people have made of it.
    pub alias: Option<&'a Object>,
    /// Whether it is expected to go on. One that is not must match more closely.
    pub is_current: bool,
    /// Whether it has gone only if a guess was wrong. It must come back unchanged.
    pub is_last_resort: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub earlier: usize,
    /// Whether another pairing is about as likely.
    pub is_guess: bool,
}

/// What has happened between the two scenes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    /// An author has edited a file, and an object with nothing in common is a new one.
    Written,
    /// People have dragged, which can change every value of an object.
    Dragged,
}

/// For each later object, the earlier one that it continues. Current ones must be listed first.
pub(super) fn pair(earlier: &[Earlier], later: &[&Object], change: Change) -> Vec<Option<Pair>> {
    let old: Vec<_> = earlier.iter().map(|it| Fingerprint::of(it.object)).collect();
    let new: Vec<_> = later.iter().map(|object| Fingerprint::of(object)).collect();
    let mut pairing = Pairing {
        earlier,
        later,
        old: &old,
        new: &new,
        is_eligible: |it| !it.is_last_resort,
        taken: vec![false; earlier.len()],
        pairs: vec![None; later.len()],
    };
    pairing.by_key(|at| earlier[at].object.name.as_ref(), |at| later[at].name.as_ref(), false);
    let by_name: Vec<_> = pairing.pairs.iter().map(Option::is_some).collect();
    pairing.by_equality();
    let alias = |at: usize| Some(Fingerprint::of(earlier[at].alias?).whole);
    pairing.by_key(alias, |at| Some(new[at].whole), false);
    // An edit of an object that is there is likelier than the return of one that has gone.
    pairing.among(|it| it.is_current).by_similarity(change);
    let last_resorts = pairing.among(|it| it.is_last_resort);
    last_resorts.by_key(|at| Some(old[at].whole), |at| Some(new[at].whole), false);
    pairing.among(|it| !it.is_current && !it.is_last_resort).by_similarity(change);
    if change == Change::Written {
        pairing.doubt_lookalikes(&by_name);
        pairing.doubt_borrowed_materials(&by_name);
    }
    pairing.pairs
}

struct Pairing<'a> {
    earlier: &'a [Earlier<'a>],
    later: &'a [&'a Object],
    old: &'a [Fingerprint],
    new: &'a [Fingerprint],
    is_eligible: fn(&Earlier) -> bool,
    taken: Vec<bool>,
    pairs: Vec<Option<Pair>>,
}

/// Two objects that might be one. The best sort first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The features that differ.
    distance: usize,
    is_far_fetched: bool,
    /// How far apart they are in the lists of what is left of their kind.
    shift: usize,
    earlier: usize,
    later: usize,
    is_doubtful: bool,
}

impl Pairing<'_> {
    /// Confines the next passes to some of the earlier objects.
    fn among(&mut self, is_eligible: fn(&Earlier) -> bool) -> &mut Self {
        self.is_eligible = is_eligible;
        self
    }

    /// Pairs the free objects that have equal keys, in order.
    fn by_key<K: Hash + Eq>(
        &mut self,
        of_earlier: impl Fn(usize) -> Option<K>,
        of_later: impl Fn(usize) -> Option<K>,
        is_guess: bool,
    ) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (at, key) in self.free_earlier().filter_map(|at| Some((at, of_earlier(at)?))) {
            waiting.entry(key).or_default().push_back(at);
        }
        for later in Vec::from_iter(self.free_later()) {
            let found = of_later(later).and_then(|key| waiting.get_mut(&key)?.pop_front());
            found.into_iter().for_each(|earlier| self.join(earlier, later, is_guess));
        }
    }

    fn by_equality(&mut self) {
        let (earlier, old, new) = (self.earlier, self.old, self.new);
        let current = earlier.partition_point(|it| it.is_current);
        let before = count(old[..current].iter().map(|it| it.whole));
        let after = count(new.iter().map(|it| it.whole));
        // Where one of several equal objects has come or gone, only their places tell them apart.
        let is_uneven = |whole: u64| match (before.get(&whole), after.get(&whole)) {
            (Some(before), Some(after)) => before != after,
            _ => false,
        };
        for offset in [0, new.len().wrapping_sub(current)] {
            let of_earlier = |at: usize| {
                (at < current && is_uneven(old[at].whole))
                    .then_some((old[at].whole, at.wrapping_add(offset)))
            };
            self.by_key(of_earlier, |at| Some((new[at].whole, at)), true);
        }
        for is_guess in [true, false] {
            let of_earlier =
                |at: usize| Some(old[at].whole).filter(|whole| is_uneven(*whole) == is_guess);
            self.by_key(of_earlier, |at| Some(new[at].whole), is_guess);
        }
    }

    /// Takes the nearest pairs first. One that had a rival about as near is a guess.
    fn by_similarity(&mut self, change: Change) {
        let mut candidates = self.candidates(change);
        candidates.sort_unstable();
        let (mut of_earlier, mut of_later) = (HashMap::new(), HashMap::new());
        for Candidate { distance, earlier, later, .. } in &candidates {
            of_earlier.entry(*earlier).or_insert_with(Vec::new).push(*distance);
            of_later.entry(*later).or_insert_with(Vec::new).push(*distance);
        }
        for Candidate { distance, earlier, later, is_doubtful, .. } in candidates {
            if !self.taken[earlier] && self.pairs[later].is_none() {
                let has_rival =
                    |all: &Vec<usize>| all.get(1).is_some_and(|next| *next <= 2 * distance);
                let is_contested = has_rival(&of_earlier[&earlier]) || has_rival(&of_later[&later]);
                self.join(earlier, later, is_doubtful || is_contested);
            }
        }
    }

    /// The pairs that share something rare, or that come next to each other in order.
    fn candidates(&self, change: Change) -> Vec<Candidate> {
        let clues = |of: &Fingerprint| -> Vec<(u64, u64)> {
            let clues = [of.kind, of.geometry].into_iter().chain(of.features.iter().copied());
            clues.map(|clue| (of.kind, clue)).collect()
        };
        let (mut sharers, mut ranks) = (HashMap::<_, Vec<usize>>::new(), HashMap::new());
        for at in self.free_earlier() {
            let kind = self.old[at].kind;
            ranks.insert(at, sharers.get(&(kind, kind)).map_or(0, Vec::len));
            clues(&self.old[at]).into_iter().for_each(|it| sharers.entry(it).or_default().push(at));
        }
        let (mut candidates, mut seen) = (Vec::new(), HashMap::new());
        for later in self.free_later() {
            let kind = self.new[later].kind;
            let rank = *seen.entry(kind).and_modify(|rank| *rank += 1).or_insert(0);
            let shared = clues(&self.new[later]).into_iter().filter_map(|it| sharers.get(&it));
            let mut alike: Vec<_> =
                shared.filter(|all| all.len() <= MOST_SHARERS).flatten().copied().collect();
            alike.sort_unstable();
            alike.dedup();
            let in_order = sharers.get(&(kind, kind)).and_then(|all| all.get(rank)).copied();
            let by_order_alone = in_order.filter(|at| alike.binary_search(at).is_err());
            for earlier in alike.into_iter().chain(by_order_alone) {
                let shift = ranks[&earlier].abs_diff(rank);
                let Some(mut found) = self.candidate(earlier, later, shift, change) else {
                    continue;
                };
                found.is_doubtful |= Some(earlier) == by_order_alone;
                candidates.push(found);
            }
        }
        candidates
    }

    fn candidate(
        &self,
        earlier: usize,
        later: usize,
        shift: usize,
        change: Change,
    ) -> Option<Candidate> {
        let (shared, distance) = self.old[earlier].compare(&self.new[later]);
        let (old, new) = (self.earlier[earlier].object, self.later[later]);
        let is_renamed = old.name != new.name;
        let is_only_renamed = || Object { name: new.name.clone(), ..old.clone() } == *new;
        let is_current = self.earlier[earlier].is_current;
        let (is_possible, is_likely) = match (is_current, is_renamed) {
            (false, _) => (distance == 0, false),
            (true, true) => (distance <= shared, distance == 0 && is_only_renamed()),
            (true, false) => {
                let is_possible = change == Change::Dragged || shared > 0 || distance <= 1;
                (is_possible, distance <= shared.max(1))
            }
        };
        let is_far_fetched = is_renamed || !is_current;
        let is_doubtful = !is_likely;
        is_possible.then_some(Candidate {
            distance,
            is_far_fetched,
            shift,
            earlier,
            later,
            is_doubtful,
        })
    }

    /// Doubts a pair if some other object has taken on the geometry that it had, or given it up.
    fn doubt_lookalikes(&mut self, by_name: &[bool]) {
        let current = self.earlier.partition_point(|it| it.is_current);
        let before = count(self.old[..current].iter().map(|it| it.geometry));
        let after = count(self.new.iter().map(|it| it.geometry));
        for (later, pair) in self.pairs.iter_mut().enumerate() {
            let Some(pair) = pair.as_mut().filter(|pair| pair.earlier < current) else { continue };
            let geometry = self.old[pair.earlier].geometry;
            let (before, after) = (before[&geometry], after.get(&geometry).copied().unwrap_or(0));
            pair.is_guess |= match geometry == self.new[later].geometry {
                true => !by_name[later] && before != after,
                false => after >= before,
            };
        }
    }

    /// Doubts a pair that has taken on the material which some other object has given up.
    fn doubt_borrowed_materials(&mut self, by_name: &[bool]) {
        let current = self.earlier.partition_point(|it| it.is_current);
        let mut given_up = Vec::from_iter(self.old[..current].iter().map(|it| Some(it.material)));
        for (new, pair) in self.new.iter().zip(&self.pairs) {
            let had = pair.and_then(|pair| given_up.get_mut(pair.earlier));
            had.and_then(|had| had.take_if(|had| *had == new.material));
        }
        let given_up: HashSet<_> = given_up.into_iter().flatten().collect();
        for ((new, pair), by_name) in self.new.iter().zip(&mut self.pairs).zip(by_name) {
            let Some(pair) = pair.as_mut().filter(|_| !by_name) else { continue };
            pair.is_guess |=
                self.old[pair.earlier].material != new.material && given_up.contains(&new.material);
        }
    }

    fn join(&mut self, earlier: usize, later: usize, is_guess: bool) {
        self.taken[earlier] = true;
        self.pairs[later] = Some(Pair { earlier, is_guess });
    }

    fn free_earlier(&self) -> impl Iterator<Item = usize> {
        (0..self.taken.len()).filter(|&at| !self.taken[at] && (self.is_eligible)(&self.earlier[at]))
    }

    fn free_later(&self) -> impl Iterator<Item = usize> {
        (0..self.pairs.len()).filter(|&at| self.pairs[at].is_none())
    }
}

fn count(hashes: impl Iterator<Item = u64>) -> HashMap<u64, usize> {
    let mut counts = HashMap::new();
    hashes.for_each(|hash| *counts.entry(hash).or_default() += 1);
    counts
}
