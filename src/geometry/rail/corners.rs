//! Finds where a path turns too sharply for one section to stand for both sides.
//!
//! A mitre is measured by how far it stretches the section: 1 / cos(half the turn).

use super::Rail;
use glam::Vec3;

/// The longest mitre, of a turn by 151°. It is SVG's default limit too.
pub(crate) const MOST_MITRE: f32 = 4.0;
/// Enough for a right angle, which needs √2. Where a longer one will not do, it is cut to this.
pub(crate) const SQUARE_MITRE: f32 = 1.5;
/// Enough for any turn of a polyline that is no corner.
pub(crate) const GENTLE_MITRE: f32 = 1.05;

/// The cosine of 35°. A polyline that turns less is taken to stand for a curve.
const GENTLE: f32 = 0.8192;
/// The cosine of 5°. A spline that turns less loses under half a percent of its width.
const SMOOTH: f32 = 0.9962;

impl Rail<'_> {
    /// The directions in which a segment starts and ends.
    #[inline(always)]
    pub(super) fn headings(&self, segment: u32) -> [Vec3; 2] {
        if self.polyline {
            return [self.chord(segment).normalize_or(Vec3::Y); 2];
        }
        let cubic = self.cubic(segment);
        [0.0, 1.0].map(|t| cubic.stop(t).tangent)
    }

    #[inline(always)]
    pub(super) fn chord(&self, segment: u32) -> Vec3 {
        let [from, .., to] = self.control_points(segment);
        (to - from).into()
    }

    /// The cosine of each turn from one segment to the next.
    fn turns(&self) -> impl Iterator<Item = f32> {
        let mut before = self.headings(if self.closed { self.segments - 1 } else { 0 })[1];
        (u32::from(!self.closed)..self.segments).map(move |segment| {
            let [start, end] = self.headings(segment);
            std::mem::replace(&mut before, end).dot(start)
        })
    }

    /// Whether a turn with this cosine is a corner.
    pub(super) fn is_corner(&self, cosine: f32) -> bool {
        cosine < if self.polyline { GENTLE } else { SMOOTH }
    }

    /// Whether it has a corner, which needs [`Joints`](super::Joints).
    pub fn has_corners(&self) -> bool {
        !self.is_smooth() && self.turns().any(|cosine| self.is_corner(cosine))
    }

    /// Into how many segments to cut each leg of a polyline that carries a disc without joints.
    ///
    /// Sections are blended from one end of a segment to the other. So a corner that is too sharp
    /// for a mitre, or a roll, would narrow the disc all along a leg that is left whole.
    pub fn cuts(&self, radius: f32) -> usize {
        const MOST_CUTS: f32 = 16.0;
        const MOST_SEGMENTS: f32 = 4096.0;
        if !self.polyline {
            return 1;
        }
        let mitres = || self.turns().map(|cosine| (2.0 / (1.0 + cosine).max(1e-6)).sqrt());
        let rolls = (self.fixed || self.twist.abs() > 0.01) && self.has_corners();
        if !rolls && mitres().all(|mitre| mitre <= MOST_MITRE) {
            return 1;
        }
        let longest = mitres().filter(|mitre| *mitre <= MOST_MITRE).fold(SQUARE_MITRE, f32::max);
        let legs = (0..self.segments).map(|segment| self.chord(segment).length());
        let room = (radius * longest).max(1e-3 * self.length);
        let cuts = legs.fold(f32::INFINITY, f32::min) / room;
        cuts.min(MOST_CUTS).min(MOST_SEGMENTS / self.segments as f32).max(1.0) as usize
    }
}
