//! How many faces a generated shape needs.

use super::{Grid, Layout};
use std::f32::consts::{PI, TAU};
use std::num::NonZeroU16;

/// What one direction of a grid has to follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Need {
    /// The count that was asked for, if any.
    pub fixed: Option<NonZeroU16>,
    /// Cut into n chords, the undeformed shape is about `bow` / n² from the true surface.
    pub bow: f32,
    /// In metres.
    pub length: f32,
    /// The fewest chords that still give its shape.
    pub least: u16,
    /// The number of segments whose ends must each get a ring.
    pub multiple: u16,
}

/// A shape's layout, with the needs of each of a [`Grid`]'s three counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cut {
    pub layout: Layout,
    pub needs: [Need; 3],
    /// Whether it is a tube, whose rings may straddle their circles.
    pub is_tube: bool,
}

/// How closely a grid must follow a shape.
#[derive(Clone, Copy, Debug)]
struct Fineness {
    /// How far a chord may be from the surface, in metres.
    pub tolerance: f32,
    /// How many chords a metre needs, to follow the deformers.
    pub density: f32,
    pub purpose: Purpose,
}

/// What a grid is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Purpose {
    /// It accepts spare rings, so that other shapes can share it.
    Share,
    /// The same, and a tube's rings may leave its bounds by a part of the tolerance.
    Draw,
    /// Even its thinnest tubes are round.
    Export,
    /// It is never finer than the tolerance needs, whatever counts the shape fixes.
    Pick,
}

impl Need {
    pub const UNUSED: Self =
        Self { fixed: Some(NonZeroU16::MIN), bow: 0.0, length: 0.0, least: 1, multiple: 1 };

    #[inline]
    pub fn straight(length: f32, fixed: Option<u32>) -> Self {
        let fixed = fixed.and_then(|count| NonZeroU16::new(count.clamp(1, 1 << 12) as u16));
        Self { fixed, bow: 0.0, length, least: 1, multiple: 1 }
    }

    #[inline]
    pub fn circle(radius: f32, fixed: Option<u32>) -> Self {
        Self { bow: radius * (PI * PI / 2.0), least: 3, ..Self::straight(radius * TAU, fixed) }
    }

    /// The same, with a ring at the end of each of so many segments.
    pub fn in_segments(self, segments: u32) -> Self {
        Self { multiple: segments.try_into().unwrap_or(u16::MAX), ..self }
    }

    #[inline]
    fn count(&self, fineness: &Fineness, least: u32, most: u32) -> u32 {
        match self.fixed.map(|fixed| u32::from(fixed.get().max(self.multiple))) {
            Some(fixed) if fineness.purpose != Purpose::Pick => fixed,
            fixed => self.enough(fineness, least, most).min(fixed.unwrap_or(u32::MAX)),
        }
    }

    /// The sides of a ring whose corners stand out by a third of the sag, and whose sides sink in by
    /// the rest. With three or four, its width and its shading swing as it turns, which shows
    /// unless it is thinner than the tolerance.
    #[inline]
    fn straddling(&self, fineness: &Fineness, most: u32) -> u32 {
        match (Self { bow: self.bow * (2.0 / 3.0), ..*self }).chords(fineness) {
            ..=1 => 3,
            2..=5 => 5,
            count => on_ladder(count.min(most)),
        }
    }

    #[inline]
    fn chords(&self, fineness: &Fineness) -> u32 {
        let square = self.bow / fineness.tolerance + (self.length * fineness.density).powi(2);
        (square.sqrt() + 0.99) as u32
    }

    #[inline]
    fn enough(&self, fineness: &Fineness, least: u32, most: u32) -> u32 {
        let count = self.chords(fineness).max(least).min(most.max(2 * u32::from(self.multiple)));
        match u32::from(self.multiple) {
            1 => on_ladder(count),
            multiple if matches!(fineness.purpose, Purpose::Share | Purpose::Draw) => {
                on_ladder(count.next_multiple_of(multiple))
            }
            multiple => count.next_multiple_of(multiple),
        }
    }
}

/// The next of 1, 2, 3, 4, 6, 8, 12, 16 and so on.
fn on_ladder(count: u32) -> u32 {
    let power = count.next_power_of_two();
    if count <= power / 4 * 3 { power / 4 * 3 } else { power }
}

/// A shape's needs, with those of its deformers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Detail {
    pub(super) cut: Cut,
    /// As the stack's `Summary` has them.
    pub(super) sharpness: f32,
    pub(super) growth: f32,
    /// The diagonal of the undeformed shape, if there is any sharpness.
    pub(super) size: f32,
}

impl Detail {
    /// A grid to draw with, that stays within about `tolerance` metres of the surface.
    #[cfg(feature = "render")]
    #[inline]
    pub fn grid(&self, tolerance: f32) -> Grid {
        self.grid_for(tolerance, Purpose::Draw)
    }

    #[inline(always)]
    pub(super) fn grid_for(&self, tolerance: f32, purpose: Purpose) -> Grid {
        let (tolerance, mut density) = (tolerance.max(1e-9), 0.0);
        if self.sharpness > 0.0 {
            // A crease is never smooth enough, so faces stop shrinking at a few tolerances across.
            let shortest = (4.0 * tolerance).max(self.size / 400.0);
            density = (self.sharpness / (8.0 * tolerance)).sqrt().min(1.0 / shortest);
        }
        self.cut.grid(&Fineness { tolerance: tolerance / (1.0 + self.growth), density, purpose })
    }
}

impl Cut {
    #[inline(always)]
    fn grid(&self, fineness: &Fineness) -> Grid {
        let [first, second, third] = &self.needs;
        let most = match self.layout {
            Layout::Box => [128; 3],
            Layout::Plane => [384; 3],
            Layout::Sheet | Layout::Capped => [256, 1024, 64],
        };
        let sides = match fineness.purpose {
            Purpose::Export if first.least >= 3 => 32,
            Purpose::Pick if first.least >= 3 => 12,
            _ => first.least.into(),
        };
        let capless = self.layout == Layout::Sheet;
        let straddles = self.is_tube && first.fixed.is_none() && fineness.purpose == Purpose::Draw;
        let counts = [
            if straddles {
                first.straddling(fineness, most[0])
            } else {
                first.count(fineness, sides, most[0])
            },
            second.count(fineness, second.least.into(), most[1]),
            if capless { 1 } else { third.count(fineness, 1, most[2]) },
        ];
        Grid { layout: self.layout, counts, straddles }
    }
}
