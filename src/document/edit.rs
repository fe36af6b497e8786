//! The changes that files, code, hands and the panel all make to a scene.

use super::{Document, Id, Object, Settings};
use crate::parameter::{Data, Invalid, Param, Parameters, Value};
use glam::Vec3;
use std::sync::Arc;

/// One change to a [`Document`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Adds an object at the end.
    Add {
        /// Its new id.
        id: Id,
        /// Its description.
        object: Arc<Object>,
    },
    /// Changes an object's whole description. Links to it follow a change of name.
    Replace {
        /// Which object.
        id: Id,
        /// Its new description.
        object: Arc<Object>,
    },
    /// Removes an object. Its children and followers stay where they are, each user of a named
    /// pattern is left a copy, and formulas keep the values that they read from it.
    Remove {
        /// Which object.
        id: Id,
    },
    /// Changes one parameter.
    Set {
        /// Which object.
        id: Id,
        /// The parameter's full name.
        param: Param,
        /// Its new value.
        value: Value,
    },
    /// Lengthens a tube or ribbon while it is being drawn.
    Extend {
        /// Which object.
        id: Id,
        /// The points to append to its path.
        points: Vec<Vec3>,
    },
    /// Changes the title, light and surroundings.
    Settings(Arc<Settings>),
    /// Changes one parameter of any type, such as text, a list, or one that is not set. It cannot
    /// change the object's name, its links, its formulas or its files, which take an [`Edit::Replace`].
    Assign {
        /// Which object.
        id: Id,
        /// The parameter's full name.
        param: Param,
        /// What a scene file would have for it, or none to leave it out.
        data: Option<Data>,
    },
}

/// Why an edit was not made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// Someone removed the object first.
    #[error("that object is no longer in the scene")]
    Gone,
    /// The result would break a rule.
    #[error(transparent)]
    Invalid(#[from] Invalid),
}

impl Edit {
    /// The object that it concerns.
    pub fn id(&self) -> Option<Id> {
        match *self {
            Edit::Add { id, .. }
            | Edit::Replace { id, .. }
            | Edit::Remove { id }
            | Edit::Set { id, .. }
            | Edit::Assign { id, .. }
            | Edit::Extend { id, .. } => Some(id),
            Edit::Settings(_) => None,
        }
    }

    /// The object that it concerns, to aim it at another.
    pub fn id_mut(&mut self) -> Option<&mut Id> {
        match self {
            Edit::Add { id, .. }
            | Edit::Replace { id, .. }
            | Edit::Remove { id }
            | Edit::Set { id, .. }
            | Edit::Assign { id, .. }
            | Edit::Extend { id, .. } => Some(id),
            Edit::Settings(_) => None,
        }
    }

    /// The part of that object that it changes.
    pub fn param(&self) -> Param {
        match self {
            Edit::Set { param, .. } | Edit::Assign { param, .. } => param.clone(),
            _ => Param::whole(),
        }
    }
}

