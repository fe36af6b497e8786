//! Keeps one entity for each object of a document.

use super::MeshMaterial;
use super::animation::Channels;
use super::assets::AssetCache;
use super::components::{self, Parent, Placed, Shared};
use super::handles::Handles;
use super::sliders::Rails;
use super::surfaces::Surface;
use crate::document::{Document, Id, Object, Settings, Shape};
use hecs::{Entity, World};
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Mirror {
    seen: Document,
    entities: FxHashMap<Id, Entity>,
}

impl Mirror {
    /// A system may have despawned it, and a cleared world gives its handles out again.
    pub fn entity(&self, world: &World, id: Id) -> Option<Entity> {
        let entity = *self.entities.get(&id)?;
        world.get::<&Shared>(entity).is_ok_and(|shared| shared.id == id).then_some(entity)
    }

    pub fn named(&self, world: &World, name: &str) -> Option<Entity> {
        self.entity(world, self.seen.named(name)?)
    }

    pub fn document(&self) -> &Document {
        &self.seen
    }

    pub fn has_names(&self) -> bool {
        self.seen.objects().any(|(_, object)| object.name.is_some())
    }

    /// In the document's order.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.seen.objects().map(|(id, _)| id)
    }

    pub fn place(&self, id: Id) -> Option<usize> {
        self.seen.place(id)
    }

    pub fn settings(&self) -> &Arc<Settings> {
        self.seen.settings()
    }

    /// Whether any object that it has yet to see is one of those chosen.
    pub fn any_new(&self, document: &Document, chosen: impl Fn(&Object) -> bool) -> bool {
        let mut seen = self.seen.objects();
        document.objects().any(|(_, new)| {
            !seen.next().is_some_and(|(_, old)| Arc::ptr_eq(old, new)) && chosen(new)
        })
    }

    /// Gives an object's entity the parent that the document has for it.
    pub fn relink(&self, world: &mut World, id: Id) {
        if let Some((entity, object)) = self.entity(world, id).zip(self.seen.get(id)) {
            self.link(world, entity, object);
        }
    }

    /// Returns whether anything had changed.
    pub fn sync(
        &mut self,
        world: &mut World,
        document: &Document,
        assets: &mut AssetCache,
    ) -> bool {
        let is_intact = components::count::<Shared>(world) == self.seen.len();
        if is_intact && self.seen.is_same_as(document) {
            return false;
        }
        let same_ids = self.ids().eq(document.objects().map(|(id, _)| id));
        let before = std::mem::replace(&mut self.seen, document.clone());
        if !same_ids {
            for (id, _) in before.objects().filter(|(id, _)| document.get(*id).is_none()) {
                self.entity(world, id).map(|entity| world.despawn(entity));
                self.entities.remove(&id);
            }
        }
        let (mut relink, mut in_step) = (!is_intact || !same_ids, before.objects());
        for (id, object) in document.objects() {
            let old = if same_ids { in_step.next().map(|(_, old)| old) } else { before.get(id) };
            let is_same = old.is_some_and(|old| Arc::ptr_eq(old, object));
            if is_same && (is_intact || self.entity(world, id).is_some()) {
                continue;
            }
            relink |= old.is_none_or(|old| old.name != object.name);
            let entity = self.entity(world, id).unwrap_or_else(|| world.spawn(()));
            self.entities.insert(id, entity);
            rewrite(world, entity, id, object);
            self.link(world, entity, object);
            assets.request(object);
        }
        if relink {
            for (id, object) in document.objects().filter(|(_, object)| object.parent.is_some()) {
                self.entity(world, id).into_iter().for_each(|it| self.link(world, it, object));
            }
        }
        true
    }

    fn link(&self, world: &mut World, entity: Entity, object: &Object) {
        let parent = object.parent.as_deref().and_then(|name| self.named(world, name));
        components::set(world, entity, parent.map(Parent));
    }
}

/// Rewrites an entity's components, keeping what has been made of them where that still holds.
fn rewrite(world: &mut World, entity: Entity, id: Id, object: &Arc<Object>) {
    match world.query_one_mut::<(&mut Shared, &mut MeshMaterial, &mut Surface)>(entity) {
        Ok((shared, material, surface)) => {
            shared.object = object.clone();
            material.set(object.material.clone());
            surface.forget_shape();
        }
        Err(_) => {
            let shared = Shared { id, object: object.clone() };
            let material = MeshMaterial::from(object.material.clone());
            _ = world.insert(entity, (shared, material, Surface::default(), Placed::default()));
        }
    }
    components::describe(world, entity, object);
    components::set(world, entity, (!object.animate.is_empty()).then(Channels::default));

    let invisible_but_movable = object.movable && matches!(object.shape, Shape::Empty);
    if !(object.handles || invisible_but_movable || !object.sliders.is_empty()) {
        _ = world.remove::<(Handles, Rails)>(entity);
    } else if world.satisfies::<&Rails>(entity) {
        _ = world.insert_one(entity, Handles::default());
    } else {
        _ = world.insert(entity, (Handles::default(), Rails::default()));
    }
}
