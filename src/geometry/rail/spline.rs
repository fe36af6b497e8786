//! Packs a smooth path with a table of its distances and rotation-minimising frames.

use super::cubic::Stop;
use super::{
    CUBIC_ROWS, Cubic, Envelope, RailBody, RailOptions, encode_octahedral, leftover_twist,
};
use crate::geometry::vector::{perpendicular, shortest_arc, unit_or};
use crate::geometry::{Bounds, Frame, Path, Spacing};
use glam::{Vec3, Vec4};

pub(super) fn pack(options: &RailOptions, path: &Path, rows: &mut Vec<Vec4>) -> RailBody {
    let start = rows.len();
    let mut envelope = Envelope { bounds: Bounds::EMPTY, chord_error: 0.0, length: 0.0 };
    path.cubics(|points| {
        let own =
            Cubic::pack(points.map(|p| options.rail_from_path * p), options.radius, 0.0, rows);
        if own.length == 0.0 {
            // A segment with no size has no direction either.
            rows.truncate(rows.len() - CUBIC_ROWS);
            return;
        }
        let (bounds, chord_error) =
            (envelope.bounds.union(own.bounds), envelope.chord_error.max(own.chord_error));
        envelope = Envelope { bounds, chord_error, length: envelope.length + own.length };
    });
    if rows.len() == start {
        let only =
            path.points.first().map_or(Vec3::ZERO, |point| options.rail_from_path * point.at);
        envelope = Cubic::pack([only; 4], options.radius, 0.0, rows);
    }
    let segments = (rows.len() - start) / CUBIC_ROWS;
    envelope.chord_error *= (segments as f32).powi(2);
    let mut body = RailBody { segments, steps: 0, twist: 0.0, closed: path.closed, envelope };

    let tabled = options.frame == Frame::Follow || options.spacing == Spacing::ArcLength;
    if tabled || options.measured {
        let table = rows.len();
        tabulate(options, start, rows, &mut body);
        if !tabled {
            rows.truncate(table);
            body.steps = 0;
        }
    }
    body
}

/// Appends the table of the cubics that lie from `start` to the end of the rows.
pub(super) fn tabulate(
    options: &RailOptions,
    start: usize,
    rows: &mut Vec<Vec4>,
    body: &mut RailBody,
) {
    let segments = body.segments;
    // Finding t from a distance takes finer steps than carrying a frame does.
    let (steps, degrees) = match (options.spacing, segments) {
        (Spacing::ArcLength, ..=4) => (32, 5.0_f32),
        (Spacing::ArcLength, ..=64) => (8, 8.0),
        (_, ..=4) => (1, 15.0),
        _ => (1, 20.0),
    };
    let cubic = Cubic::read(&rows[start..]);
    let first = cubic.stop(0.0).tangent;
    let first_z = options.first_x(first).cross(first);
    let mut table = TableBuilder {
        rows,
        cubic,
        segment: 0.0,
        distance: 0.0,
        z: first_z,
        most_turn: degrees.to_radians(),
        // Any narrower, and a step's t would not be exact beside the number of its segment.
        least_step: segments.next_power_of_two().max(1 << 9) as f32 / (1 << 23) as f32,
    };
    let mut tangent = first;
    for segment in 0..segments {
        (table.cubic, table.segment) =
            (Cubic::read(&table.rows[start + CUBIC_ROWS * segment..]), segment as f32);
        let mut from = table.cubic.stop(0.0);
        table.turn_corner(tangent, from.tangent);
        for step in 1..=steps {
            let to = table.cubic.stop(step as f32 / steps as f32);
            table.step(&from, &to);
            from = to;
        }
        tangent = from.tangent;
    }
    table.record(1.0);
    body.steps = table.rows.len() - (start + CUBIC_ROWS * segments) - 1;
    body.envelope.length = table.distance as f32;
    if body.closed && options.frame == Frame::Follow {
        table.turn_corner(tangent, first);
        body.twist = leftover_twist(first, table.z, first_z);
    }
}

/// Fills the table from one end of a path to the other.
struct TableBuilder<'a> {
    rows: &'a mut Vec<Vec4>,
    cubic: Cubic,
    segment: f32,
    distance: f64,
    z: Vec3,
    most_turn: f32,
    least_step: f32,
}

impl TableBuilder<'_> {
    fn record(&mut self, t: f32) {
        let z = encode_octahedral(self.z);
        self.rows.push(Vec4::new(self.segment + t, self.distance as f32, z.x, z.y));
    }

    fn turn_corner(&mut self, from: Vec3, to: Vec3) {
        // Most joints are smooth, and the next step squares the axis to its tangent anyway.
        if from.distance_squared(to) > 1e-10 {
            self.z = perpendicular(to, shortest_arc(from, to, self.z) * self.z);
        }
    }

    /// Takes a step, in halves wherever the tangent turns too far.
    fn step(&mut self, from: &Stop, to: &Stop) {
        let halfway = (from.t + to.t) / 2.0;
        let velocity = self.cubic.velocity(halfway);
        // Every tangent of the step lies between those at its ends and its middle control leg.
        let leg = unit_or(velocity * 4.0 - from.velocity - to.velocity, from.tangent);
        let turn = from.tangent.distance(leg) + leg.distance(to.tangent);
        if turn > self.most_turn && to.t - from.t > self.least_step {
            let middle = self.cubic.stop(halfway);
            self.step(from, &middle);
            self.step(&middle, to);
            return;
        }
        self.record(from.t);
        self.distance += f64::from(self.cubic.length(from, velocity, to));
        self.z = self.cubic.transport(self.z, from, velocity, to);
    }
}
