//! Finds the entities that parents and following points name.

use super::components::Parent;
use super::mirror::Mirror;
use hecs::{Entity, World};
use std::collections::HashMap;

/// What a spawned entity is called.
struct Name(String);

/// The name of a spawned entity's parent, until one of that name is there.
pub(super) struct AwaitedParent(pub String);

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

    /// The system that turns the names of parents into entities.
    pub fn link_parents(&self, world: &mut World, mirror: &Mirror) {
        let found = |(child, AwaitedParent(name)): (Entity, &AwaitedParent)| {
            Some((child, Parent(self.find(world, mirror, name)?)))
        };
        let links: Vec<_> =
            world.query::<(Entity, &AwaitedParent)>().iter().filter_map(found).collect();
        for (child, parent) in links {
            _ = world.exchange_one::<AwaitedParent, _>(child, parent);
        }
    }
}

fn is_called(world: &World, entity: Entity, name: &str) -> bool {
    world.get::<&Name>(entity).is_ok_and(|own| own.0 == name)
}
