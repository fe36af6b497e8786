//! How many chords one direction of a surface needs.
//!
//! A chord strays from a smooth curve by h² |P″| / 8 at most, where h is its step in the parameter,
//! so the error of n equal steps falls as 1 / n². The shape's own error and its deformers' are
//! added, and n is the least count that keeps the sum within the tolerance. That is an estimate, not
//! a bound. Counts are then rounded up to a level, so that few distinct grids arise.

use std::f32::consts::{PI, TAU};
use std::num::NonZeroU16;

/// The most faces along a round shape, unless its path has more segments.
pub(super) const MOST_RINGS: u32 = 1024;

/// What one direction of a grid has to follow, at any level of detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LodRequirement {
    /// The count that was asked for, if any.
    pub fixed: Option<NonZeroU16>,
    /// With n chords, the undeformed shape is about this over n² from the true surface.
    pub chord_error: f32,
    /// In metres.
    pub length: f32,
    /// The fewest chords that still give its shape.
    pub least: u16,
    /// The number of segments whose ends must each get a ring.
    pub multiple: u16,
}

/// How closely a grid must follow a shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quality {
    /// How far a chord may be from the surface, in metres.
    pub tolerance: f32,
    /// How many chords a metre needs, to follow the deformers.
    pub density: f32,
    pub purpose: Purpose,
}

/// What a grid is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    /// It accepts spare rings, so that other shapes can share it.
    Share,
    /// The same, and its rings may leave its bounds by a part of the tolerance.
    Draw,
    /// Even its thinnest tubes are round.
    Export,
    /// It is never finer than the tolerance needs, whatever counts the shape fixes.
    Pick,
}

impl LodRequirement {
    pub const UNUSED: Self =
        Self { fixed: Some(NonZeroU16::MIN), chord_error: 0.0, length: 0.0, least: 1, multiple: 1 };

    #[inline]
    pub fn straight(length: f32, fixed: Option<u32>) -> Self {
        let fixed = fixed.and_then(|count| NonZeroU16::new(count.clamp(1, 1 << 12) as u16));
        Self { fixed, chord_error: 0.0, length, least: 1, multiple: 1 }
    }

    #[inline]
    pub fn circle(radius: f32, fixed: Option<u32>) -> Self {
        Self {
            chord_error: radius * (PI * PI / 2.0),
            least: 3,
            ..Self::straight(radius * TAU, fixed)
        }
    }

    /// The same, with a ring at the end of each of so many segments.
    pub fn in_segments(self, segments: u32) -> Self {
        Self { multiple: segments.try_into().unwrap_or(u16::MAX), ..self }
    }

    /// Asks for a ring at the end of each of so many even spans too, or else for several in each.
    /// Rings are even in the parameter, so they cannot be made to meet spans that go `by_distance`.
    pub fn resolve(&mut self, spans: u32, by_distance: bool) {
        if self.fixed.is_some() {
            return;
        }
        let own = u32::from(self.multiple);
        let mut multiples = (own..=own.max(MOST_RINGS)).step_by(own as usize);
        match multiples.find(|count| !by_distance && count.is_multiple_of(spans)) {
            Some(both) => *self = self.in_segments(both),
            None => self.least = self.least.max(spans.saturating_mul(8).min(MOST_RINGS) as u16),
        }
    }

    #[inline]
    pub(super) fn count(&self, quality: &Quality, least: u32, most: u32) -> u32 {
        match self.fixed.map(|fixed| u32::from(fixed.get().max(self.multiple))) {
            Some(fixed) if quality.purpose != Purpose::Pick => fixed,
            fixed => self.enough(quality, least, most).min(fixed.unwrap_or(u32::MAX)),
        }
    }

    /// Its [count](Self::count) with so many more faces for corners, unless it is fixed.
    pub(super) fn count_with(&self, extra: u32, quality: &Quality, most: u32) -> u32 {
        let exact = Quality { purpose: Purpose::Export, ..*quality };
        let needed = self.enough(&exact, self.least.into(), most) + extra;
        match (self.fixed.map(|fixed| u32::from(fixed.get().max(self.multiple))), quality.purpose) {
            (Some(fixed), Purpose::Pick) => needed.min(fixed),
            (Some(fixed), _) => fixed,
            (None, Purpose::Share | Purpose::Draw) => round_up_to_level(needed),
            (None, _) => needed,
        }
    }

    /// The chords in each of its segments.
    pub(super) fn count_in_each(&self, quality: &Quality, most: u32) -> u32 {
        round_up_to_level(self.chords(quality).clamp(1, most).div_ceil(self.multiple.into()))
    }

    /// The chords of an arc of this radius, which are a level.
    pub(super) fn arc(radius: f32, degrees: f32, quality: &Quality) -> u32 {
        // As with the sides of a tube, an export is round however thin it is.
        let least = if quality.purpose == Purpose::Export { 32 } else { 8 };
        let whole = Self::circle(radius, None).chords(quality).clamp(least, 256);
        round_up_to_level((whole as f32 * degrees / 360.0).ceil() as u32)
    }

    /// The sides of a ring whose corners stand out by a third of the sag, and whose sides sink in by
    /// the rest. With three or four, its width and its shading swing as it turns, which shows
    /// unless it is thinner than the tolerance.
    #[inline]
    pub(super) fn straddling(&self, quality: &Quality, most: u32) -> u32 {
        match (Self { chord_error: self.chord_error * (2.0 / 3.0), ..*self }).chords(quality) {
            ..=1 => 3,
            2..=5 => 5,
            count => round_up_to_fine_level(count.min(most)),
        }
    }

    /// The chords of a profile whose rings stand out by half of the sag. They need not meet its knots.
    #[inline]
    pub(super) fn straddling_profile(&self, quality: &Quality, most: u32) -> u32 {
        let chords = Self { chord_error: self.chord_error / 2.0, ..*self }.chords(quality);
        let most = most.max(2 * u32::from(self.multiple));
        round_up_to_fine_level(chords.max(self.least.into()).min(most))
    }

    #[inline]
    fn chords(&self, quality: &Quality) -> u32 {
        let square = self.chord_error / quality.tolerance + (self.length * quality.density).powi(2);
        (square.sqrt() + 0.99) as u32
    }

    #[inline]
    fn enough(&self, quality: &Quality, least: u32, most: u32) -> u32 {
        let count = self.chords(quality).max(least).min(most.max(2 * u32::from(self.multiple)));
        match u32::from(self.multiple) {
            1 => round_up_to_level(count),
            multiple if matches!(quality.purpose, Purpose::Share | Purpose::Draw) => {
                round_up_to_level(count.next_multiple_of(multiple))
            }
            multiple => count.next_multiple_of(multiple),
        }
    }
}

/// The next of the levels 1, 2, 3, 4, 6, 8, 12, 16 and so on.
fn round_up_to_level(count: u32) -> u32 {
    let power = count.next_power_of_two();
    if count <= power / 4 * 3 { power / 4 * 3 } else { power }
}

/// The same, with 5, 10, 20 and so on too. It saves an eighth of the triangles for a few more draws.
fn round_up_to_fine_level(count: u32) -> u32 {
    let between = count.next_power_of_two() / 8 * 5;
    if count <= between { between } else { round_up_to_level(count) }
}

/// The highest level that is less than a count, or zero.
pub(super) fn level_below(count: u32) -> u32 {
    let power = count.next_power_of_two();
    if count > power * 3 / 4 { power * 3 / 4 } else { power / 2 }
}
