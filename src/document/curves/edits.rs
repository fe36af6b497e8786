//! Inserting and removing a curve's points, and making them smooth or sharp.

use super::{Curve, Gap};
use crate::document::Object;
use crate::geometry::{Path, PathKind, Point};
use crate::parameter::Param;
use glam::Vec3;

/// A point of a curve that is being edited.
#[derive(Clone)]
pub(super) struct Knot {
    point: Point,
    /// Where it lies, although it may follow an object.
    pub at: Vec3,
    /// Its index before the edit.
    origin: Option<usize>,
}

impl Knot {
    pub fn new(at: Vec3) -> Self {
        let at = (at * 1e5).round() / 1e5 + 0.0;
        Self { point: at.into(), at, origin: None }
    }

    pub fn move_to(&mut self, at: Vec3) {
        *self = Self { origin: self.origin, ..Self::new(at) };
    }
}

impl Curve {
    /// Gives `object`, whose curve this is, a point in a gap, and says which it is.
    pub fn insert(&self, gap: &Gap, object: &mut Object) -> usize {
        let mut knots = self.knots();
        let before = gap.before.min(knots.len());
        let index = match self.is_bezier() {
            true => self.insert_anchor(before, gap.at, &mut knots),
            false => {
                knots.insert(before, Knot::new(gap.at));
                before
            }
        };
        self.commit(self.written.kind, knots, object);
        index
    }

    /// The gap after a point, or before the last if there is none. With no point, the longest.
    pub fn gap_after(&self, index: Option<usize>) -> Option<Gap> {
        let mut inner = self.gaps();
        inner.retain(|gap| !gap.is_beyond_end);
        let length = |gap: &&Gap| gap.neighbours[0].distance(gap.neighbours[1]);
        match index {
            Some(index) => inner.iter().find(|gap| gap.before > index).or(inner.last()),
            None => inner.iter().max_by(|a, b| length(a).total_cmp(&length(b))),
        }
        .copied()
    }

    /// Whether enough points would be left without one.
    pub fn can_remove(&self) -> bool {
        let mut knots = self.knots();
        match self.is_bezier() {
            true => knots.len().div_ceil(3) > 2,
            false => {
                knots.dedup_by(|a, b| a.point == b.point);
                knots.len() > if self.written.closed { 3 } else { 2 }
            }
        }
    }

    /// Removes a point, if it [can](Self::can_remove). A Bézier control stands for its anchor.
    /// Gives the name of the point before it, or else of the new first.
    pub fn remove(&self, index: usize, object: &mut Object) -> Param {
        if !self.can_remove() {
            return self.param(index);
        }
        let mut knots = self.knots();
        match self.is_bezier() {
            true => self.remove_anchor(index, &mut knots),
            false => knots.retain(|knot| self.twins(index).all(|twin| knot.origin != Some(twin))),
        }
        self.commit(self.written.kind, knots, object);
        self.param(match self.is_bezier() {
            true => self.written.anchor_of(index).saturating_sub(3),
            false => self.twins(index).min().unwrap_or_default().saturating_sub(1),
        })
    }

    /// Whether a point is a corner. An end is neither sharp nor smooth.
    pub fn is_sharp(&self, index: usize) -> Option<bool> {
        if self.is_bezier() {
            return self.is_anchor_sharp(index);
        }
        let is_end = |twin| !self.written.closed && (twin == 0 || twin + 1 == self.len());
        let count = self.knots().len();
        let is_doubled = self.twins(index).filter(|twin| *twin < count).count() > 1;
        (!self.twins(index).any(is_end))
            .then_some(is_doubled || self.written.kind == PathKind::Polyline)
    }

    /// Makes a point a corner, or rounds it off, and gives its new name.
    ///
    /// A spline has a corner where a point is written twice. So a polyline becomes a spline with
    /// all its other points doubled.
    pub fn set_sharp(&self, index: usize, sharp: bool, object: &mut Object) -> Param {
        if self.is_sharp(index) != Some(!sharp) {
            return self.param(index);
        }
        let mut knots = self.knots();
        if self.is_bezier() {
            self.set_anchor_sharp(index, sharp, &mut knots);
            let now = self.param(index % knots.len());
            self.commit(PathKind::Bezier, knots, object);
            return now;
        }
        let (is_polyline, closed) = (self.written.kind == PathKind::Polyline, self.written.closed);
        let is_chosen = |knot: &Knot| self.twins(index).any(|twin| knot.origin == Some(twin));
        let (runs, mut edited) = (knots.chunk_by(|a, b| a.point == b.point), Vec::new());
        let last = runs.clone().count() - 1;
        for (number, run) in runs.enumerate() {
            let count = match is_chosen(&run[0]) {
                true => 1 + usize::from(sharp),
                false if is_polyline && (closed || number % last.max(1) != 0) => 2,
                false => run.len(),
            };
            edited.extend(run.iter().cycle().take(count).cloned());
        }
        let now = edited.iter().position(is_chosen).unwrap_or_default();
        self.commit(PathKind::Through, edited, object);
        self.list_as(PathKind::Through).join(now)
    }

    /// Its points, in one spelling: a loop does not repeat its first, and has all its controls.
    pub(super) fn knots(&self) -> Vec<Knot> {
        let knot = |(index, point): (usize, &Point)| Knot {
            point: point.clone(),
            at: self.at(index),
            origin: Some(index),
        };
        let mut knots: Vec<_> = self.written.points.iter().enumerate().map(knot).collect();
        let is_unclosed = self.written.closed && (!self.is_bezier() || knots.len() % 3 == 1);
        match &knots[..] {
            [first, _, .., last] if is_unclosed && first.point == last.point => _ = knots.pop(),
            _ if is_unclosed && self.is_bezier() => {
                let closing = self.segments().pop().unwrap_or_default();
                knots.extend([closing[1], closing[2]].map(Knot::new));
            }
            _ => {}
        }
        knots
    }

    pub(super) fn commit(&self, kind: PathKind, knots: Vec<Knot>, object: &mut Object) {
        let (points, origins): (Vec<_>, Vec<_>) =
            knots.into_iter().map(|knot| (knot.point, knot.origin)).unzip();
        self.write(Path { kind, points, ..self.written.clone() }, &origins, object);
    }
}
