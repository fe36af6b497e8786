//! Packs a polyline with a rotation-minimising frame at each point.
//!
//! A frame is carried round each corner by the shortest rotation, and the corner itself takes half
//! of it. So a frame depends only on the points up to the next one, and a stroke can grow.

use super::corners::{MOST_MITRE, SQUARE_MITRE};
use super::{Envelope, JOINT_ROWS, RailBody, RailOptions, leftover_twist};
use crate::geometry::vector::{perpendicular, shortest_arc};
use crate::geometry::{Bounds, Frame, Path};
use glam::{Quat, Vec3, Vec3A, Vec4};

/// A point's rows. Until [`finish`], the last two hold its x axis and its tangent.
type Joint = [Vec4; JOINT_ROWS];

pub(super) fn pack(
    options: &RailOptions,
    path: &Path,
    cuts: usize,
    rows: &mut Vec<Vec4>,
) -> RailBody {
    let start = rows.len();
    let closed = place(options, path, rows);
    if cuts > 1 {
        cut(start, cuts, rows);
    }
    let joints: &mut [Joint] = rows[start..].as_chunks_mut().0;
    let (segments, length) = (joints.len() - 1, joints[joints.len() - 1][0].w);
    let twist = transport(options, joints, closed);
    let twist = if options.frame == Frame::Fixed { 0.0 } else { twist };
    finish(options, joints, twist);
    if closed {
        joints[segments] = [joints[segments][0], joints[0][1], joints[0][2]];
    }
    let (mut min, mut max) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
    for &[place, x, z] in &*joints {
        let reach = (x * x + z * z).sqrt() * options.radius;
        (min, max) = (min.min(place - reach), max.max(place + reach));
    }
    let bounds = Bounds { min: min.truncate(), max: max.truncate() };
    RailBody {
        segments,
        steps: segments,
        twist,
        closed,
        envelope: Envelope { bounds, chord_error: 0.0, length },
    }
}

/// Appends the distinct points, at least two, and says whether they make a loop.
fn place(options: &RailOptions, path: &Path, rows: &mut Vec<Vec4>) -> bool {
    let start = rows.len();
    let mut points = path.points.iter().map(|point| options.rail_from_path * point.at);
    let first = points.next().unwrap_or(Vec3::ZERO);
    let last = |rows: &[Vec4]| rows[rows.len() - JOINT_ROWS];
    let append = |rows: &mut Vec<Vec4>, point: Vec3| {
        let distance = last(rows).w + point.distance(last(rows).truncate());
        rows.extend([point.extend(distance), Vec4::ZERO, Vec4::ZERO]);
    };
    rows.extend([first.extend(0.0), Vec4::ZERO, Vec4::ZERO]);
    for point in points {
        if point.distance(last(rows).truncate()) > 1e-6 {
            append(rows, point);
        }
    }
    let count = (rows.len() - start) / JOINT_ROWS;
    let repeats = count > 1 && first.distance(last(rows).truncate()) <= 1e-6;
    let closed = path.closed && count - usize::from(repeats) >= 3;
    if closed && repeats {
        rows.truncate(rows.len() - JOINT_ROWS);
    }
    if closed || count == 1 {
        append(rows, first);
    }
    closed
}

/// Cuts each leg between the points from `start` on into equal parts.
fn cut(start: usize, cuts: usize, rows: &mut Vec<Vec4>) {
    let legs = (rows.len() - start) / JOINT_ROWS - 1;
    rows.resize(start + JOINT_ROWS * (legs * cuts + 1), Vec4::ZERO);
    let joints: &mut [Joint] = rows[start..].as_chunks_mut().0;
    // From the end, so that no point is written over before it is read.
    for leg in (0..legs).rev() {
        let (from, to) = (joints[leg][0], joints[leg + 1][0]);
        for part in 1..=cuts {
            joints[leg * cuts + part][0] = from.lerp(to, part as f32 / cuts as f32);
        }
    }
}

fn direction(joints: &[Joint], segment: usize) -> Vec3A {
    Vec3A::from_vec4(joints[segment + 1][0] - joints[segment][0]).normalize_or(Vec3A::Y)
}

