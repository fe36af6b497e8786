//! Keeps one entity for each object of a document.

use super::components::{self, Shared};
use super::handles::Handles;
use super::motion::{Follows, Swings};
use super::sliders::Rails;
use super::surfaces::Surface;
use crate::document::{Document, Id, Object, Settings, Shape};
use hecs::{Entity, World};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Mirror {
    seen: Document,
    entities: HashMap<Id, Entity>,
    /// (child, parent), with every parent before its children.
    lineage: Vec<(Entity, Entity)>,
}

impl Mirror {
    pub fn entity(&self, id: Id) -> Option<Entity> {
        self.entities.get(&id).copied()
    }

    /// In the document's order.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.seen.objects().map(|(id, _)| self.entities[&id])
    }

    pub fn lineage(&self) -> &[(Entity, Entity)] {
        &self.lineage
    }

    pub fn settings(&self) -> &Arc<Settings> {
        self.seen.settings()
    }

    /// Returns whether anything had changed.
    pub fn sync(&mut self, world: &mut World, document: &Document) -> bool {
        let same = |((a, old), (b, new))| a == b && Arc::ptr_eq(old, new);
        if self.seen.len() == document.len()
            && Arc::ptr_eq(self.seen.settings(), document.settings())
            && self.seen.objects().zip(document.objects()).all(same)
        {
            return false;
        }
        let before = std::mem::replace(&mut self.seen, document.clone());
        let mut relink = before.len() != document.len();
        for (id, _) in before.objects().filter(|(id, _)| document.get(*id).is_none()) {
            self.entities.remove(&id).map(|entity| world.despawn(entity));
        }
        for (id, object) in document.objects() {
            let old = before.get(id);
            if old.is_some_and(|old| Arc::ptr_eq(old, object)) {
                continue;
            }
            relink |= old.is_none_or(|old| old.name != object.name || old.parent != object.parent);
            let entity = *self.entities.entry(id).or_insert_with(|| world.spawn(()));
            describe(world, entity, Shared { id, object: object.clone() });
        }
        if relink {
            self.order_lineage();
        }
        for (shared, follows) in world.query_mut::<(&Shared, &mut Follows)>() {
            follows.aim(&shared.object, |name| self.named(name));
        }
        true
    }

    fn named(&self, name: &str) -> Option<Entity> {
        self.entity(self.seen.named(name)?)
    }

    fn order_lineage(&mut self) {
        let parent = |id: &Id| self.seen.named(self.seen.get(*id)?.parent.as_deref()?);
        let (mut listed, mut lineage) = (HashSet::new(), Vec::new());
        for (id, _) in self.seen.objects() {
            let unlisted =
                std::iter::successors(Some(id), parent).take_while(|id| listed.insert(*id));
            let start = lineage.len();
            lineage
                .extend(unlisted.filter_map(|id| self.entity(id).zip(self.entity(parent(&id)?))));
            lineage[start..].reverse();
        }
        self.lineage = lineage;
    }
}

fn describe(world: &mut World, entity: Entity, shared: Shared) {
    let object: &Object = &shared.object;
    let rails = world.remove_one::<Rails>(entity).unwrap_or_default();
    let previous = world.remove_one::<Surface>(entity);
    let mut parts = hecs::EntityBuilder::new();
    parts.add_bundle(components::bundle(object));
    if let Ok(previous) = previous {
        parts.add(Surface::new(object).reusing(previous));
    }
    _ = world.remove_one::<Swings>(entity);
    _ = world.remove_one::<Follows>(entity);
    _ = world.remove_one::<Handles>(entity);
    if !object.animate.is_empty() {
        parts.add(Swings::of(object));
    }
    if object.followed().next().is_some() {
        parts.add(Follows::of(object));
    }
    let invisible_but_movable = object.movable && matches!(object.shape, Shape::Empty);
    if object.handles || invisible_but_movable || !object.sliders.is_empty() {
        parts.add_bundle((Handles::default(), rails));
    }
    world.insert(entity, parts.add(shared).build()).expect("the mirror spawned this entity");
}
