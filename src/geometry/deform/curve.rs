//! Lays a shape along a path.

use super::{Deform, Effect, Moved, span::radial_extent};
use crate::geometry::rail::{Rail, RailOptions, Start};
use crate::geometry::{Axis, Bounds, Frame, Handle, Path, Spacing, Vertex};
use crate::parameter::parameters;
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};

parameters! {
    /// Lays one axis of a shape along a path.
    ///
    /// Beyond the range, the shape runs straight on, or goes round again if the path is closed.
    pub struct Curve {
        /// How the cross-section turns.
        frame: Frame = Frame::Follow;
        /// How the shape is spread along the path.
        spacing: Spacing = Spacing::Parameter;
        /// The shape's axis that is laid along the path.
        axis: Axis = Axis::Y;
        /// The places on that axis that meet the path's ends. By default, the shape's own ends.
        range: Option<[f32; 2]> = None, start |shape| [0.0, shape.height()];
    }
    inline {
        /// The path.
        path: Path;
    }
}

impl Curve {
    /// Lays a shape along this path.
    pub fn along(path: Path) -> Self {
        Self { path, ..Self::default() }
    }

    /// The point that is laid at the fraction `w` of the path, and the axes that become N and T.
    pub(super) fn spine(rows: &[Vec4], w: f32) -> [Vec3; 3] {
        let (start, span, basis, _) = read(rows);
        [basis.y_axis * (start + span * w), basis.x_axis, basis.y_axis * span.signum()]
    }
}

/// The rows are (start of the range, its signed length, axis), and a rail for the axis Y.
fn read(rows: &[Vec4]) -> (f32, f32, Mat3, Rail<'_>) {
    (rows[0].x, rows[0].y, Axis::numbered(rows[0].z).basis(), Rail::read(&rows[1..]))
}

fn turned(bounds: Bounds, rotation: Mat3) -> Bounds {
    Bounds { min: rotation * bounds.min, max: rotation * bounds.max }
}

/// Rounding must not decide whether the shape's own ends are on the path or beyond it.
fn fraction(height: f32, start: f32, span: f32) -> f32 {
    let w = (height - start) / span;
    let end = if w > 0.5 { 1.0 } else { 0.0 };
    if (w - end).abs() <= 1e-6 { end } else { w }
}

/// The chord error of a rail that carries a disc, for chords of equal length. Unlike equal steps of
/// the parameter, they do not gather at its tightest bend.
fn even_chord_error(rail: &Rail<'_>, radius: f32) -> f32 {
    const CHORDS: usize = 32;
    let tangents: [Vec3; CHORDS + 1] = std::array::from_fn(|index| {
        rail.section(rail.locate(index as f32 / CHORDS as f32)).tangent
    });
    let turns = tangents.array_windows().map(|[from, to]| from.distance(*to));
    let rate = turns.fold(0.0, f32::max) * CHORDS as f32;
    rate * (rail.length + radius * rate) / 8.0
}

impl Deform for Curve {
    const IS_SIMPLE: bool = false;

    fn pack(&self, rest: Bounds, _time: f64, rows: &mut Vec<Vec4>) -> Option<Effect> {
        let rail_from_path = self.axis.basis().transpose();
        let rest = turned(rest, rail_from_path);
        let [start, end] = self.range.unwrap_or([rest.min.y, rest.max.y]);
        let span = Some(end - start).filter(|span| span.abs() >= 1e-6)?;
        rows.push(Vec4::new(start, span, self.axis.number(), 0.0));
        let (frame, spacing, rail_at) = (self.frame, self.spacing, rows.len());
        let options = RailOptions {
            frame,
            spacing,
            rail_from_path,
            start: Start::Turned,
            radius: radial_extent(rest),
            measured: true,
        };
        let sweep = options.pack(&self.path, rows);
        // A polyline's corners fall between rings, so they are sharp rather than bowed.
        let rail = Rail::read(&rows[rail_at..]);
        let corners =
            if rail.polyline { 4.0 * sweep.length * (rail.segments - 1) as f32 } else { 0.0 };
        let cuts = rail.cuts(options.radius);
        if cuts > 1 {
            rows.truncate(rail_at);
            options.pack_cut(&self.path, cuts, rows);
        }
        let rail = Rail::read(&rows[rail_at..]);
        let chord_error = if rail.arc_length {
            sweep.chord_error.max(even_chord_error(&rail, radial_extent(rest)))
        } else {
            sweep.chord_error
        };
        let effect = Effect::of_curvature(8.0 * (chord_error + corners) / (span * span));
        Some(Effect { gain: sweep.length / span.abs(), mirrors: span < 0.0, ..effect })
    }

    fn apply(rows: &[Vec4], at: &Vertex, _rest: &Vertex) -> Moved {
        let (start, span, basis, rail) = read(rows);
        let Vec3 { x, y, z } = basis.transpose() * at.position;
        let w = fraction(y, start, span);
        let on_path = if rail.closed { w - w.floor() } else { w.clamp(0.0, 1.0) };
        let beyond = if rail.closed { 0.0 } else { w - on_path };
        let section = rail.section(rail.locate(on_path));
        let flow = match (beyond == 0.0, section.regular) {
            (true, true) => section.flow(x, z) / span,
            (false, _) if rail.length > 0.0 => section.tangent * (rail.length / span),
            _ => section.tangent * span.signum(),
        };
        Moved {
            position: basis * (section.point(x, z) + section.tangent * (beyond * rail.length)),
            jacobian: basis * Mat3::from_cols(section.x, flow, section.z) * basis.transpose(),
        }
    }

    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds {
        let (start, span, basis, rail) = read(rows);
        let from = turned(from, basis.transpose());
        let [a, b] = [from.min.y, from.max.y].map(|height| fraction(height, start, span));
        let (low, high) = (a.min(b), a.max(b));
        let sweep = |low: f32, high: f32| {
            let fractions = [low, high].map(|w| w.clamp(0.0, 1.0));
            rail.sweep(fractions, from.center().xz(), from.size().xz().length() / 2.0)
        };
        if rail.closed {
            let (low, high) = (low - low.floor(), high - low.floor());
            let again = if high >= 1.0 { sweep(0.0, high - 1.0) } else { Bounds::EMPTY };
            return turned(sweep(low, high).union(again), basis);
        }
        let straight = |end: f32, beyond: [f32; 2]| {
            let section = rail.section(rail.locate(end));
            let [near, far] = beyond.map(|w| (w - end) * rail.length);
            let local = Bounds::of([from.min.with_y(near), from.max.with_y(far)]);
            let place = |corner: Vec3| {
                let Vec2 { x, y: z } = corner.xz();
                section.point(x, z) + section.tangent * corner.y
            };
            Bounds::of(local.corners().map(place))
        };
        let parts = [
            (high >= 0.0 && low <= 1.0).then(|| sweep(low, high)),
            (low < 0.0).then(|| straight(0.0, [low, high.min(0.0)])),
            (high > 1.0).then(|| straight(1.0, [low.max(1.0), high])),
        ];
        turned(parts.into_iter().flatten().fold(Bounds::EMPTY, Bounds::union), basis)
    }

    fn handles(&self, _rest: Bounds) -> Vec<Handle> {
        self.path.handles()
    }
}