/// The direction halfway through a turn. Where the path doubles back, it turns about `x`.
fn bisector(from: Vec3A, to: Vec3A, x: Vec3A) -> Vec3A {
    if from.dot(to) > -0.9 {
        return (from + to).normalize();
    }
    (shortest_arc(from.into(), to.into(), x.into()) + Quat::IDENTITY).normalize() * from
}

/// An axis across `from`, after the shortest rotation to `to`, which is at most a right angle away.
fn carried(axis: Vec3A, from: Vec3A, to: Vec3A) -> Vec3A {
    axis - (from + to) * (axis.dot(to) * (1.0 + from.dot(to)).recip())
}

/// Gives each joint its x axis and tangent, and returns the twist that a loop is left with.
fn transport(options: &RailOptions, joints: &mut [Joint], closed: bool) -> f32 {
    let segments = joints.len() - 1;
    let (mut heading, last) = (direction(joints, 0), direction(joints, segments - 1));
    let bisects = closed && (last + heading).length() >= 1e-4;
    let first = if bisects { (last + heading).normalize() } else { heading };
    let first_x = options.first_x(first.into());
    let mut x = carried(first_x.into(), first, heading);
    let set = |joint: &mut Joint, x: Vec3A, tangent: Vec3A| {
        (joint[1], joint[2]) = (x.extend(0.0), tangent.extend(0.0));
    };
    set(&mut joints[0], first_x.into(), first);
    for index in 1..segments {
        let next = direction(joints, index);
        let tangent = bisector(heading, next, x);
        let halfway = carried(x, heading, tangent);
        set(&mut joints[index], halfway, tangent);
        (x, heading) = (carried(halfway, tangent, next), next);
        // One step of Newton's method keeps its length from drifting along a long stroke.
        x *= 1.5 - 0.5 * x.length_squared();
    }
    set(&mut joints[segments], x, last);
    let [x, first, last] = [x, first, last].map(Vec3::from);
    if closed { leftover_twist(first, shortest_arc(last, first, x) * x, first_x) } else { 0.0 }
}

/// Spreads the twist, and stretches each section so that a solid keeps its thickness at corners.
fn finish(options: &RailOptions, joints: &mut [Joint], twist: f32) {
    let segments = joints.len() - 1;
    let angle_per_metre = twist * std::f32::consts::TAU / joints[segments][0].w.max(1e-30);
    for index in 0..=segments {
        let [place, x, tangent] = joints[index];
        let (x, tangent) = (Vec3A::from_vec4(x), Vec3A::from_vec4(tangent));
        let x = match options.frame {
            Frame::Follow if twist == 0.0 => x,
            Frame::Follow => Quat::from_axis_angle(tangent.into(), angle_per_metre * place.w) * x,
            Frame::Fixed if tangent.truncate().length() < 1e-4 => {
                perpendicular(tangent.into(), Vec3::X).into()
            }
            Frame::Fixed => tangent.cross(Vec3A::Z).normalize(),
        };
        let heading = direction(joints, index.min(segments - 1));
        let cosine = heading.dot(tangent).min(1.0);
        // Its length is the sine, whose square is divided out of the extra stretch.
        let inward = heading - tangent * cosine;
        let is_whole = cosine * SQUARE_MITRE >= 1.0
            || cosine * MOST_MITRE >= 1.0 && options.radius <= cosine * shorter_leg(joints, index);
        let extra = match is_whole {
            true => 1.0 / (cosine * (1.0 + cosine)),
            false => (SQUARE_MITRE - 1.0) / (1.0 - cosine * cosine),
        };
        let mitre = |axis: Vec3A| (axis + inward * (axis.dot(inward) * extra)).extend(0.0);
        joints[index] = [place, mitre(x), mitre(x.cross(tangent))];
    }
}

/// The length of the shorter leg at a corner. Only a loop has corners at its ends.
fn shorter_leg(joints: &[Joint], index: usize) -> f32 {
    let segments = joints.len() - 1;
    let length = |leg: usize| joints[leg % segments + 1][0].w - joints[leg % segments][0].w;
    length(index).min(length(index + segments - 1))
}
