//! Packs a polyline with a rotation-minimising frame at each point.
//!
//! A frame is carried round each corner by the shortest rotation, and the corner itself takes half
//! of it. So a frame depends only on the points up to the next one, and a stroke can grow.

use super::{JOINT_ROWS, RailBody, RailOptions, Sweep, leftover_twist};
use crate::geometry::vector::{perpendicular, shortest_arc};
use crate::geometry::{Bounds, Frame, Path};
use glam::{Quat, Vec3, Vec4};

/// How far a section may be stretched across a corner. A right angle needs √2.
pub(crate) const MOST_MITRE: f32 = 1.5;

/// A point's rows. Until [`finish`], the last two hold its x axis and its tangent.
type Joint = [Vec4; JOINT_ROWS];

pub(super) fn pack(options: &RailOptions, path: &Path, rows: &mut Vec<Vec4>) -> RailBody {
    let start = rows.len();
    let closed = place(options, path, rows);
    let joints: &mut [Joint] = rows[start..].as_chunks_mut().0;
    let (segments, length) = (joints.len() - 1, joints[joints.len() - 1][0].w);
    let twist = transport(options, joints, closed);
    let twist = if options.frame == Frame::Fixed { 0.0 } else { twist };
    finish(options, joints, twist);
    if closed {
        joints[segments] = [joints[segments][0], joints[0][1], joints[0][2]];
    }
    let bounds = joints.iter().fold(Bounds::EMPTY, |all, [place, x, z]| {
        let reach = (x * x + z * z).truncate().sqrt() * options.radius;
        all.union(Bounds::of([place.truncate()]).moved(-reach, reach))
    });
    RailBody {
        segments,
        steps: segments,
        twist,
        closed,
        sweep: Sweep { bounds, chord_error: 0.0, length },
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

fn direction(joints: &[Joint], segment: usize) -> Vec3 {
    (joints[segment + 1][0] - joints[segment][0]).truncate().normalize_or(Vec3::Y)
}

/// Gives each joint its x axis and tangent, and returns the twist that a loop is left with.
fn transport(options: &RailOptions, joints: &mut [Joint], closed: bool) -> f32 {
    let segments = joints.len() - 1;
    let (mut heading, last) = (direction(joints, 0), direction(joints, segments - 1));
    let bisects = closed && (last + heading).length() >= 1e-4;
    let first = if bisects { (last + heading).normalize() } else { heading };
    let first_x = options.first_x(first);
    let mut x = shortest_arc(first, heading, first_x) * first_x;
    let set = |joint: &mut Joint, x: Vec3, tangent: Vec3| {
        (joint[1], joint[2]) = (x.extend(0.0), tangent.extend(0.0));
    };
    set(&mut joints[0], first_x, first);
    for index in 1..segments {
        let next = direction(joints, index);
        let whole = shortest_arc(heading, next, x);
        let half = (whole + Quat::IDENTITY).normalize();
        set(&mut joints[index], half * x, half * heading);
        (x, heading) = (perpendicular(next, whole * x), next);
    }
    set(&mut joints[segments], x, last);
    if closed { leftover_twist(first, shortest_arc(last, first, x) * x, first_x) } else { 0.0 }
}

/// Spreads the twist, and stretches each section so that a solid keeps its thickness at corners.
fn finish(options: &RailOptions, joints: &mut [Joint], twist: f32) {
    let segments = joints.len() - 1;
    let angle_per_metre = twist * std::f32::consts::TAU / joints[segments][0].w.max(1e-30);
    for index in 0..=segments {
        let [place, x, tangent] = joints[index];
        let (x, tangent) = (x.truncate(), tangent.truncate());
        let x = match options.frame {
            Frame::Follow if twist == 0.0 => x,
            Frame::Follow => Quat::from_axis_angle(tangent, angle_per_metre * place.w) * x,
            Frame::Fixed if tangent.truncate().length() < 1e-4 => perpendicular(tangent, Vec3::X),
            Frame::Fixed => tangent.cross(Vec3::Z).normalize(),
        };
        let heading = direction(joints, index.min(segments - 1));
        let inward = heading.reject_from_normalized(tangent).normalize_or_zero();
        let stretch = 1.0 / heading.dot(tangent).clamp(1.0 / MOST_MITRE, 1.0);
        let extra = if options.side.is_some() { 0.0 } else { stretch - 1.0 };
        let mitre = |axis: Vec3| (axis + inward * (axis.dot(inward) * extra)).extend(0.0);
        joints[index] = [place, mitre(x), mitre(x.cross(tangent))];
    }
}
