//! Walking, reading, writing and checking a tree of parameters.

use super::{Declaration, Extent, Key, Param, Part, part_at, suggest};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The value of one parameter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// A real number.
    Number(f32),
    /// A count or a seed.
    Whole(u32),
    /// A point, a direction, three angles or an sRGB colour. A pair leaves z at 0.
    Vector(Vec3),
    /// On or off.
    Flag(bool),
    /// An index into the words of [`Kind::Choice`].
    Choice(u8),
}

impl Value {
    /// Whether it is free of NaN and infinity.
    pub fn is_finite(self) -> bool {
        match self {
            Value::Number(number) => number.is_finite(),
            Value::Vector(vector) => vector.is_finite(),
            Value::Whole(_) | Value::Flag(_) | Value::Choice(_) => true,
        }
    }

    /// The value a fraction of the way to `end`. Values that cannot blend jump to `end`.
    pub fn towards(self, end: Value, fraction: f32) -> Value {
        match (self, end) {
            _ if fraction >= 1.0 => end,
            (Value::Number(a), Value::Number(b)) => Value::Number(a + (b - a) * fraction),
            (Value::Vector(a), Value::Vector(b)) => Value::Vector(a + (b - a) * fraction),
            _ => end,
        }
    }

    /// A real or whole number as a real one.
    pub fn number(self) -> Option<f32> {
        match self {
            Value::Number(number) => Some(number),
            Value::Whole(whole) => Some(whole as f32),
            _ => None,
        }
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Value::Number(number)
    }
}

impl From<Vec3> for Value {
    fn from(vector: Vec3) -> Self {
        Value::Vector(vector)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Value::Flag(flag)
    }
}

/// What a value means, for whoever draws a control for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Nothing beyond what its [`Value`] says.
    Plain,
    /// An sRGB colour.
    Color,
    /// One of these words.
    Choice(&'static [&'static str]),
}

/// What a [`Kind::Plain`] value measures, as its description declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantity {
    /// None of those below.
    Other,
    /// An angle in degrees.
    Angle,
    /// Euler angles in degrees about x, y and z, composed as Y·X·Z. Each part is an angle.
    Rotation,
}

/// The least and greatest allowed value of a number, or of each number in a list or vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The least.
    pub min: f64,
    /// The greatest.
    pub max: f64,
}

impl Limits {
    /// For numbers that state no limits. Products of a few such numbers still fit an `f32`.
    pub const ANY: Self = Self { min: -1e6, max: 1e6 };

    /// The nearest allowed value.
    pub fn clamp(self, value: Value) -> Value {
        let (min, max) = (self.min as f32, self.max as f32);
        match value {
            Value::Number(number) => Value::Number(number.clamp(min, max)),
            Value::Whole(whole) => Value::Whole(whole.clamp(self.min as u32, self.max as u32)),
            Value::Vector(vector) => Value::Vector(vector.map(|part| part.clamp(min, max))),
            other => other,
        }
    }

    pub(super) fn allow(self, number: f32) -> bool {
        (self.min as f32..=self.max as f32).contains(&number)
    }

    fn check(self, value: Value) -> Result<(), Invalid> {
        let Self { min, max } = self;
        let found = match value {
            Value::Number(n) if !self.allow(n) => format!("{n:?}"),
            Value::Whole(n) if !(min..=max).contains(&n.into()) => n.to_string(),
            _ => return Ok(()),
        };
        let found = found.trim_end_matches(".0").to_lowercase();
        Err(Invalid::new("", format!("is {found}, but must be a number from {min} to {max}")))
    }
}

/// A parameter that breaks a rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{problem}", if param.is_whole() { String::new() } else { format!("`{param}` ") })]
#[non_exhaustive]
pub struct Invalid {
    /// Which one.
    pub param: Param,
    /// The cause and the remedy, worded to follow the parameter's name.
    pub problem: String,
}

impl Invalid {
    /// A complaint about `param`, which is named relative to whatever is being checked.
    pub fn new(param: impl Into<Param>, problem: impl Into<String>) -> Self {
        Self { param: param.into(), problem: problem.into() }
    }

    /// The same complaint, seen from the parent of `outer`.
    pub fn inside(self, outer: impl std::fmt::Display) -> Self {
        Self { param: Param::whole().join(outer).join(self.param), ..self }
    }
}

/// One parameter that has a value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// Its full name.
    pub param: Param,
    /// Its value.
    pub value: Value,
    /// What it may be set to.
    pub limits: Limits,
    /// What it means.
    pub kind: Kind,
    /// What it measures.
    pub quantity: Quantity,
}

/// A description made of named parameters. A vector has both a value and parts.
pub trait Parameters {
    /// Its own value, unless it only holds other parameters.
    fn value(&self) -> Option<Value> {
        None
    }

