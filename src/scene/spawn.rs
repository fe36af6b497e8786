//! Spawns a program's own objects, and tells it what is wrong with them and where.

use super::{MeshMaterial, Placed, Scene, components, names, widgets};
use crate::document::{Object, Shape};
use crate::parameter::Parameters;
use hecs::{Entity, World};
use std::panic::Location;

/// Seconds for which a name may be unknown, as its object may be on its way from the room.
const NAME_TIMEOUT: f64 = 2.0;

/// A name that a spawned object links to, and that nothing has had yet.
pub(super) struct Awaited {
    entity: Entity,
    name: String,
    key: &'static str,
    place: &'static Location<'static>,
    /// The time of the first update that missed it.
    since: Option<f64>,
}

/// Whether a link under this key can lead to an entity.
fn suits(world: &World, entity: Entity, key: &str) -> bool {
    key != "pattern" || world.get::<&Shape>(entity).is_ok_and(|shape| shape.pattern().is_some())
}

impl Scene {
    /// Adds an object that only this process sees. Any of its components may change in any frame.
    ///
    /// Its parent, and what its points follow, may be spawned or be the document's. Its model and
    /// images load in the background, from paths that start at the current folder, given the `render`
    /// feature. It has no handles or sliders, since those edit the document.
    ///
    /// A setting that a scene file would refuse is logged, once for each line that spawns one. So is
    /// a name that it links to, if nothing has that name within two seconds.
    #[track_caller]
    pub fn spawn(&mut self, object: impl Into<Object>) -> Entity {
        let mut object: Object = object.into();
        let entity = self.world_mut().reserve_entity();
        self.check_settings(&object);
        self.await_links(entity, &object);
        let mut material = MeshMaterial::from(std::mem::take(&mut object.material));
        self.materials.resolve(&mut material, &mut self.assets);
        *self.unsettled.get_mut() |= !material.is_resolved() || object.shape.generated().is_none();
        _ = self.world.insert(entity, (material, Placed::default()));
        components::describe(&mut self.world, entity, &object);
        if let Some(name) = object.parent {
            if object.shape.generated().is_none() {
                self.rows_spawned += 1;
                _ = self.world.insert_one(entity, widgets::Serial(self.rows_spawned));
            }
            self.names.set_parent(&mut self.world, &self.mirror, entity, name);
        }
        if let Some(name) = object.name {
            self.names.give(&mut self.world, entity, name);
        }
        entity
    }

    #[track_caller]
    fn check_settings(&mut self, object: &Object) {
        let place = Location::caller();
        if let Err(invalid) = object.validate() {
            self.mistakes.report(place, "spawn", format_args!("in the spawned object, {invalid}"));
        } else if object.has_formulas() {
            let problem = "a spawned object has no formulas or fields; add it to the room instead";
            self.mistakes.report(place, "spawn", problem);
        }
    }

    #[track_caller]
    fn await_links(&mut self, entity: Entity, object: &Object) {
        let place = Location::caller();
        let parent = object.parent.as_deref().map(|name| ("parent", name));
        let followed = object.followed().map(|name| ("follow", name));
        let patterns = object.pattern_links().map(|name| ("pattern", name));
        for (key, name) in parent.into_iter().chain(followed).chain(patterns) {
            if !self.named(name).is_some_and(|found| suits(&self.world, found, key)) {
                self.awaited.push(Awaited { entity, name: name.into(), key, place, since: None });
            }
        }
    }

    /// Reports the names that have stayed unknown, or all unknown ones if no more frames will come.
    pub(super) fn check_awaited(&mut self, is_final: bool) {
        let Self { world, names, mirror, mistakes, time, awaited, .. } = self;
        awaited.retain_mut(|Awaited { entity, name, key, place, since }| {
            let found = names.find(world, mirror, name);
            if !world.contains(*entity) || found.is_some_and(|found| suits(world, found, key)) {
                return false;
            }
            if !is_final && (*time - *since.get_or_insert(*time)).abs() < NAME_TIMEOUT {
                return true;
            }
            // It is worked out only if it is logged, since a crowd may share one mistake.
            let problem = std::fmt::from_fn(|f| {
                let hint = names::suggest(world, name);
                let name = name.escape_debug();
                write!(f, "the spawned object's `{key}` is `{name}`, but ")?;
                match found {
                    Some(_) => write!(f, "that object is not a pattern"),
                    None => write!(f, "nothing has that name; {hint}"),
                }
            });
            mistakes.report(*place, *key, problem);
            false
        });
    }
}
