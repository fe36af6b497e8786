//! Packs the [`Joints`](super::Joints) of a rail, and chooses how each corner is made.

use super::corners::{MOST_MITRE, SQUARE_MITRE};
use super::joints::{GENTLE, Joint, MITRE, ROUND, ROWS};
use super::{Rail, leftover_twist};
use crate::geometry::vector::{circle, perpendicular, shortest_arc};
use crate::geometry::{Bounds, Join};
use glam::{Vec2, Vec3, Vec4};
use std::f32::consts::TAU;

/// The steepest plane that legs are trimmed at, for a turn by 170°.
const STEEPEST: f32 = 12.0;
/// How far trimming may take a curved leg off its true surface, as a part of its radius.
const MOST_STRAY: f32 = 0.03;
/// A leg that leans further from its chord than this, a right angle, does not keep going along it.
const MOST_LEAN: f32 = std::f32::consts::SQRT_2;

/// What a section stays within, along its own axes: both a disc and a rectangle.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    pub radius: f32,
    pub corners: [Vec2; 2],
    /// Whether it is filled from its origin outward. If not, legs that overlap show where they close.
    pub is_filled: bool,
}

impl Footprint {
    pub fn disc(radius: f32) -> Self {
        Self { radius, corners: [Vec2::splat(-radius), Vec2::splat(radius)], is_filled: true }
    }

    /// No point of it has a greater dot product with this vector.
    fn support(&self, direction: Vec2) -> f32 {
        let [low, high] = self.corners.map(|corner| corner * direction);
        low.max(high).element_sum().min(self.radius * direction.length())
    }
}

/// What the joints of a rail add to the shape that runs along it.
pub(crate) struct JointSummary {
    /// Around the joints, and so around all of a polyline.
    pub bounds: Bounds,
    /// How far the rings between the joints may be from their sections.
    pub stray: f32,
    pub joins: u32,
    /// Whether a polyline also turns where it has no corner.
    pub has_gentle_turns: bool,
    /// The widest turn whose join is more than a trimmed mitre, in degrees.
    pub widest: f32,
    /// The most that a segment rolls, in degrees.
    pub roll: f32,
}

impl JointSummary {
    /// Appends the joints of the rail that starts at `rail_at`.
    pub fn pack(rail_at: usize, join: Join, footprint: Footprint, rows: &mut Vec<Vec4>) -> Self {
        let (start, count) = (rows.len(), Rail::read(&rows[rail_at..]).segments as usize + 1);
        rows.resize(start + 1 + ROWS * count, Vec4::ZERO);
        let (packed, table) = rows.split_at_mut(start);
        let (rail, joints) = (Rail::read(&packed[rail_at..]), table[1..].as_chunks_mut().0);
        for (index, rows) in (0..).zip(&mut *joints) {
            *rows = rail.joint(index).write();
        }
        let (mut summary, mut longest) = (Self::EMPTY, 1.0_f32);
        for index in 0..count {
            let legs = Legs { rail, footprint, joints };
            let joint = Joint { joins_before: summary.joins, ..legs.finished(index, join) };
            summary.add(&joint, index, footprint.radius, &rail);
            let whole = || circle(joint.half).x.max(1e-6).recip();
            let is_cut_short = joint.trimmed && joint.kind == ROUND;
            longest = longest.max(if is_cut_short { whole() } else { joint.mitre });
            joints[index] = joint.write();
        }
        table[0] = Vec4::new(summary.joins as f32, footprint.radius * longest, 0.0, 0.0);
        summary
    }

    const EMPTY: Self = Self {
        bounds: Bounds::EMPTY,
        stray: 0.0,
        joins: 0,
        has_gentle_turns: false,
        widest: 0.0,
        roll: 0.0,
    };

