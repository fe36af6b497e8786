//! Choosing a grid for a tolerance.

use super::grid::{Grid, Layout};
use super::requirement::{LodRequirement, MOST_RINGS, Purpose, Quality};
use super::vertex::JOIN_FACES;

/// How an undeformed shape is tessellated: its layout, and the LOD requirement of each of a
/// [`Grid`]'s three counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tessellation {
    pub layout: Layout,
    pub requirements: [LodRequirement; 3],
    pub girth: Girth,
    /// How many corners need faces of their own along the second count.
    pub corners: u16,
    /// The most degrees that one of them is rounded by, with the third length for a radius. At zero,
    /// each is only a crease.
    pub rounding: u8,
}

/// What the first count of a grid runs along.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Girth {
    /// Anything whose vertices must lie on it.
    Other,
    /// A circle, which a ring may straddle.
    Circle,
    /// The circle of a tube that has no corner and no fixed count, and so may be a strip.
    SmoothTube,
    /// The circles of a profile, whose chords may straddle it too.
    Revolved {
        /// Whether its first and last rings are points.
        has_poles: bool,
        /// The fewest chords along it, and their error as the eye sees it.
        least: u16,
        chord_error: f32,
    },
    /// The outline of a sweep, with a face for each of its creases.
    Outline { creases: u16, cap_triangles: u16 },
}

/// All that a deformed shape's level of detail depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Detail {
    pub(in crate::geometry) tessellation: Tessellation,
    /// As the stack's `Summary` has them.
    pub(in crate::geometry) curvature: f32,
    pub(in crate::geometry) growth: f32,
    /// The diagonal of the undeformed shape, if there is any curvature.
    pub(in crate::geometry) size: f32,
}

impl Detail {
    /// A grid to draw with, that stays within about `tolerance` metres of the surface.
    #[cfg(feature = "scene")]
    #[inline]
    pub fn grid(&self, tolerance: f32) -> Grid {
        self.grid_for(tolerance, Purpose::Draw)
    }

    #[cfg(feature = "scene")]
    #[inline(always)]
    pub fn may_be_strip(&self) -> bool {
        self.tessellation.girth == Girth::SmoothTube
    }

    /// A strip to draw it with, if it is a tube that is thin enough. It must have no stack.
    #[cfg(feature = "scene")]
    #[inline(always)]
    pub fn strip(&self, tolerance: f32, shows_back: bool) -> Option<super::Strip> {
        use super::strip::Ends;
        let Tessellation { layout, requirements: [_, along, radius], .. } = &self.tessellation;
        let ends = match layout {
            _ if !self.may_be_strip() => return None,
            Layout::Capped => Ends::Caps,
            _ if shows_back => Ends::Inside,
            _ => Ends::Nothing,
        };
        let quality =
            Quality { tolerance: tolerance.max(1e-9), density: 0.0, purpose: Purpose::Draw };
        let faces = || along.count(&quality, along.least.into(), MOST_RINGS);
        super::Strip::new(radius.length / quality.tolerance, faces, ends)
    }

    /// Its [grid](Self::grid), but with no fixed count higher than the tolerance needs.
    #[cfg(feature = "scene")]
    pub fn needed_grid(&self, tolerance: f32) -> Grid {
        let mut free = *self;
        free.tessellation.requirements.iter_mut().for_each(|requirement| requirement.fixed = None);
        let (asked, needed) = (self.grid(tolerance), free.grid(tolerance));
        let counts = [0, 1, 2].map(|side| asked.counts[side].min(needed.counts[side]));
        Grid { counts, ..if counts[0] < asked.counts[0] { needed } else { asked } }
    }

    #[inline(always)]
    pub(in crate::geometry) fn grid_for(&self, tolerance: f32, purpose: Purpose) -> Grid {
        let (tolerance, mut density) = (tolerance.max(1e-9), 0.0);
        if self.curvature > 0.0 {
            // A chord of length h strays by h² · curvature / 8.
            // A crease is never smooth enough, so faces stop shrinking at a few tolerances across.
            let shortest = (4.0 * tolerance).max(self.size / 400.0);
            density = (self.curvature / (8.0 * tolerance)).sqrt().min(1.0 / shortest);
        }
        self.tessellation.grid(&Quality {
            tolerance: tolerance / (1.0 + self.growth),
            density,
            purpose,
        })
    }
}

