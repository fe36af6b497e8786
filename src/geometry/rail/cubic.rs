//! One cubic Bézier segment: the twin of `cubic.glsl`.

use super::Section;
use crate::geometry::Bounds;
use crate::geometry::vector::{perpendicular, unit_or};
use glam::{Vec3, Vec3A, Vec4};

/// A cubic whose derivatives are in units of its size, so that no threshold depends on scale.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cubic {
    pub points: [Vec3; 4],
    /// The length of its control polygon.
    pub size: f32,
    /// The control points of its velocity, or hodograph.
    legs: [Vec3; 3],
}

/// A cubic's first derivative at one value of its parameter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub t: f32,
    pub velocity: Vec3,
    pub tangent: Vec3,
}

/// What a stretch of path needs, with a disc swept along it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Envelope {
    pub bounds: Bounds,
    /// With n chords, it is about this over n² from the true surface.
    pub chord_error: f32,
    /// In metres. For a path that was not measured, it is an estimate from above.
    pub length: f32,
}

impl Cubic {
    /// Appends four rows: the control points, with `extra` beside the third.
    ///
    /// A cubic smaller than a micrometre is packed as its first point, with no size.
    #[inline(always)]
    pub fn pack(points: [Vec3; 4], radius: f32, extra: f32, rows: &mut Vec<Vec4>) -> Envelope {
        let (a, b) = (Vec3A::from(points[0]), Vec3A::from(points[1]));
        let (c, d) = (Vec3A::from(points[2]), Vec3A::from(points[3]));
        let legs = [b - a, c - b, d - c];
        let lengths = Vec3A::new(
            legs[0].length_squared(),
            legs[1].length_squared(),
            legs[2].length_squared(),
        )
        .sqrt();
        let size = lengths.x + lengths.y + lengths.z;
        if size < 1e-6 {
            rows.extend([0.0, 0.0, extra, 0.0].map(|w| a.extend(w)));
            return Envelope {
                bounds: Bounds::of([points[0]]).grown(radius),
                chord_error: 0.0,
                length: 0.0,
            };
        }
        rows.extend([a.extend(size), b.extend(3.0 / size), c.extend(extra), d.extend(0.0)]);

        // Every tangent lies between the legs, so a disc reaches no further than across them.
        let per_length = lengths.max(Vec3A::splat(1e-30)).recip();
        let (u, v, w) = (legs[0] * per_length.x, legs[1] * per_length.y, legs[2] * per_length.z);
        let steepest = u.min(v).min(w).max(-u.max(v).max(w)).max(Vec3A::ZERO);
        let reach = (1.0 - steepest * steepest).max(Vec3A::ZERO).sqrt() * radius;
        let (min, max) = (a.min(b).min(c).min(d) - reach, a.max(b).max(c).max(d) + reach);

        let bend = legs[0].distance_squared(legs[1]).max(legs[1].distance_squared(legs[2]));
        let turn = u.distance_squared(v).max(v.distance_squared(w));
        let bounds = Bounds { min: min.into(), max: max.into() };
        Envelope { bounds, chord_error: 0.75 * bend.sqrt() + radius * turn, length: size }
    }

    #[inline]
    pub fn read(rows: &[Vec4]) -> Self {
        let points = [0, 1, 2, 3].map(|row| rows[row].truncate());
        let legs = [0, 1, 2].map(|leg| (points[leg + 1] - points[leg]) * rows[1].w);
        Self { points, size: rows[0].w, legs }
    }

    fn position(&self, t: f32) -> Vec3 {
        let ([a, b, c, d], m) = (self.points, 1.0 - t);
        a * (m * m * m) + b * (3.0 * m * m * t) + c * (3.0 * m * t * t) + d * (t * t * t)
    }

    pub(super) fn velocity(&self, t: f32) -> Vec3 {
        let ([a, b, c], m) = (self.legs, 1.0 - t);
        a * (m * m) + b * (2.0 * m * t) + c * (t * t)
    }

    fn acceleration(&self, t: f32) -> Vec3 {
        let [a, b, c] = self.legs;
        ((b - a) * (1.0 - t) + (c - b) * t) * 2.0
    }

