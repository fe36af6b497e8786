//! The system that offsets animated numbers from their base values.

use super::components::{self, Animations, ModelOptions, Stack};
use super::{MeshMaterial, Posing};
use crate::document::{Animation, Material, Shape};
use crate::geometry::Transform;
use crate::parameter::{Entry, Invalid, Key, Limits, Parameters, Value, descend};
use hecs::World;
use std::mem::{Discriminant, discriminant};

/// One animated number.
struct Channel {
    base: Entry,
    /// What the entity was left with. Any other value there is a system's, and the new base.
    written: Value,
    /// What that replaced.
    before: Value,
    /// They add up.
    animations: Vec<Animation>,
}

/// An entity's animations, bound to its numbers.
#[derive(Default)]
pub(super) struct Channels {
    all: Vec<Channel>,
    in_material: bool,
    /// What they were bound for: the animations, the kind of shape and the depth of the stack.
    animations: Vec<Animation>,
    structure: Option<(Discriminant<Shape>, usize)>,
}

/// An entity's components under the names that its object's parameters have.
pub(super) struct Described<'a> {
    pub shape: &'a mut Shape,
    pub stack: &'a mut Stack,
    pub transform: &'a mut Transform,
    pub model: Option<&'a mut ModelOptions>,
    pub posing: Option<&'a mut Posing>,
    /// A copy, if it is needed.
    pub material: Option<Material>,
}

/// The query for all of those but the material.
pub(super) type Numbers<'a> = (
    &'a mut Shape,
    &'a mut Stack,
    &'a mut Transform,
    Option<&'a mut ModelOptions>,
    Option<&'a mut Posing>,
);

impl Parameters for Described<'_> {
    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>)) {
        self.shape.parts(visit);
        self.transform.parts(visit);
        self.material.iter().for_each(|material| material.parts(visit));
        visit(Key::Name("deform"), &self.stack.0, None);
        if let Some(model) = &self.model {
            visit(Key::Name("fit"), &model.fit, Some(Limits { min: 1e-4, max: 1e4 }));
        }
        if let Some(posing) = &self.posing {
            visit(Key::Name("play"), &posing.play, None);
            visit(Key::Name("ik"), &posing.ik, None);
        }
    }

    fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
        match key {
            "deform" => Some(&mut self.stack.0),
            "fit" => Some(&mut self.model.as_mut()?.fit),
            "play" => Some(&mut self.posing.as_mut()?.play),
            "ik" => Some(&mut self.posing.as_mut()?.ik),
            _ => (self.shape.part_mut(key).or(self.transform.part_mut(key)))
                .or_else(|| self.material.as_mut()?.part_mut(key)),
        }
    }

    fn check(&self) -> Result<(), Invalid> {
        self.transform.check()
    }
}

pub(super) fn animate(world: &mut World, time: f64) {
    components::add_default::<Channels, &Animations>(world);
    type Animated<'a> =
        (&'a mut Channels, Option<&'a Animations>, Numbers<'a>, &'a mut MeshMaterial);
    for (channels, animations, numbers, material) in world.query_mut::<Animated>() {
        let (shape, stack, transform, model, posing) = numbers;
        let animations = animations.map_or(&[][..], |animations| &animations.0);
        let structure = Some((discriminant(shape), stack.0.len()));
        let is_stale = channels.animations != animations || channels.structure != structure;
        let copy = (is_stale || channels.in_material).then(|| material.get());
        let mut described = Described { shape, stack, transform, model, posing, material: copy };
        if is_stale {
            // With no animation, a channel goes back to its base.
            channels.all.iter_mut().for_each(|channel| channel.animations.clear());
            apply(&mut channels.all, &mut described, time);
            *channels = Channels { structure, ..Channels::bind(animations, &mut described) };
        }
        apply(&mut channels.all, &mut described, time);
        described.material.into_iter().for_each(|changed| material.set(changed));
    }
}

impl Channels {
    fn bind(animations: &[Animation], described: &mut Described) -> Self {
        let (mut all, mut in_material) = (Vec::<Channel>::new(), false);
        for animation in animations {
            let Ok(base) = described.find(&animation.parameter) else { continue };
            let key = base.param.keys().next().unwrap_or_default();
            in_material |= described.material.as_mut().is_some_and(|it| it.part_mut(key).is_some());
            match all.iter_mut().find(|other| other.base.param == base.param) {
                Some(channel) => channel.animations.push(animation.clone()),
                None => all.push(Channel {
                    written: base.value,
                    before: base.value,
                    base,
                    animations: vec![animation.clone()],
                }),
            }
        }
        Self { all, in_material, animations: animations.to_vec(), structure: None }
    }
}

/// A value that would break a rule is not taken, so its number holds the last one.
fn apply(channels: &mut [Channel], described: &mut Described, time: f64) {
    // Checking is most of the work, so it is done once unless something is wrong.
    channels.iter_mut().for_each(|channel| channel.advance(described, time));
    if described.validate().is_ok() {
        return;
    }
    channels.iter_mut().rev().for_each(|channel| channel.go_back(described));
    for channel in channels {
        channel.advance(described, time);
        if described.validate().is_err() {
            channel.go_back(described);
        }
    }
}

impl Channel {
    fn advance(&mut self, described: &mut Described, time: f64) {
        let Some(node) = descend(described, &self.base.param) else { return };
        let Some(found) = node.value() else { return };
        if found != self.written {
            self.base.value = found;
        }
        let offset: f32 = self.animations.iter().map(|animation| animation.offset(time)).sum();
        node.assign(self.base.limits.clamp(match self.base.value {
            Value::Number(number) => Value::Number(number + offset),
            Value::Whole(whole) => Value::Whole(whole.saturating_add_signed(offset.round() as i32)),
            other => other,
        }));
        (self.before, self.written) = (found, node.value().unwrap_or(found));
    }

    fn go_back(&mut self, described: &mut Described) {
        _ = descend(described, &self.base.param).map(|node| node.assign(self.before));
        self.written = self.before;
    }
}
