//! Numbers and points that are formulas of others and of time.
//!
//! [`syntax`] parses a formula once, as it is read. [`names`] says what each name in it means,
//! [`bind`] finds their objects, [`plan`] puts a scene's formulas in order, and [`evaluate`] runs
//! them, on a viewer's entities or on a document. [`mend`] keeps them valid through edits.

mod bind;
mod evaluate;
mod fields;
mod functions;
mod mend;
mod names;
mod plan;
mod syntax;
mod table;

#[cfg(feature = "scene")]
pub(crate) use evaluate::{Evaluation, Geometry, Store};
pub(super) use mend::Present;
#[cfg(feature = "scene")]
pub(crate) use plan::Plan;
pub use table::Formulas;

use super::{Document, Object, Shape};
use crate::parameter::{Invalid, Param};
use names::{Target, overlap};
use table::Formula;

/// The most terms in the formulas and fields of one object.
const MOST_TERMS: usize = 1000;

impl Object {
    /// Whether it has a formula or a field.
    pub(crate) fn has_formulas(&self) -> bool {
        !(self.formulas.is_empty() && self.fields.is_empty())
    }

    pub(super) fn has_formulas_of(&self, other: &Self) -> bool {
        (&self.formulas, &self.fields) == (&other.formulas, &other.fields)
    }

    /// Its formulas, and then its fields. A formula is known by its index here.
    fn all_formulas(&self) -> impl Iterator<Item = &Formula> {
        self.formulas.iter().chain(self.fields.iter())
    }

    /// The key of one of those, within the object.
    fn formula_key(&self, index: usize) -> Param {
        let table = if index < self.formulas.len() { "formulas" } else { "fields" };
        Param::from(table).join(self.all_formulas().nth(index).map_or("", |it| it.name.as_str()))
    }

    /// The names of the objects that its formulas and fields read.
    pub(super) fn formula_links(&self) -> impl Iterator<Item = &str> {
        self.all_formulas().flat_map(Formula::references).filter_map(|it| it.object.as_deref())
    }

    /// How many names, numbers, operators, functions and brackets its formulas and fields have.
    pub(crate) fn formula_terms(&self) -> usize {
        self.all_formulas().filter_map(|it| Some(it.expression().ok()?.terms)).sum()
    }

    /// The full names of the parameters that its formulas set.
    pub(crate) fn driven(&self) -> Driven {
        let targets = self.formulas.iter().filter_map(|it| Target::of(self, &it.name).ok());
        Driven(targets.map(|target| target.param()).collect())
    }

    /// The same formulas under their parameters' full names, which is one spelling for each meaning.
    #[cfg(feature = "files")]
    pub(crate) fn canonical_formulas(&self) -> Formulas {
        let full = self.formulas.iter().zip(self.driven().0);
        Formulas::new(full.map(|(formula, param)| formula.renamed(param)))
    }

    /// The rules that need no other object.
    pub(super) fn check_formulas(&self) -> Result<(), Invalid> {
        if !self.has_formulas() {
            return Ok(());
        }
        let terms = self.formula_terms();
        if terms > MOST_TERMS {
            let problem = format!("has {terms} terms with its fields; use at most {MOST_TERMS}");
            return Err(Invalid::new("formulas", problem));
        }
        let mut driven = Driven(Vec::new());
        for (index, formula) in self.formulas.iter().enumerate() {
            let complaint = |problem| Invalid::new(self.formula_key(index), problem);
            let param = Target::of(self, &formula.name).map_err(complaint)?.param();
            if driven.overlaps(&param) {
                return Err(complaint("sets a number that another formula sets; keep one".into()));
            }
            driven.0.push(param);
        }
        self.check_controls_against(&driven)?;
        self.check_fields()
    }

    /// Nothing else may offer to change a number that a formula sets.
    fn check_controls_against(&self, driven: &Driven) -> Result<(), Invalid> {
        let sliders = self.sliders.iter().map(|it| &it.parameter).enumerate();
        let animations = self.animate.iter().map(|it| &it.parameter).enumerate();
        let controls =
            sliders.map(|it| ("sliders", it)).chain(animations.map(|it| ("animate", it)));
        for (list, (index, name)) in controls {
            if self.controlled(name).is_ok_and(|entry| driven.overlaps(&entry.param)) {
                let problem = format!("is for `{name}`, which a formula sets; remove one of them");
                return Err(Invalid::new(Param::from(list).join(index), problem));
            }
        }
        if self.movable && driven.0.iter().any(|param| param.as_str() == "position") {
            let problem = "cannot move it, since a formula sets its `position`; remove one of them";
            return Err(Invalid::new("movable", problem));
        }
        Ok(())
    }

    fn label_text(&self) -> Option<&str> {
        if let Shape::Label(label) = &self.shape { Some(&label.text) } else { None }
    }
}

impl Document {
    /// Whether any object has a formula or a field.
    pub(crate) fn has_formulas(&self) -> bool {
        self.index.has_formulas()
    }

    /// The objects that have, in no order.
    #[cfg(feature = "scene")]
    pub(crate) fn ids_with_formulas(&self) -> impl Iterator<Item = super::Id> {
        self.index.ids_with_formulas()
    }

    /// Whether what was planned for the formulas of one surely holds for the other.
    #[cfg(feature = "scene")]
    pub(crate) fn has_plan_of(&self, other: &Self) -> bool {
        std::sync::Arc::ptr_eq(&self.index, &other.index)
            || !(self.has_formulas() || other.has_formulas())
    }

    /// Whether a formula could depend on how this object is described.
    pub(super) fn matters_to_formulas(&self, object: &Object) -> bool {
        let is_linked_to = || object.name.as_deref().is_some_and(|it| self.index.is_linked_to(it));
        object.has_formulas() || self.has_formulas() && is_linked_to()
    }
}

/// The parameters of one object that formulas set.
pub(crate) struct Driven(Vec<Param>);

impl Driven {
    /// Whether a formula sets the parameter with this full name, or a part of it.
    pub fn overlaps(&self, param: &Param) -> bool {
        self.0.iter().any(|driven| overlap(driven, param))
    }

    /// Whether a formula sets all of it.
    #[cfg(feature = "scene")]
    pub fn covers(&self, param: &Param) -> bool {
        self.0.iter().any(|driven| driven.contains(param))
    }
}
