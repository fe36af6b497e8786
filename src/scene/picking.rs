//! Finds deformed surfaces along a ray or near a point.

use super::components::{Placed, Shared};
use super::surfaces::Surface;
use crate::document::{Id, Object};
use glam::Vec3;
use hecs::World;

/// A half line in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Unit length.
    pub direction: Vec3,
}

impl Ray {
    /// The point at a distance along it.
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + distance * self.direction
    }

    /// The distance along it to a plane, if it meets the plane.
    pub fn to_plane(self, point: Vec3, normal: Vec3) -> Option<f32> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance.is_finite() && distance > 0.0).then_some(distance)
    }
}

/// A point of an object's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The object.
    pub id: Id,
    /// In world space.
    pub point: Vec3,
    /// From the start of the ray, or from the point of touch.
    pub distance: f32,
}

pub(super) fn pick(world: &World, ray: Ray, wanted: impl Fn(&Object) -> bool) -> Option<Hit> {
    let mut query = world.query::<(&Shared, &Placed, &Surface)>();
    let candidates = query.iter().filter(|(shared, ..)| wanted(&shared.object));
    nearest(
        candidates.filter_map(|(shared, placed, surface)| cast(shared.id, placed, surface, ray)),
    )
}

/// Feels in 26 directions, which finds anything much thicker than a tenth of the reach.
pub(super) fn touch(
    world: &World,
    point: Vec3,
    reach: f32,
    wanted: impl Fn(&Object) -> bool,
) -> Option<Hit> {
    let mut query = world.query::<(&Shared, &Placed, &Surface)>();
    let within_reach = |placed: &Placed, surface: &Surface| {
        surface.pieces.iter().any(|piece| {
            let bounds = piece.form.bounds().transformed(&(placed.0 * piece.object_from_piece));
            point.distance(point.min(bounds.max).max(bounds.min)) <= reach
        })
    };
    let near = query
        .iter()
        .filter(|(s, placed, surface)| wanted(&s.object) && within_reach(placed, surface));
    let steps =
        (0..27).map(|n| Vec3::new((n % 3) as f32, (n / 3 % 3) as f32, (n / 9) as f32) - 1.0);
    let rays =
        steps.filter_map(Vec3::try_normalize).map(|direction| Ray { origin: point, direction });
    let hits = near.filter_map(|(shared, placed, surface)| {
        let hits: Vec<_> =
            rays.clone().filter_map(|ray| cast(shared.id, placed, surface, ray)).collect();
        let inside = hits.len() == 26;
        nearest(hits.into_iter()).filter(|hit| inside || hit.distance <= reach)
    });
    nearest(hits)
}

fn cast(id: Id, placed: &Placed, surface: &Surface, ray: Ray) -> Option<Hit> {
    nearest(surface.pieces.iter().filter_map(|piece| {
        let piece_from_world = (placed.0 * piece.object_from_piece).inverse();
        let origin = piece_from_world.transform_point3(ray.origin);
        let (direction, stretch) =
            piece_from_world.transform_vector3(ray.direction).normalize_and_length();
        let distance = piece.form.raycast(piece.mesh.as_deref(), origin, direction)? / stretch;
        distance.is_finite().then(|| Hit { id, point: ray.at(distance), distance })
    }))
}

fn nearest(hits: impl Iterator<Item = Hit>) -> Option<Hit> {
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
}
