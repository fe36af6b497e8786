//! Binds a formula's names to the objects of a document, and checks its types.

use super::functions::Amount;
use super::names::{Meaning, Target};
use super::syntax::{Expression, Reference, spelt};
use crate::document::{Document, Id, Object};
use crate::parameter::suggest;
use std::sync::Arc;

/// The space in which a formula measures places: the one that its result is written in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Space {
    /// None for the world.
    pub object: Option<Id>,
    pub deformer: Option<usize>,
}

pub(super) struct Source {
    pub id: Id,
    pub parent: Option<Id>,
    pub meaning: Meaning,
    /// The formula that gives a `value` its number.
    pub formula: Option<usize>,
}

pub(super) struct Bound {
    pub id: Id,
    pub index: usize,
    pub expression: Arc<Expression>,
    /// None for a field.
    pub target: Option<Target>,
    /// None if it reads no place.
    pub space: Option<Space>,
    /// One for each of its references.
    pub sources: Vec<Source>,
}

impl Document {
    /// An object whose id has come from this document.
    pub(super) fn bound(&self, id: Id) -> &Object {
        self.get(id).expect("only the ids of a document's own objects are bound")
    }

    /// An error is worded to follow the formula's key.
    pub(super) fn bind(&self, id: Id, index: usize) -> Result<Bound, String> {
        let object = self.bound(id);
        let formula = object.all_formulas().nth(index).ok_or("does not exist")?;
        let expression = formula.expression()?.clone();
        let is_field = index >= object.formulas.len();
        let target = (!is_field).then(|| Target::of(object, &formula.name)).transpose()?;
        let sources = expression.references.iter().map(|it| self.source(id, it, &formula.text));
        let sources = sources.collect::<Result<Vec<_>, _>>()?;
        check_types(&expression, &sources, target.as_ref())?;
        let space = sources.iter().any(|it| it.meaning.is_place()).then(|| match target {
            Some(Target::Point(_, at)) => Space { object: Some(id), deformer: at.deformer },
            _ => Space { object: self.parent_of(id), deformer: None },
        });
        Ok(Bound { id, index, expression, target, space, sources })
    }

    fn source(&self, reader: Id, reference: &Reference, text: &str) -> Result<Source, String> {
        let id = match reference.object.as_deref() {
            Some(name) => self.named(name).ok_or_else(|| self.unknown(reader, name))?,
            None => reader,
        };
        let meaning = Meaning::of(self.bound(id), reference).map_err(|unfit| {
            let problem = unfit.explain(self.bound(id), &reference.param);
            let text = &text[reference.object_at.start..reference.param_at.end];
            format!("reads `{}`, which {problem}", text.replace(char::is_control, " "))
        })?;
        Ok(Source { id, parent: self.parent_of(id), meaning, formula: None })
    }

    fn unknown(&self, reader: Id, name: &str) -> String {
        let hint = if self.bound(reader).resolve(&name.into()).is_ok() {
            format!("for this object's own, write `self.{name}`")
        } else {
            let names = self.objects().filter_map(|(_, it)| it.name.as_deref());
            let names = Vec::from_iter(names.map(spelt));
            let known = names.iter().map(String::as_str).chain(["time", "pi", "self"]);
            suggest(&spelt(name), known).replace("\\'", "'")
        };
        format!("names `{}`, but no object has that name; {hint}", name.escape_debug())
    }
}

/// Whether a result is a number or a point does not depend on any value, so one trial tells.
fn check_types(it: &Expression, sources: &[Source], target: Option<&Target>) -> Result<(), String> {
    let mut is_along_point = false;
    let result = it.evaluate(0.0, &mut Vec::new(), |index, t| {
        is_along_point |= t.is_point();
        sources[index].meaning.zero()
    });
    let problem = match (result.map_err(|function| function.complaint())?, target) {
        _ if is_along_point => "gives `along` a point where it needs a number from 0 to 1",
        (Amount::Point(_), Some(Target::Number(_) | Target::Held)) => {
            "gives a point, but sets one number; take a part, as in `ball.y`, or name a number"
        }
        (Amount::Number(_), Some(Target::Position(_) | Target::Point(..))) => {
            "gives one number, but sets a point; write `[x, y, z]`, or set its `.x`, `.y` or `.z`"
        }
        _ => return Ok(()),
    };
    Err(problem.into())
}
