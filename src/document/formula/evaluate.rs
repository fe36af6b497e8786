//! Runs a plan. Once its tables have grown to fit, it allocates nothing.

use super::bind::{Bound, Source, Space};
use super::functions::{Amount, Function};
use super::names::{Meaning, Target, held, path};
use super::plan::{Plan, Step};
use super::syntax::{Expression, Operation};
use crate::document::{Document, Id, Shape};
use crate::geometry::{Deformer, Point, Transform};
use crate::parameter::{Entry, Param, Parameters, Value};
use glam::{Affine3A, Vec3};
use std::collections::HashMap;

/// Where an object and its points are.
pub(crate) struct Geometry<'a> {
    pub shape: &'a Shape,
    pub stack: &'a [Deformer],
    pub transform: &'a Transform,
}

/// The present numbers of a document's objects, any of which may be missing.
pub(crate) trait Store {
    fn geometry(&mut self, id: Id) -> Option<Geometry<'_>>;

    fn get(&mut self, id: Id, param: &Param) -> Option<Value>;

    /// False if the value would break a rule, and so was not taken.
    fn set(&mut self, id: Id, param: &Param, value: Value) -> bool;
}

/// What running a plan has worked out, beside what it has put in the store.
#[derive(Default)]
pub(crate) struct Evaluation {
    /// The map from each object's space to the world.
    pub(super) frames: HashMap<Id, Affine3A>,
    /// Those of fields and of `value` objects.
    pub(super) results: HashMap<(Id, usize), Amount>,
    stack: Vec<Amount>,
}

impl Expression {
    /// `read` is given the index of a reference, and for an `along` its parameter. It fails at a
    /// function whose arguments have the wrong types.
    pub(super) fn evaluate(
        &self,
        time: f64,
        stack: &mut Vec<Amount>,
        mut read: impl FnMut(usize, Amount) -> Amount,
    ) -> Result<Amount, &'static Function> {
        stack.clear();
        for operation in &self.operations {
            let result = match *operation {
                Operation::Constant(amount) => amount,
                Operation::Time => Amount::Number(time),
                Operation::Read(index) => read(index, Amount::UNKNOWN),
                Operation::Along(index) => read(index, stack.pop().unwrap_or(Amount::UNKNOWN)),
                Operation::Call(function) => {
                    let first = stack.len() - function.arity;
                    let result = function.apply(&stack[first..]).ok_or(function)?;
                    stack.truncate(first);
                    result
                }
            };
            stack.push(result);
        }
        Ok(stack.pop().unwrap_or(Amount::UNKNOWN))
    }
}

impl Evaluation {
    /// Sets every number that the plan's formulas set. One whose formula has no finite result, or
    /// would break a rule, is as the document has it, so that every viewer sees the same.
    pub fn run(&mut self, plan: &Plan, document: &Document, store: &mut impl Store, time: f64) {
        self.frames.clear();
        self.results.clear();
        for step in &plan.steps {
            match step {
                Step::Frame { id, parent } => {
                    let own = store.geometry(*id).map(|it| it.transform.matrix());
                    let frame = self.frame(*parent).zip(own).map(|(outer, own)| outer * own);
                    self.frames.extend(frame.map(|frame| (*id, frame)));
                }
                Step::Formula(bound) if store.geometry(bound.id).is_none() => {}
                Step::Formula(bound) => {
                    let result = self.result(bound, bound.space, document, store, time, |_, _| {});
                    let Some(entry) = bound.target.as_ref().and_then(Target::entry) else {
                        self.results.insert((bound.id, bound.index), result);
                        continue;
                    };
                    let (id, param) = (bound.id, &entry.param);
                    if !fitted(result, entry).is_some_and(|value| store.set(id, param, value))
                        && let Some(written) = document.get(id).and_then(|it| it.get(param))
                    {
                        store.set(id, param, written.value);
                    }
                }
            }
        }
    }

    /// The number that its formula has given a `value` object, if it has one.
    #[cfg(feature = "scene")]
    pub fn held(&self, id: Id, object: &crate::document::Object) -> Option<f64> {
        let index = object.formulas.iter().position(|it| it.name.as_str() == "value")?;
        self.finite(id, index).or_else(|| held(&object.shape))
    }

    fn finite(&self, id: Id, index: usize) -> Option<f64> {
        self.results.get(&(id, index)).map(|it| it.point().x).filter(|it| it.is_finite())
    }

