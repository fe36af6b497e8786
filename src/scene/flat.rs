//! Finds what has no surface to pick: labels, widgets and panels.

use super::components::{Hidden, Placed};
use super::labels::billboard;
use super::surfaces::Surface;
use super::widgets::is_panel;
use super::{EntityHit, Ray, Scene};
use crate::document::{Facing, Shape};
use glam::{Affine3A, Vec2, Vec3};
use hecs::Entity;

impl Scene {
    /// The nearest label, widget or panel along a ray.
    pub(crate) fn pick_flat(&self, ray: Ray, wanted: impl Fn(Entity) -> bool) -> Option<EntityHit> {
        self.nearest_flat(ray.origin, wanted, |place, half| {
            let normal = place.matrix3.x_axis.cross(place.matrix3.y_axis).into();
            let point = ray.at(ray.to_plane(place.translation.into(), normal)?);
            let local = place.inverse().transform_point3(point).truncate();
            local.abs().cmple(half).all().then_some(point)
        })
    }

    /// The nearest label, widget or panel within `reach` of a point.
    pub(crate) fn touch_flat(
        &self,
        from: Vec3,
        reach: f32,
        wanted: impl Fn(Entity) -> bool,
    ) -> Option<EntityHit> {
        self.nearest_flat(from, wanted, |place, half| {
            let local = place.inverse().transform_point3(from).truncate().max(-half).min(half);
            Some(place.transform_point3(local.extend(0.0))).filter(|it| it.distance(from) <= reach)
        })
    }

    /// `find` is given each rectangle's map into the world, and half its size.
    fn nearest_flat(
        &self,
        viewer: Vec3,
        wanted: impl Fn(Entity) -> bool,
        find: impl Fn(Affine3A, Vec2) -> Option<Vec3>,
    ) -> Option<EntityHit> {
        let mut best = None::<(EntityHit, f32)>;
        let mut offer = |entity, place, size: Vec2| {
            let Some(point) = find(place, size / 2.0).filter(|_| wanted(entity)) else { return };
            let distance = point.distance(viewer);
            // A row lies in the plane of its panel, and comes before it.
            let rank = distance + if is_panel(&self.world, entity) { 0.003 } else { 0.0 };
            if best.is_none_or(|(_, known)| rank < known) {
                best = Some((EntityHit { entity, point, distance }, rank));
            }
        };
        self.each_face(&mut offer);
        // Every label keeps a surface, which spares a walk through the plain shapes.
        let mut labels =
            self.world.query::<(Entity, &Placed, &Shape, &Surface)>().without::<&Hidden>();
        for (entity, &Placed(placed), shape, surface) in &mut labels {
            let Shape::Label(label) = shape else { continue };
            let (middle, half) = surface.measured.plate(label);
            let place =
                if label.facing == Facing::Viewer { facing(placed, viewer) } else { placed };
            offer(entity, place * Affine3A::from_translation(middle.extend(0.0)), 2.0 * half);
        }
        best.map(|(hit, _)| hit)
    }
}

fn facing(placed: Affine3A, viewer: Vec3) -> Affine3A {
    let (scale, _, middle) = placed.to_scale_rotation_translation();
    let turn = billboard((viewer - middle).normalize_or(Vec3::Z));
    Affine3A::from_scale_rotation_translation(scale.abs(), turn, middle)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_picked_on_the_side_of_its_origin_that_its_anchor_gives() {
        for keys in ["align = 'left'", "markup = true"] {
            let text = format!(
                "[[object]]\nlabel = {{ text = 'a', width = 1, anchor = 'top_left', {keys} }}"
            );
            let scene = Scene::at(&crate::files::parse(&text, "test", ".").unwrap(), 0.0);
            let hits = |(x, y)| {
                scene
                    .pick_flat(Ray { origin: Vec3::new(x, y, 1.0), direction: Vec3::NEG_Z }, |_| {
                        true
                    })
                    .is_some()
            };
            assert_eq!([(0.01, -0.01), (0.99, -0.06)].map(hits), [true; 2]);
            assert_eq!(
                [(-0.04, -0.01), (0.01, 0.02), (1.04, -0.01), (0.5, -0.09)].map(hits),
                [false; 4]
            );
        }
    }
}
