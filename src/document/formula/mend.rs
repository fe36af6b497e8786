//! Keeps formulas valid when what they read is renamed, changed or removed.

use super::bind::Space;
use super::evaluate::{Evaluation, Geometry, Store};
use super::names::{Meaning, Target};
use super::plan::{Node, Plan, Step};
use super::syntax::{Reference, literal, spelt};
use super::table::{Formula, Formulas};
use crate::document::{Document, Id, Object};
use crate::geometry::Transform;
use crate::parameter::{Param, Parameters, Value};
use glam::Affine3A;
use std::{collections::HashMap, ops::Range, sync::Arc};

/// A part of a formula's text, and what takes its place.
type Change = (Range<usize>, String);

impl Formula {
    /// `change` is given each reference with its index.
    fn changed(&self, mut change: impl FnMut(usize, &Reference) -> Option<Change>) -> Self {
        let (mut text, mut copied) = (String::new(), 0);
        for (index, reference) in self.references().iter().enumerate() {
            // The argument of an `along` goes with it.
            let Some((at, new)) = change(index, reference).filter(|it| it.0.start >= copied) else {
                continue;
            };
            text.extend([&self.text[copied..at.start], &new]);
            copied = at.end;
        }
        self.rewritten(text + &self.text[copied..])
    }
}

/// What has to become of a reference when its object changes.
enum Fate {
    Kept,
    Respelt(Change),
    Lost,
}

impl Fate {
    /// `moved` gives a parameter's new full name.
    fn of(
        reference: &Reference,
        [before, after]: [&Object; 2],
        moved: impl Fn(Param) -> Option<Param>,
    ) -> Self {
        let Ok(was) = Meaning::of(before, reference) else { return Self::Kept };
        let fits = |now: &Meaning| now.is_point() == was.is_point();
        let full = was.param().cloned().and_then(moved);
        let full = full.filter(|it| Meaning::of_param(after, it).is_ok_and(|now| fits(&now)));
        match (Meaning::of(after, reference).ok().filter(fits), full) {
            (Some(_), None) => Self::Kept,
            (Some(now), Some(full)) if now.param() == Some(&full) => Self::Kept,
            (_, Some(full)) => Self::Respelt((reference.param_at.clone(), format!(".{full}"))),
            (None, None) => Self::Lost,
        }
    }
}

impl Object {
    /// `change` is given each formula with its index, and may drop it.
    fn change_formulas(&mut self, mut change: impl FnMut(usize, &Formula) -> Option<Formula>) {
        let mut indices = 0..;
        for table in [&mut self.formulas, &mut self.fields] {
            let changed = table.iter().zip(&mut indices).filter_map(|(it, at)| change(at, it));
            *table = Formulas::new(changed);
        }
    }

    pub(in crate::document) fn rename_in_formulas(&mut self, from: &str, to: &str) {
        self.change_formulas(|_, formula| {
            Some(formula.changed(|_, it| {
                (it.object.as_deref() == Some(from)).then(|| (it.object_at.clone(), spelt(to)))
            }))
        });
    }

    /// Keeps its formulas on the numbers that they set and read in `before`, whose new full names
    /// `moved` gives. A formula goes if one of those has gone.
    pub(crate) fn keep_formulas(
        &mut self,
        before: &Object,
        moved: impl Fn(Param) -> Option<Param>,
    ) {
        if !self.has_formulas() {
            return;
        }
        let after = self.clone();
        let target = |of: &Object, name: &Param| Target::of(of, name).ok().map(|it| it.param());
        self.change_formulas(|index, formula| {
            let mut is_whole = true;
            let formula = formula.changed(|_, reference| {
                (reference.object.is_none() || reference.object == before.name).then_some(())?;
                let fate = Fate::of(reference, [before, &after], &moved);
                is_whole &= !matches!(fate, Fate::Lost);
                if let Fate::Respelt(change) = fate { Some(change) } else { None }
            });
            if index >= after.formulas.len() || !is_whole {
                return is_whole.then_some(formula);
            }
            let full = target(&after, &moved(target(before, &formula.name)?)?)?;
            let is_clear = target(&after, &formula.name).as_ref() == Some(&full);
            Some(if is_clear { formula } else { formula.renamed(full) })
        });
    }
}

/// A document's objects, with a copy of each that a formula has changed.
struct Copies {
    document: Document,
    changed: HashMap<Id, Object>,
}

impl Copies {
    fn object(&self, id: Id) -> Option<&Object> {
        self.changed.get(&id).or_else(|| Some(&**self.document.get(id)?))
    }
}

