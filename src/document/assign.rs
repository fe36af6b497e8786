//! Reading and writing a parameter of any type, as a scene file would write it.

use super::{Color, Document, Edit, EditError, Id, Object, Shape};
use crate::parameter::{Data, Invalid, Kind, Notation, Param, Parameters, Value, part_at, resolve};
use serde_json::Value as Json;
use std::sync::Arc;

impl From<Color> for Data {
    fn from(color: Color) -> Self {
        Self::new(color)
    }
}

impl Object {
    /// The full name of the parameter that `name` means: its full name, or an ending that is unique.
    pub(crate) fn resolve(&self, name: &Param) -> Result<Param, Invalid> {
        resolve(self, name).map_err(|problem| Invalid::new(name.clone(), problem))
    }

    /// What the parameter with this full name holds, unless it is not set.
    #[cfg_attr(not(feature = "core"), allow(dead_code, reason = "only a system asks"))]
    pub(crate) fn data(&self, param: &Param) -> Option<Data> {
        match (self.get(param), &self.shape) {
            (Some(entry), _) => Some(match (entry.value, entry.kind) {
                (Value::Vector(srgb), Kind::Color) => Color::from_srgb(srgb).into(),
                (Value::Choice(index), Kind::Choice(words)) => words[usize::from(index)].into(),
                (Value::Vector(pair), _) if self.get(&param.join("z")).is_none() => {
                    Data::new(pair.truncate())
                }
                (value, _) => value.into(),
            }),
            (_, Shape::Value(data)) if self.shape.holds_value_at(param) => Some(data.clone()),
            (_, Shape::Choice(it)) if self.shape.holds_value_at(param) => Some(it.chosen().into()),
            _ => self.written(param),
        }
    }

    /// What a scene file would have for a key.
    pub(super) fn written(&self, param: &Param) -> Option<Data> {
        let whole = Data::new(self);
        whole.json().pointer(&pointer(param.keys())).cloned().map(Data::from_json)
    }

    /// The same object with one key written anew, or left out. It is not validated.
    pub(crate) fn rewritten(&self, param: &Param, data: Option<&Data>) -> Result<Self, Invalid> {
        let complaint = |problem: String| Invalid::new(param.clone(), problem);
        let missing = || complaint("does not exist".into());
        let (mut whole, mut keys) = (Data::new(self).json().clone(), param.keys());
        let last = keys.next_back().filter(|_| part_at(self, param).is_some());
        match (last.ok_or_else(missing)?, whole.pointer_mut(&pointer(keys)), data) {
            (key, Some(Json::Object(table)), None) => _ = table.remove(key),
            (key, Some(Json::Object(table)), Some(data)) => {
                table.insert(key.into(), data.json().clone());
            }
            (key, Some(Json::Array(items)), Some(data)) => {
                let item = key.parse().ok().and_then(|index: usize| items.get_mut(index));
                let wrong = || complaint(format!("takes a number, not {}", data.type_name()));
                *item.ok_or_else(wrong)? = data.json().clone();
            }
            _ => return Err(complaint("cannot be written on its own".into())),
        }
        serde_json::from_value(whole).map_err(|error| {
            complaint(format!("cannot be that: {error}").replace("unit value", "NaN or infinity"))
        })
    }

    /// The same object with one key written anew or left out, if that breaks no rule.
    pub(crate) fn assigned(&self, param: &Param, data: Option<&Data>) -> Result<Self, Invalid> {
        data.map_or(Ok(()), Data::check_notation).map_err(|invalid| invalid.inside(param))?;
        let mut object = self.rewritten(param, data)?;
        if let Shape::Value(old) = &self.shape {
            let kind =
                if let Shape::Value(new) = &object.shape { new.type_name() } else { "nothing" };
            if kind != old.type_name() {
                let problem = format!("holds {}, not {kind}", old.type_name());
                return Err(Invalid::new(param.clone(), problem));
            }
        }
        object.keep_choice(self);
        object.validate().map(|()| object)
    }

    /// Whether the two have the same name, links, formulas and files, which only a whole description changes.
    pub(super) fn has_references_of(&self, other: &Self) -> bool {
        (&self.name, &self.parent) == (&other.name, &other.parent)
            && self.links().eq(other.links())
            && self.has_pattern_links_of(other)
            && self.is_indexed_as(other)
            && self.assets().eq(other.assets())
    }

    /// What it becomes with a new value for the parameter with this full name, and the smallest
    /// edit that says so of an object with this id.
    pub(crate) fn setting(
        &self,
        id: Id,
        param: Param,
        data: Data,
    ) -> Result<(Self, Edit), Invalid> {
        if let Some(value) = self.get(&param).and_then(|entry| data.as_value_of(&entry)) {
            let mut object = self.clone();
            object.set(&param, value)?;
            return Ok((object, Edit::Set { id, param, value }));
        }
        // A `Value` has no words, so it gives a colour as three numbers and a choice as its index.
        let spelt = match part_at(self, &param).and_then(|part| part.notation()) {
            Some(Notation::Color) => data.read().ok().map(|srgb| Color::from_srgb(srgb).into()),
            Some(Notation::Words(words)) => {
                data.read().ok().and_then(|index: usize| Some(Data::from(*words.get(index)?)))
            }
            _ => None,
        };
        let data = spelt.unwrap_or(data);
        let object = self.assigned(&param, Some(&data))?;
        let edit = match object.has_references_of(self) {
            true => Edit::Assign { id, param, data: Some(data) },
            false => Edit::Replace { id, object: Arc::new(object.clone()) },
        };
        Ok((object, edit))
    }
}

impl Document {
    /// What an [`Edit::Assign`] would make of an object.
    pub(crate) fn assigned(
        &self,
        id: Id,
        param: &Param,
        data: Option<&Data>,
    ) -> Result<Arc<Object>, EditError> {
        let before = self.get(id).ok_or(EditError::Gone)?;
        let object = before.assigned(param, data)?;
        if !object.has_references_of(before) {
            let problem =
                "holds a name or a file, or a formula, so it changes only with the whole object";
            return Err(Invalid::new(param.clone(), problem).into());
        }
        Ok(Arc::new(object))
    }

    /// The full name of the parameter of an object that `name` means.
    pub(crate) fn resolve(&self, id: Id, name: &Param) -> Result<Param, EditError> {
        Ok(self.get(id).ok_or(EditError::Gone)?.resolve(name)?)
    }

    /// The edit that is meant by one that names its parameter by an ending, or sets one that is not
    /// set. There is none for an edit of another kind.
    pub(crate) fn respelt(&self, edit: &Edit) -> Option<Result<Edit, EditError>> {
        let (id, data) = match edit {
            Edit::Set { id, value, .. } => (*id, Some(Data::from(*value))),
            Edit::Assign { id, data, .. } => (*id, data.clone()),
            _ => return None,
        };
        let object = self.get(id)?;
        let meant = object.resolve(&edit.param()).and_then(|param| match (edit, data) {
            (&Edit::Set { value, .. }, _) if object.get(&param).is_some() => {
                Ok(Edit::Set { id, param, value })
            }
            (Edit::Set { .. }, Some(data)) => Ok(object.setting(id, param, data)?.1),
            (_, data) => Ok(Edit::Assign { id, param, data }),
        });
        Some(meant.map_err(Into::into))
    }
}

fn pointer<'a>(keys: impl Iterator<Item = &'a str>) -> String {
    keys.flat_map(|key| ["/", key]).collect()
}
