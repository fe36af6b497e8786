//! What the names in a system's calls stand for.

use super::Tick;
use crate::document::{Id, Object, Shape};
use crate::parameter::{Invalid, Param};
use crate::scene::{Parent, Shared};
use hecs::Entity;
use std::borrow::Cow;

/// What a name stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Named {
    Shared(Id),
    /// A spawned entity, or one of the room's private widgets.
    Own(Entity),
}

pub(super) enum CallError {
    UnknownName,
    Other(String),
}

impl From<Invalid> for CallError {
    fn from(invalid: Invalid) -> Self {
        Self::Other(invalid.to_string())
    }
}

impl Tick<'_> {
    #[track_caller]
    pub(super) fn find(&self, name: &str) -> Result<Named, CallError> {
        let is_spawned = |entity: &Entity| !self.scene.world().satisfies::<&Shared>(*entity);
        match (self.room.document().named(name), self.scene.named(name).filter(is_spawned)) {
            (Some(id), spawned) => {
                let twice =
                    |_| format!("`{name}` is the room's object, and not the one that you spawned");
                self.checked("name", spawned.map_or(Ok(()), |entity| Err(twice(entity))));
                Ok(Named::Shared(id))
            }
            (None, Some(entity)) => Ok(Named::Own(entity)),
            (None, None) => Err(CallError::UnknownName),
        }
    }

    /// Logs a failure that concerns an object, once for each of its parameters.
    #[track_caller]
    pub(super) fn checked_on<T>(
        &self,
        name: &str,
        parameter: &str,
        outcome: Result<T, CallError>,
    ) -> Option<T> {
        // A suggestion takes time, so it is worked out only if it is logged.
        let words = |wrong| {
            std::fmt::from_fn(move |f| match &wrong {
                CallError::UnknownName => {
                    write!(f, "no object is called `{name}`; {}", self.scene.suggest_name(name))
                }
                CallError::Other(problem) => write!(f, "object `{name}`: {problem}"),
            })
        };
        self.checked((name, parameter), outcome.map_err(words))
    }

    /// Where a parameter lives, and its full name.
    #[track_caller]
    pub(super) fn locate(
        &self,
        object: &str,
        parameter: &str,
    ) -> Result<(Named, Param), CallError> {
        let named = self.find(object)?;
        let description = self.description(named, false);
        let param = description.resolve(&parameter.into())?;
        let is_private = description.is_private() && description.shape.holds_value_at(&param);
        let own = match named {
            Named::Shared(id) if is_private => self.scene.entity(id).map(Named::Own),
            _ => None,
        };
        Ok((own.unwrap_or(named), param))
    }

    /// `in_motion` includes what is being dragged, which an edit must not make final.
    pub(super) fn description(&self, named: Named, in_motion: bool) -> Cow<'_, Object> {
        let document = if in_motion { self.room.document() } else { self.room.finished() };
        let found = match named {
            Named::Shared(id) => document.get(id).map(|object| Cow::Borrowed(&**object)),
            Named::Own(entity) => self.scene.description(entity).map(Cow::Owned),
        };
        found.unwrap_or_default()
    }

    pub(super) fn rows_of(&self, named: Named) -> Vec<Named> {
        let panel = self.description(named, false);
        if !matches!(panel.shape, Shape::Panel(_)) {
            return Vec::new();
        }
        let is_row =
            |it: &Object| it.parent.is_some() && it.parent == panel.name && it.shape.is_row();
        let shared = self.room.finished().objects().filter(|(_, object)| is_row(object));
        let entity = match named {
            Named::Shared(id) => self.scene.entity(id),
            Named::Own(entity) => Some(entity),
        };
        let mut spawned =
            self.scene.world().query::<(Entity, &Parent, &Shape)>().without::<&Shared>();
        let spawned =
            spawned.iter().filter(|(_, parent, shape)| Some(parent.0) == entity && shape.is_row());
        shared
            .map(|(id, _)| Named::Shared(id))
            .chain(spawned.map(|row| Named::Own(row.0)))
            .collect()
    }
}
