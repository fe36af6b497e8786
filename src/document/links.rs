//! References between objects: parents, points that follow, named patterns and formulas.

use super::{Document, Id, Object, Shape, formula::Present};
use crate::geometry::{Deformer, Path, Point, Transform};
use crate::parameter::{Invalid, Param, Parameters, suggest};
use glam::Affine3A;
use std::{collections::HashMap, sync::Arc};

/// A point that follows an object, and the space that its own path is in.
pub(crate) struct Follower<'a> {
    pub point: &'a mut Point,
    object_from_path: Affine3A,
    is_direction: bool,
}

impl Follower<'_> {
    /// Turns the point's offset into a place on its own path.
    pub fn resolve(&mut self, object_from_followed: Affine3A) {
        let map = self.object_from_path.inverse() * object_from_followed;
        let at = match self.is_direction {
            true => map.transform_vector3(self.point.at),
            false => map.transform_point3(self.point.at),
        };
        if at.is_finite() {
            self.point.at = at.map(|part| part.clamp(-1e6, 1e6));
        }
    }
}

/// Whether [`each_follower`] would visit any point.
#[cfg(feature = "scene")]
#[inline]
pub(crate) fn has_follower(shape: &Shape, stack: &[Deformer]) -> bool {
    let follows = |point: &Point| point.follow.is_some();
    let in_path = |path: &Path| path.points().iter().any(follows) || path.directions().any(follows);
    let in_shape = match shape {
        Shape::Limb(limb) => follows(&limb.target) || follows(&limb.pole),
        _ => shape.path().is_some_and(in_path),
    };
    in_shape || stack.iter().filter_map(Deformer::path).any(in_path)
}

