//! How much of a room's memory an edit takes, and who is charged for it.

use super::{Rejection, limits};
use crate::document::{Edit, Id, Object, PersonId, Shape};
use crate::parameter::{Data, Parameters};
use std::collections::HashMap;

/// The weight of one term of a formula, which every viewer works out in every frame.
const TERM: usize = 50;

/// The parameters that an edit brings, with four bytes of text counted as one.
fn weigh(edit: &Edit) -> usize {
    fn count(node: &dyn Parameters) -> usize {
        let mut total = 1;
        node.parts(&mut |_, part, _| total += count(part));
        total
    }
    let text = |object: &Object| {
        let label = if let Shape::Label(label) = &object.shape { label.text.len() } else { 0 };
        let words = if object.shape.is_interface() { Data::new(&object.shape).size() } else { 0 };
        let formulas = object.formulas.texts().chain(object.fields.texts());
        let formulas = formulas.map(|(name, text)| name.len() + text.len()).sum::<usize>();
        label + words + formulas + object.followed().map(str::len).sum::<usize>()
    };
    match edit {
        Edit::Add { object, .. } | Edit::Replace { object, .. } => {
            count(&**object) + text(object) / 4 + TERM * object.formula_terms()
        }
        Edit::Extend { points, .. } => 4 * points.len(),
        Edit::Settings(settings) => count(&**settings),
        Edit::Assign { data, .. } => data.as_ref().map_or(0, |data| data.size() / 4),
        Edit::Set { .. } | Edit::Remove { .. } => 0,
    }
}

/// The weight of an edit, if it is one that may travel.
pub(super) fn checked_weight(edit: &Edit) -> Result<usize, Rejection> {
    let (weight, most) = (weigh(edit), limits::PARAMETERS_IN_EDIT);
    let problem = match edit {
        _ if weight > most => format!("this edit has {weight} parameters; use at most {most}"),
        Edit::Add { object, .. } | Edit::Replace { object, .. }
            if object.assets().any(|asset| asset.hash().is_none()) =>
        {
            "a room names models and images by hash, never by path; open the file first".into()
        }
        Edit::Set { param, .. } | Edit::Assign { param, .. }
            if param.as_str().len() > limits::PARAM =>
        {
            format!("a parameter's name has at most {} bytes", limits::PARAM)
        }
        _ => return Ok(weight),
    };
    Err(Rejection::Invalid(problem))
}

/// Charges each object to the student who last made or grew it.
#[derive(Clone, Debug, Default)]
pub(super) struct Ledger {
    objects: HashMap<Id, (PersonId, usize)>,
    people: HashMap<PersonId, usize>,
    total: usize,
}

impl Ledger {
    pub fn check(&self, student: PersonId, edit: &Edit, weight: usize) -> Result<(), Rejection> {
        let (mut own, mut total) = (self.people.get(&student).copied().unwrap_or(0), self.total);
        if let Edit::Replace { id, .. } = edit
            && let Some(&(payer, replaced)) = self.objects.get(id)
        {
            own -= if payer == student { replaced } else { 0 };
            total -= replaced;
        }
        let problem = match weight {
            0 => return Ok(()),
            _ if own + weight > limits::PARAMETERS_EACH => {
                "you have drawn as much as one person may"
            }
            _ if total + weight > limits::PARAMETERS => "the room holds as much as it can",
            _ => return Ok(()),
        };
        Err(Rejection::Invalid(format!("{problem}; erase something first")))
    }

    /// Notes an edit that was made. A teacher's has no payer.
    pub fn record(&mut self, payer: Option<PersonId>, edit: &Edit, weight: usize) {
        let Some(id) = edit.id().filter(|_| !matches!(edit, Edit::Set { .. })) else { return };
        let before = self.objects.remove(&id).map_or(0, |(person, weight)| {
            self.people.entry(person).and_modify(|own| *own -= weight);
            self.total -= weight;
            weight
        });
        let weight = weight + if matches!(edit, Edit::Extend { .. }) { before } else { 0 };
        if let Some(payer) = payer.filter(|_| weight > 0) {
            self.objects.insert(id, (payer, weight));
            *self.people.entry(payer).or_default() += weight;
            self.total += weight;
        }
    }
}
