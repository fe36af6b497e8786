//! The handles of an object.

use super::shaders::Role;
use super::{Object, Shape};
use crate::geometry::{Bounds, Handle, Point};

impl Object {
    /// Its handles, in its own space: none unless `handles` is on, and none for what a formula sets.
    ///
    /// `rest` is the box around its undeformed shape, which places some deformers' handles.
    pub fn grabbable(&self, rest: Bounds) -> Vec<Handle> {
        if self.handles { self.all_handles(rest) } else { Vec::new() }
    }

    /// The same, whether or not `handles` is on.
    pub(crate) fn all_handles(&self, rest: Bounds) -> Vec<Handle> {
        let free = |(key, point): (&str, &Point)| {
            point.follow.is_none().then(|| Handle::point(key, point.at))
        };
        let of_shape = match &self.shape {
            Shape::Limb(limb) => [("target", &limb.target), ("pole", &limb.pole)]
                .into_iter()
                .filter_map(free)
                .collect(),
            // A curve takes the shape elsewhere, and would leave handles for its size in mid-air.
            Shape::Cuboid(_)
            | Shape::Sphere(_)
            | Shape::Cylinder(_)
            | Shape::Torus(_)
            | Shape::Plane(_)
                if self.paths().next().is_some() =>
            {
                Vec::new()
            }
            shape => shape.generated().map(|shape| shape.handles()).unwrap_or_default(),
        };
        let of_stack = self.deform.iter().enumerate().flat_map(|(index, deformer)| {
            let handles = deformer.handles(rest).into_iter();
            handles.map(move |handle| handle.inside(index).inside("deform"))
        });
        let of_patterns =
            self.shaders().filter(|used| used.role != Role::Deformer).flat_map(|used| {
                used.shader.handles(false).map(move |handle| handle.inside(used.param()))
            });
        let of_shape = of_shape.into_iter().map(|handle| handle.inside(self.shape.key()));
        let driven = self.driven();
        let (moving, mut handles): (Vec<_>, Vec<_>) = of_shape
            .chain(self.ik_handles())
            .chain(of_stack)
            .chain(of_patterns)
            .partition(|it| driven.overlaps(&it.param));
        for handle in &mut handles {
            // A point that a formula sets is not where it is written.
            handle.tether.take_if(|end| moving.iter().any(|it| it.position == *end));
        }
        handles
    }
}