/// Visits each point of a shape and its stack that follows an object, always in the same order.
pub(crate) fn each_follower(
    shape: &mut Shape,
    stack: &mut [Deformer],
    mut visit: impl FnMut(Follower<'_>),
) {
    let mut offer = |point: &mut Point, object_from_path, is_direction| {
        if point.follow.is_some() {
            visit(Follower { point, object_from_path, is_direction });
        }
    };
    if let Shape::Limb(limb) = shape {
        offer(&mut limb.target, Affine3A::IDENTITY, false);
        offer(&mut limb.pole, Affine3A::IDENTITY, false);
    }
    let mut offer_path = |path: Option<&mut Path>, space| {
        let Some(path) = path else { return };
        path.points_mut().iter_mut().for_each(|point| offer(point, space, false));
        path.directions_mut().for_each(|point| offer(point, space, true));
    };
    offer_path(shape.path_mut(), Affine3A::IDENTITY);
    for deformer in stack {
        let space = deformer.space.matrix();
        offer_path(deformer.path_mut(), space);
    }
}

#[derive(Clone, Copy)]
enum LinkKind {
    Parent,
    Follow,
}

impl LinkKind {
    fn names(self, object: &Object) -> Vec<&str> {
        match self {
            LinkKind::Parent => object.parent.as_deref().into_iter().collect(),
            LinkKind::Follow => object.followed().collect(),
        }
    }

    /// The key under which `object` makes this link to `name`.
    fn param(self, object: &Object, name: &str) -> Param {
        let in_path = |path: &Path| {
            let index = path.points().iter().position(|p| p.follow.as_deref() == Some(name))?;
            Some(Param::from(path.kind.word()).join(index))
        };
        let in_shape =
            || Some(Param::from(object.shape.key()).join(in_path(object.shape.path()?)?));
        let in_stack = |(index, deformer): (usize, &Deformer)| {
            let key = deformer.kind.key();
            Some(Param::from(format!("deform.{index}.{key}")).join(in_path(deformer.path()?)?))
        };
        match self {
            LinkKind::Parent => "parent".into(),
            LinkKind::Follow => in_shape()
                .or_else(|| object.deform.iter().enumerate().find_map(in_stack))
                .unwrap_or_else(|| object.shape.key().into()),
        }
    }
}

impl Object {
    /// The names of its parent, of what it follows, of its patterns and of what its formulas read.
    pub(super) fn links(&self) -> impl Iterator<Item = &str> {
        let placing = self.parent.as_deref().into_iter().chain(self.followed());
        placing.chain(self.pattern_links()).chain(self.formula_links())
    }

    /// Makes each of its links to one name a link to another.
    pub(crate) fn rename_link(&mut self, from: &str, to: &str) {
        each_follower(&mut self.shape, &mut self.deform, |follower| {
            if follower.point.follow.as_deref() == Some(from) {
                follower.point.follow = Some(to.into());
            }
        });
        self.rename_pattern(from, to);
        self.rename_in_formulas(from, to);
        if self.parent.as_deref() == Some(from) {
            self.parent = Some(to.into());
        }
    }

    /// Makes each link to one of these names a link to the name that it maps to.
    pub(crate) fn rename_links_by(&mut self, names: &HashMap<String, String>) {
        let links = self.links().filter_map(|link| names.get_key_value(link));
        let links: HashMap<_, _> = links.collect();
        // By way of names that no object can have, since one's new name may be another's old one.
        let interim = |number: usize| format!("\0{number}");
        links.keys().enumerate().for_each(|(at, from)| self.rename_link(from, &interim(at)));
        links.values().enumerate().for_each(|(at, to)| self.rename_link(&interim(at), to));
    }
}

impl Document {
    /// Checks that every link reached from these places leads to an object, and never in a circle.
    pub(super) fn check_links(
        &self,
        places: impl Iterator<Item = usize> + Clone,
    ) -> Result<(), (usize, Invalid)> {
        for link in [LinkKind::Parent, LinkKind::Follow] {
            let mut finished = HashMap::new();
            places.clone().try_for_each(|start| self.walk(link, start, &mut finished))?;
        }
        places.into_iter().try_for_each(|place| {
            self.check_pattern_links(&self.objects[place].1).map_err(|invalid| (place, invalid))
        })
    }

    /// Depth first, with a list for a stack, because a chain may be as long as the scene.
    fn walk(
        &self,
        link: LinkKind,
        start: usize,
        finished: &mut HashMap<usize, bool>,
    ) -> Result<(), (usize, Invalid)> {
        let object = |place: usize| &*self.objects[place].1;
        let mut trail = vec![(start, link.names(object(start)))];
        finished.entry(start).or_insert(false);
        while let Some((place, names)) = trail.last_mut() {
            let place = *place;
            let Some(name) = names.pop() else {
                finished.insert(place, true);
                trail.pop();
                continue;
            };
            let complain =
                |problem| Err((place, Invalid::new(link.param(object(place), name), problem)));
            let shown = name.escape_debug();
            let Some(next) = self.named(name).and_then(|id| self.index.place(id)) else {
                let known = self.objects().filter_map(|(_, other)| other.name.as_deref());
                let hint = suggest(name, known);
                return complain(format!("names `{shown}`, but no object has that name; {hint}"));
            };
            match finished.get(&next) {
                Some(true) => {}
                Some(false) => {
                    let circle = trail.iter().map(|(member, _)| *member).skip_while(|m| *m != next);
                    let names = circle.filter_map(|member| object(member).name.as_deref());
                    let circle: String =
                        names.map(|n| format!("`{}` -> ", n.escape_debug())).collect();
                    return complain(format!("makes a cycle: {circle}`{shown}`; remove one link"));
                }
                None => {
                    finished.insert(next, false);
                    trail.push((next, link.names(object(next))));
                }
            }
        }
        Ok(())
    }

    /// Cuts every link to an object, leaving its children and followers where they are, the
    /// users of its pattern a copy, and formulas the values that they read.
    pub(super) fn detach_from(&mut self, id: Id) {
        let Some(gone) = self.get(id).cloned() else { return };
        let Some(name) = gone.name.as_deref() else { return };
        self.hand_out_pattern(&gone);
        let dependants = self.index.dependants(name);
        let mut present = Present::around(self, id, &dependants);
        present.iter_mut().for_each(|present| present.mend_readers(self, id, None));
        let transform = present.as_ref().and_then(|it| it.transform(id)).unwrap_or(gone.transform);
        for place in dependants {
            let world_from = |id| {
                let driven = present.as_ref().and_then(|it| it.world_from(id));
                driven.unwrap_or_else(|| self.world_from(id))
            };
            let own_from_gone = world_from(self.objects[place].0).inverse() * world_from(id);
            let mut object = Object::clone(&self.objects[place].1);
            each_follower(&mut object.shape, &mut object.deform, |mut follower| {
                if follower.point.follow.as_deref() == Some(name) {
                    follower.resolve(own_from_gone);
                    follower.point.follow = None;
                }
            });
            if object.parent.as_deref() == Some(name) {
                object.parent.clone_from(&gone.parent);
                let same =
                    Transform::from_matrix(&(transform.matrix() * object.transform.matrix()));
                if same.validate().is_ok() {
                    object.transform = same;
                }
            }
            self.swap(place, Arc::new(object));
        }
    }

    /// Makes every link to one name a link to another.
    pub(super) fn rename_links(&mut self, from: &str, to: &str) {
        for place in self.index.dependants(from) {
            let mut object = Object::clone(&self.objects[place].1);
            object.rename_link(from, to);
            self.swap(place, Arc::new(object));
        }
    }
}