    /// One formula's result with places measured in `space`. `note` hears each reference's value.
    pub(super) fn result(
        &mut self,
        bound: &Bound,
        space: Option<Space>,
        document: &Document,
        store: &mut impl Store,
        time: f64,
        mut note: impl FnMut(usize, Amount),
    ) -> Amount {
        let to_space = space.and_then(|space| self.space(space, store)).map(|it| it.inverse());
        let mut stack = std::mem::take(&mut self.stack);
        let mut is_complete = true;
        let result = bound.expression.evaluate(time, &mut stack, |index, t| {
            let source = &bound.sources[index];
            let amount = self.read(source, t.point().x, to_space, document, store);
            is_complete &= amount.is_some();
            amount.into_iter().for_each(|amount| note(index, amount));
            amount.unwrap_or(Amount::UNKNOWN)
        });
        self.stack = stack;
        result.ok().filter(|_| is_complete).unwrap_or(Amount::UNKNOWN)
    }

    fn frame(&self, id: Option<Id>) -> Option<Affine3A> {
        id.map_or(Some(Affine3A::IDENTITY), |id| self.frames.get(&id).copied())
    }

    /// The map from a space to the world.
    fn space(&self, space: Space, store: &mut impl Store) -> Option<Affine3A> {
        let frame = self.frame(space.object)?;
        let Some((id, step)) = space.object.zip(space.deformer) else { return Some(frame) };
        Some(frame * store.geometry(id)?.stack.get(step)?.space.matrix())
    }

    fn read(
        &self,
        source: &Source,
        t: f64,
        space_from_world: Option<Affine3A>,
        document: &Document,
        store: &mut impl Store,
    ) -> Option<Amount> {
        let id = source.id;
        let followed = |point: &Point| self.frame(Some(document.named(point.follow.as_deref()?)?));
        let in_world = match source.meaning {
            Meaning::Held => {
                let driven = source.formula.and_then(|index| self.finite(id, index));
                return driven.or_else(|| held(store.geometry(id)?.shape)).map(Amount::Number);
            }
            Meaning::Number(ref param) | Meaning::Triple(ref param) => {
                return store.get(id, param).map(amount);
            }
            Meaning::Origin(_) => {
                self.frame(source.parent)?.transform_point3(store.geometry(id)?.transform.position)
            }
            Meaning::Point(_, at) => {
                let own = self.space(Space { object: Some(id), deformer: at.deformer }, store)?;
                let Geometry { shape, stack, .. } = store.geometry(id)?;
                let point = at.get(shape, stack)?;
                followed(point).unwrap_or(own).transform_point3(point.at)
            }
            // The curve is made in its own space, as a scale there changes where its knots fall.
            Meaning::Path(deformer) => {
                let own = self.space(Space { object: Some(id), deformer }, store)?;
                let Geometry { shape, stack, .. } = store.geometry(id)?;
                let place = |point: &Point, is_direction| match followed(point) {
                    Some(frame) if is_direction => {
                        (own.inverse() * frame).transform_vector3(point.at)
                    }
                    Some(frame) => (own.inverse() * frame).transform_point3(point.at),
                    None => point.at,
                };
                own.transform_point3(path(shape, stack, deformer)?.point_at(t, place))
            }
        };
        let place = space_from_world?.transform_point3(in_world).as_dvec3();
        Some(match source.meaning {
            Meaning::Origin(Some(axis)) => Amount::Number(place[axis]),
            _ => Amount::Point(place),
        })
    }
}

fn amount(value: Value) -> Amount {
    match value {
        Value::Number(number) => Amount::Number(number.into()),
        Value::Whole(whole) => Amount::Number(whole.into()),
        Value::Vector(vector) => Amount::Point(vector.as_dvec3()),
        Value::Flag(flag) => Amount::Number(flag.into()),
        Value::Choice(index) => Amount::Number(index.into()),
    }
}

/// The nearest value that a parameter allows, if the result is finite.
fn fitted(result: Amount, entry: &Entry) -> Option<Value> {
    let mut all = Some(result.point()).filter(|it| it.is_finite())?;
    // An angle that grows with time would otherwise stop at its limit.
    if entry.param.keys().any(|key| key == "rotation") && all.abs().max_element() > 3600.0 {
        all %= 360.0;
    }
    let mut short: Vec3 = all.as_vec3();
    // So that something can grow from nothing.
    if entry.param.keys().any(|key| key == "scale") {
        short = short.map(|it| it.abs().max(Transform::LEAST_SCALE).copysign(it));
    }
    Some(entry.limits.clamp(match entry.value {
        Value::Vector(_) => Value::Vector(short),
        Value::Whole(_) => Value::Whole(all.x.round() as u32),
        Value::Flag(_) => Value::Flag(all.x != 0.0),
        _ => Value::Number(short.x),
    }))
}
