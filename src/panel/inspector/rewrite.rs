//! Changing a description by way of what a file would have for it.

use super::node::{is_point, longest, outer};
use crate::document::{Object, Settings};
use crate::parameter::{Data, Invalid, Notation, Param, Parameters};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value as Json, json};
use std::sync::LazyLock;

/// An object, or a scene's settings.
pub(super) trait Description: Parameters + Serialize + DeserializeOwned {
    fn notation() -> &'static Notation;

    /// As a file would have it, but with a table wherever it could have a shorthand for one.
    fn long_form(&self) -> Json {
        let mut json = Data::new(self).json().clone();
        expand(&mut json, Self::notation());
        json
    }

    /// Changes its long form. The result is not validated.
    fn rewrite(&mut self, change: &dyn Fn(&mut Json) -> Option<()>) -> Result<(), Invalid> {
        let mut json = self.long_form();
        change(&mut json).ok_or_else(|| Invalid::new("", "someone has just removed that"))?;
        *self =
            serde_json::from_value(json).map_err(|error| Invalid::new("", error.to_string()))?;
        Ok(())
    }
}

impl Description for Object {
    fn notation() -> &'static Notation {
        static NOTATION: LazyLock<Notation> = LazyLock::new(Notation::table::<Object>);
        &NOTATION
    }
}

impl Description for Settings {
    fn notation() -> &'static Notation {
        static NOTATION: LazyLock<Notation> = LazyLock::new(Notation::table::<Settings>);
        &NOTATION
    }
}

/// A shorthand stands for its table's first key, and `true` for the empty table.
fn expand(json: &mut Json, notation: &Notation) {
    match (longest(notation), &mut *json) {
        _ if is_point(notation) => {}
        (Notation::Table(fields), Json::Object(table)) => {
            // A pattern's name is a link, and no shorthand.
            let inner = fields.iter().filter_map(|it| Some((it, table.get(it.key)?.is_string())));
            let inner: Vec<_> =
                inner.filter(|(it, is_text)| !(it.key == "pattern" && *is_text)).collect();
            for (field, _) in inner {
                expand(&mut table[field.key], &field.notation);
            }
        }
        (Notation::Table(_), Json::Bool(_)) => *json = json!({}),
        (Notation::Table(fields), short) => *short = json!({ fields[0].key: short.take() }),
        (Notation::List(item, _), Json::Array(items)) => {
            items.iter_mut().for_each(|it| expand(it, item))
        }
        (Notation::Named(item), Json::Object(table)) => {
            table.values_mut().for_each(|it| expand(it, item))
        }
        _ => {}
    }
}

pub(super) fn find<'a>(json: &'a mut Json, path: &Param) -> Option<&'a mut Json> {
    path.keys().try_fold(json, |json, key| match json {
        Json::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
        table => table.get_mut(key),
    })
}

/// Writes one key or item, or leaves a key out.
pub(super) fn write(json: &mut Json, path: &Param, written: Option<Json>) -> Option<()> {
    let key = path.keys().next_back()?;
    match (find(json, &outer(path))?, written) {
        (Json::Object(table), Some(written)) => _ = table.insert(key.into(), written),
        (Json::Object(table), None) => _ = table.remove(key),
        (list, written) => *find(list, &key.into())? = written?,
    }
    Some(())
}

/// A change to a list.
#[derive(Clone)]
pub(super) enum ListEdit {
    Insert(usize, Json),
    Remove(usize),
    Swap(usize, usize),
}

impl ListEdit {
    /// An empty list is left out of a file, so this may have to begin one.
    pub fn apply(&self, json: &mut Json, list: &Param) -> Option<()> {
        if find(json, list).is_none() {
            write(json, list, Some(json!([])))?;
        }
        let items = find(json, list)?.as_array_mut()?;
        match *self {
            Self::Insert(at, ref item) => items.insert(at.min(items.len()), item.clone()),
            Self::Remove(at) if at < items.len() => _ = items.remove(at),
            Self::Swap(a, b) if a.max(b) < items.len() => items.swap(a, b),
            _ => return None,
        }
        Some(())
    }

    /// Where it puts the item that was at `index`.
    pub fn moved(&self, index: usize) -> Option<usize> {
        Some(match *self {
            Self::Insert(at, _) => index + usize::from(index >= at),
            Self::Remove(at) if at == index => return None,
            Self::Remove(at) => index - usize::from(index > at),
            Self::Swap(a, b) if a == index => b,
            Self::Swap(a, b) if b == index => a,
            Self::Swap(..) => index,
        })
    }

    /// A parameter's name once it has been made to this list.
    pub fn renumbered(&self, list: &Param, param: Param) -> Option<Param> {
        let Some(inside) = param.as_str().strip_prefix(&format!("{list}.")) else {
            return Some(param);
        };
        let (index, rest) = inside.split_once('.').unwrap_or((inside, ""));
        Some(list.join(self.moved(index.parse().ok()?)?).join(rest))
    }
}
