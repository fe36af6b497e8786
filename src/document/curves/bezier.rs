//! The edits of a Bézier path, where every third point is an anchor with a control on either side.

use super::{Curve, edits::Knot};
use glam::Vec3;

/// Radians. Controls that are further than this from one line make a corner.
const STRAIGHT: f32 = 0.035;

impl Curve {
    /// Splits a segment in the middle by de Casteljau's rule, which keeps its shape, or adds a
    /// straight one that ends `at` a point. Gives the new anchor's index.
    pub(super) fn insert_anchor(&self, before: usize, at: Vec3, knots: &mut Vec<Knot>) -> usize {
        let count = knots.len();
        let towards = |end: Vec3| [0.0, 1.0, 2.0].map(|it| Knot::new(at.lerp(end, it / 3.0)));
        if before == 0 {
            knots.splice(..0, towards(knots[0].at));
            return 0;
        }
        if before == count && !self.written.closed {
            knots.extend(towards(knots[count - 1].at).into_iter().rev());
            return count + 2;
        }
        let [a, b, c, d] = [3, 2, 1, 0].map(|back| knots[(before - back) % count].at);
        let [ab, bc, cd] = [a.midpoint(b), b.midpoint(c), c.midpoint(d)];
        let [abc, bcd] = [ab.midpoint(bc), bc.midpoint(cd)];
        knots[before - 2].move_to(ab);
        knots[before - 1].move_to(cd);
        knots.splice(before - 1..before - 1, [abc, abc.midpoint(bcd), bcd].map(Knot::new));
        before
    }

    /// Joins two segments, by the reverse of a split.
    pub(super) fn remove_anchor(&self, index: usize, knots: &mut Vec<Knot>) {
        let (count, anchor) = (knots.len(), self.written.anchor_of(index) % knots.len());
        if !self.has_two_controls(anchor) {
            knots.drain(if anchor == 0 { 0..3 } else { count - 3..count });
            return;
        }
        let near = |by: isize| (anchor + count).wrapping_add_signed(by) % count;
        let [inward, outward] = [-1, 1].map(|by| knots[near(by)].at.distance(knots[anchor].at));
        let split = Some(inward / (inward + outward)).filter(|it| it.is_finite()).unwrap_or(0.5);
        let split = split.clamp(0.25, 0.75);
        for (side, share) in [(-1, split), (1, 1.0 - split)] {
            let (end, control) = (knots[near(3 * side)].at, knots[near(2 * side)].at);
            knots[near(2 * side)].move_to(end + (control - end) / share);
        }
        let mut indices = 0..;
        knots.retain(|_| indices.next().is_some_and(|it| ![-1, 0, 1].map(near).contains(&it)));
        // A path begins on an anchor.
        knots.rotate_left(usize::from(anchor == 0));
    }

    pub(super) fn is_anchor_sharp(&self, index: usize) -> Option<bool> {
        let knots = self.knots();
        let (count, anchor) = (knots.len(), self.written.anchor_of(index) % knots.len());
        let [before, at, after] = [count - 1, 0, 1].map(|by| knots[(anchor + by) % count].at);
        let turn = (at - before).try_normalize().zip((after - at).try_normalize());
        self.has_two_controls(anchor)
            .then(|| turn.is_none_or(|(inward, outward)| inward.angle_between(outward) > STRAIGHT))
    }

    /// A corner's controls point at the next anchors. A smooth point's lie along one line.
    pub(super) fn set_anchor_sharp(&self, index: usize, sharp: bool, knots: &mut [Knot]) {
        let (count, anchor) = (knots.len(), self.written.anchor_of(index) % knots.len());
        let near = |by: isize| (anchor + count).wrapping_add_signed(by) % count;
        let at = knots[anchor].at;
        let chords = [-3, 3].map(|by| knots[near(by)].at - at);
        let tangent = chords[1].normalize_or_zero() - chords[0].normalize_or_zero();
        let tangent =
            tangent.normalize_or(chords[1].normalize_or(Vec3::X).any_orthonormal_vector());
        for (side, chord) in [-1, 1].into_iter().zip(chords) {
            let along = if sharp { chord } else { tangent * side as f32 * chord.length() };
            knots[near(side)].move_to(at + along / 3.0);
        }
    }

    pub(super) fn bezier_companions(&self, index: usize, to: Vec3) -> Vec<(usize, Vec3)> {
        let points = &self.written.points;
        let repeats_first =
            self.written.closed && self.len() % 3 == 1 && points.first() == points.last();
        let count = self.len() - usize::from(repeats_first);
        let (anchor, wraps) = (self.written.anchor_of(index) % count, count.is_multiple_of(3));
        let controls = [anchor.checked_sub(1).or(wraps.then(|| count - 1)), Some(anchor + 1)];
        let others = controls.into_iter().flatten().filter(|&it| it < count && it != index);
        let pivot = self.at(anchor);
        match self.is_anchor_sharp(index) {
            _ if index % count == anchor => {
                let seam = [0, count].into_iter().filter(|_| repeats_first && anchor == 0);
                others.chain(seam).map(|it| (it, self.at(it) + to - pivot)).collect()
            }
            Some(false) => {
                let opposite = |it| {
                    let arm = self.at(it) - pivot;
                    (it, pivot + (pivot - to).normalize_or(arm.normalize_or_zero()) * arm.length())
                };
                others.map(opposite).collect()
            }
            _ => Vec::new(),
        }
    }

    fn has_two_controls(&self, anchor: usize) -> bool {
        self.written.closed || anchor != 0 && anchor + 1 != self.len()
    }
}
