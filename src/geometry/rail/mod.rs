//! A path packed with its frames, which tubes, ribbons, sweeps and the curve deformer run along.
//!
//! Frames that follow the path are rotation-minimising. Packing tabulates them in steps that turn
//! the tangent by at most 5° to 20°, with the distance so far by Simpson's rule. Reading takes one
//! more step of parallel transport from the entry before, so a frame costs only a binary search.
//!
//! This file is the twin of `rail.glsl`. A rail's parameter rows are:
//!
//! - (segments, steps, length, twist in turns), then the flags (polyline, closed, fixed, arc length);
//! - for a spline, four rows for each [`Cubic`], then its table: for the start of each step, and for
//!   the end, (t, distance, the z axis in octahedral encoding);
//! - for a polyline, three rows for each point: (position, distance), the x axis and the z axis.
//!
//! The parameter t counts segments, and w is the fraction of the rail by its own spacing.

mod bounds;
mod corners;
mod cubic;
mod joint_packing;
mod joints;
mod polyline;
mod section;
mod spline;

pub(super) use corners::GENTLE_MITRE;
#[cfg(feature = "scene")]
pub(super) use corners::{MOST_MITRE, SQUARE_MITRE};
pub(super) use cubic::{Cubic, Envelope};
pub(super) use joint_packing::{Footprint, JointSummary};
pub(super) use joints::{Joints, Station, declare as declare_joints};
pub(super) use section::Section;

use super::interface::shared;
use super::vector::{perpendicular, shortest_arc, unit_or};
use super::{Frame, Path, PathKind, Spacing};
use glam::{Mat3, Vec2, Vec3, Vec4, Vec4Swizzles};

shared! {
    pub(super) fn declare;
    pub(super) const RAIL_HEADER_ROWS: usize = 2;
    pub(super) const CUBIC_ROWS: usize = 4;
    /// For each point of a polyline.
    const JOINT_ROWS: usize = 3;
}

/// How the first section lies, unless the frame is fixed.
#[derive(Clone, Copy)]
pub(super) enum Start {
    /// As X and Z do, once the shortest rotation has taken Y to the path's direction.
    Turned,
    /// With its x axis nearest to this direction.
    Side(Vec3),
    /// With its z axis nearest to this direction. If the path leaves along it, its x axis is −X.
    Up(Vec3),
}

/// How to pack a path.
pub(super) struct RailOptions {
    pub frame: Frame,
    pub spacing: Spacing,
    /// Turns the path into the rail's space, where sections start from X and Z.
    pub rail_from_path: Mat3,
    pub start: Start,
    /// The radius of the disc that the returned [`Envelope`] allows for.
    pub radius: f32,
    /// Whether the length is needed even where sections do not depend on it.
    pub measured: bool,
}

impl RailOptions {
    /// Appends the rows of a rail.
    pub fn pack(&self, path: &Path, rows: &mut Vec<Vec4>) -> Envelope {
        self.pack_cut(path, 1, rows)
    }

    /// The same, with each leg of a polyline cut into so many segments.
    pub fn pack_cut(&self, path: &Path, cuts: usize, rows: &mut Vec<Vec4>) -> Envelope {
        let start = rows.len();
        rows.extend([Vec4::ZERO; RAIL_HEADER_ROWS]);
        let polyline = path.kind == PathKind::Polyline;
        let body = match polyline {
            true => polyline::pack(self, path, cuts, rows),
            false => spline::pack(self, path, rows),
        };
        self.write_header(&body, polyline, &mut rows[start..]);
        body.envelope
    }

    /// Appends the rail of some [`Cubic`]s that are packed already.
    #[cfg(feature = "scene")]
    pub fn pack_cubics(&self, cubics: &[Vec4], closed: bool, rows: &mut Vec<Vec4>) {
        let (start, segments) = (rows.len(), cubics.len() / CUBIC_ROWS);
        rows.extend([Vec4::ZERO; RAIL_HEADER_ROWS]);
        rows.extend_from_slice(cubics);
        let envelope = Envelope { bounds: super::Bounds::EMPTY, chord_error: 0.0, length: 0.0 };
        let mut body = RailBody { segments, steps: 0, twist: 0.0, closed, envelope };
        spline::tabulate(self, start + RAIL_HEADER_ROWS, rows, &mut body);
        self.write_header(&body, false, &mut rows[start..]);
    }

