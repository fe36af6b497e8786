//! An entity as an object, so that a program names its parameters as it names the room's.

use super::components::{self, ModelOptions, Shared, Stack};
use super::widgets::OwnValue;
use super::{MeshMaterial, Posing, Scene, names::Name};
use crate::document::{Object, Shape};
use crate::geometry::Transform;
use crate::parameter::Invalid;
use hecs::Entity;
use std::sync::Arc;

impl Scene {
    /// What an entity's components say now, apart from its name and its parent.
    pub(crate) fn description(&self, entity: Entity) -> Option<Object> {
        use components::{Animations, Views};
        let entity = self.world.entity(entity).ok()?;
        let ModelOptions { fit, subdivide, up } =
            entity.get::<&ModelOptions>().map(|it| *it).unwrap_or_default();
        let Posing { play, ik } =
            entity.get::<&Posing>().map(|it| Posing::clone(&it)).unwrap_or_default();
        let object = Object {
            shape: Shape::clone(&*entity.get::<&Shape>()?),
            transform: *entity.get::<&Transform>()?,
            material: entity.get::<&MeshMaterial>().map(|it| it.get()).unwrap_or_default(),
            deform: entity.get::<&Stack>().map(|it| it.0.clone()).unwrap_or_default(),
            animate: entity.get::<&Animations>().map(|it| it.0.clone()).unwrap_or_default(),
            show: entity.get::<&Views>().map(|it| it.0.clone()).unwrap_or_default(),
            fit,
            subdivide,
            up,
            play,
            ik,
            ..Object::default()
        };
        Some(object.with_bare_links())
    }

    /// Makes an entity's components say this, for this person alone.
    pub(crate) fn redescribe(&mut self, entity: Entity, object: Object) -> Result<(), Invalid> {
        let Object { name, parent, handles, movable, sliders, edit, owner, .. } = &object;
        let has_links = name.is_some() || parent.is_some();
        if has_links
            || *handles
            || *movable
            || !sliders.is_empty()
            || edit.is_some()
            || owner.is_some()
        {
            let problem =
                "a spawned object has no handles, sliders or owner, and keeps its name and parent";
            return Err(Invalid::new("", problem));
        }
        if self.world.satisfies::<&Shared>(entity) {
            _ = self.world.insert_one(entity, OwnValue(object.shape.clone()));
        }
        components::describe(self.world_mut(), entity, &object);
        if let Ok(material) = self.world.query_one_mut::<&mut MeshMaterial>(entity) {
            material.set(object.material);
        }
        Ok(())
    }

    /// The middle of an entity's surface, or else its origin, in the world.
    #[cfg(feature = "app")]
    pub(crate) fn middle(&self, entity: Entity) -> glam::Vec3 {
        use super::{Placed, surfaces::Surface};
        use crate::geometry::{Bounds, Form, Source};
        let of_pieces = self.world.get::<&Surface>(entity).ok().and_then(|it| it.bounds());
        let bounds = of_pieces.or_else(|| {
            let Object { shape, deform, .. } = self.description(entity)?;
            Some(Form::new(Source::Generated(shape.generated()?), &deform, self.time).bounds())
        });
        let placed = self.world.get::<&Placed>(entity).map(|it| it.0).unwrap_or_default();
        placed.transform_point3(bounds.map(Bounds::center).unwrap_or_default())
    }

    /// The room's id for an entity, and what it is called.
    pub(crate) fn identity(
        &self,
        entity: Entity,
    ) -> (Option<crate::document::Id>, Option<Arc<str>>) {
        match self.world.get::<&Shared>(entity) {
            Ok(shared) => (Some(shared.id), shared.object.name.as_deref().map(Arc::from)),
            Err(_) => (None, self.world.get::<&Name>(entity).ok().map(|name| (*name.0).into())),
        }
    }

    /// The end of a message about a name that nothing has.
    pub(crate) fn suggest_name(&self, name: &str) -> String {
        super::names::suggest(&self.world, name)
    }
}