    /// Replaces its own value. False if the value is of the wrong type.
    fn assign(&mut self, _value: Value) -> bool {
        false
    }

    /// What any value of its type means. [`Entry::kind`] adds what its parent declares about it.
    fn kind(&self) -> Kind {
        Kind::Plain
    }

    /// Whether it may be left out. While it is, it has no value and no parts.
    fn is_optional(&self) -> bool {
        false
    }

    /// Visits each part, with the part's limits unless it inherits its parent's.
    fn parts<'a>(&'a self, _visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>)) {}

    /// One part, to change it.
    fn part_mut(&mut self, _key: &str) -> Option<&mut dyn Parameters> {
        None
    }

    /// What it declares about one part.
    #[doc(hidden)]
    fn declaration(&self, _key: &str) -> Option<&'static Declaration> {
        None
    }

    /// Gives one part the start value with this name, and says whether there is one.
    #[doc(hidden)]
    fn start(&mut self, _name: &str, _shape: Extent) -> bool {
        false
    }

    /// Checks the rules that limits cannot express. Its parts are already known to be valid.
    fn check(&self) -> Result<(), Invalid> {
        Ok(())
    }

    /// A short cut for types that have no rules of their own. False only means that its value and
    /// parts have to be checked one by one.
    #[doc(hidden)]
    fn is_surely_valid(&self, _limits: Limits) -> bool {
        false
    }

    /// Checks every limit and rule, of its parts too.
    fn validate(&self) -> Result<(), Invalid>
    where
        Self: Sized,
    {
        validate(self, Limits::ANY)
    }

    /// The parameter with this full name.
    fn get(&self, param: &Param) -> Option<Entry>
    where
        Self: Sized,
    {
        part_at(self, param)?.entry(param.clone())
    }

    /// Sets the parameter with this full name, or changes nothing if the result would be invalid.
    fn set(&mut self, param: &Param, value: Value) -> Result<(), Invalid>
    where
        Self: Sized,
    {
        let complaint = |problem| Invalid::new(param.clone(), problem);
        let node = descend(self, param).ok_or_else(|| complaint("does not exist"))?;
        let before = node.value().ok_or_else(|| complaint("has no single value"))?;
        if !node.assign(value) {
            return Err(complaint("takes another type of value"));
        }
        self.validate().inspect_err(|_| _ = descend(self, param).map(|node| node.assign(before)))
    }

    /// Every parameter that has a value, with each vector followed by its parts.
    fn entries(&self) -> Vec<Entry>
    where
        Self: Sized,
    {
        let mut entries = Vec::new();
        collect(Part::root(self), Param::whole(), &mut entries);
        entries
    }

    /// The parameter that a person means by `name`: its full name, or an ending that is unique.
    fn find(&self, name: &str) -> Result<Entry, String>
    where
        Self: Sized,
    {
        if let Some(entry) = self.get(&name.into()) {
            return Ok(entry);
        }
        let (entries, ending) = (self.entries(), format!(".{name}"));
        let matches: Vec<_> =
            entries.iter().filter(|e| e.param.as_str().ends_with(&ending)).collect();
        match matches[..] {
            [entry] => Ok(entry.clone()),
            [first, second, ..] => Err(format!(
                "could be `{}` or `{}`; write the full name",
                first.param, second.param
            )),
            [] => {
                let names = entries.iter().map(|entry| entry.param.as_str());
                let last_keys = entries.iter().filter_map(|entry| entry.param.keys().next_back());
                let hint = suggest(name, names.chain(last_keys));
                Err(format!("names no parameter of this object; {hint}"))
            }
        }
    }
}

/// Visits a struct's fields, which are in the order of their declarations.
pub(crate) fn visit_declared<'a>(
    declared: &'static [Declaration],
    fields: &[&'a dyn Parameters],
    visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>),
) {
    for (declared, field) in declared.iter().zip(fields) {
        visit(Key::Name(declared.key), *field, declared.limits);
    }
}

pub(crate) fn descend<'a>(
    root: &'a mut dyn Parameters,
    param: &Param,
) -> Option<&'a mut dyn Parameters> {
    param.keys().try_fold(root, |node, key| node.part_mut(key))
}

fn validate(node: &dyn Parameters, limits: Limits) -> Result<(), Invalid> {
    let mut result = node.value().map_or(Ok(()), |value| limits.check(value));
    node.parts(&mut |key, part, own| {
        let limits = own.unwrap_or(limits);
        if result.is_ok() && !part.is_surely_valid(limits) {
            result = validate(part, limits).map_err(|invalid| invalid.inside(key));
        }
    });
    result.and_then(|()| node.check())
}

fn collect(part: Part, param: Param, entries: &mut Vec<Entry>) {
    entries.extend(part.entry(param.clone()));
    part.each(|inner| collect(inner, param.join(inner.key), entries));
}
