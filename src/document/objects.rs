//! A whole scene's description.

use super::{Asset, Id, Object, Settings, index::Index};
use crate::parameter::{Invalid, Parameters};
use std::sync::Arc;

type Entry = (Id, Arc<Object>);

/// A scene's settings and its objects in order. It is always valid, and cheap to clone.
///
/// An edit gives its object a new `Arc` whenever the old one is shared, so whoever keeps a clone
/// can find changes with [`Arc::ptr_eq`].
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub(super) settings: Arc<Settings>,
    pub(super) objects: Vec<Entry>,
    pub(super) index: Arc<Index>,
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.settings == other.settings && self.objects == other.objects
    }
}

impl Document {
    /// The most objects in a scene.
    pub const MOST_OBJECTS: usize = 100_000;

    /// A scene whose objects are numbered by [`Id::in_scene`]. An error names its parameter as a
    /// scene file would, such as `object.3.tube.radius`.
    pub fn new(
        settings: Settings,
        objects: impl IntoIterator<Item = Object>,
    ) -> Result<Self, Invalid> {
        Self::with_ids(settings, (0..).map(Id::in_scene).zip(objects.into_iter().map(Arc::new)))
    }

    /// A scene whose objects already have ids.
    pub fn with_ids(
        settings: Settings,
        objects: impl IntoIterator<Item = (Id, Arc<Object>)>,
    ) -> Result<Self, Invalid> {
        settings.validate()?;
        let mut document = Self { settings: Arc::new(settings), ..Self::default() };
        let at = |place: usize| move |invalid: Invalid| invalid.inside(place).inside("object");
        for (place, (id, object)) in objects.into_iter().enumerate() {
            document.check_newcomer(id).map_err(at(place))?;
            object.validate().and_then(|()| document.check_name(id, &object)).map_err(at(place))?;
            document.push(id, object);
        }
        document.check_links(0..document.len()).map_err(|(place, invalid)| at(place)(invalid))?;
        document
            .check_all_formulas()
            .map_err(|(id, invalid)| at(document.index.place(id).unwrap_or_default())(invalid))?;
        Ok(document)
    }

    /// Its title, light and surroundings.
    pub fn settings(&self) -> &Arc<Settings> {
        &self.settings
    }

    /// Its objects, in order.
    pub fn objects(
        &self,
    ) -> impl DoubleEndedIterator<Item = (Id, &Arc<Object>)> + ExactSizeIterator {
        self.objects.iter().map(|(id, object)| (*id, object))
    }

    /// How many objects it has.
    pub fn len(&self) -> usize {
        self.objects.len()
    }

    /// Whether it has no objects.
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    /// The object with this id.
    pub fn get(&self, id: Id) -> Option<&Arc<Object>> {
        self.index.place(id).map(|place| &self.objects[place].1)
    }

    /// Where an object comes in its order.
    #[cfg(feature = "scene")]
    pub(crate) fn place(&self, id: Id) -> Option<usize> {
        self.index.place(id)
    }

    /// Whatever is put there must be valid, and have the same name and links.
    pub(crate) fn get_mut(&mut self, id: Id) -> Option<&mut Arc<Object>> {
        self.index.place(id).map(|place| &mut self.objects[place].1)
    }

    /// The id of the object with this name.
    pub fn named(&self, name: &str) -> Option<Id> {
        self.index.named(name)
    }

    /// The models, images and shaders that its objects use, with repeats.
    pub fn assets(&self) -> impl Iterator<Item = &Asset> {
        self.objects.iter().flat_map(|(_, object)| object.assets())
    }

    /// Whether the two share their settings and every object, which is quick to tell.
    #[cfg(feature = "scene")]
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let same = |(a, b): (&Entry, &Entry)| a.0 == b.0 && Arc::ptr_eq(&a.1, &b.1);
        Arc::ptr_eq(&self.settings, &other.settings)
            && self.len() == other.len()
            && self.objects.iter().zip(&other.objects).all(same)
    }

    /// Makes this some of another's objects, for a scene to mirror. Their links may lead nowhere.
    #[cfg(feature = "scene")]
    pub(crate) fn become_part(&mut self, settings: Arc<Settings>, objects: Vec<Entry>) {
        self.settings = settings;
        let is_indexed = |(old, new): (&Entry, &Entry)| {
            old.0 == new.0 && (Arc::ptr_eq(&old.1, &new.1) || old.1.has_references_of(&new.1))
        };
        if self.len() == objects.len() && self.objects.iter().zip(&objects).all(is_indexed) {
            return self.objects = objects;
        }
        (self.objects, self.index) = Default::default();
        objects.into_iter().for_each(|(id, object)| self.push(id, object));
    }

    pub(super) fn check_newcomer(&self, id: Id) -> Result<(), Invalid> {
        if self.len() >= Self::MOST_OBJECTS {
            let problem = format!("is one too many: a scene holds {} objects", Self::MOST_OBJECTS);
            return Err(Invalid::new("", problem));
        }
        if self.get(id).is_some() {
            return Err(Invalid::new("", "has the id of another object"));
        }
        Ok(())
    }

    pub(super) fn check_name(&self, id: Id, object: &Object) -> Result<(), Invalid> {
        match object.name.as_deref() {
            Some(name) if self.named(name).is_some_and(|other| other != id) => {
                let name = name.escape_debug();
                Err(Invalid::new("name", format!("is `{name}`, like another object's; rename one")))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn push(&mut self, id: Id, object: Arc<Object>) {
        Arc::make_mut(&mut self.index).push(id, &object);
        self.objects.push((id, object));
    }

    /// Takes an object out, leaving any links to it for the caller to mend.
    pub(super) fn take(&mut self, place: usize) {
        let (id, object) = self.objects.remove(place);
        Arc::make_mut(&mut self.index).remove(place, id, &object);
    }

    /// Puts another description in an object's place, unchecked.
    pub(super) fn swap(&mut self, place: usize, object: Arc<Object>) {
        let (id, slot) = &mut self.objects[place];
        if slot.name != object.name
            || !slot.links().eq(object.links())
            || !slot.is_indexed_as(&object)
        {
            Arc::make_mut(&mut self.index).redescribe(*id, slot, &object);
        }
        *slot = object;
    }
}
