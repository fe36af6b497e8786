//! What a name that a person or a program wrote stands for.

use super::{Entry, Param, Parameters, Part, suggest};

/// The part with this full name, whether or not it has a value.
pub(crate) fn part_at<'a>(root: &'a dyn Parameters, param: &Param) -> Option<Part<'a>> {
    param.keys().try_fold(Part::root(root), |part, key| part.child(key))
}

/// The full name of what `name` means: a full name, or an ending that is unique. Unlike
/// [`Parameters::find`], it also knows text, lists, tables and what is not set. Where both give an
/// answer for a value, it is the same one.
pub(crate) fn resolve(root: &impl Parameters, name: &Param) -> Result<Param, String> {
    let exact = part_at(root, name);
    if exact.is_some_and(|part| part.node.value().is_some() || part.has_parts()) {
        return Ok(name.clone());
    }
    let (mut all, ending) = (Vec::new(), format!(".{name}"));
    collect(Part::root(root), Param::whole(), &mut all);
    let matching = |has_value: bool| -> Vec<&Param> {
        let found = all.iter().filter(|it| it.1 == has_value && it.0.as_str().ends_with(&ending));
        found.map(|(param, _)| param).collect()
    };
    match (&matching(true)[..], &matching(false)[..]) {
        ([only], _) => Ok(Param::clone(only)),
        _ if exact.is_some() => Ok(name.clone()),
        ([], [only]) => Ok(Param::clone(only)),
        ([first, second, ..], _) | ([], [first, second, ..]) => Err(ambiguous(first, second)),
        ([], []) => Err(unknown(name.as_str(), all.iter().map(|(param, _)| param))),
    }
}

/// The problem with a name that is the ending of both of these.
pub(super) fn ambiguous(first: &Param, second: &Param) -> String {
    format!("could be `{first}` or `{second}`; write the full name")
}

/// The problem with a name that is the ending of none of the `known` ones.
pub(super) fn unknown<'a>(name: &str, known: impl Iterator<Item = &'a Param> + Clone) -> String {
    let last_keys = known.clone().filter_map(|param| param.keys().next_back());
    let hint = suggest(name, known.map(Param::as_str).chain(last_keys));
    format!("names no parameter of this object; {hint}")
}

/// What a control for `name` shows. A flag or a choice that is not set shows as off, or as its first.
pub(crate) fn controlled(root: &impl Parameters, name: &str) -> Result<Entry, String> {
    root.find(name).or_else(|_| {
        let param = resolve(root, &name.into())?;
        let entry = part_at(root, &param).and_then(|part| part.unset_entry(param.clone()));
        entry.ok_or_else(|| format!("has no number, flag or choice to show; give `{param}` one"))
    })
}

/// Every full name, with whether it has a value.
fn collect(part: Part, param: Param, all: &mut Vec<(Param, bool)>) {
    part.each(|inner| {
        let param = param.join(inner.key);
        all.push((param.clone(), inner.node.value().is_some()));
        collect(inner, param, all);
    });
}
