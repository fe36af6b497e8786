//! The systems that move things: animation, parents, and points that follow.

use super::components::{Placed, Stack};
use super::surfaces::Surface;
use crate::document::{Animation, Material, Object, Shape, each_follower};
use crate::geometry::Transform;
use crate::parameter::{Entry, Invalid, Key, Limits, Parameters, Value};
use glam::{Affine3A, Vec3};
use hecs::{Entity, World};

/// Each animated number with its base value, and the animations that add up on it.
pub(super) struct Swings(Vec<(Entry, Vec<Animation>)>);

impl Swings {
    pub fn of(object: &Object) -> Self {
        let mut swings: Vec<(Entry, Vec<Animation>)> = Vec::new();
        for animation in &object.animate {
            let Ok(base) = object.find(&animation.parameter) else { continue };
            match swings.iter_mut().find(|(other, _)| other.param == base.param) {
                Some((_, animations)) => animations.push(animation.clone()),
                None => swings.push((base, vec![animation.clone()])),
            }
        }
        Self(swings)
    }
}

/// For each point that follows, in the order of `each_follower`: its offset, and what it follows.
pub(super) struct Follows(Vec<(Vec3, Option<Entity>)>);

impl Follows {
    pub fn of(object: &Object) -> Self {
        let mut offsets = Vec::new();
        each_follower(&mut object.shape.clone(), &mut object.deform.clone(), |follower| {
            offsets.push((follower.point.at, None));
        });
        Self(offsets)
    }

    pub fn aim(&mut self, object: &Object, named: impl Fn(&str) -> Option<Entity>) {
        for ((_, target), name) in self.0.iter_mut().zip(object.followed()) {
            *target = named(name);
        }
    }
}

/// An entity's components under the names that its object's parameters have.
struct Described<'a> {
    shape: &'a mut Shape,
    stack: &'a mut Stack,
    transform: &'a mut Transform,
    material: &'a mut Material,
}

impl Parameters for Described<'_> {
    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>)) {
        self.shape.parts(visit);
        self.transform.parts(visit);
        self.material.parts(visit);
        visit(Key::Name("deform"), &self.stack.0, None);
    }

    fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
        if key == "deform" {
            return Some(&mut self.stack.0);
        }
        self.shape.part_mut(key).or(self.transform.part_mut(key)).or(self.material.part_mut(key))
    }

    fn check(&self) -> Result<(), Invalid> {
        self.transform.check()
    }
}

/// Offsets each animated number from its base. One that would break a rule holds its last value.
pub(super) fn animate(world: &mut World, time: f64) {
    for (follows, shape, stack) in world.query_mut::<(&Follows, &mut Shape, &mut Stack)>() {
        let mut offsets = follows.0.iter();
        each_follower(shape, &mut stack.0, |follower| {
            follower.point.at = offsets.next().map_or(Vec3::ZERO, |(offset, _)| *offset);
        });
    }
    type Animated<'a> =
        (&'a Swings, &'a mut Shape, &'a mut Stack, &'a mut Transform, &'a mut Surface);
    for (swings, shape, stack, transform, surface) in world.query_mut::<Animated>() {
        for (base, animations) in &swings.0 {
            let offset: f32 = animations.iter().map(|animation| animation.offset(time)).sum();
            let value = base.limits.clamp(match base.value {
                Value::Number(number) => Value::Number(number + offset),
                Value::Whole(whole) => {
                    Value::Whole(whole.saturating_add_signed(offset.round() as i32))
                }
                other => other,
            });
            let key = base.param.keys().next().unwrap_or_default();
            if key == "fit" {
                surface.fit = value.number();
            }
            surface.repaint |= surface.material.part_mut(key).is_some();
            surface.reshape |= transform.part_mut(key).is_none();
            let material = &mut *surface.material;
            _ = Described { shape, stack, transform, material }.set(&base.param, value);
        }
    }
}

/// Works out where each entity is in the world.
pub(super) fn place(world: &mut World, lineage: &[(Entity, Entity)]) {
    for (transform, placed) in world.query_mut::<(&Transform, &mut Placed)>() {
        placed.0 = transform.matrix();
    }
    for &(child, parent) in lineage {
        let parent = place_of(world, parent);
        if let (Ok(child), Some(parent)) = (world.query_one_mut::<&mut Placed>(child), parent) {
            child.0 = parent * child.0;
        }
    }
}

/// One at a time, since a view of them all would allocate in every frame.
fn place_of(world: &World, entity: Entity) -> Option<Affine3A> {
    Some(world.get::<&Placed>(entity).ok()?.0)
}

/// Moves each point that follows an object to where that object is.
pub(super) fn follow(world: &mut World) {
    let mut followers = world.query::<(&Follows, &Placed, &mut Shape, &mut Stack, &mut Surface)>();
    for (follows, placed, shape, stack, surface) in &mut followers {
        let object_from_world = placed.0.inverse();
        let mut targets = follows.0.iter().map(|(_, target)| place_of(world, (*target)?));
        each_follower(shape, &mut stack.0, |mut follower| {
            if let Some(followed) = targets.next().flatten() {
                follower.resolve(object_from_world * followed);
            }
        });
        surface.reshape = true;
    }
}
