//! An entity as an object, so that a program names its parameters as it names the room's.

use super::components::{self, ModelOptions, Shared, Stack};
use super::widgets::OwnValue;
use super::{MeshMaterial, Scene, names::Name};
use crate::document::{Object, Shape};
use crate::geometry::Transform;
use hecs::Entity;
use std::sync::Arc;

impl Scene {
    /// What an entity's components say now, apart from its name and its parent.
    pub(crate) fn description(&self, entity: Entity) -> Option<Object> {
        use components::{Animations, Views};
        let entity = self.world.entity(entity).ok()?;
        let ModelOptions { fit, subdivide } = entity.get::<&ModelOptions>().map(|it| *it).unwrap_or_default();
        Some(Object {
            shape: Shape::clone(&*entity.get::<&Shape>()?),
            transform: *entity.get::<&Transform>()?,
            material: entity.get::<&MeshMaterial>().map(|it| it.get()).unwrap_or_default(),
            deform: entity.get::<&Stack>().map(|it| it.0.clone()).unwrap_or_default(),
            animate: entity.get::<&Animations>().map(|it| it.0.clone()).unwrap_or_default(),
            show: entity.get::<&Views>().map(|it| it.0.clone()).unwrap_or_default(),
            fit,
            subdivide,
            ..Object::default()
        })
    }

    /// Makes an entity's components say this, for this person alone.
    pub(crate) fn redescribe(&mut self, entity: Entity, object: Object) {
        if object.shape.is_private() && self.world.satisfies::<&Shared>(entity) {
            _ = self.world.insert_one(entity, OwnValue(object.shape.clone()));
        }
        components::describe(&mut self.world, entity, &object);
        if let Ok(material) = self.world.query_one_mut::<&mut MeshMaterial>(entity) {
            material.set(object.material);
        }
    }

    /// The room's id for an entity, and what it is called.
    pub(crate) fn identity(&self, entity: Entity) -> (Option<crate::document::Id>, Option<Arc<str>>) {
        match self.world.get::<&Shared>(entity) {
            Ok(shared) => (Some(shared.id), shared.object.name.as_deref().map(Arc::from)),
            Err(_) => (None, self.world.get::<&Name>(entity).ok().map(|name| (*name.0).into())),
        }
    }

    /// The names of the spawned entities.
    pub(crate) fn own_names(&self) -> Vec<String> {
        self.world.query::<&Name>().iter().map(|name| name.0.clone()).collect()
    }
}
