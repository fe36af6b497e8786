//! What picking measures distances from: a ray or a point.

use crate::geometry::Bounds;
use glam::Vec3;

/// Something that boxes and triangles are a distance from.
pub(super) trait Query {
    /// No triangle inside the box is nearer than this.
    fn to_box(&self, bounds: Bounds) -> Option<f32>;

    /// The distance to a triangle, and the point of it at that distance.
    fn to_triangle(&self, corners: [Vec3; 3]) -> Option<(f32, Vec3)>;
}

pub(super) struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Query for Ray {
    fn to_box(&self, bounds: Bounds) -> Option<f32> {
        bounds.raycast(self.origin, self.direction)
    }

    /// The Möller–Trumbore test, with edges widened a little so that no ray slips between two.
    fn to_triangle(&self, [a, b, c]: [Vec3; 3]) -> Option<(f32, Vec3)> {
        const SLACK: f32 = 1e-3;
        let (first, second, offset) = (b - a, c - a, self.origin - a);
        let (normal, moment) = (first.cross(second), offset.cross(self.direction));
        let scaled = Vec3::new(-second.dot(moment), first.dot(moment), -offset.dot(normal));
        let [u, v, distance] = (scaled / self.direction.dot(normal)).to_array();
        let inside = u >= -SLACK && v >= -SLACK && u + v <= 1.0 + SLACK && distance >= 0.0;
        inside.then(|| (distance, self.origin + self.direction * distance))
    }
}

impl Query for Vec3 {
    fn to_box(&self, bounds: Bounds) -> Option<f32> {
        Some(bounds.moved(-*self, -*self).distances()[0])
    }

    fn to_triangle(&self, [a, b, c]: [Vec3; 3]) -> Option<(f32, Vec3)> {
        let (point, normal) = (*self, (b - a).cross(c - a).normalize_or_zero());
        let edges = [(a, b - a), (b, c - b), (c, a - c)];
        if edges.iter().all(|&(from, along)| along.cross(point - from).dot(normal) > 0.0) {
            let height = (point - a).dot(normal);
            return Some((height.abs(), point - normal * height));
        }
        let on_edges = edges.map(|(from, along)| {
            let part = (point - from).dot(along) / along.length_squared().max(1e-30);
            let found = from + along * part.clamp(0.0, 1.0);
            (found.distance(point), found)
        });
        on_edges.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
