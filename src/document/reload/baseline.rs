//! A scene's file as it was last read, and what has become of each of its objects in the room.

use super::fingerprint::Fingerprint;
use super::pairing::{Change, Earlier, Pair, pair};
use super::three_way::Override;
use crate::document::{Asset, Document, Id, Object};
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Baseline {
    pub(super) written: Document,
    /// One for each of its objects, in order.
    pub(super) entries: Vec<Entry>,
    /// Objects that have gone from the file, the latest first, in case they come back.
    pub(super) removed: VecDeque<Entry>,
    /// What the room has itself written to the file since, the oldest first.
    pub(super) saves: VecDeque<Document>,
}

/// One object of a file.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub written: Arc<Object>,
    /// Its id in the room, where people may since have changed or removed it.
    pub id: Option<Id>,
    /// Whether what people did to it cannot be told for certain from how it is written.
    pub is_unsure: bool,
    pub dormant: Vec<Override>,
    /// How it stood in the room, if it has gone from the file.
    pub shelved: Option<Arc<Object>>,
}

impl Entry {
    pub fn new(written: &Arc<Object>, id: Option<Id>) -> Self {
        Self { written: written.clone(), id, is_unsure: false, dormant: Vec::new(), shelved: None }
    }
}

impl Baseline {
    /// For a room that starts from this scene.
    pub fn new(written: Document) -> Self {
        let entries = written.objects().map(|(id, object)| Entry::new(object, Some(id))).collect();
        Self { written, entries, removed: VecDeque::new(), saves: VecDeque::new() }
    }

    /// For a room that started from this scene some time ago.
    pub fn resumed(written: Document, room: &Document) -> Self {
        let mut baseline = Self::new(written);
        if baseline.written != *room {
            baseline.entries.iter_mut().for_each(|entry| entry.id = None);
            for ((id, _), pair) in room.objects().zip(pair_dragged(&baseline.written, room)) {
                let Some(Pair { earlier, is_guess }) = pair else { continue };
                let entry = &mut baseline.entries[earlier];
                (entry.id, entry.is_unsure) = (Some(id), is_guess);
            }
        }
        baseline
    }

    pub fn written(&self) -> &Document {
        &self.written
    }

    /// The id in [`Self::written`] of one of the room's objects, if it is from the file.
    pub fn written_id(&self, in_room: Id) -> Option<Id> {
        let place = self.entries.iter().position(|entry| entry.id == Some(in_room))?;
        Some(self.written.objects().nth(place)?.0)
    }

    /// Whether people have changed anything.
    pub fn is_edited(&self, room: &Document) -> bool {
        let is_same = |entry: &Entry| entry.id.and_then(|id| room.get(id)) == Some(&entry.written);
        (room.len(), room.settings()) != (self.written.len(), self.written.settings())
            || !self.entries.iter().all(is_same)
    }

    /// The assets that it needs, now or when a removed object comes back.
    pub fn assets(&self) -> impl Iterator<Item = &Asset> {
        let chosen = self.removed.iter().flat_map(|entry| {
            let shelved = entry.shelved.iter().flat_map(|shelved| shelved.assets());
            shelved.filter(|asset| entry.written.assets().all(|written| written != *asset))
        });
        self.written.assets().chain(chosen)
    }

    /// Notes that the room has written itself to the file, where an author's editor may pick it up.
    #[cfg(any(feature = "core", feature = "net"))]
    pub fn note_save(&mut self, saved: Document) {
        /// The most saves that are remembered, and the most objects in them all.
        const MOST_SAVES: usize = 256;
        const MOST_SAVED_OBJECTS: usize = 2_000_000;

        let most = MOST_SAVES.min(MOST_SAVED_OBJECTS / saved.len().max(1));
        self.saves.drain(..(self.saves.len() + 1).saturating_sub(most));
        self.saves.push_back(saved);
    }

    /// Goes on from the version of the file that `edited` was most likely made from. Of two that
    /// are as likely, the older keeps more of what people have done.
    pub(super) fn rebase(&mut self, edited: &Document) {
        if self.saves.is_empty() {
            return;
        }
        let whole = |object: &Object| Fingerprint::of(object).whole;
        let wanted: HashSet<_> = edited.objects().map(|(_, object)| whole(object)).collect();
        let mut is_wanted = HashMap::new();
        let mut distance = |version: &&Document| {
            let shared = version.objects().filter(|(_, object)| {
                let known = is_wanted.entry(Arc::as_ptr(object));
                *known.or_insert_with(|| wanted.contains(&whole(object)))
            });
            version.len().max(edited.len()).saturating_sub(shared.count())
        };
        let least = distance(&&self.written);
        let nearest = self.saves.iter().min_by_key(&mut distance);
        let Some(saved) = nearest.filter(|saved| distance(saved) < least).cloned() else { return };

        let by_id = self.entries.iter().filter_map(|entry| Some((entry.id?, &entry.written)));
        let as_read: HashMap<_, _> = by_id.collect();
        let entry = |(id, object)| Entry {
            is_unsure: as_read.get(&id) != Some(&object),
            ..Entry::new(object, Some(id))
        };
        self.entries = saved.objects().map(entry).collect();
        self.written = saved;
    }
}

/// For each object of `room`, the place in `written` of the one that it continues.
#[cfg(feature = "files")]
pub(crate) fn counterparts(written: &Document, room: &Document) -> Vec<Option<usize>> {
    pair_dragged(written, room).into_iter().map(|pair| Some(pair?.earlier)).collect()
}

fn pair_dragged(written: &Document, room: &Document) -> Vec<Option<Pair>> {
    let earlier = written.objects().map(|(_, object)| Earlier {
        object,
        alias: None,
        is_current: true,
        is_last_resort: false,
    });
    // A student's copy may look more like the file's object than its original now does.
    let left_out = room.inherited(false, |is_out, _, object| {
        is_out || object.copy.is_some() && object.name.iter().all(|it| written.named(it).is_none())
    });
    let later = room.objects().zip(&left_out).filter(|(_, out)| !**out).map(|((_, it), _)| &**it);
    let mut pairs =
        pair(&Vec::from_iter(earlier), &Vec::from_iter(later), Change::Dragged).into_iter();
    left_out.into_iter().map(|out| if out { None } else { pairs.next().flatten() }).collect()
}
