//! Fits a `through` path of a few points to a stroke of many.
//!
//! Corners are found first, and written twice. Then each segment that strays too far is split at
//! its worst sample, as in Douglas and Peucker's method, and last the points that have come to do
//! nothing are taken out again.

use crate::geometry::{Bounds, Path};
use glam::Vec3;

/// The share of a stroke's size by which the curve may stray from it, within these metres.
const TOLERANCE: f32 = 0.012;
const TOLERANCE_LIMITS: [f32; 2] = [0.003, 0.015];
/// Radians. A turn of more than this, within a few tolerances, is a corner.
const CORNER: f32 = 1.15;
/// Samples on either side of a corner that its turn is measured over.
const CORNER_REACH: usize = 3;
const MOST_SAMPLES: usize = 2000;
/// A scribble that needs more is followed less closely.
const MOST_KNOTS: usize = 150;
/// The chords that a segment is measured by.
const CHORDS: usize = 12;

pub(super) fn fit(stroke: &[Vec3]) -> Path {
    let [least, most] = TOLERANCE_LIMITS;
    let size = Bounds::of(stroke.iter().copied()).size().length();
    let tolerance = (TOLERANCE * size).clamp(least, most);
    let samples = resampled(stroke, tolerance);
    let corners = corners(&samples).flat_map(|index| [index; 2]).take(MOST_KNOTS / 2);
    let mut knots: Vec<_> = [0].into_iter().chain(corners).chain([samples.len() - 1]).collect();
    loop {
        let mut worst = errors(&samples, &knots, 0..knots.len());
        worst.retain(|(error, sample)| *error > tolerance && !knots.contains(sample));
        if worst.is_empty() || knots.len() + worst.len() > MOST_KNOTS {
            break;
        }
        knots.extend(worst.into_iter().map(|(_, sample)| sample));
        knots.sort_unstable();
    }
    for place in (1..knots.len() - 1).rev() {
        let is_corner = knots[place - 1] == knots[place] || knots[place + 1] == knots[place];
        let removed = knots.remove(place);
        let near = errors(&samples, &knots, place.saturating_sub(2)..place + 1);
        if is_corner || near.iter().any(|(error, _)| *error > tolerance) {
            knots.insert(place, removed);
        }
    }
    Path::through(knots.into_iter().map(|index| (samples[index] * 1e4).round() / 1e4))
}

/// The stroke's own points, with more between those that a quick hand has left far apart.
fn resampled(stroke: &[Vec3], spacing: f32) -> Vec<Vec3> {
    let length: f32 = stroke.array_windows().map(|[from, to]| from.distance(*to)).sum();
    let spacing = spacing.max(length / MOST_SAMPLES as f32);
    let between = |&[from, to]: &[Vec3; 2]| {
        let count = (from.distance(to) / spacing).round().max(1.0);
        (0..count as usize).map(move |step| from.lerp(to, step as f32 / count))
    };
    stroke.array_windows().flat_map(between).chain(stroke.last().copied()).collect()
}

/// The samples where it turns sharply, and more than anywhere near.
fn corners(samples: &[Vec3]) -> impl Iterator<Item = usize> {
    let turn = |index: usize| {
        let (before, after) = (index.checked_sub(CORNER_REACH)?, index + CORNER_REACH);
        let at = *samples.get(index)?;
        Some((at - samples[before]).angle_between(*samples.get(after)? - at))
    };
    (CORNER_REACH..samples.len()).filter(move |&index| {
        let is_less =
            |other| turn(other) < turn(index) || other >= index && turn(other) == turn(index);
        turn(index) > Some(CORNER) && (index - CORNER_REACH..=index + CORNER_REACH).all(is_less)
    })
}

/// For each of these segments, how far its furthest sample is from it, and which that is.
fn errors(
    samples: &[Vec3],
    knots: &[usize],
    segments: std::ops::Range<usize>,
) -> Vec<(f32, usize)> {
    let path = Path::through(knots.iter().map(|&index| samples[index]));
    let count = knots.len() - 1;
    let worst = |segment: usize| {
        let line: [Vec3; CHORDS + 1] = std::array::from_fn(|step| {
            let t = (segment as f64 + step as f64 / CHORDS as f64) / count as f64;
            path.point_at(t, |point, _| point.at)
        });
        let stray = |index: usize| {
            let chords =
                line.array_windows().map(|&[from, to]| to_segment(samples[index], from, to));
            (chords.fold(f32::INFINITY, f32::min), index)
        };
        (knots[segment] + 1..knots[segment + 1]).map(stray).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    (segments.start..segments.end.min(count)).filter_map(worst).collect()
}

fn to_segment(point: Vec3, from: Vec3, to: Vec3) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(1e-12);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f32::consts::TAU;

    /// A hand's tremor of about a millimetre.
    fn shaken(points: impl Iterator<Item = Vec3>) -> Vec<Vec3> {
        let tremor = |at: f32| Vec3::new((1.7 * at).sin(), (2.3 * at).cos(), (0.9 * at).sin());
        points.zip(0..).map(|(point, at)| point + 7e-4 * tremor(at as f32)).collect()
    }

    /// The furthest that either is from the other.
    fn distance(stroke: &[Vec3], path: &Path) -> f32 {
        let curve: Vec<_> =
            (0..=2000).map(|at| path.point_at(f64::from(at) / 2000.0, |it, _| it.at)).collect();
        let one_way = |points: &[Vec3], line: &[Vec3]| {
            let to_line = |&point: &Vec3| {
                let each = line.array_windows().map(|&[from, to]| to_segment(point, from, to));
                each.fold(f32::INFINITY, f32::min)
            };
            points.iter().map(to_line).fold(0.0, f32::max)
        };
        one_way(stroke, &curve).max(one_way(&curve, stroke))
    }

    #[test]
    fn a_shaky_line_becomes_two_points() {
        let line = shaken((0..60).map(|at| Vec3::X * 0.008 * at as f32));
        assert_eq!(fit(&line).points.len(), 2);
    }

    #[test]
    fn a_helix_keeps_its_shape_with_a_few_points_a_turn() {
        let helix = shaken((0..240).map(|at| {
            let angle = at as f32 * 2.0 * TAU / 240.0;
            Vec3::new(0.15 * angle.cos(), 0.02 * angle, 0.15 * angle.sin())
        }));
        let path = fit(&helix);
        assert!((8..=20).contains(&path.points.len()), "{}", path.points.len());
        assert!(distance(&helix, &path) < 0.008, "{}", distance(&helix, &path));
        assert!(path.points.array_windows().all(|[a, b]| a != b), "it has no corner");
    }

    #[test]
    fn the_corners_of_a_zigzag_stay_sharp() {
        let zigzag =
            [[0.0, 0.0], [0.2, 0.3], [0.4, 0.0], [0.6, 0.3]].map(|[x, y]| Vec3::new(x, y, 0.0));
        let expected = Path::through([0, 1, 1, 2, 2, 3].map(|index| zigzag[index]));
        assert_eq!(fit(&zigzag), expected);
    }

    #[test]
    fn a_stroke_that_ends_where_it_began_is_kept() {
        let circle: Vec<_> = (0..=100)
            .map(|at| (at as f32 * TAU / 100.0).sin_cos())
            .map(|(sin, cos)| 0.13 * Vec3::new(cos, sin, 0.0))
            .collect();
        assert!(distance(&circle, &fit(&circle)) < 0.006);
    }
}
