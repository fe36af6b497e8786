//! Culls once for both eyes, and chooses how finely each shape is cut.

use super::eye::Sight;
use super::material::Setting;
use crate::geometry::{Corners, Grid};
use crate::scene::swarm::Swarm;
use crate::scene::{Audience, Item, Style};
use glam::Quat;
use rayon::prelude::*;

/// Nothing is cut more finely than it would be at this distance, in metres.
const NEAREST: f32 = 0.15;

/// How one frame looks at a draw list.
pub(super) struct Viewing<'a> {
    pub sight: &'a Sight,
    pub setting: Setting,
    /// In pixels.
    pub tolerance: f32,
    pub onlooker: bool,
    /// The orientation of the only eye, unless there are two.
    pub screen: Option<Quat>,
}

/// How far away something is, and whether it is in view or casts a shadow.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub distance: f32,
    pub seen: bool,
    pub casts: bool,
}

/// The members of a swarm that matter to a frame, each by its index.
pub(super) type Survey = Vec<(u32, Sighting, Grid)>;

impl Viewing<'_> {
    /// In metres.
    #[inline]
    pub fn tolerance_at(&self, distance: f32) -> f32 {
        self.tolerance * self.sight.pixel_angle * distance.max(NEAREST)
    }

    /// None if it is out of view and casts no shadow.
    #[inline(always)]
    pub fn sighting(&self, item: &Item, bounds: Corners) -> Option<Sighting> {
        if !(bounds.min + bounds.max).is_finite() {
            return None;
        }
        let distance = self.sight.distance(bounds);
        let seen = (self.onlooker || item.audience == Audience::Everyone)
            && self.sight.sees(bounds)
            && (item.style == Style::Wireframe || !self.sight.slips_through(bounds, distance));
        let solid = !matches!(item.style, Style::Wireframe | Style::Ghost);
        let casts = self.setting.shadows != 0 && item.casts_shadow && solid;
        (seen || casts).then_some(Sighting { distance, seen, casts })
    }

    /// Fills a survey for each swarm.
    pub fn survey(&self, swarms: &[Swarm], surveys: &mut Vec<Survey>) {
        let fill = |(swarm, survey): (&Swarm, &mut Survey)| {
            survey.clear();
            survey.extend((0..).zip(&swarm.members).filter_map(|(index, member)| {
                let sighting =
                    self.sighting(&swarm.kinds[member.kind as usize].0, member.bounds)?;
                let tolerance = self.tolerance_at(sighting.distance) / member.stretch;
                Some((index, sighting, member.detail.grid(tolerance)))
            }));
        };
        surveys.resize_with(swarms.len(), Survey::new);
        match swarms {
            [] | [_] => swarms.iter().zip(surveys).for_each(fill),
            _ => swarms.par_iter().zip(surveys).for_each(fill),
        }
    }
}
