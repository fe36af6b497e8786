//! Carries a new version of a scene's file into a room that people have since edited.
//!
//! A [`Baseline`] plans a [`Reload`]. That is carried out a step at a time, each against the room as
//! it then stands, so people can go on working. It ends by saying what work it has discarded.

mod baseline;
mod fingerprint;
mod pairing;
mod plan;
mod three_way;

pub(crate) use baseline::Baseline;
#[cfg(feature = "files")]
pub(crate) use baseline::counterparts;

use super::{Document, Edit, Id, Object, Settings, links::each_follower};
use baseline::Entry;
use std::{collections::VecDeque, sync::Arc};
use three_way::{Merged, merge};

/// The scene that a reload changes.
pub(crate) trait ReloadTarget {
    fn document(&self) -> &Document;

    /// Makes an edit, if it is valid.
    fn apply(&mut self, edit: Edit) -> bool;

    /// An id for a new object: the one that it had before, if that will do.
    fn new_id(&mut self, former: Option<Id>) -> Id;

    /// Brings an object up to date with whatever is being dragged in it.
    fn catch_up(&mut self, _id: Id) {}
}

#[derive(Clone, Debug)]
pub(crate) struct Reload {
    /// The new version. Each step fills in its entry.
    next: Baseline,
    steps: VecDeque<Step>,
    /// The room before the first step.
    before: Option<Document>,
    /// Objects as they stood when they lost work, or when their pairing was a guess.
    lost: Vec<(Id, Arc<Object>)>,
    guessed: Vec<(Id, Arc<Object>)>,
    lost_settings: Option<Arc<Settings>>,
}

#[derive(Clone, Debug)]
enum Step {
    Settings {
        before: Arc<Settings>,
    },
    /// Brings in the object at this place of the new version.
    Write {
        place: usize,
        from: Option<Entry>,
        is_guess: bool,
    },
    Remove(Entry),
    /// Gives an object the links that could not be made before the others were there.
    Link {
        place: usize,
        id: Id,
        object: Arc<Object>,
        /// How it stood, if people had worked on it.
        edited: Option<Arc<Object>>,
    },
}

/// Work that a reload has replaced, or may have given to the wrong object.
#[derive(Clone, Debug)]
pub(crate) struct Discarded {
    /// The room with that work still in it.
    pub scene: Document,
    /// One line that names the objects.
    pub account: String,
}

impl Reload {
    fn new(next: Baseline, steps: VecDeque<Step>) -> Self {
        let (before, lost, guessed, lost_settings) = Default::default();
        Self { next, steps, before, lost, guessed, lost_settings }
    }

    /// The objects of the new version that it brings into the room.
    pub fn changed(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.steps.iter().filter_map(|step| match step {
            Step::Write { place, .. } => Some(&self.next.entries[*place].written),
            _ => None,
        })
    }

    /// Takes the next step, or says that there is none.
    pub fn step(&mut self, room: &mut impl ReloadTarget) -> bool {
        let Some(step) = self.steps.pop_front() else { return false };
        self.before.get_or_insert_with(|| room.document().clone());
        match step {
            Step::Settings { before } => {
                let (shown, written) = (room.document().settings(), self.next.written.settings());
                self.lost_settings = (*shown != before && shown != written).then(|| shown.clone());
                room.apply(Edit::Settings(written.clone()));
            }
            Step::Write { place, from, is_guess } => self.write(room, place, from, is_guess),
            Step::Remove(entry) => self.remove(room, entry),
            Step::Link { place, id, object, edited } => {
                if !room.apply(Edit::Replace { id, object }) {
                    let object = self.next.entries[place].written.clone();
                    room.apply(Edit::Replace { id, object });
                    self.lost.extend(edited.map(|edited| (id, edited)));
                }
            }
        }
        true
    }

    /// The baseline for the next reload, and what this one discarded.
    pub fn finish(mut self) -> (Baseline, Option<Discarded>) {
        self.next.removed.truncate(Document::MOST_OBJECTS);
        let settings = self.lost_settings.iter().map(|_| "the scene's settings".to_owned());
        let lost = list(self.lost.iter().map(|(_, object)| describe(object)).chain(settings));
        let guessed = list(self.guessed.iter().map(|(_, object)| describe(object)));
        let account = [
            lost.map(|them| format!("the file has replaced what people did to {them}")),
            guessed.map(|them| format!("it is a guess which object in the file is {them}")),
        ];
        let account = account.into_iter().flatten().collect::<Vec<_>>().join(", and ");
        let discarded = self.before.filter(|_| !account.is_empty()).map(|mut scene| {
            // People may have gone on dragging after the first step.
            let latest = self.lost.into_iter().chain(self.guessed);
            let edits = latest.map(|(id, object)| Edit::Replace { id, object });
            edits.chain(self.lost_settings.map(Edit::Settings)).for_each(|it| _ = scene.apply(&it));
            Discarded { scene, account }
        });
        (self.next, discarded)
    }

