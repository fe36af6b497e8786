//! Walking, reading, writing and checking a tree of parameters.

use super::resolve::{ambiguous, unknown};
use super::{Declaration, Extent, Key, Kind, Limits, Param, Part, Quantity, Value, part_at};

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
            [first, second, ..] => Err(ambiguous(&first.param, &second.param)),
            [] => Err(unknown(name, entries.iter().map(|entry| &entry.param))),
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
