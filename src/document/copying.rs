//! Making a student's copy of exercises, and a scene of their own from it.
#![cfg_attr(not(feature = "app"), allow(dead_code, reason = "only a room hands copies out"))]

use super::{CopyOf, Document, Edit, Exercise, Id, Object, reload::unlinked};
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

/// Of an original's name, in characters, which leaves room for a person's.
const LONGEST_STEM: usize = 140;

impl Document {
    /// The objects of a new copy of these exercises of `source`, for this scene. Each is named as
    /// its original is, and then `(Ada)` or `(group 2)`. They link to each other, and to what
    /// `student` already has a copy of, where their originals link to an original.
    pub(crate) fn copy_exercises(
        &self,
        source: &Document,
        exercises: &[Exercise],
        student: &str,
        group: Option<u32>,
    ) -> Vec<Object> {
        let mut objects = Vec::new();
        for Exercise { id: head, name: of, .. } in exercises {
            for (number, id) in source.family(*head).into_iter().enumerate() {
                let mut object = Object::clone(source.get(id).expect("it is of the family"));
                object.keep_caption();
                let copy = CopyOf::default().of(of.clone()).owners(vec![student.to_owned()]);
                (object.each, object.copy) = (None, (id == *head).then(|| copy.group(group)));
                // A name lets a restarted room and its replicas tell one copy's parts from another's.
                let stem = match &object.name {
                    _ if id == *head => of.clone(),
                    Some(name) => name.clone(),
                    None => format!("{} part {number}", truncated(of, LONGEST_STEM - 12)),
                };
                objects.push((truncated(&stem, LONGEST_STEM), object));
            }
        }
        let whose = group.map_or(student.to_owned(), |group| format!("group {group}"));
        let suffixes = std::iter::once(format!(" ({whose})"));
        let is_free = |suffix: &String| {
            objects.iter().all(|(stem, _)| self.named(&format!("{stem}{suffix}")).is_none())
        };
        let suffix = suffixes.chain((2..).map(|n| format!(" ({whose}, {n})"))).find(is_free);
        let suffix = suffix.unwrap_or_default();

        let mut names = self.names_in_copies(|copy| {
            copy.is_owned_by(student) && (group.is_none() || copy.group == group)
        });
        names.extend(
            objects.iter().filter_map(|(stem, object)| {
                Some((object.name.clone()?, format!("{stem}{suffix}")))
            }),
        );
        let finish = |(stem, mut object): (String, Object)| {
            object.name = Some(stem + &suffix);
            object.rename_links_by(&names);
            object
        };
        objects.into_iter().map(finish).collect()
    }

    /// For each part of the chosen copies, the name of its original and its own.
    pub(crate) fn names_in_copies(
        &self,
        chosen: impl Fn(&CopyOf) -> bool,
    ) -> HashMap<String, String> {
        let name_of = |id| self.get(id)?.name.as_deref();
        let mut names = HashMap::new();
        for (head, copy) in self.copies().filter(|(_, copy)| chosen(copy)) {
            let suffix =
                name_of(head).and_then(|it| it.strip_prefix(&truncated(&copy.of, LONGEST_STEM)));
            let parts = self.family(head).into_iter().filter_map(name_of);
            names
                .extend(parts.filter_map(|it| Some((it.strip_suffix(suffix?)?.into(), it.into()))));
        }
        names
    }

    /// Edits that add these objects, each after those that it links to. None if they do not fit.
    pub(crate) fn edits_to_add(&self, objects: Vec<(Id, Object)>) -> Option<Vec<Edit>> {
        let (mut scene, mut edits, mut relinks) = (self.clone(), Vec::new(), Vec::new());
        let (mut waiting, mut passed) = (VecDeque::from(objects), 0);
        while let Some((id, object)) = waiting.pop_front() {
            let is_ready = object.links().all(|name| scene.named(name).is_some());
            if !is_ready && passed <= waiting.len() {
                waiting.push_back((id, object));
                passed += 1;
                continue;
            }
            // Two objects may read each other's numbers, so one has to come first without its links.
            let (whole, first) = (Arc::new(object), |it| unlinked(it, id, &scene));
            let object = if is_ready { whole.clone() } else { first(&whole) };
            relinks.extend((!is_ready).then_some(Edit::Replace { id, object: whole.clone() }));
            edits.push(Edit::Add { id, object });
            scene.apply(edits.last()?).ok()?;
            passed = 0;
        }
        relinks.iter().try_for_each(|edit| scene.apply(edit)).ok()?;
        edits.extend(relinks);
        Some(edits)
    }

    /// The scene as one student has left it: their copies in place of the originals and under their
    /// names, and nobody else's copies or strokes.
    pub(crate) fn work_of(&self, student: &str) -> Document {
        let is_own = |copy: &CopyOf| copy.is_owned_by(student);
        let is_replaced =
            |it: &Exercise| self.copies().any(|(_, own)| is_own(own) && own.of == it.name);
        let replaced: Vec<_> =
            self.exercises().into_iter().filter(is_replaced).map(|it| it.id).collect();
        let goes = self.inherited(false, |goes, id, object| match &object.copy {
            Some(copy) => !is_own(copy),
            None => goes || replaced.contains(&id),
        });
        let mut work = self.clone();
        for ((id, object), goes) in self.objects().zip(goes).rev() {
            let is_others = object.drawn_by.as_ref().is_some_and(|author| author != student);
            if goes || is_others && self.copy_around(id).is_none() {
                _ = work.apply(&Edit::Remove { id });
            }
        }
        let originals: HashMap<_, _> =
            work.names_in_copies(is_own).into_iter().map(|(a, b)| (b, a)).collect();
        for id in Vec::from_iter(work.objects().map(|(id, _)| id)) {
            let Some(before) = work.get(id) else { continue };
            let original = before.name.as_ref().and_then(|name| originals.get(name));
            let name =
                original.filter(|it| work.named(it).is_none()).or(before.name.as_ref()).cloned();
            if name != before.name || before.copy.is_some() {
                let object = Object { name, copy: None, ..Object::clone(before) }.into();
                _ = work.apply(&Edit::Replace { id, object });
            }
        }
        work
    }
}

fn truncated(name: &str, most: usize) -> String {
    name.chars().take(most).collect()
}
