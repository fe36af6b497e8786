//! Reading and changing objects and shared values by name.

use super::Tick;
use super::names::{CallError, Named};
use crate::document::{Asset, Assets, Edit, Id, Object};
use crate::parameter::{Data, Parameters};
use crate::room::{Hold, Lock, Rejection, Role};
use serde::{Serialize, de::DeserializeOwned};
use std::sync::Arc;

impl Tick<'_> {
    /// The shared object with this name, as everyone has it.
    pub fn object(&self, name: &str) -> Option<&Object> {
        let document = self.room.document();
        Some(document.get(document.named(name)?)?)
    }

    /// One parameter of a shared or spawned object, such as `"radius"` or `"position"`. It is
    /// `None`, and no mistake, for one that is not set.
    #[track_caller]
    pub fn get<T: DeserializeOwned>(&self, object: &str, parameter: &str) -> Option<T> {
        let read = self.locate(object, parameter).and_then(|(named, param)| {
            // What is shown eases to its last value after a drag, but a program wants it at once.
            let is_held = |id| self.room.hold(&Lock::new(id, param.clone())) != Hold::Free;
            let in_motion = matches!(named, Named::Shared(id) if is_held(id));
            let data = self.description(named, in_motion).data(&param);
            let wrong = |why| CallError::Other(format!("`{param}` is of another type: {why}"));
            data.map(|data| data.read().map_err(wrong)).transpose()
        });
        self.checked_on(object, parameter, read)?
    }

    /// Changes one parameter of a shared or spawned object, such as `"angle"` or `"position.y"`, to
    /// whatever a scene file could give it: a number, a vector, a colour, a word, text or a list.
    ///
    /// It is false if the object, the parameter or the value is wrong. The room may still refuse
    /// the change, as it does while someone else holds that parameter: see [`Self::events`].
    #[track_caller]
    pub fn set(&mut self, object: &str, parameter: &str, value: impl Into<Data>) -> bool {
        let done = self.try_set(object, parameter, value.into());
        self.checked_on(object, parameter, done).is_some()
    }

    /// What a shared value, a toggle, a choice or a slider holds.
    #[track_caller]
    pub fn value<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        self.get(name, "value")
    }

    /// Writes a shared value, a toggle, a choice or a slider. A value keeps its type.
    #[track_caller]
    pub fn set_value(&mut self, name: &str, value: impl Serialize) -> bool {
        self.set(name, "value", Data::new(value))
    }

    /// Changes a shared or spawned object in any way, as one edit.
    #[track_caller]
    pub fn change(&mut self, name: &str, change: impl FnOnce(&mut Object)) -> bool {
        let done = self.find(name).and_then(|named| {
            let mut object = self.description(named, false).into_owned();
            change(&mut object);
            object.validate()?;
            let Named::Shared(id) = named else { return self.apply(named, object, None) };
            let edit = Edit::Replace { id, object: Arc::new(object.clone()) };
            self.apply(named, object, Some(edit))
        });
        self.checked_on(name, "", done).is_some()
    }

    /// Adds an object to the room, for everyone to see. Its models and images may be paths, which
    /// are read at once, or come from `add_mesh` and `add_image`; only a teacher can share those.
    #[track_caller]
    pub fn share(&mut self, object: impl Into<Object>) -> Option<Id> {
        let (id, object) = (self.room.new_id(), Arc::new(object.into()));
        let name = object.name.clone().unwrap_or_else(|| object.shape.key().into());
        let done = self.submit(Edit::Add { id, object }).map(|()| id);
        self.checked_on(&name, "", done)
    }

    /// Removes a shared object from the room, or despawns a spawned one. A panel takes its rows along.
    #[track_caller]
    pub fn remove(&mut self, name: &str) -> bool {
        let done = self.find(name).and_then(|named| self.remove_with_rows(named));
        self.checked_on(name, "", done).is_some()
    }

    fn remove_with_rows(&mut self, named: Named) -> Result<(), CallError> {
        // Rows go first, or each would be cut loose from its panel.
        let mut all = vec![named];
        let mut next = 0;
        while let Some(&named) = all.get(next) {
            next += 1;
            let rows = self.rows_of(named).into_iter().filter(|row| !all.contains(row));
            all.extend(rows.collect::<Vec<_>>());
        }
        if let Named::Shared(id) = named {
            self.room
                .check_edit(&Edit::Remove { id })
                .map_err(|why| CallError::Other(why.to_string()))?;
        }
        all.into_iter().rev().try_for_each(|named| match named {
            Named::Shared(id) => self.submit(Edit::Remove { id }),
            Named::Own(entity) => {
                self.scene.world_mut().despawn(entity).map_err(|_| CallError::UnknownName)
            }
        })
    }

    #[track_caller]
    fn try_set(&mut self, object: &str, parameter: &str, data: Data) -> Result<(), CallError> {
        let (named, param) = self.locate(object, parameter)?;
        let id = if let Named::Shared(id) = named { id } else { Id::in_scene(0) };
        let setting = self.description(named, false).setting(id, param, data);
        let (object, edit) = setting?;
        self.apply(named, object, Some(edit))
    }

    /// Makes an object into `object`, which for a shared one is what `edit` does.
    fn apply(&mut self, named: Named, object: Object, edit: Option<Edit>) -> Result<(), CallError> {
        match (named, edit) {
            // A system may say the same in every frame, and that should cost the network nothing.
            (Named::Shared(_), _) if *self.description(named, false) == object => Ok(()),
            (Named::Shared(_), edit) => edit.map_or(Ok(()), |edit| self.submit(edit)),
            (Named::Own(entity), _) => Ok(self.scene.redescribe(entity, object)?),
        }
    }

    fn submit(&mut self, mut edit: Edit) -> Result<(), CallError> {
        if let Edit::Add { object, .. } | Edit::Replace { object, .. } = &mut edit {
            self.share_assets(object)?;
        }
        self.room.check_edit(&edit).map_err(|why| match why {
            Rejection::NotTeacher => {
                CallError::Other("only a teacher can say who else may change it".into())
            }
            why => CallError::Other(why.to_string()),
        })?;
        match self.is_undoable {
            true => self.controls.submit_for_tool(self.room, edit),
            false => self.room.submit(edit),
        }
        Ok(())
    }

    /// Gives the room whatever files an object uses that it lacks, and names them as the room does.
    fn share_assets(&mut self, object: &mut Arc<Object>) -> Result<(), CallError> {
        // A joiner may not yet have fetched all that the room's objects use.
        let room = &*self.room;
        let is_known = |asset: &Asset| {
            asset.hash().is_some_and(|hash| room.assets().contains_key(&hash))
                || room.confirmed().assets().any(|used| used == asset)
        };
        let mut lacking = Assets::new();
        for (key, kind, asset) in Arc::make_mut(object).assets_mut().filter(|it| !is_known(it.2)) {
            let encoded = self.scene.encoded(asset, kind);
            let (hash, bytes) =
                encoded.map_err(|error| CallError::Other(format!("`{key}`: {error}")))?;
            *asset = Asset::Hash(hash);
            lacking.extend((!is_known(asset)).then_some((hash, bytes)));
        }
        match room.role() {
            _ if lacking.is_empty() => {}
            Role::Teacher => self.room.share(&lacking),
            _ => {
                return Err(CallError::Other(
                    "only a teacher can give the room a model or an image".into(),
                ));
            }
        }
        Ok(())
    }
}
