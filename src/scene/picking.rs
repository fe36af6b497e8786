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

/// The nearest surface that is within reach, or that closes round the point on all six sides.
pub(super) fn touch(
    world: &World,
    point: Vec3,
    reach: f32,
    wanted: impl Fn(&Object) -> bool,
) -> Option<Hit> {
    let mut query = world.query::<(&Shared, &Placed, &Surface)>();
    let candidates = query.iter().filter(|(shared, ..)| wanted(&shared.object));
    nearest(candidates.filter_map(|(&Shared { id, .. }, placed, surface)| {
        feel(id, placed, surface, point, reach).or_else(|| {
            let mut hits = Vec3::AXES
                .into_iter()
                .flat_map(|axis| [axis, -axis])
                .map(|direction| cast(id, placed, surface, Ray { origin: point, direction }));
            let first = hits.next()??;
            hits.try_fold(first, |best, hit| nearest([best, hit?].into_iter()))
        })
    }))
}

fn feel(id: Id, placed: &Placed, surface: &Surface, from: Vec3, reach: f32) -> Option<Hit> {
    nearest(surface.pieces.iter().filter_map(|piece| {
        let world_from_piece = placed.0 * piece.object_from_piece;
        let piece_from_world = world_from_piece.inverse();
        let stretches = Vec3::AXES.map(|axis| piece_from_world.transform_vector3(axis).length());
        let (own, far) = (piece_from_world.transform_point3(from), Vec3::from(stretches).length());
        let found = piece.form.nearest(piece.tree.as_deref(), own, reach * far)?;
        let point = world_from_piece.transform_point3(found);
        Some(Hit { id, point, distance: point.distance(from) }).filter(|hit| hit.distance <= reach)
    }))
}

fn cast(id: Id, placed: &Placed, surface: &Surface, ray: Ray) -> Option<Hit> {
    nearest(surface.pieces.iter().filter_map(|piece| {
        let piece_from_world = (placed.0 * piece.object_from_piece).inverse();
        let origin = piece_from_world.transform_point3(ray.origin);
        let (direction, stretch) =
            piece_from_world.transform_vector3(ray.direction).normalize_and_length();
        let distance = piece.form.raycast(piece.tree.as_deref(), origin, direction)? / stretch;
        distance.is_finite().then(|| Hit { id, point: ray.at(distance), distance })
    }))
}

fn nearest(hits: impl Iterator<Item = Hit>) -> Option<Hit> {
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
}
