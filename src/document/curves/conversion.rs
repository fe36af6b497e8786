//! Changing a path's kind, while its curve stays about the same.

use super::{Curve, edits::Knot};
use crate::document::Object;
use crate::geometry::{Bounds, Path, PathKind};
use glam::Vec3;

/// How far the new curve may stray from the old, as a part of the diagonal of the box around it.
const TOLERANCE: f32 = 0.02;
/// The most pieces that a segment is cut into.
const MOST_PIECES: usize = 8;

impl Curve {
    /// Gives `object`, whose path this is, a path of another kind. It keeps the points that the
    /// curve passes through, and what they follow.
    ///
    /// Béziers match any path exactly. The other kinds get as few new points as keep them within
    /// [`TOLERANCE`], except that a polyline's corners are simply rounded.
    pub fn convert(&self, kind: PathKind, object: &mut Object) {
        let (segments, stride) = (self.segments(), if self.is_bezier() { 3 } else { 1 });
        let anchors: Vec<_> = self.knots().into_iter().step_by(stride).collect();
        let segments = &segments[..segments.len().min(anchors.len())];
        let with = |between: &dyn Fn([Vec3; 4]) -> Vec<Vec3>| {
            let runs = anchors.iter().enumerate().flat_map(|(index, anchor)| {
                let inner = segments.get(index).map_or(Vec::new(), |segment| between(*segment));
                std::iter::once(anchor.clone()).chain(inner.into_iter().map(Knot::new))
            });
            runs.collect::<Vec<_>>()
        };
        let subdivided = |pieces: usize| {
            with(&|segment| {
                (1..pieces).map(|it| point(segment, it as f32 / pieces as f32)).collect()
            })
        };
        let size = Bounds::of(segments.iter().flatten().copied()).size().length();
        let is_close = |pieces: &usize| {
            let path = Path::new(kind, subdivided(*pieces).iter().map(|knot| knot.at))
                .closed(self.written.closed);
            let samples = 4 * pieces;
            let gap = |index: usize| {
                let old =
                    point(segments[index / samples], (index % samples) as f32 / samples as f32);
                let t = index as f64 / (samples * segments.len()) as f64;
                path.point_at(t, |point, _| point.at).distance(old)
            };
            (0..samples * segments.len()).all(|index| gap(index) <= TOLERANCE * size)
        };
        let most = (Path::MOST_POINTS / anchors.len().max(1)).clamp(1, MOST_PIECES);
        let knots = match (self.written.kind, kind) {
            (_, PathKind::Bezier) => with(&|[_, b, c, _]| vec![b, c]),
            (PathKind::Polyline, _) => subdivided(1),
            _ => subdivided((1..most).find(is_close).unwrap_or(most)),
        };
        // Only a `through` path can be steered.
        let written = Path { start_direction: None, end_direction: None, ..self.written.clone() };
        Self { written, ..self.clone() }.commit(kind, knots, object);
    }
}

fn point([a, b, c, d]: [Vec3; 4], t: f32) -> Vec3 {
    let s = 1.0 - t;
    s * s * (s * a + 3.0 * t * b) + t * t * (3.0 * s * c + t * d)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{Document, Edit};
    use crate::geometry::{Point, Tube};

    #[test]
    fn every_kind_becomes_every_other_and_keeps_its_curve_and_its_follower() {
        let points = [[0.0, 0.0, 0.0], [0.1, 0.6, 0.0], [0.5, 0.9, 0.2], [0.0; 3]];
        let tap = Object::default().name("tap").position([1.0, 1.0, 0.0]);
        let place = |it: &Point, _| it.follow.as_ref().map_or(it.at, |_| tap.transform.position);
        let pairs = PathKind::ALL.iter().flat_map(|a| PathKind::ALL.iter().map(move |b| (*a, *b)));
        for ((from, to), closed) in
            pairs.filter(|(a, b)| a != b).flat_map(|it| [(it, false), (it, true)])
        {
            let mut old = Path::new(from, points).closed(closed);
            old.points[3] = "tap".into();
            let mut hose = Object::from(Tube::along(old.clone())).name("hose");
            let mut scene = Document::new(Default::default(), [tap.clone(), hose.clone()]).unwrap();
            let id = scene.named("hose").unwrap();
            let curve = scene.curves(id).remove(0);
            let size = Bounds::of(curve.segments().concat()).size().length();
            curve.convert(to, &mut hose);
            scene.apply(&Edit::Replace { id, object: hose.clone().into() }).unwrap();

            let new = hose.shape.path().unwrap();
            assert_eq!((new.kind, new.closed), (to, closed));
            assert!(hose.followed().eq(["tap"]));
            let gap = |t| new.point_at(t, place).distance(old.point_at(t, place));
            let widest = (0..=200).map(|step| gap(f64::from(step) / 200.0)).fold(0.0, f32::max);
            match (from, to) {
                (_, PathKind::Bezier) => assert!(widest < 2e-5, "{from:?}: {widest}"),
                (PathKind::Polyline, _) => assert_eq!(new.points, old.points),
                // The conversion measures the gap at fewer places.
                _ => assert!(
                    widest < 1.2 * TOLERANCE * size,
                    "{from:?} to {to:?}, {closed}: {widest}"
                ),
            }
        }
    }
}
