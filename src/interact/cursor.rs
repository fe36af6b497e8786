//! A 3D cursor: the pose, ray and buttons of one hand or pointer, whatever its device.

use super::editing::{Gizmo, GizmoPart, Insertion};
use crate::avatar::{Pose, Side};
use crate::document::{Id, Object};
use crate::geometry::Track;
use crate::scene::{EntityHit, Grip, Knobs, Ray, Scene, Shared};
use glam::{Vec2, Vec3};
use hecs::Entity;
use std::cmp::Ordering;

/// A squeeze takes the nearest handle within this many metres of the grip.
pub(super) const GRAB_RADIUS: f32 = 0.08;
const TOUCH_RADIUS: f32 = 0.06;
/// A hand is over a surface that is this near, whatever it points at.
const OVER_RADIUS: f32 = 0.03;
/// A ray that meets nothing ends level with a handle that is within this many radians of it.
const BESIDE: f32 = 0.35;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor {
    /// A pointer counts as the right hand.
    pub side: Side,
    /// A hand's grip. A pointer has none.
    pub grip: Option<Pose>,
    /// The pose that the ray is fixed to: a hand's aim, or a desk's eye.
    pub aim: Pose,
    pub ray: Ray,
    /// Grabs what is near, or else what the ray points at.
    pub squeeze: bool,
    /// Uses the tool.
    pub trigger: bool,
    /// Whether one button is both, as on a mouse or a bare hand. The tool then comes before what is
    /// far, or nothing could be drawn in front of a handle.
    pub one_button: bool,
    /// Moves what is held from afar away, in wheel notches.
    pub push: f32,
    /// Whether a pointer turns what it carries.
    pub turning: bool,
    /// Whether it is a mouse. A hand shakes, and a finger hides what it touches.
    pub precise: bool,
    /// What presses a widget by touch. A pointer has none.
    pub fingertip: Option<Vec3>,
    /// A or X, B or Y, and the stick pressed in.
    pub others: [bool; 3],
    pub stick: Vec2,
}

/// What a grab would take.
#[derive(Clone, Debug)]
pub(super) struct Target {
    pub what: Grabbable,
    pub point: Vec3,
    pub near: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Grabbable {
    Grip(Grip),
    Object(Id),
    Gizmo(Gizmo, GizmoPart),
    Insertion(Insertion),
}

/// How near a cursor is to something small.
#[derive(Clone, Copy, Debug)]
pub(super) struct Nearness {
    /// Whether the hand is at it, and not only the ray.
    pub is_in_hand: bool,
    /// From 0, right on it, to 1 where it is only just in reach.
    pub miss: f32,
}

impl Nearness {
    /// The nearer is the less.
    pub fn order(&self, other: &Self) -> Ordering {
        other.is_in_hand.cmp(&self.is_in_hand).then(self.miss.total_cmp(&other.miss))
    }
}

impl Target {
    /// The object of a handle, or the object itself. A mark of the Edit tool has none.
    pub fn id(&self) -> Option<Id> {
        match &self.what {
            Grabbable::Grip(grip) => Some(grip.id),
            Grabbable::Object(id) => Some(*id),
            Grabbable::Gizmo(..) | Grabbable::Insertion(_) => None,
        }
    }

    /// What a drag slides it along.
    pub fn track(&self) -> Option<Track> {
        match &self.what {
            Grabbable::Grip(grip) => Some(grip.handle.track),
            Grabbable::Insertion(insertion) => Some(insertion.handle.track),
            Grabbable::Gizmo(gizmo, part) => gizmo.track(*part).filter(|_| !self.near),
            Grabbable::Object(_) => None,
        }
    }

