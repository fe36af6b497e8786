//! Packs a smooth path with a table of its distances and twist-free frames.

use super::cubic::Stop;
use super::{Cubic, Laying, Packed, Sweep, fold, leftover_twist};
use crate::geometry::{Bounds, Frame, Path, Spacing, across, swing, vector::unit_or};
use glam::{Vec3, Vec4};

pub(super) fn pack(laying: &Laying, path: &Path, rows: &mut Vec<Vec4>) -> Packed {
    let start = rows.len();
    let mut sweep = Sweep { bounds: Bounds::EMPTY, bow: 0.0, length: 0.0 };
    path.cubics(|points| {
        let own = Cubic::pack(points.map(|p| laying.rail_from_path * p), laying.radius, 0.0, rows);
        if own.length == 0.0 {
            // A segment with no size has no direction either.
            rows.truncate(rows.len() - 4);
            return;
        }
        let (bounds, bow) = (sweep.bounds.union(own.bounds), sweep.bow.max(own.bow));
        sweep = Sweep { bounds, bow, length: sweep.length + own.length };
    });
    if rows.len() == start {
        let only = path.points.first().map_or(Vec3::ZERO, |point| laying.rail_from_path * point.at);
        sweep = Cubic::pack([only; 4], laying.radius, 0.0, rows);
    }
    let segments = (rows.len() - start) / 4;
    sweep.bow *= (segments as f32).powi(2);
    let mut packed = Packed { segments, steps: 0, twist: 0.0, closed: path.closed, sweep };

    let tabled = laying.frame == Frame::Follow || laying.spacing == Spacing::ArcLength;
    if tabled || laying.measured {
        let table = rows.len();
        tabulate(laying, start, rows, &mut packed);
        rows.truncate(if tabled { rows.len() } else { table });
        packed.steps = (rows.len() - table).saturating_sub(1);
    }
    packed
}

fn tabulate(laying: &Laying, start: usize, rows: &mut Vec<Vec4>, packed: &mut Packed) {
    let segments = packed.segments;
    // Finding t from a distance takes finer steps than carrying a frame does.
    let (steps, degrees) = match (laying.spacing, segments) {
        (Spacing::ArcLength, ..=4) => (32, 5.0_f32),
        (Spacing::ArcLength, ..=64) => (8, 8.0),
        (_, ..=4) => (1, 15.0),
        _ => (1, 20.0),
    };
    let cubic = Cubic::read(&rows[start..]);
    let first = cubic.stop(0.0).tangent;
    let first_z = laying.first_x(first).cross(first);
    let mut walk = Walk {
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
        (walk.cubic, walk.segment) =
            (Cubic::read(&walk.rows[start + 4 * segment..]), segment as f32);
        let mut from = walk.cubic.stop(0.0);
        walk.turn_corner(tangent, from.tangent);
        for step in 1..=steps {
            let to = walk.cubic.stop(step as f32 / steps as f32);
            walk.step(&from, &to);
            from = to;
        }
        tangent = from.tangent;
    }
    walk.record(1.0);
    packed.sweep.length = walk.distance as f32;
    if packed.closed && laying.frame == Frame::Follow {
        walk.turn_corner(tangent, first);
        packed.twist = leftover_twist(first, walk.z, first_z);
    }
}

/// Fills the table from one end of a path to the other.
struct Walk<'a> {
    rows: &'a mut Vec<Vec4>,
    cubic: Cubic,
    segment: f32,
    distance: f64,
    z: Vec3,
    most_turn: f32,
    least_step: f32,
}

impl Walk<'_> {
    fn record(&mut self, t: f32) {
        let z = fold(self.z);
        self.rows.push(Vec4::new(self.segment + t, self.distance as f32, z.x, z.y));
    }

    fn turn_corner(&mut self, from: Vec3, to: Vec3) {
        self.z = across(to, swing(from, to, self.z) * self.z);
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
        self.z = self.cubic.carry(self.z, from, velocity, to);
    }
}