impl Store for Copies {
    fn geometry(&mut self, id: Id) -> Option<Geometry<'_>> {
        let Object { shape, deform, transform, .. } = self.object(id)?;
        Some(Geometry { shape, stack: deform, transform })
    }

    fn get(&mut self, id: Id, param: &Param) -> Option<Value> {
        Some(self.object(id)?.get(param)?.value)
    }

    fn set(&mut self, id: Id, param: &Param, value: Value) -> bool {
        let Some(written) = self.document.get(id) else { return false };
        let copy = || Object::clone(written);
        self.changed.entry(id).or_insert_with(copy).set(param, value).is_ok()
    }
}

/// An object and those that link to it, as formulas leave them.
///
/// A document has no clock, and every copy of it must come out the same, so the time is 0.
pub(in crate::document) struct Present {
    copies: Copies,
    plan: Plan,
    evaluation: Evaluation,
}

impl Present {
    /// None if there is no formula, and so all is as it is written.
    pub fn around(document: &Document, id: Id, dependants: &[usize]) -> Option<Self> {
        (document.has_formulas() && !dependants.is_empty()).then_some(())?;
        let mut roots = document.formulas_at(dependants.iter().copied());
        let ids = dependants.iter().map(|&place| document.objects[place].0);
        roots.extend(ids.chain([id]).map(Node::Frame));
        let plan = Plan::new(document, roots).ok()?;
        let mut copies = Copies { document: document.clone(), changed: HashMap::new() };
        let mut evaluation = Evaluation::default();
        evaluation.run(&plan, document, &mut copies, 0.0);
        Some(Self { copies, plan, evaluation })
    }

    pub fn world_from(&self, id: Id) -> Option<Affine3A> {
        self.evaluation.frames.get(&id).copied()
    }

    pub fn transform(&self, id: Id) -> Option<Transform> {
        Some(self.copies.object(id)?.transform)
    }

    /// Mends the formulas that read an object, which is about to become `after` or to go.
    pub fn mend_readers(&mut self, document: &mut Document, id: Id, after: Option<&Object>) {
        let Self { copies, plan, evaluation } = self;
        let before = copies.document.clone();
        let Some(read) = before.get(id) else { return };
        let mut mended: HashMap<Id, HashMap<usize, Formula>> = HashMap::new();
        for step in &plan.steps {
            let Step::Formula(bound) = step else { continue };
            if bound.id == id || bound.sources.iter().all(|source| source.id != id) {
                continue;
            }
            // The children of an object that goes will stand in its parent's space.
            let space =
                bound.space.map(|space| match space.object == Some(id) && after.is_none() {
                    true => Space { object: before.parent_of(id), deformer: None },
                    false => space,
                });
            let mut values = Vec::from_iter(bound.sources.iter().map(|it| it.meaning.zero()));
            evaluation.result(bound, space, &before, copies, 0.0, |at, value| values[at] = value);
            let formula = before.get(bound.id).and_then(|it| it.all_formulas().nth(bound.index));
            let Some(formula) = formula else { continue };
            let formula = formula.changed(|index, it| {
                (bound.sources[index].id == id).then_some(())?;
                match after.map_or(Fate::Lost, |after| Fate::of(it, [read, after], Some)) {
                    Fate::Kept => None,
                    Fate::Respelt(change) => Some(change),
                    Fate::Lost => {
                        let at = it.along_at.clone().unwrap_or(it.object_at.start..it.param_at.end);
                        Some((at, literal(values[index])))
                    }
                }
            });
            mended.entry(bound.id).or_default().insert(bound.index, formula);
        }
        for (reader, mut formulas) in mended {
            let Some(place) = document.index.place(reader) else { continue };
            let mut object = Object::clone(&document.objects[place].1);
            object.change_formulas(|at, it| formulas.remove(&at).or_else(|| Some(it.clone())));
            if object != *document.objects[place].1 {
                document.swap(place, Arc::new(object));
            }
        }
    }
}

impl Document {
    /// Mends the formulas that read the object at this place, for it to become `after`. A number
    /// whose short name would no longer be clear gets its full one, and one that goes is replaced
    /// by its present value.
    pub(in crate::document) fn mend_readers(&mut self, place: usize, after: &Object) {
        let (id, before) = &self.objects[place];
        let readers = before.name.as_deref().map(|name| self.index.dependants(name));
        if let Some(mut present) = Present::around(self, *id, &readers.unwrap_or_default()) {
            let id = *id;
            present.mend_readers(self, id, Some(after));
        }
    }
}
