//! Boxes around what a stretch of rail carries.

use super::{CUBIC_ROWS, JOINT_ROWS, Rail};
use crate::geometry::Bounds;
use glam::{Vec2, Vec3, Vec3A};
use std::f32::consts::{FRAC_PI_2, TAU};

impl Rail<'_> {
    /// A segment as a cubic. A polyline's has its control points at thirds.
    #[inline(always)]
    pub fn control_points(&self, segment: u32) -> [Vec3A; 4] {
        let at = |row: usize| Vec3A::from_vec4(self.body[row]);
        if !self.polyline {
            let row = CUBIC_ROWS * segment as usize;
            return [at(row), at(row + 1), at(row + 2), at(row + 3)];
        }
        let row = JOINT_ROWS * segment as usize;
        let (from, to) = (at(row), at(row + JOINT_ROWS));
        [from, from.lerp(to, 1.0 / 3.0), from.lerp(to, 2.0 / 3.0), to]
    }

    /// A box around the centre line between two values of t.
    pub fn around(&self, [from, to]: [f32; 2]) -> Bounds {
        let last = self.segments - 1;
        let part = |segment: u32| {
            let [from, to] = [from, to].map(|t| (t - segment as f32).clamp(0.0, 1.0));
            let whole @ [start, .., end] = self.control_points(segment).map(Vec3::from);
            match (to - from == 1.0, self.polyline) {
                (true, _) => Bounds::of(whole),
                (false, true) => Bounds::of([from, to].map(|t| start.lerp(end, t))),
                (false, false) => Bounds::of(self.cubic(segment).part(from, to).0),
            }
        };
        let segments = (from as u32).min(last)..=(to as u32).min(last);
        segments.map(part).fold(Bounds::EMPTY, Bounds::union)
    }

    /// A box around a disc of the cross-section, as it is swept between two fractions.
    pub fn sweep(&self, fractions: [f32; 2], center: Vec2, radius: f32) -> Bounds {
        let [from, to] = fractions.map(|w| self.locate(w));
        let to = to.max(from);
        if self.polyline {
            let joints = (from as u32 + 1..=to as u32).map(|t| t as f32).chain([from, to]);
            let centers = joints.map(|t| self.section(t).point(center.x, center.y));
            let points = (from as u32).min(self.segments - 1)..=(to as u32 + 1).min(self.segments);
            let mitre = points.map(|point| self.mitre(point)).fold(1.0, f32::max);
            return Bounds::of(centers).grown(radius * mitre);
        }
        let start = self.section(from);
        let (mut hull, mut heading, mut turn) = (Bounds::EMPTY, start.tangent, 0.0);
        let last = self.segments - 1;
        for segment in (from as u32).min(last)..=(to as u32).min(last) {
            let [from, to] = [from, to].map(|t| (t - segment as f32).clamp(0.0, 1.0));
            let (points, legs) = self.cubic(segment).part(from, to);
            hull = hull.union(Bounds::of(points));
            for leg in legs {
                // A leg with no direction may hide a cusp.
                let next = if leg.length() > 1e-4 { leg.normalize() } else { -heading };
                (turn, heading) = (turn + next.distance(heading) * FRAC_PI_2, next);
            }
        }
        // The section swings no further than the tangent turns, and rolls as its frame demands.
        let end = self.section(to);
        let roll = match self.fixed {
            true => turn / (start.tangent.truncate().length() - turn - 1e-4).max(1e-30),
            false => (self.twist * TAU * (end.distance - start.distance)).abs(),
        };
        let offset = start.point(center.x, center.y) - start.position;
        let near =
            hull.moved(offset, offset).grown(radius + center.length() * (turn + roll).min(2.0));
        let seam = Bounds::of([end.point(center.x, center.y)]).grown(radius);
        near.overlap(hull.grown(radius + center.length())).union(seam)
    }
}
