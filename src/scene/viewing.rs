//! Which of a lesson's objects one person sees: those of the step, and some copies of its exercises.

use super::components::{self, Hidden};
use super::widgets::Answered;
use super::{Scene, mirror::Mirror};
use crate::document::{CopyOf, Document, Id, Object, Settings, Shape};
use crate::room::Showing;
use hecs::World;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Who looks, and at what.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ViewFilter {
    pub step: u32,
    pub showing: Showing,
    /// Their name, unless they are a teacher.
    pub student: Option<String>,
    /// Their answers to polls, by question.
    pub answers: BTreeMap<String, String>,
}

impl Default for ViewFilter {
    fn default() -> Self {
        Self { step: 1, showing: Showing::Own, student: None, answers: BTreeMap::new() }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Visibility {
    Shown,
    /// Out of sight, with an entity that others can follow, and its images loaded for its step.
    Hidden,
    /// Someone else's copy. With no entity, thirty of them cost a frame nothing.
    Absent,
}

#[derive(Default)]
pub(super) struct Viewing {
    pub filter: ViewFilter,
    /// The room's scene, while it has steps, exercises or polls.
    pub whole: Option<Document>,
    /// What is mirrored of it.
    part: Document,
    visibility: Vec<Visibility>,
    /// Whether the filter has changed since those were worked out.
    pub is_stale: bool,
}

impl Viewing {
    /// Gives what is to be mirrored in place of a document, and whether that is new.
    pub fn select<'a>(
        &'a mut self,
        document: &'a Document,
        mirror: &Mirror,
    ) -> (&'a Document, bool) {
        let is_poll = |it: &Object| matches!(it.shape, Shape::Poll(_));
        let is_lesson = !document.settings().step.is_empty() || document.has_exercises();
        match &self.whole {
            None if !is_lesson && !mirror.any_new(document, is_poll) => return (document, false),
            Some(whole) if !self.is_stale && whole.is_same_as(document) => {
                return (&self.part, false);
            }
            _ => {}
        }
        let is_as_set = |it: &Document| Arc::ptr_eq(it.settings(), document.settings());
        let settings: Arc<Settings> = match !self.is_stale && self.whole.iter().any(is_as_set) {
            true => self.part.settings().clone(),
            false => document.settings().during(self.filter.step).into(),
        };
        if self.whole.as_ref().is_some_and(|whole| !whole.has_plan_of(document)) {
            self.part = Document::default();
        }
        self.visibility = self.filter.visibility(document);
        let all = document.objects().zip(&self.visibility);
        let present = all.filter(|(_, it)| **it != Visibility::Absent);
        self.part.become_part(settings, present.map(|((id, it), _)| (id, it.clone())).collect());
        (self.whole, self.is_stale) = (Some(document.clone()), false);
        (&self.part, true)
    }

    /// Marks the entities that are hidden, and the polls that have been answered.
    pub fn mark(&self, world: &mut World, mirror: &Mirror) {
        for ((id, object), visibility) in
            self.whole.iter().flat_map(Document::objects).zip(&self.visibility)
        {
            let Some(entity) = mirror.entity(world, id) else { continue };
            let is_hidden = *visibility == Visibility::Hidden;
            if is_hidden != world.satisfies::<&Hidden>(entity) {
                components::set(world, entity, is_hidden.then_some(Hidden));
            }
            if let Shape::Poll(poll) = &object.shape {
                let answer = self.filter.answers.get(&poll.question);
                let place = poll.options.iter().position(|option| Some(option) == answer);
                components::set(world, entity, place.map(Answered));
            }
        }
    }

    /// The heads of the copies that are in sight.
    pub fn copies(&self) -> impl Iterator<Item = (Id, &CopyOf)> {
        let all = self.whole.iter().flat_map(Document::objects).zip(&self.visibility);
        let shown = all.filter(|(_, visibility)| **visibility == Visibility::Shown);
        shown.filter_map(|((id, object), _)| Some((id, object.copy.as_ref()?)))
    }
}

impl ViewFilter {
    /// The objects that they see.
    #[cfg(feature = "core")]
    pub fn objects<'a>(&self, scene: &'a Document) -> Vec<(Id, &'a Arc<Object>)> {
        let all = scene.objects().zip(self.visibility(scene));
        all.filter(|(_, visibility)| *visibility == Visibility::Shown).map(|it| it.0).collect()
    }

    fn visibility(&self, scene: &Document) -> Vec<Visibility> {
        let is_seen = |id, copy: &CopyOf| {
            self.showing.includes(copy, self.student.as_deref()) && scene.is_in_step(id, self.step)
        };
        let seen: Vec<_> = scene.copies().filter(|(id, copy)| is_seen(*id, copy)).collect();
        let mut replaced = if seen.is_empty() { Vec::new() } else { scene.exercises() };
        replaced.retain(|exercise| seen.iter().any(|(_, copy)| copy.of == exercise.name));
        // Side by side, the copies take the place of everything.
        let is_overview = self.showing == Showing::All && !seen.is_empty();
        let top = if is_overview { Visibility::Hidden } else { Visibility::Shown };
        let last = scene.settings().last_step();
        scene.inherited(top, |parents, id, object| match &object.copy {
            Some(copy) if is_seen(id, copy) => Visibility::Shown,
            // A copy of this step may follow one of theirs from an earlier step.
            Some(copy) if seen.iter().any(|(_, it)| it.owners == copy.owners) => Visibility::Hidden,
            Some(_) => Visibility::Absent,
            None if parents != Visibility::Shown => parents,
            None if replaced.iter().any(|exercise| exercise.id == id) => Visibility::Hidden,
            None if object.allows_step(self.step, last) => Visibility::Shown,
            None => Visibility::Hidden,
        })
    }
}

impl Scene {
    /// Says who looks, for the next [`Self::sync`]. It allocates only if that is a change.
    #[cfg(feature = "core")]
    pub(crate) fn set_filter(
        &mut self,
        (step, showing): (u32, &Showing),
        student: Option<&str>,
        answers: &BTreeMap<String, String>,
    ) {
        let Viewing { filter, is_stale, .. } = &mut self.viewing;
        if (filter.step, &filter.showing, filter.student.as_deref(), &filter.answers)
            != (step, showing, student, answers)
        {
            let (showing, answers) = (showing.clone(), answers.clone());
            *filter = ViewFilter { step, showing, student: student.map(Into::into), answers };
            *is_stale = true;
        }
    }

    /// Whether this person sees one of the document's objects.
    pub(crate) fn shows(&self, id: Id) -> bool {
        self.entity(id).is_some_and(|entity| !self.world.satisfies::<&Hidden>(entity))
    }

    /// Shows the step with this number, from 1, in place of the first. It is for a picture or an
    /// export: in a room, everyone sees the room's step.
    pub fn show_step(&mut self, number: u32) {
        (self.viewing.filter.step, self.viewing.is_stale) = (number, true);
        if let Some(whole) = self.viewing.whole.clone() {
            self.mirror_part(&whole);
            self.finish_loading();
        }
    }
}
