//! Finds the entities that parents and following points name.

use super::components::{self, Parent, Shared};
use super::mirror::Mirror;
use hecs::{Entity, World};
use std::collections::HashMap;

/// What a spawned entity is called.
pub(super) struct Name(pub String);

/// The parent that an entity was spawned with, until a system gives it another.
struct ParentName {
    name: String,
    linked: Option<Parent>,
}

/// Those of spawned entities. The document has its own.
#[derive(Default)]
pub(super) struct Names(HashMap<String, Entity>);

impl Names {
    /// The name passes to this entity from any that had it.
    pub fn give(&mut self, world: &mut World, entity: Entity, name: String) {
        if self.0.len() > 2 * world.len() as usize {
            self.0.retain(|name, entity| is_called(world, *entity, name));
        }
        self.0.insert(name.clone(), entity);
        _ = world.insert_one(entity, Name(name));
    }

    pub fn any(&self, mirror: &Mirror) -> bool {
        !self.0.is_empty() || mirror.has_names()
    }

    /// A spawned entity comes first, so that nobody in a room can take over a program's links.
    pub fn find(&self, world: &World, mirror: &Mirror, name: &str) -> Option<Entity> {
        let spawned = self.0.get(name).copied().filter(|&entity| is_called(world, entity, name));
        spawned.or_else(|| mirror.named(world, name))
    }

    /// As [`Self::find`], but an object of the document looks among the document's first.
    pub fn find_for(
        &self,
        is_shared: bool,
        world: &World,
        mirror: &Mirror,
        name: &str,
    ) -> Option<Entity> {
        let in_document = is_shared.then(|| mirror.named(world, name)).flatten();
        in_document.or_else(|| self.find(world, mirror, name))
    }

    /// Links it now if it can, so that a later entity of the same name is not taken for its parent.
    pub fn set_parent(&self, world: &mut World, mirror: &Mirror, child: Entity, name: String) {
        let linked = self.find(world, mirror, &name).map(Parent);
        components::set(world, child, linked);
        _ = world.insert_one(child, ParentName { name, linked });
    }

    /// The system that looks again for parents that have gone, as one does until it is undone.
    pub fn link_parents(&self, world: &mut World, mirror: &Mirror) {
        let mut changes = Vec::new();
        for (child, wanted, parent) in &mut world.query::<(Entity, &ParentName, Option<&Parent>)>()
        {
            let holds = |&Parent(parent): &Parent| match world.get::<&Shared>(parent) {
                Ok(shared) => shared.object.name.as_ref() == Some(&wanted.name),
                Err(_) => world.contains(parent),
            };
            if parent != wanted.linked.as_ref() {
                changes.push((child, None));
            } else if !parent.is_some_and(holds)
                && self.find(world, mirror, &wanted.name).map(Parent) != wanted.linked
            {
                changes.push((child, Some(wanted.name.clone())));
            }
        }
        for (child, name) in changes {
            match name {
                Some(name) => self.set_parent(world, mirror, child, name),
                None => _ = world.remove_one::<ParentName>(child),
            }
        }
    }
}

fn is_called(world: &World, entity: Entity, name: &str) -> bool {
    world.get::<&Name>(entity).is_ok_and(|own| own.0 == name)
}

/// The end of a message about a name that no entity has.
pub(super) fn suggest(world: &World, name: &str) -> String {
    let mut all: Vec<_> = world.query::<&Name>().iter().map(|name| name.0.clone()).collect();
    all.extend(world.query::<&Shared>().iter().filter_map(|shared| shared.object.name.clone()));
    crate::parameter::suggest(name, all.iter().map(String::as_str))
}
