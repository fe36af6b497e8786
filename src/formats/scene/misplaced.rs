//! Says where a key belongs that is spelt rightly, but is in the wrong table or from another program.

use super::text::top_level;
use toml::de::{DeTable, DeValue};

/// Other programs' words, with ours.
const SYNONYMS: [(&str, &str); 9] = [
    ("cube", "box"),
    ("file", "model"),
    ("location", "position"),
    ("mesh", "model"),
    ("modifiers", "deform"),
    ("path", "through"),
    ("points", "through"),
    ("thickness", "radius"),
    ("translation", "position"),
];

/// The problem and remedy for the unknown key at `offset`, if a table near its own takes it.
pub(super) fn explain(root: &DeTable, offset: usize) -> Option<String> {
    let mut way = Vec::new();
    let (key, neighbours) = find(root, offset, &mut way)?;
    let top = top_level();
    let mut tables = vec![&top];
    for key in &way {
        tables.push(tables.last()?.of(key)?);
    }
    let own = tables.pop().filter(|own| own.of(key).is_none())?;
    if let Some((_, ours)) =
        SYNONYMS.iter().find(|(other, ours)| *other == key && own.of(ours).is_some())
    {
        return Some(format!("unknown key `{key}`; did you mean `{ours}`?"));
    }

    let inner: Vec<_> = own.fields().iter().filter(|f| f.notation.of(key).is_some()).collect();
    let written = inner.iter().find(|field| neighbours.contains_key(field.key));
    let outer = tables.iter().rposition(|table| table.of(key).is_some());
    let remedy = match (written.or(inner.first().filter(|_| inner.len() == 1)), outer) {
        _ if way.first() != Some(&"object") && top.of("object")?.of(key).is_some() => {
            "it belongs to an object, so put a line `[[object]]` above it".into()
        }
        (Some(inner), _) if inner.key == "deform" => {
            format!("it belongs in a list, as in `deform = [{{ {key} = ... }}]`")
        }
        (Some(inner), _) => format!("it belongs inside `{} = {{ ... }}`", inner.key),
        (None, Some(0)) => "it belongs at the top of the file, above any `[` heading".into(),
        (None, Some(depth)) => format!("it belongs beside `{}`, not inside it", way[depth]),
        (None, None) => return None,
    };
    Some(format!("`{key}` does not go here; {remedy}"))
}

/// The key that begins at `offset`, and its table. The keys that lead there are left in `way`.
fn find<'a>(
    table: &'a DeTable<'a>,
    offset: usize,
    way: &mut Vec<&'a str>,
) -> Option<(&'a str, &'a DeTable<'a>)> {
    for (key, value) in table.iter() {
        if key.span().start == offset {
            return Some((key.get_ref(), table));
        }
        way.push(key.get_ref());
        let items = match value.get_ref() {
            DeValue::Array(items) => &items[..],
            _ => std::slice::from_ref(value),
        };
        let mut tables = items.iter().filter_map(|item| item.get_ref().as_table());
        if let Some(found) = tables.find_map(|inner| find(inner, offset, way)) {
            return Some(found);
        }
        way.pop();
    }
    None
}