    fn add(&mut self, joint: &Joint, index: usize, radius: f32, rail: &Rail<'_>) {
        let (middle, is_corner) = (joint.section(0.0), joint.kind != GENTLE);
        let inside = joint.inside(&middle);
        // The ellipse of its one ring, and the ball that a join turns in.
        let stretched = inside * inside * (joint.mitre * joint.mitre - 1.0);
        let squares = middle.x * middle.x + middle.z * middle.z + stretched;
        let reach = squares.max(Vec3::splat(is_corner.into())).sqrt() * radius;
        self.bounds = self.bounds.union(Bounds::of([joint.position]).moved(-reach, reach));
        self.roll = self.roll.max(joint.roll.abs() * 360.0);
        self.joins += u32::from(is_corner && index > 0);
        self.has_gentle_turns |= !is_corner && joint.half > 1e-4;
        if is_corner && !(joint.kind == MITRE && joint.trimmed) {
            self.widest = self.widest.max(joint.half * 720.0);
        }
        if is_corner && joint.trimmed && !rail.polyline {
            self.stray = self.stray.max(radius * joint.slant());
        }
    }
}

impl Rail<'_> {
    /// The segments before and after a joint. An open end has the same one on both sides.
    fn legs(&self, joint: u32) -> [u32; 2] {
        match self.closed {
            true => [joint + self.segments - 1, joint].map(|leg| leg % self.segments),
            false => [joint.max(1) - 1, joint.min(self.segments - 1)],
        }
    }

    /// The x axis with which the path leaves a joint in this direction, of unit length.
    fn leaving_x(&self, joint: u32, heading: Vec3) -> Vec3 {
        let section = self.section(joint as f32);
        if !self.polyline {
            return section.x;
        }
        let inward = heading.reject_from_normalized(section.tangent).normalize_or_zero();
        let x = section.x - inward * (section.x.dot(inward) * (1.0 - 1.0 / self.mitre(joint)));
        perpendicular(heading, shortest_arc(section.tangent, heading, x) * x)
    }

    /// The x axis with which a spline's segment ends, before it turns the corner there.
    fn arriving_x(&self, segment: u32) -> Vec3 {
        let t = (segment + 1) as f32;
        self.curved_section(segment, self.search(0, t.next_down()), t).x
    }

    /// A joint as the path alone has it. Any corner is round, and not trimmed.
    fn joint(&self, index: u32) -> Joint {
        let [before, after] = self.legs(index);
        let (arriving, leaving) = (self.headings(before)[1], self.headings(after)[0]);
        let [arriving, leaving] = match index {
            0 if !self.closed => [leaving; 2],
            _ if !self.closed && index == self.segments => [arriving; 2],
            _ => [arriving, leaving],
        };
        let (axis, cosine) = (arriving.cross(leaving), arriving.dot(leaving));
        let is_corner = self.is_corner(cosine);
        let half =
            if is_corner || self.polyline { axis.length().atan2(cosine) / TAU / 2.0 } else { 0.0 };

        // A loop's two ends must have the very same frame.
        let x = self.leaving_x(if self.closed { after } else { index }, leaving);
        let z = x.cross(leaving);
        // Where the path doubles back, it turns about the axis that its rail does.
        let flip = if self.polyline { x } else { z };
        let axis = perpendicular(leaving, if axis.length() < 1e-4 { flip } else { axis });
        let (inside, by) = (axis.cross(leaving), circle(half));
        let inward = Vec2::new(x.dot(inside), z.dot(inside));
        let section = self.section(index as f32);
        let ([.., c, d], [a, b, ..]) = (self.control_points(before), self.control_points(after));
        let speeds = Vec2::new(c.distance(d), a.distance(b)) * (3 * self.segments) as f32;
        Joint {
            position: section.position,
            distance: section.distance,
            tangent: leaving * by.x - inside * by.y,
            joins_before: 0,
            x: x + (inside * (by.x - 1.0) + leaving * by.y) * inward.x,
            half,
            inward,
            kind: if is_corner { ROUND } else { GENTLE },
            trimmed: !is_corner,
            speeds: if self.arc_length { Vec2::splat(self.length) } else { speeds },
            roll: 0.0,
            mitre: 1.0 / by.x.max(1e-6),
        }
    }
}

