//! An edit that remembers the work that has been done on it.

use super::{Rejection, weight::checked_weight};
use crate::document::{Document, Edit, EditError, Object};
use std::sync::{Arc, Weak};

/// An edit on its way through the prediction, the authority and the confirmed scene.
///
/// Each of them checks it against its own scene, but what depends on the edit alone is worked out
/// once in a process. Nothing of the cache travels, so an edit from the wire is checked in full.
#[derive(Clone)]
pub struct CachedEdit {
    edit: Edit,
    weight: Option<usize>,
    /// Whether the description that it carries is known to be valid.
    is_valid: bool,
    /// The object that a `Set`, an `Assign` or an `Extend` last changed, and what it made of it. A weak pointer
    /// keeps no points alive, but does keep its address from being used for another description.
    outcome: Option<[Weak<Object>; 2]>,
}

impl CachedEdit {
    /// The edit itself.
    pub fn into_edit(self) -> Edit {
        self.edit
    }

    /// Its weight, if it is one that may travel.
    pub(super) fn weight(&mut self) -> Result<usize, Rejection> {
        let weight = self.weight.map_or_else(|| checked_weight(&self.edit), Ok)?;
        Ok(*self.weight.insert(weight))
    }

    /// Whether some scene in this process has accepted it.
    pub(super) fn is_valid(&self) -> bool {
        self.is_valid
    }

    /// Like [`Document::apply`].
    pub(super) fn apply_to(&mut self, scene: &mut Document) -> Result<(), EditError> {
        let changed = |scene: &Document| match self.edit {
            Edit::Set { id, .. } | Edit::Assign { id, .. } | Edit::Extend { id, .. } => {
                scene.get(id).map(Arc::downgrade)
            }
            _ => None,
        };
        let before = changed(scene);
        self.replay_on(scene)?;
        (self.is_valid, self.outcome) = (true, before.zip(changed(scene)).map(Into::into));
        Ok(())
    }

    /// Like [`Self::apply_to`], but it learns nothing.
    pub(super) fn replay_on(&self, scene: &mut Document) -> Result<(), EditError> {
        // Taking a number away from an object also changes the formulas that read it.
        let is_local = matches!(self.edit, Edit::Set { .. }) || !scene.has_formulas();
        if let (Some(id), Some([before, after])) = (self.edit.id(), &self.outcome)
            && is_local
            && let Some(object) = scene.get_mut(id).filter(|it| Arc::as_ptr(it) == before.as_ptr())
            && let Some(after) = after.upgrade()
        {
            *object = after;
            return Ok(());
        }
        if self.is_valid { scene.apply_valid(&self.edit) } else { scene.apply(&self.edit) }
    }
}

#[doc(hidden)]
impl From<Edit> for CachedEdit {
    fn from(edit: Edit) -> Self {
        Self { edit, weight: None, is_valid: false, outcome: None }
    }
}

impl std::ops::Deref for CachedEdit {
    type Target = Edit;

    fn deref(&self) -> &Edit {
        &self.edit
    }
}

impl PartialEq for CachedEdit {
    fn eq(&self, other: &Self) -> bool {
        match (&self.edit, &other.edit) {
            (Edit::Add { id, object }, Edit::Add { id: other_id, object: other })
            | (Edit::Replace { id, object }, Edit::Replace { id: other_id, object: other }) => {
                id == other_id && (Arc::ptr_eq(object, other) || object == other)
            }
            (edit, other) => edit == other,
        }
    }
}

impl std::fmt::Debug for CachedEdit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.edit.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{Id, Settings};
    use crate::geometry::Sphere;

    fn balls(names: [&str; 2]) -> Document {
        let balls = names.map(|name| Object::from(Sphere::default()).name(name));
        Document::new(Settings::default(), balls).unwrap()
    }

    fn set(param: &str, value: f32) -> Edit {
        Edit::Set { id: Id::in_scene(0), param: param.into(), value: value.into() }
    }

    #[test]
    fn an_outcome_is_shared_only_by_scenes_with_the_same_object() {
        let (mut first, id) = (balls(["a", "b"]), Id::in_scene(0));
        let (mut same, mut other) = (first.clone(), first.clone());
        let mut edit = CachedEdit::from(set("sphere.radius", 2.0));
        edit.apply_to(&mut first).unwrap();
        edit.replay_on(&mut same).unwrap();
        assert!(Arc::ptr_eq(first.get(id).unwrap(), same.get(id).unwrap()));

        // This scene now has the only strong pointer to the object from before.
        other.apply(&set("position.x", 1.0)).unwrap();
        edit.replay_on(&mut other).unwrap();
        first.apply(&set("position.x", 1.0)).unwrap();
        assert_eq!(other, first);
    }

    #[test]
    fn an_edit_that_one_scene_took_is_still_checked_against_the_next() {
        let object = Arc::new(Object::from(Sphere::default()).name("c").parent("b"));
        let mut edit = CachedEdit::from(Edit::Replace { id: Id::in_scene(0), object });
        edit.apply_to(&mut balls(["a", "b"])).unwrap();
        let refusal = |edit: &CachedEdit, names| edit.replay_on(&mut balls(names)).unwrap_err();
        assert!(refusal(&edit, ["a", "c"]).to_string().contains("like another object's"));
        assert!(refusal(&edit, ["a", "d"]).to_string().contains("no object has that name"));
    }

    #[test]
    fn a_refusal_is_not_taken_for_a_check() {
        let object = Arc::new(Sphere::default().radius(f32::NAN).into());
        let mut edit = CachedEdit::from(Edit::Replace { id: Id::in_scene(0), object });
        assert_eq!(edit.apply_to(&mut Document::default()), Err(EditError::Gone));
        for _ in 0..2 {
            assert!(matches!(edit.apply_to(&mut balls(["a", "b"])), Err(EditError::Invalid(_))));
        }
    }
}
