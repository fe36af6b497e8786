//! What the deformers that draw points straight towards a surface share.

use crate::geometry::{Bounds, Handle};
use glam::Vec3;

/// A point this near the centre has no direction to go in, so it moves less.
pub(super) const NEAREST: f32 = 1e-6;

/// A box around `offsets` from a centre, once they have gone a part of the way to a surface.
///
/// The surface reaches `half` from the centre, and each offset meets it when it is multiplied by
/// something between the two `factors`.
pub(super) fn drawn(offsets: Bounds, factors: [Vec3; 2], half: Vec3, amount: f32) -> Bounds {
    let surface = offsets.scaled(factors[0], factors[1]).overlap(Bounds::of([-half, half]));
    Bounds::of([offsets.min.lerp(surface.min, amount), offsets.max.lerp(surface.max, amount)])
        .grown(1e-6 * offsets.distances()[1])
}

/// About how far a shape's surface is from a centre, along the axes that are `counted`. It is taken
/// to be where the box's nearest side is, but not very near.
pub(super) fn clearance(rest: Bounds, center: Vec3, counted: Vec3) -> f32 {
    let insets = (center - rest.min).min(rest.max - center);
    let inset = Vec3::select(counted.cmpgt(Vec3::ZERO), insets, Vec3::INFINITY).min_element();
    inset.abs().max((rest.size() * counted).length() / 10.0).max(NEAREST)
}

/// A handle on an `amount`, which slides from side to side over something that reaches so far.
pub(super) fn amount_handle(amount: f32, center: Vec3, reach: f32) -> Handle {
    let reach = reach.max(1e-3);
    let start = center + Vec3::new(-0.5, 1.3, 0.0) * reach;
    Handle::number("amount", amount, start, Vec3::X * reach).tethered(start)
}