/// The segments of a rail, with the joints at their ends.
struct Legs<'a> {
    rail: Rail<'a>,
    footprint: Footprint,
    joints: &'a [[Vec4; ROWS]],
}

impl Legs<'_> {
    fn ends(&self, leg: u32) -> [Joint; 2] {
        [leg, leg + 1].map(|joint| Joint::read(&self.joints[joint as usize]))
    }

    /// A joint, once it is known what its legs have room for.
    fn finished(&self, index: usize, join: Join) -> Joint {
        let mut joint = Joint::read(&self.joints[index]);
        if index < self.rail.segments as usize {
            joint.roll = self.roll(index as u32);
        }
        if joint.kind == GENTLE {
            return joint;
        }
        let legs = self.rail.legs(index as u32);
        let fits = joint.slant() <= STEEPEST && legs.iter().all(|&leg| self.has_room(leg, &joint));
        joint.trimmed = fits && legs.iter().all(|&leg| self.is_straight_enough(leg, &joint));
        if join == Join::Mitre && fits && joint.mitre <= MOST_MITRE {
            joint.kind = MITRE;
        } else {
            joint.mitre = joint.mitre.min(SQUARE_MITRE);
        }
        joint
    }

    fn roll(&self, leg: u32) -> f32 {
        // Its frames were carried along the same legs, with no twist to spread.
        if self.rail.polyline && !self.rail.fixed && !self.rail.closed {
            return 0.0;
        }
        let [from, to] = self.ends(leg);
        let x = match self.rail.polyline {
            true => from.section(1.0).x,
            false if to.kind == GENTLE => return 0.0,
            false => self.rail.arriving_x(leg),
        };
        let wanted = to.section(-1.0);
        let roll = leftover_twist(wanted.tangent, x, wanted.x);
        if roll.abs() > 1e-5 { roll } else { 0.0 }
    }

    /// Whether a leg is long enough to be trimmed at a joint, and at its other end if it can be.
    fn has_room(&self, leg: u32, joint: &Joint) -> bool {
        let length = if self.rail.polyline {
            self.rail.chord(leg).length()
        } else {
            let points = self.rail.control_points(leg);
            let polygon: f32 = points.array_windows().map(|[a, b]| a.distance(*b)).sum();
            polygon.midpoint(self.rail.chord(leg).length())
        };
        let fits = |cut: Vec2| self.footprint.support(cut) < 0.98 * length;
        let cut = |joint: &Joint| joint.inward * joint.slant();
        let [start, end] = self.ends(leg).each_ref().map(cut);
        fits(cut(joint)) && (!fits(start) || !fits(end) || fits(start + end))
    }

    /// Whether a leg's rings may slide along it as if it were straight.
    fn is_straight_enough(&self, leg: u32, joint: &Joint) -> bool {
        if self.rail.polyline {
            return true;
        }
        let (direction, length) = self.rail.chord(leg).normalize_and_length();
        let points = self.rail.control_points(leg).map(Vec3::from);
        let steps = points.array_windows().map(|[a, b]| *b - *a);
        let steps = steps.filter(|step| step.length() > 1e-4 * length);
        let lean = steps.map(|step| step.normalize().distance(direction)).fold(0.0, f32::max);
        // A slide by s strays by s² · curvature / 2, and the curvature is about 3 · lean / length.
        let slide = self.footprint.radius * joint.slant();
        let stray = 1.5 * slide * slide * lean / length;
        let is_close = stray <= MOST_STRAY * self.footprint.radius;
        lean <= MOST_LEAN && slide < length / 2.0 && (is_close || !self.footprint.is_filled)
    }
}
