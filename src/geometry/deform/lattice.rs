//! Free-form deformation by a cage of points, after Sederberg and Parry (1986).

use super::{Cage, Deform, Effect, Moved};
use crate::geometry::interface::shared;
use crate::geometry::vector::outer;
use crate::geometry::{Bounds, Handle, Track, Vertex};
use crate::parameter::{Parameters, Value, parameters};
use glam::{Affine3A, Mat3, UVec3, Vec3, Vec4};

parameters! {
    /// Shapes what is in a box smoothly, by moving points spread evenly through the box.
    ///
    /// What is outside moves as the nearest point of the box does.
    pub struct Lattice {
        /// The box's corner with the least coordinates. By default, the shape's.
        min: Option<Vec3> = None, start |shape| shape.corners()[0];
        /// Its opposite corner. By default, the shape's.
        max: Option<Vec3> = None, start |shape| shape.corners()[1];
    }
    inline {
        /// The points.
        cage: Cage;
    }
}

impl Lattice {
    /// A lattice around the shape, with so many points along x, y and z, and none moved.
    pub fn new(resolution: [u32; 3]) -> Self {
        Self { cage: Cage::new(resolution), ..Self::default() }
    }

    /// Its box. One taken from a flat shape is thickened, so that its handles do not coincide.
    fn frame(&self, rest: Bounds) -> Bounds {
        let margin = (rest.size().max_element() / 10.0 - rest.size()).max(Vec3::ZERO) / 2.0;
        Bounds::of([self.min.unwrap_or(rest.min - margin), self.max.unwrap_or(rest.max + margin)])
    }
}

/// The Bernstein weights of `count` points at t, and their derivatives.
fn weights(count: f32, t: f32) -> (Vec4, Vec4) {
    let (mut weights, mut slopes) = (Vec4::X, Vec4::ZERO);
    for _ in 1..count as u32 {
        let change = Vec4::new(0.0, weights.x, weights.y, weights.z) - weights;
        (weights, slopes) = (weights + change * t, change * (count - 1.0));
    }
    (weights, slopes)
}

shared! {
    pub(super) fn declare;
    /// The box's corner, one over its size, the resolution, and the least and greatest offsets.
    /// A row for each offset follows.
    const LATTICE_HEADER_ROWS: usize = 5;
}

/// The offset at a point and its Jacobian.
fn offset(rows: &[Vec4], point: Vec3) -> (Vec3, Mat3) {
    let (per_metre, counts) = (rows[1].truncate(), rows[2].truncate());
    let place = (point - rows[0].truncate()) * per_metre;
    let inside = place.clamp(Vec3::ZERO, Vec3::ONE);
    let rate = Vec3::select((place - inside).abs().cmple(Vec3::splat(1e-6)), per_metre, Vec3::ZERO);
    let [(x, dx), (y, dy), (z, dz)] = [0, 1, 2].map(|axis| weights(counts[axis], inside[axis]));
    let (mut sum, mut slopes, mut row) = (Vec3::ZERO, Mat3::ZERO, LATTICE_HEADER_ROWS);
    for k in 0..counts.z as usize {
        for j in 0..counts.y as usize {
            for i in 0..counts.x as usize {
                let own = rows[row].truncate();
                let gradient =
                    Vec3::new(dx[i] * y[j] * z[k], x[i] * dy[j] * z[k], x[i] * y[j] * dz[k]);
                sum += own * (x[i] * y[j] * z[k]);
                slopes += outer(own, gradient * rate);
                row += 1;
            }
        }
    }
    (sum, slopes)
}

impl Deform for Lattice {
    fn pack(&self, rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        self.cage.check().ok()?;
        let (frame, counts) = (self.frame(rest), UVec3::from(self.cage.resolution()).as_vec3());
        let per_metre = frame.size().max(Vec3::splat(1e-6)).recip();
        let hull = Bounds::of(self.cage.offsets().iter().copied());
        let header: [_; LATTICE_HEADER_ROWS] = [frame.min, per_metre, counts, hull.min, hull.max];
        rows.extend(header.map(|row| row.extend(0.0)));
        rows.extend(self.cage.offsets().iter().map(|offset| offset.extend(0.0)));
        // Only the part of an axis that the shape fills can bend it.
        let steepness = (counts - 1.0) * per_metre * (rest.size() * per_metre).min(Vec3::ONE);
        Some(Effect::of_curvature(2.0 * hull.size().length() * steepness.length_squared()))
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let (offset, slopes) = offset(rows, at.position);
        Moved { position: at.position + offset, jacobian: Mat3::IDENTITY + slopes }
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let hull = Bounds { min: rows[3].truncate(), max: rows[4].truncate() };
        let steepness = ((rows[2] - 1.0) * rows[1]).truncate();
        let reach = hull.size() * steepness.dot(from.size() / 2.0);
        let near = Bounds::of([offset(rows, from.center()).0]).moved(-reach, reach).overlap(hull);
        from.moved(near.min, near.max).grown(1e-6 * hull.distances()[1])
    }

    fn handles(&self, rest: Bounds) -> Vec<Handle> {
        let (frame, counts) =
            (self.frame(rest), UVec3::from(self.cage.resolution()).max(UVec3::ONE));
        let handle = |(index, offset): (u32, &Vec3)| {
            let cell = UVec3::new(index, index / counts.x, index / (counts.x * counts.y)) % counts;
            let spread = cell.as_vec3() / (counts - 1).max(UVec3::ONE).as_vec3();
            let home = frame.min
                + frame.size() * Vec3::select(counts.cmpeq(UVec3::ONE), Vec3::splat(0.5), spread);
            let track = Track::Space(Affine3A::from_translation(home));
            Handle::on(format!("offsets.{index}"), track, Value::Vector(*offset)).tethered(home)
        };
        (0..).zip(self.cage.offsets()).map(handle).collect()
    }
}
