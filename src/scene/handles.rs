//! The systems that find where each object can be grabbed.

use super::components::{Hidden, Placed, Shared, Stack};
use super::surfaces::Surface;
use super::{picking, sliders::Rails};
use crate::document::{Id, Object, Shape};
use crate::geometry::{Bounds, Handle, Transform};
use crate::parameter::{Limits, Param, Parameters};
use glam::{Affine3A, Vec3};
use hecs::{Entity, World};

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
    /// The Bézier controls among the first, by index, whose ends follow an object or a formula.
    steering: Vec<(usize, End)>,
    /// Whether they were placed with the shape known, which for a model takes a while.
    settled: bool,
    /// Whether they are shown although the object has them switched off.
    is_opened: bool,
}

/// The point that a Bézier control steers.
#[derive(Clone, Copy)]
struct End {
    /// Whose path it is on, if not the shape's.
    deformer: Option<usize>,
    control: usize,
}

impl End {
    fn steered_by(param: &Param) -> Option<Self> {
        let (deformer, control) = match param.keys().collect::<Vec<_>>()[..] {
            ["deform", deformer, _, "bezier", control] => (deformer.parse().ok(), control),
            [_, "bezier", control] => (None, control),
            _ => return None,
        };
        Some(Self { deformer, control: control.parse().ok().filter(|it| it % 3 != 0)? })
    }

    /// Where it has come to lie, in the object's space.
    fn place(self, shape: &Shape, Stack(stack): &Stack) -> Option<Vec3> {
        let (path, space) = match self.deformer.map(|index| stack[..].get(index)) {
            Some(deformer) => (deformer?.path()?, deformer?.space.matrix()),
            None => (shape.path()?, Affine3A::IDENTITY),
        };
        Some(space.transform_point3(path.points().get(path.anchor_of(self.control))?.at))
    }
}

/// An object with more is not opened, as they would only hide it.
const MOST_OPENED: usize = 300;
/// Metres. A handle that is further than this from its object's box is joined to its surface.
const TETHER_BEYOND: f32 = 0.02;

/// `opened` shows its handles although they are switched off.
pub(super) fn refresh(world: &mut World, opened: Option<Entity>) {
    if let Some(entity) = opened.filter(|it| !world.satisfies::<&Handles>(*it)) {
        _ = world.insert(entity, (Handles::default(), Rails::default()));
    }
    for (entity, shared, surface, handles, rails) in
        world.query_mut::<(Entity, &Shared, &Surface, &mut Handles, &mut Rails)>()
    {
        let object = &*shared.object;
        let is_opened = opened == Some(entity) && !object.handles;
        handles.settled &= std::mem::replace(&mut handles.is_opened, is_opened) == is_opened;
        if handles.settled || !surface.has_model() && matches!(object.shape, Shape::Model(_)) {
            continue;
        }
        let rest: Bounds = surface.rest_bounds();
        let limited = |handle: Handle| {
            let limits = object.get(&handle.param).map_or(Limits::ANY, |entry| entry.limits);
            (handle, limits)
        };
        let all = is_opened.then(|| object.all_handles(rest)).filter(|it| it.len() <= MOST_OPENED);
        let mut own = all.unwrap_or_else(|| object.grabbable(rest));
        handles.steering = tether(&mut own, object, surface);
        handles.in_object = own.into_iter().map(limited).collect();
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

/// Joins each handle that would float alone to its object. Gives those whose other ends move.
fn tether(handles: &mut [Handle], object: &Object, surface: &Surface) -> Vec<(usize, End)> {
    let (mut steering, around) = (Vec::new(), surface.bounds().map(|it| it.grown(TETHER_BEYOND)));
    for (index, handle) in handles.iter_mut().enumerate().filter(|(_, it)| it.tether.is_none()) {
        let at = handle.position;
        match (End::steered_by(&handle.param), around) {
            (Some(end), _) => steering.push((index, end)),
            // A limb moves by itself, and only its root stays.
            _ if matches!(object.shape, Shape::Limb(_)) => handle.tether = Some(Vec3::ZERO),
            (None, Some(Bounds { min, max })) if at.cmplt(min).any() || at.cmpgt(max).any() => {
                let reach = at.distance(min.midpoint(max)) + min.distance(max);
                handle.tether = picking::nearest_on(surface, at, reach);
            }
            _ => {}
        }
    }
    steering
}

pub(super) fn world_from_parent(placed: &Placed, transform: &Transform) -> Affine3A {
    placed.0 * transform.matrix().inverse()
}

pub(super) fn gather(world: &World, grips: &mut Vec<Grip>) {
    type Handled<'a> = (&'a Shared, &'a Placed, &'a Transform, &'a Handles, &'a Shape, &'a Stack);
    for (shared, placed, transform, handles, shape, stack) in
        &mut world.query::<Handled>().without::<&Hidden>()
    {
        let first = grips.len();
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
            grips.extend(placed);
        }
        for &(index, end) in &handles.steering {
            let end = end.place(shape, stack).map(|it| placed.0.transform_point3(it));
            grips[first + index].handle.tether = end;
        }
    }
    grips.retain(|grip| grip.handle.position.is_finite());
}