    fn write_header(&self, body: &RailBody, polyline: bool, rows: &mut [Vec4]) {
        let RailBody { segments, steps, twist, closed, envelope } = *body;
        let flags =
            [polyline, closed, self.frame == Frame::Fixed, self.spacing == Spacing::ArcLength];
        rows[0] = Vec4::new(segments as f32, steps as f32, envelope.length, twist);
        rows[1] = flags.map(f32::from).into();
    }

    fn first_x(&self, tangent: Vec3) -> Vec3 {
        let hint = match self.start {
            Start::Turned => shortest_arc(Vec3::Y, tangent, Vec3::Z) * Vec3::X,
            Start::Side(side) => side,
            Start::Up(up) if tangent.cross(up).length() > 1e-4 * up.length() => tangent.cross(up),
            Start::Up(_) => Vec3::NEG_X,
        };
        perpendicular(tangent, hint)
    }
}

/// What was appended after a rail's header.
struct RailBody {
    segments: usize,
    steps: usize,
    twist: f32,
    closed: bool,
    envelope: Envelope,
}

/// The turns about `tangent` that take an axis carried round a loop back to where it started.
fn leftover_twist(tangent: Vec3, carried: Vec3, first: Vec3) -> f32 {
    use std::f32::consts::{PI, TAU};
    let angle = carried.cross(first).dot(tangent).atan2(carried.dot(first));
    // Rounding must not decide which way a half turn goes.
    (if angle < 1e-4 - PI { angle + TAU } else { angle }) / TAU
}

/// A unit vector as a point of the octahedron, whose lower half is folded over the upper.
fn encode_octahedral(unit: Vec3) -> Vec2 {
    let flat = unit.truncate() / unit.abs().element_sum();
    if unit.z >= 0.0 { flat } else { (1.0 - Vec2::new(flat.y, flat.x).abs()).copysign(flat) }
}

fn decode_octahedral(flat: Vec2) -> Vec3 {
    let z = 1.0 - flat.abs().element_sum();
    (flat - Vec2::splat((-z).max(0.0)).copysign(flat)).extend(z).normalize()
}

/// Reads a packed rail.
#[derive(Clone, Copy)]
pub(super) struct Rail<'a> {
    body: &'a [Vec4],
    pub segments: u32,
    steps: u32,
    pub length: f32,
    /// The turns spread round a closed rail so that its ends meet.
    pub twist: f32,
    pub polyline: bool,
    pub closed: bool,
    fixed: bool,
    pub arc_length: bool,
}

impl<'a> Rail<'a> {
    #[inline]
    pub fn read(rows: &'a [Vec4]) -> Self {
        let [segments, steps, length, twist] = rows[0].to_array();
        let [polyline, closed, fixed, arc_length] = rows[1].to_array().map(|flag| flag != 0.0);
        let (body, segments, steps) = (&rows[RAIL_HEADER_ROWS..], segments as u32, steps as u32);
        Self { body, segments, steps, length, twist, polyline, closed, fixed, arc_length }
    }

    fn cubic(&self, segment: u32) -> Cubic {
        Cubic::read(&self.body[CUBIC_ROWS * segment as usize..])
    }

    /// Whether it is a spline whose segments meet with no corner.
    pub fn is_smooth(&self) -> bool {
        /// The squared cosine of 2°.
        const STRAIGHT: f32 = 0.9988;
        let meets = |before: u32, after: u32| {
            let ([.., c, d], [a, b, ..]) =
                (self.control_points(before), self.control_points(after));
            let along = (d - c).dot(b - a);
            along * along.abs() > STRAIGHT * d.distance_squared(c) * b.distance_squared(a)
        };
        !self.polyline
            && (1..self.segments).all(|next| meets(next - 1, next))
            && (!self.closed || meets(self.segments - 1, 0))
    }

    fn step(&self, index: u32) -> Vec4 {
        self.body[CUBIC_ROWS * self.segments as usize + index as usize]
    }

    /// The t and the distance at which a step, or a polyline's segment, starts.
    fn mark(&self, index: u32) -> Vec2 {
        match self.polyline {
            true => Vec2::new(index as f32, self.body[JOINT_ROWS * index as usize].w),
            false => self.step(index).xy(),
        }
    }

