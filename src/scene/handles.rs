//! The systems that find where each object can be grabbed.

use super::components::{Hidden, Placed, Shared};
use super::sliders::Rails;
use super::surfaces::Surface;
use crate::document::{Id, Shape};
use crate::geometry::{Bounds, Handle, Transform};
use crate::parameter::{Limits, Parameters};
use glam::Affine3A;
use hecs::World;

/// A handle or a slider's knob, in world space.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Grip {
    /// Its object.
    pub id: Id,
    /// Its parameter, place and track.
    pub handle: Handle,
    /// The values that dragging it can reach.
    pub limits: Limits,
}

/// An object's handles. They show its base values, so an animation never pulls one from a hand.
#[derive(Default)]
pub(super) struct Handles {
    in_object: Vec<(Handle, Limits)>,
    in_parent: Vec<(Handle, Limits)>,
    /// Whether they were placed with the shape known, which for a model takes a while.
    settled: bool,
}

pub(super) fn refresh(world: &mut World) {
    for (shared, surface, handles, rails) in
        world.query_mut::<(&Shared, &Surface, &mut Handles, &mut Rails)>()
    {
        let object = &*shared.object;
        if handles.settled || !surface.has_model() && matches!(object.shape, Shape::Model(_)) {
            continue;
        }
        let rest: Bounds = surface.rest_bounds();
        let limited = |handle: Handle| {
            let limits = object.get(&handle.param).map_or(Limits::ANY, |entry| entry.limits);
            (handle, limits)
        };
        handles.in_object = object.grabbable(rest).into_iter().map(limited).collect();
        handles.in_parent = rails.lay_out(object, rest, surface.duration(&object.play));
        if matches!(object.shape, Shape::Empty)
            && (object.movable || object.handles)
            && !object.driven().covers(&"position".into())
        {
            handles.in_parent.push(limited(Handle::point("position", object.transform.position)));
        }
        handles.settled = true;
    }
}

pub(super) fn world_from_parent(placed: &Placed, transform: &Transform) -> Affine3A {
    placed.0 * transform.matrix().inverse()
}

pub(super) fn gather(world: &World, grips: &mut Vec<Grip>) {
    for (shared, placed, transform, handles) in
        &mut world.query::<(&Shared, &Placed, &Transform, &Handles)>().without::<&Hidden>()
    {
        let spaces = [
            (&handles.in_object, placed.0),
            (&handles.in_parent, world_from_parent(placed, transform)),
        ];
        for (handles, world_from_space) in spaces {
            let placed = handles.iter().map(|(handle, limits)| Grip {
                id: shared.id,
                handle: handle.clone().transformed(&world_from_space),
                limits: *limits,
            });
            grips.extend(placed.filter(|grip| grip.handle.position.is_finite()));
        }
    }
}
