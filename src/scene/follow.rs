//! The systems that move each point that follows an object.
//!
//! Such a point is written as an offset from that object. Between updates, its component holds where
//! it has come to lie instead.

use super::components::{Placed, Shared, Stack};
use super::hierarchy::place_of;
use super::mirror::Mirror;
use super::names::Names;
use super::surfaces::{Followed, Surface};
use crate::document::{Shape, each_follower, has_follower};
use hecs::{Satisfies, World};

/// Puts the offsets back, except where a system has written a new one.
pub(super) fn restore(world: &mut World) {
    for (surface, shape, stack) in world.query_mut::<(&mut Surface, &mut Shape, &mut Stack)>() {
        if surface.followed.is_empty() {
            continue;
        }
        let mut before = surface.followed.drain(..);
        each_follower(shape, &mut stack.0, |follower| {
            if let Some(before) = before.next().filter(|it| it.resolved == follower.point.at) {
                follower.point.at = before.offset;
            }
        });
    }
}

pub(super) fn resolve(world: &World, names: &Names, mirror: &Mirror) {
    type Follows<'a> =
        (&'a mut Surface, &'a Placed, &'a mut Shape, &'a mut Stack, Satisfies<&'a Shared>);
    for (surface, placed, shape, stack, is_shared) in &mut world.query::<Follows>() {
        if !has_follower(shape, &stack.0) {
            continue;
        }
        let object_from_world = placed.0.inverse();
        let find = |name: &str| names.find_for(is_shared, world, mirror, name);
        each_follower(shape, &mut stack.0, |mut follower| {
            let offset = follower.point.at;
            let target = follower.point.follow.as_deref().and_then(find);
            if let Some(world_from_target) = target.and_then(|it| place_of(world, it)) {
                follower.resolve(object_from_world * world_from_target);
            }
            surface.followed.push(Followed { offset, resolved: follower.point.at });
        });
    }
}