    /// The last step whose t (column 0) or distance (column 1) is not past `value`.
    fn search(&self, column: usize, value: f32) -> u32 {
        let (mut low, mut high) = (0, self.steps);
        while high - low > 1 {
            let middle = (low + high) / 2;
            *if self.mark(middle)[column] <= value { &mut low } else { &mut high } = middle;
        }
        low
    }

    /// The t at the fraction w, from 0 to 1.
    pub fn locate(&self, w: f32) -> f32 {
        if !self.arc_length || w >= 1.0 {
            return w * self.segments as f32;
        }
        let index = self.search(1, w * self.length);
        let (from, to) = (self.mark(index), self.mark(index + 1));
        let mut part = ((w * self.length - from.y) / (to.y - from.y).max(1e-30)).clamp(0.0, 1.0);
        if !self.polyline {
            // Within a step the speed is taken to change steadily.
            let cubic = self.cubic(from.x as u32);
            let [slow, fast] = [from.x, to.x].map(|t| cubic.velocity(t - from.x.floor()).length());
            let divisor = slow + ((1.0 - part) * slow * slow + part * fast * fast).sqrt();
            part = if divisor > 1e-12 { (part * (slow + fast) / divisor).min(1.0) } else { part };
        }
        from.x + (to.x - from.x) * part
    }

    /// The section at t, with derivatives by w. A closed rail ends exactly as it starts.
    pub fn section(&self, t: f32) -> Section {
        let ends = t >= self.segments as f32;
        let t = if ends && self.closed { 0.0 } else { t };
        let segment = (t as u32).min(self.segments - 1);
        let mut section = match self.polyline {
            true => self.straight_section(segment, t - segment as f32),
            false => self.curved_section(segment, self.search(0, t), t),
        };
        section.distance = if ends { 1.0 } else { section.distance };
        let speed = section.velocity.length();
        match self.arc_length {
            false => section.faster(self.segments as f32),
            true if section.regular => section.faster(self.length / speed),
            true => Section { velocity: section.tangent * self.length, ..section },
        }
    }

    /// The section at t, which is within this segment and this step of the table.
    fn curved_section(&self, segment: u32, step: u32, t: f32) -> Section {
        let cubic = self.cubic(segment);
        let to = cubic.stop(t - segment as f32);
        if self.steps == 0 {
            return cubic.section_at(&to, None);
        }
        let step = self.step(step);
        let from = cubic.stop(step.x - segment as f32);
        let middle = cubic.velocity((from.t + to.t) / 2.0);
        let carried = (!self.fixed)
            .then(|| cubic.transport(decode_octahedral(step.zw()), &from, middle, &to));
        let per_metre = 1.0 / self.length.max(1e-30);
        let distance = (step.y + cubic.length(&from, middle, &to)) * per_metre;
        let section = Section { distance, ..cubic.section_at(&to, carried) };
        if self.twist == 0.0 {
            return section;
        }
        section.rolled(self.twist * distance, self.twist * section.velocity.length() * per_metre)
    }

    /// How far the section at a polyline's point is stretched across its corner.
    fn mitre(&self, point: u32) -> f32 {
        let [x, z] = [1, 2].map(|row| self.body[JOINT_ROWS * point as usize + row]);
        (x.length_squared() + z.length_squared() - 1.0).max(1.0).sqrt()
    }

    /// Between two points the section's axes change linearly. At a point they stand for both sides.
    fn straight_section(&self, segment: u32, part: f32) -> Section {
        let ends = |row: usize| {
            [row, row + JOINT_ROWS].map(|row| self.body[JOINT_ROWS * segment as usize + row])
        };
        let blend = |[from, to]: [Vec4; 2]| from * (1.0 - part) + to * part;
        let change = |[from, to]: [Vec4; 2]| (to - from).xyz();
        let (place, x, z, chord) =
            (blend(ends(0)), blend(ends(1)).xyz(), blend(ends(2)).xyz(), change(ends(0)));
        let tangent = unit_or(z.cross(x), unit_or(chord, Vec3::Y));
        let (velocity, dx, dz) = match part > 0.0 && part < 1.0 {
            true => (chord, change(ends(1)), change(ends(2))),
            false => (tangent * chord.length(), Vec3::ZERO, Vec3::ZERO),
        };
        let (distance, regular) = (place.w / self.length.max(1e-30), self.length > 0.0);
        Section { position: place.xyz(), tangent, x, z, velocity, dx, dz, distance, regular }
    }
}