    fn write(
        &mut self,
        room: &mut impl ReloadTarget,
        place: usize,
        from: Option<Entry>,
        is_guess: bool,
    ) {
        let written = self.next.entries[place].written.clone();
        let from = from.unwrap_or_else(|| Entry::new(&written, None));
        let is_returning = from.shelved.is_some();
        let present = from.id.filter(|id| !is_returning && room.document().get(*id).is_some());
        if present.is_none() && from.id.is_some() && !is_returning && from.written == written {
            // People have removed it, and its author has not touched it.
            return self.next.entries[place] = from;
        }
        present.into_iter().for_each(|id| room.catch_up(id));
        let shown = present.and_then(|id| room.document().get(id)).or(from.shelved.as_ref());
        let shown = shown.unwrap_or(&from.written).clone();
        let Merged { object, is_lossy, dormant } =
            merge(&from.written, &shown, &written, from.dormant.clone());

        let id = present.unwrap_or_else(|| room.new_id(from.id));
        let edited = (shown != from.written).then(|| shown.clone());
        if present.is_some() && (is_lossy || from.is_unsure && object != shown) {
            self.lost.push((id, shown.clone()));
        }
        if is_guess && (object != written || is_lossy) {
            self.guessed.push((id, shown.clone()));
            // If the guess is wrong, the object has been removed, and may come back.
            if from.written != written {
                self.next.removed.push_front(Entry {
                    id: None,
                    shelved: Some(shown.clone()),
                    ..from
                });
            }
        }
        self.next.entries[place] = Entry { dormant, ..Entry::new(&written, Some(id)) };

        let edit = |object| match present {
            Some(id) => Edit::Replace { id, object },
            None => Edit::Add { id, object },
        };
        if (present.is_none() || object != shown) && !room.apply(edit(object.clone())) {
            room.apply(edit(unlinked(&written, id, room.document())));
            self.steps.push_back(Step::Link { place, id, object, edited });
        }
    }

    fn remove(&mut self, room: &mut impl ReloadTarget, entry: Entry) {
        let Some(id) = entry.id else { return };
        room.catch_up(id);
        let Some(shown) = room.document().get(id).cloned() else { return };
        if entry.is_unsure || shown != entry.written {
            self.lost.push((id, shown.clone()));
        }
        self.next.removed.push_front(Entry { shelved: Some(shown), ..entry });
        room.apply(Edit::Remove { id });
    }
}

/// The object without whatever could keep it out of the room: its links, and a name that is taken.
pub(super) fn unlinked(object: &Object, id: Id, room: &Document) -> Arc<Object> {
    let (written, mut object) = (object, Object { parent: None, ..object.clone() });
    (object.formulas, object.fields) = Default::default();
    written.pattern_links().for_each(|name| object.copy_pattern(name, &Default::default()));
    each_follower(&mut object.shape, &mut object.deform, |it| it.point.follow = None);
    object.name.take_if(|name| room.named(name).is_some_and(|other| other != id));
    Arc::new(object)
}

fn describe(object: &Object) -> String {
    match (&object.name, object.shape.key()) {
        (Some(name), _) => format!("`{}`", name.chars().take(24).collect::<String>()),
        (None, "") => "an unnamed object".into(),
        (None, kind) => format!("an unnamed {kind}"),
    }
}

/// The first few in words, if there are any.
fn list(mut names: impl Iterator<Item = String>) -> Option<String> {
    let first = names.by_ref().take(2).collect::<Vec<_>>();
    match names.count() {
        _ if first.is_empty() => None,
        0 => Some(first.join(" and ")),
        more => Some(format!("{} and {more} more", first.join(", "))),
    }
}

impl Document {
    /// The edits, in an order that works, that make here the changes from `before` to `after`.
    ///
    /// A value that was edited here stays, unless `after` changes it too. So do objects that were
    /// added here. One that was removed here comes back only if `after` changes it.
    pub fn merging(
        &self,
        before: &Document,
        after: &Document,
        new_id: impl FnMut() -> Id,
    ) -> Vec<Edit> {
        let mut reload = Baseline::resumed(before.clone(), self).plan(after.clone(), self);
        let mut trial = DryRun { document: self.clone(), edits: Vec::new(), new_id };
        while reload.step(&mut trial) {}
        trial.edits
    }
}

/// A copy of a scene that records the edits made to it.
struct DryRun<F> {
    document: Document,
    edits: Vec<Edit>,
    new_id: F,
}

impl<F: FnMut() -> Id> ReloadTarget for DryRun<F> {
    fn document(&self) -> &Document {
        &self.document
    }

    fn apply(&mut self, edit: Edit) -> bool {
        self.document.apply(&edit).map(|()| self.edits.push(edit)).is_ok()
    }

    fn new_id(&mut self, _: Option<Id>) -> Id {
        (self.new_id)()
    }
}