    fn jerk(&self) -> Vec3 {
        let [a, b, c] = self.legs;
        ((c - b) - (b - a)) * 2.0
    }

    /// Where the cubic stands still, its tangent is the direction in which it sets off.
    #[inline(always)]
    pub(super) fn stop(&self, t: f32) -> Stop {
        let velocity = self.velocity(t);
        let tangent = if velocity.length_squared() > 1e-12 {
            velocity.normalize()
        } else {
            let onward = if t > 0.999 { -1.0 } else { 1.0 };
            unit_or(self.acceleration(t) * onward, unit_or(self.jerk(), Vec3::Y))
        };
        Stop { t, velocity, tangent }
    }

    /// The length between two stops by Simpson's rule, given the velocity halfway.
    pub(super) fn length(&self, from: &Stop, middle: Vec3, to: &Stop) -> f32 {
        let speeds = from.velocity.length() + 4.0 * middle.length() + to.velocity.length();
        speeds * (to.t - from.t) * (self.size / 6.0)
    }

    /// Parallel transport of a section's `z` axis between two near stops, which does not twist it.
    ///
    /// This is the double reflection of Wang, Jüttler, Zheng and Liu (2008), with the chord taken
    /// from velocities so that it does not cancel. At a cusp it is a half turn in the curve's plane.
    #[inline(always)]
    pub(super) fn transport(&self, z: Vec3, from: &Stop, middle: Vec3, to: &Stop) -> Vec3 {
        let carried = if from.tangent.dot(to.tangent) < 0.0 {
            let axis = unit_or(self.acceleration(from.t).cross(self.jerk()), z);
            axis * z.dot(axis) + axis.cross(to.tangent) * z.dot(axis.cross(from.tangent))
        } else {
            let chord = from.velocity + middle * 4.0 + to.velocity;
            mirror(mirror(z, chord), to.tangent - mirror(from.tangent, chord))
        };
        perpendicular(to.tangent, carried)
    }

    /// The section at a stop, with derivatives by t. Without a `carried` z axis, its frame is fixed.
    pub(super) fn section_at(&self, stop: &Stop, carried: Option<Vec3>) -> Section {
        let (tangent, speed) = (stop.tangent, stop.velocity.length());
        let sine = tangent.truncate().length();
        let regular = speed > 1e-6 && (carried.is_some() || sine >= 1e-4);
        let (x, lean) = match carried {
            Some(z) => (tangent.cross(z), 0.0),
            None if sine >= 1e-4 => (tangent.cross(Vec3::Z) / sine, tangent.z / sine),
            None => (perpendicular(tangent, Vec3::X), 0.0),
        };
        let z = x.cross(tangent);
        let turn = if regular { self.acceleration(stop.t) / speed } else { Vec3::ZERO };
        let spin = turn.dot(x) * lean;
        Section {
            position: self.position(stop.t),
            tangent,
            x,
            z,
            velocity: stop.velocity * self.size,
            dx: z * spin - tangent * turn.dot(x),
            dz: -x * spin - tangent * turn.dot(z),
            distance: 0.0,
            regular,
        }
    }

    /// The section at t in the fixed frame.
    pub fn fixed_section(&self, t: f32) -> Section {
        self.section_at(&self.stop(t), None)
    }

    /// The control points of the part between two parameters, and those of its velocity.
    pub(super) fn part(&self, from: f32, to: f32) -> ([Vec3; 4], [Vec3; 3]) {
        let [a, b, c] = self.legs;
        let legs =
            [self.velocity(from), a.lerp(b, from).lerp(b.lerp(c, from), to), self.velocity(to)];
        let (start, end, third) =
            (self.position(from), self.position(to), (to - from) * self.size / 3.0);
        ([start, start + legs[0] * third, end - legs[2] * third, end], legs)
    }
}

/// Reflects a vector in the plane with this normal, if it has one.
fn mirror(vector: Vec3, normal: Vec3) -> Vec3 {
    let square = normal.length_squared();
    if square > 1e-12 { vector - normal * (2.0 * vector.dot(normal) / square) } else { vector }
}