impl Tessellation {
    /// That of a shape with no corners along it.
    #[inline(always)]
    pub fn new(layout: Layout, requirements: [LodRequirement; 3], girth: Girth) -> Self {
        Self { layout, requirements, girth, corners: 0, rounding: 0 }
    }

    /// Counts with a stack that may move the vertices of one pole apart.
    pub fn split_poles(&mut self) {
        if let Girth::Revolved { has_poles, .. } = &mut self.girth {
            *has_poles = false;
        }
    }

    #[inline(always)]
    fn grid(&self, quality: &Quality) -> Grid {
        if self.corners == 0 && self.layout != Layout::Swept {
            self.smooth_grid(quality)
        } else {
            self.cornered_grid(quality)
        }
    }

    #[inline(never)]
    fn cornered_grid(&self, quality: &Quality) -> Grid {
        /// An overlapping mitre needs this many faces, of which two close its inside.
        const LEAST: u32 = 5;
        let ([around, along, radius], corners) = (&self.requirements, u32::from(self.corners));
        let faces = match (self.rounding, along.fixed) {
            (0, _) => corners.min(1),
            // A fixed count is shared out alike at every distance, and most of it is for the legs.
            (_, Some(fixed)) => (u32::from(fixed.get()) / (3 * corners)).clamp(1, 18),
            (degrees, None) => {
                let most = (4 * MOST_RINGS / corners).clamp(LEAST, JOIN_FACES - 1);
                (2 + LodRequirement::arc(radius.length, degrees.into(), quality)).clamp(LEAST, most)
            }
        };
        let mut grid = Grid { join_faces: faces as u8, ..self.smooth_grid(quality) };
        grid.counts[1] = along.count_with(corners * faces, quality, MOST_RINGS);
        if let Girth::Outline { creases, cap_triangles } = self.girth {
            let columns = around.count_in_each(quality, 256) * u32::from(around.multiple);
            (grid.counts[0], grid.counts[2]) = (columns + u32::from(creases), cap_triangles.into());
            grid.straddles = false;
        }
        grid
    }

    #[inline(always)]
    fn smooth_grid(&self, quality: &Quality) -> Grid {
        let [first, second, third] = &self.requirements;
        let most = match self.layout {
            Layout::Box => [128; 3],
            Layout::Plane => [384; 3],
            Layout::Sheet | Layout::Capped | Layout::Swept => [256, MOST_RINGS, 64],
        };
        let sides = match quality.purpose {
            Purpose::Export if first.least >= 3 => 32,
            Purpose::Pick if first.least >= 3 => 12,
            _ => first.least.into(),
        };
        let capless = self.layout == Layout::Sheet;
        // Whoever fixes a count wants vertices on the surface, but a tube's two are independent.
        let is_free =
            first.fixed.is_none() && (second.fixed.is_none() || self.girth == Girth::Circle);
        let straddles = self.girth != Girth::Other && is_free && quality.purpose == Purpose::Draw;
        let girth = if straddles { self.girth } else { Girth::Other };
        let counts = [
            if straddles {
                first.straddling(quality, most[0])
            } else {
                first.count(quality, sides, most[0])
            },
            match girth {
                Girth::Revolved { least, chord_error, .. } => {
                    LodRequirement { least, chord_error, ..*second }
                        .straddling_profile(quality, most[1])
                }
                _ => second.count(quality, second.least.into(), most[1]),
            },
            if capless { 1 } else { third.count(quality, 1, most[2]) },
        ];
        let has_poles = matches!(girth, Girth::Revolved { has_poles: true, .. });
        Grid { layout: self.layout, counts, straddles, has_poles, join_faces: 0 }
    }
}