    pub fn is_same(&self, other: &Target) -> bool {
        match (&self.what, &other.what) {
            (Grabbable::Grip(a), Grabbable::Grip(b)) => {
                (a.id, &a.handle.param) == (b.id, &b.handle.param)
            }
            (Grabbable::Object(a), Grabbable::Object(b)) => a == b,
            (Grabbable::Gizmo(_, a), Grabbable::Gizmo(_, b)) => a == b,
            (Grabbable::Insertion(a), Grabbable::Insertion(b)) => a.is_same(b),
            _ => false,
        }
    }
}

impl Cursor {
    /// What the hand is at: a handle before an object, and near before far.
    pub fn target(&self, scene: &Scene, afar: bool) -> Option<Target> {
        let movable = |object: &Object| object.movable;
        let movable_id = |entity: Entity| {
            let shared = scene.world().get::<&Shared>(entity).ok()?;
            shared.object.movable.then_some(shared.id)
        };
        let is_movable = |entity| movable_id(entity).is_some();
        let of_grip = |near| {
            move |grip: &Grip| Target {
                point: grip.handle.position,
                what: Grabbable::Grip(grip.clone()),
                near,
            }
        };
        let near = self.grip.and_then(|Pose { position, .. }| {
            let gap = |grip: &Grip| grip.handle.position.distance(position) / GRAB_RADIUS;
            closest(scene, gap).map(of_grip(true)).or_else(|| {
                let flat =
                    || movable_id(scene.touch_flat(position, TOUCH_RADIUS, is_movable)?.entity);
                let id =
                    scene.touch(position, TOUCH_RADIUS, movable).map(|hit| hit.id).or_else(flat)?;
                Some(Target { what: Grabbable::Object(id), point: position, near: true })
            })
        });
        if near.is_some() || !afar {
            return near;
        }
        let miss = |grip: &Grip| self.ray_miss(grip.handle.position);
        closest(scene, miss).map(of_grip(false)).or_else(|| {
            let solid = scene.pick(self.ray, movable).map(|hit| (hit.id, hit.distance));
            let flat = scene.pick_flat(self.ray, is_movable);
            let flat = flat.and_then(|hit| Some((movable_id(hit.entity)?, hit.distance)));
            let (id, distance) =
                solid.into_iter().chain(flat).min_by(|a, b| a.1.total_cmp(&b.1))?;
            Some(Target { what: Grabbable::Object(id), point: self.ray.at(distance), near: false })
        })
    }

    /// How far its ray passes from something of a handle's size, where 1 is the most that takes it.
    fn ray_miss(&self, point: Vec3) -> f32 {
        let slack = if self.precise { 2.2 } else { 4.0 };
        let along = (point - self.ray.origin).dot(self.ray.direction).max(0.0);
        self.ray.at(along).distance(point) / (slack * Knobs::radius(along))
    }

    /// How near it is to something of a handle's size, if it could take that.
    pub fn nearness(&self, point: Vec3) -> Option<Nearness> {
        let gap = self.grip.map(|grip| grip.position.distance(point) / GRAB_RADIUS);
        let in_hand = gap.filter(|gap| *gap <= 1.0);
        let miss = in_hand.unwrap_or_else(|| self.ray_miss(point));
        (miss <= 1.0).then_some(Nearness { is_in_hand: in_hand.is_some(), miss })
    }

    /// Its grip, if that is near enough to a point of a surface to hold it.
    pub fn touching(&self, point: Vec3) -> Option<Vec3> {
        self.grip.map(|grip| grip.position).filter(|it| it.distance(point) <= TOUCH_RADIUS)
    }

    /// Whatever the hand touches, or else points at.
    pub fn over(&self, scene: &Scene) -> Option<EntityHit> {
        let touched = self.grip.and_then(|Pose { position, .. }| {
            let flat = scene.touch_flat(self.fingertip.unwrap_or(position), OVER_RADIUS, |_| true);
            flat.or_else(|| scene.touch_entity(position, OVER_RADIUS, |_| true))
        });
        touched.or_else(|| self.along_ray(scene))
    }

    /// The nearest entity of any kind along the ray.
    pub fn along_ray(&self, scene: &Scene) -> Option<EntityHit> {
        let hits = [scene.pick_entity(self.ray, |_| true), scene.pick_flat(self.ray, |_| true)];
        hits.into_iter().flatten().min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// What the ray points at: a surface, a label, the air beside a handle, the floor, or thin air.
    pub fn spot(&self, scene: &Scene) -> Vec3 {
        let floor = || self.ray.to_plane(Vec3::ZERO, Vec3::Y).filter(|distance| *distance < 20.0);
        let hit = self.along_ray(scene).map(|hit| hit.distance);
        // Far behind a thin curve that it just misses, the spot would mislead other seats.
        let offset = |grip: &Grip| grip.handle.position - self.ray.origin;
        let beside = || closest(scene, |it| offset(it).angle_between(self.ray.direction) / BESIDE);
        let hit = hit.or_else(|| Some(offset(beside()?).dot(self.ray.direction)));
        self.ray.at(hit.or_else(floor).unwrap_or(5.0))
    }
}

/// The handle with the least score, if that is at most 1.
fn closest(scene: &Scene, score: impl Fn(&Grip) -> f32) -> Option<&Grip> {
    let scored = scene.grips().iter().map(|grip| (score(grip), grip));
    scored
        .filter(|(score, _)| *score <= 1.0)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, grip)| grip)
}
