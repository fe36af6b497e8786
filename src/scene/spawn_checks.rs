//! Tells a program what is wrong with the objects that it spawns, and where it spawned them.

use super::Scene;
use super::names;
use crate::document::Object;
use crate::parameter::{Parameters, suggest};
use hecs::Entity;
use std::panic::Location;

/// Seconds for which a name may be unknown, as its object may be on its way from the room.
const PATIENCE: f64 = 2.0;

/// A name that a spawned object links to, and that nothing has had yet.
pub(super) struct Awaited {
    entity: Entity,
    name: String,
    key: &'static str,
    place: &'static Location<'static>,
    /// The time of the first update that missed it.
    since: Option<f64>,
}

impl Scene {
    #[track_caller]
    pub(super) fn check_settings(&mut self, object: &Object) {
        let place = Location::caller();
        if let Err(invalid) = object.validate() {
            self.mistakes.report(place, "spawn", format_args!("in the spawned object, {invalid}"));
        }
    }

    #[track_caller]
    pub(super) fn await_links(&mut self, entity: Entity, object: &Object) {
        let place = Location::caller();
        let parent = object.parent.as_deref().map(|name| ("parent", name));
        for (key, name) in parent.into_iter().chain(object.followed().map(|name| ("follow", name)))
        {
            if self.named(name).is_none() {
                self.awaited.push(Awaited { entity, name: name.into(), key, place, since: None });
            }
        }
    }

    /// Reports the names that have stayed unknown, or all unknown ones if no more frames will come.
    pub(super) fn check_awaited(&mut self, is_final: bool) {
        let Self { world, names, mirror, mistakes, time, awaited, .. } = self;
        awaited.retain_mut(|Awaited { entity, name, key, place, since }| {
            if !world.contains(*entity) || names.find(world, mirror, name).is_some() {
                return false;
            }
            if !is_final && (*time - *since.get_or_insert(*time)).abs() < PATIENCE {
                return true;
            }
            // It is worked out only if it is logged, since a crowd may share one mistake.
            let problem = std::fmt::from_fn(|f| {
                let hint = suggest(name, names::all(world).iter().map(String::as_str));
                let name = name.escape_debug();
                write!(
                    f,
                    "the spawned object's `{key}` is `{name}`, but nothing has that name; {hint}"
                )
            });
            mistakes.report(*place, key, problem);
            false
        });
    }
}