impl Document {
    /// Makes an edit, or changes nothing and says why.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), EditError> {
        self.apply_with(edit, Object::validate)
    }

    /// Checks the names and links in a new description, and all else in it. An edit of one
    /// parameter is taken as valid, so that this need not copy the scene for it.
    #[cfg(feature = "core")]
    pub(crate) fn check(&self, edit: &Edit) -> Result<(), EditError> {
        let (Edit::Add { id, object } | Edit::Replace { id, object }) = edit else { return Ok(()) };
        let is_linked_anew = !self.get(*id).is_some_and(|before| before.links().eq(object.links()));
        // Nothing links to a newcomer, so its links to objects that are there make no cycle.
        let is_sound = self.get(*id).is_none()
            && object.pattern_links().next().is_none()
            && object.links().all(|name| self.named(name).is_some());
        let has_formulas =
            object.has_formulas() || self.get(*id).is_some_and(|it| self.matters_to_formulas(it));
        if is_linked_anew && !is_sound || has_formulas {
            return self.clone().apply(edit);
        }
        Ok(object.validate().and_then(|()| self.check_name(*id, object))?)
    }

    /// Like [`Self::apply`], for an edit whose object is known to be valid in itself.
    pub(crate) fn apply_valid(&mut self, edit: &Edit) -> Result<(), EditError> {
        self.apply_with(edit, |_| Ok(()))
    }

    fn apply_with(
        &mut self,
        edit: &Edit,
        validate: fn(&Object) -> Result<(), Invalid>,
    ) -> Result<(), EditError> {
        let place = |id: &Id| self.index.place(*id).ok_or(EditError::Gone);
        match edit {
            Edit::Add { id, object } => {
                self.check_newcomer(*id)?;
                validate(object)?;
                self.add(*id, object.clone())?;
            }
            Edit::Replace { id, object } => {
                let place = place(id)?;
                validate(object)?;
                self.replace(place, object.clone())?;
            }
            Edit::Remove { id } => {
                let place = place(id)?;
                self.detach_from(*id);
                self.take(place);
            }
            Edit::Set { id, param, value } => {
                let place = place(id)?;
                Arc::make_mut(&mut self.objects[place].1).set(param, *value)?;
            }
            Edit::Assign { id, param, data } => {
                let place = place(id)?;
                let object = self.assigned(*id, param, data.as_ref())?;
                // What a widget or a value holds keeps its type, and may change in every frame.
                match object.shape.holds_value_at(param) {
                    true => self.objects[place].1 = object,
                    false => self.replace(place, object)?,
                }
            }
            Edit::Extend { id, points } => self.extend(place(id)?, points)?,
            Edit::Settings(settings) => {
                settings.validate()?;
                self.settings = settings.clone();
            }
        }
        Ok(())
    }

    /// The edit that would undo `edit`, were that made now.
    pub fn inverse(&self, edit: &Edit) -> Option<Edit> {
        let object = edit.id().and_then(|id| self.get(id)).cloned();
        Some(match *edit {
            Edit::Add { id, .. } => Edit::Remove { id },
            Edit::Remove { id } => Edit::Add { id, object: object? },
            Edit::Replace { id, .. } | Edit::Extend { id, .. } => {
                Edit::Replace { id, object: object? }
            }
            Edit::Set { id, ref param, .. } => {
                Edit::Set { id, param: param.clone(), value: object?.get(param)?.value }
            }
            Edit::Assign { id, ref param, .. } => {
                Edit::Assign { id, param: param.clone(), data: object?.written(param) }
            }
            Edit::Settings(_) => Edit::Settings(self.settings.clone()),
        })
    }

    fn add(&mut self, id: Id, object: Arc<Object>) -> Result<(), Invalid> {
        self.check_name(id, &object)?;
        self.check_pattern_links(&object)?;
        // Nothing links to a newcomer yet, so links to objects that exist cannot make a cycle.
        let (place, is_sound) = (self.len(), object.links().all(|to| self.named(to).is_some()));
        let has_formulas = object.has_formulas();
        self.push(id, object);
        let mut checked =
            if is_sound { Ok(()) } else { self.check_links(place..=place).map_err(|it| it.1) };
        if has_formulas {
            checked = checked.and_then(|()| self.check_formulas_around(place));
        }
        checked.inspect_err(|_| self.take(place))
    }

    fn replace(&mut self, place: usize, mut object: Arc<Object>) -> Result<(), Invalid> {
        let before = &self.objects[place].1;
        if !object.has_formulas() && !self.matters_to_formulas(before) {
            return self.relink(place, object);
        }
        // Its formulas may read it by its own name.
        if let Some((from, to)) = before.name.as_deref().zip(object.name.clone())
            && from != to
            && object.has_formulas_of(before)
        {
            Arc::make_mut(&mut object).rename_in_formulas(from, &to);
        }
        // The copy has an index of its own, which tells each scene to plan its formulas again.
        let mut trial = Self { index: Arc::new((*self.index).clone()), ..self.clone() };
        trial.mend_readers(place, &object);
        trial.relink(place, object)?;
        trial.check_formulas_around(place)?;
        *self = trial;
        Ok(())
    }

    fn relink(&mut self, place: usize, object: Arc<Object>) -> Result<(), Invalid> {
        let (_, slot) = &mut self.objects[place];
        let is_relinked = slot.parent != object.parent
            || !slot.followed().eq(object.followed())
            || !slot.has_pattern_links_of(&object)
            || !slot.is_indexed_as(&object);
        if !is_relinked && slot.name == object.name {
            *slot = object;
            return Ok(());
        }
        let (id, before) = self.objects[place].clone();
        self.check_name(id, &object)?;
        let former_name = before.name.as_deref().filter(|_| before.name != object.name);
        let ends_pattern = before.shape.pattern().is_some() && object.shape.pattern().is_none();
        let affected = before.name.as_deref().filter(|_| former_name.is_some() || ends_pattern);
        let dependants = affected.into_iter().flat_map(|name| self.index.dependants(name));
        let undo: Vec<_> =
            dependants.chain([place]).map(|at| (at, self.objects[at].1.clone())).collect();
        if ends_pattern {
            self.hand_out_pattern(&before);
        }
        match (former_name, object.name.as_deref()) {
            (Some(from), Some(to)) => self.rename_links(from, to),
            (Some(_), None) => self.detach_from(id),
            (None, _) => {}
        }
        self.swap(place, object);
        if is_relinked && let Err((_, invalid)) = self.check_links(place..=place) {
            undo.into_iter().for_each(|(at, object)| self.swap(at, object));
            return Err(invalid);
        }
        Ok(())
    }

    fn extend(&mut self, place: usize, points: &[Vec3]) -> Result<(), Invalid> {
        let mut object = Object::clone(&self.objects[place].1);
        let path = object.shape.path_mut().ok_or_else(|| Invalid::new("", "it has no path"))?;
        path.points.extend(points.iter().map(|&point| point.into()));
        object.validate()?;
        match self.matters_to_formulas(&object) {
            true => self.replace(place, Arc::new(object))?,
            false => self.objects[place].1 = Arc::new(object),
        }
        Ok(())
    }
}
