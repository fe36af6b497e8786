//! Chooses the point that a model far from zero is measured from, so that an `f32` keeps its shape.

use crate::formats::limits;
use glam::DVec3;

/// What to measure a model from, given the box round it: zero, unless an `f32` would put its
/// vertices out by more than about 1/100,000 of its size.
fn origin_near(min: DVec3, max: DVec3) -> DVec3 {
    let middle = min.midpoint(max);
    let is_far = middle.abs().max_element() > 200.0 * (max - min).max_element();
    if is_far && middle.is_finite() { middle } else { DVec3::ZERO }
}

/// [`origin_near`] for these points. Those of an ordinary model show that it is zero within a few.
pub(super) fn origin_of(points: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    for point in points.into_iter().filter(|point| point.is_finite()) {
        (min, max) = (min.min(point), max.max(point));
        if min != max && origin_near(min, max) == DVec3::ZERO {
            return DVec3::ZERO;
        }
    }
    // A model past the limit is left there, to be refused.
    let is_allowed = min.abs().max(max.abs()).max_element() <= limits::COORDINATE.into();
    if is_allowed { origin_near(min, max) } else { DVec3::ZERO }
}
