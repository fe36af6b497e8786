//! The edits that give an object a parent, or a point something to follow, with no jump.

use super::{Document, Edit, Id, Object, Shape, each_follower};
use crate::geometry::{Point, Transform};
use crate::parameter::Param;
use glam::{Affine3A, Vec3};
use std::sync::Arc;

impl Document {
    /// An object with each point that follows where it has come to lie, before any animation.
    pub(crate) fn with_points_placed(&self, id: Id) -> Option<Object> {
        let mut object = Object::clone(self.get(id)?);
        let object_from_world = self.world_from(id).inverse();
        each_follower(&mut object.shape, &mut object.deform, |mut follower| {
            if let Some(target) = follower.point.follow.take().and_then(|it| self.named(&it)) {
                follower.resolve(object_from_world * self.world_from(target));
            }
        });
        Some(object)
    }

    /// Gives an object another parent, or none, and leaves it and its sliders where they are.
    /// Under a parent that is stretched along other axes than its own, it loses the shear.
    pub(crate) fn edits_to_reparent(&self, id: Id, parent: Option<Id>) -> Option<Vec<Edit>> {
        let (mut object, mut edits) = (Object::clone(self.get(id)?), Vec::new());
        let former = object.parent.as_deref().and_then(|name| self.named(name));
        if former == parent {
            return Some(edits);
        }
        let space = |of: Option<Id>| of.map_or(Affine3A::IDENTITY, |id| self.world_from(id));
        let new_from_old = space(parent).inverse() * space(former);
        object.parent = match parent {
            Some(parent) => Some(self.name_for(parent, &mut edits)?),
            None => None,
        };
        object.transform = match new_from_old.matrix3 == Affine3A::IDENTITY.matrix3 {
            true => {
                object.transform.position(new_from_old.transform_point3(object.transform.position))
            }
            false => Transform::from_matrix(&(new_from_old * object.transform.matrix())),
        }
        .tidied();
        for place in object.sliders.0.iter_mut().filter_map(|it| it.position.as_mut()) {
            *place = new_from_old.transform_point3(*place);
        }
        edits.push(Edit::Replace { id, object: Arc::new(object) });
        Some(edits)
    }

    /// Puts a point at an object's origin, or a direction along its y. With no object, fixes it
    /// where it is. Both points of a corner go together.
    pub(crate) fn edits_to_follow(
        &self,
        id: Id,
        param: &Param,
        target: Option<Id>,
    ) -> Option<Vec<Edit>> {
        let (mut object, mut edits) = (Object::clone(self.get(id)?), Vec::new());
        let point = match target {
            Some(target) => {
                let is_direction = param.as_str().ends_with("_direction");
                let offset = if is_direction { Vec3::Y } else { Vec3::ZERO };
                Point::following(&self.name_for(target, &mut edits)?, offset)
            }
            None => self.with_points_placed(id)?.point_mut(param)?.clone(),
        };
        let twins = self.curve_with(id, param).map(|(curve, index)| curve.twin_params(index));
        for param in twins.unwrap_or_else(|| vec![param.clone()]) {
            object.point_mut(&param)?.clone_from(&point);
        }
        edits.push(Edit::Replace { id, object: Arc::new(object) });
        Some(edits)
    }

    /// An object's name. If it has none, an edit that names it after its shape is added.
    fn name_for(&self, id: Id, edits: &mut Vec<Edit>) -> Option<String> {
        let object = self.get(id)?;
        object.name.clone().or_else(|| {
            let stem = Some(object.shape.key()).filter(|key| !key.is_empty()).unwrap_or("group");
            let name = self.free_name(stem, |_| true);
            let mut named = Object::clone(object);
            named.keep_caption();
            named.name = Some(name.clone());
            edits.push(Edit::Replace { id, object: Arc::new(named) });
            Some(name)
        })
    }

    /// This name if no object has it and `allows` does, or else the same with the next number.
    pub(crate) fn free_name(&self, name: &str, allows: impl Fn(&str) -> bool) -> String {
        /// In characters, which leaves room for a number.
        const LONGEST_STEM: usize = 190;
        let numbered = name.rsplit_once(' ').filter(|(_, last)| last.parse::<u32>().is_ok());
        let stem = numbered.map_or(name, |(stem, _)| stem).chars().take(LONGEST_STEM);
        let stem: String = stem.collect();
        let mut names = std::iter::once(name.into()).chain((2..).map(|it| format!("{stem} {it}")));
        names.find(|it: &String| self.named(it).is_none() && allows(it)).unwrap_or_default()
    }
}

impl Object {
    /// The point or direction with this full name, of those that can follow an object.
    fn point_mut(&mut self, param: &Param) -> Option<&mut Point> {
        let keys: Vec<_> = param.keys().collect();
        let (path, keys) = match (&keys[..], &mut self.shape) {
            (["limb", "target"], Shape::Limb(limb)) => return Some(&mut limb.target),
            (["limb", "pole"], Shape::Limb(limb)) => return Some(&mut limb.pole),
            (["deform", index, _, inside @ ..], _) => {
                (self.deform.get_mut(index.parse::<usize>().ok()?)?.path_mut()?, inside)
            }
            ([_, inside @ ..], shape) => (shape.path_mut()?, inside),
            _ => return None,
        };
        match keys {
            ["start_direction"] => Some(path.start_direction.get_or_insert(Vec3::Y.into())),
            ["end_direction"] => Some(path.end_direction.get_or_insert(Vec3::Y.into())),
            [kind, index] if *kind == path.kind.word() => {
                path.points.get_mut(index.parse::<usize>().ok()?)
            }
            _ => None,
        }
    }
}
