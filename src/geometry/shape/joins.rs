//! What the corners of a path add to the surface that runs along it.

use super::Surface;
use crate::geometry::Join;
use crate::geometry::rail::{Footprint, JointSummary, Rail};
use crate::geometry::tessellation::LodRequirement;
use glam::Vec4;

/// The most that a section rolls from one ring to the next, in degrees. The faces between them are
/// narrower by the cosine of half of it.
const ROLL_STEP: f32 = 8.0;

/// The fewest faces along a polyline that is rounded by its shading alone, which must not spread
/// along a long run.
pub(super) fn least_faces(rail: &Rail<'_>, radius: f32) -> u32 {
    let Rail { segments, polyline, length, .. } = *rail;
    let long_runs = polyline && segments > 1 && length > 8.0 * radius * segments as f32;
    segments * if long_runs { 6 } else { 1 }
}

/// Appends the joints of the rail at `rail_at`, and makes room for them in a surface.
#[inline(never)]
pub(super) fn pack(
    surface: &mut Surface,
    rail_at: usize,
    join: Join,
    footprint: Footprint,
    rows: &mut Vec<Vec4>,
) {
    let summary = JointSummary::pack(rail_at, join, footprint, rows);
    let Rail { segments, polyline, .. } = Rail::read(&rows[rail_at..]);
    surface.bounds = match polyline {
        true => summary.bounds,
        false => summary.bounds.union(surface.bounds.grown(summary.stray)),
    };
    let Some(tessellation) = &mut surface.tessellation else { return };
    tessellation.corners = summary.joins.try_into().unwrap_or(u16::MAX);
    tessellation.rounding = summary.widest.ceil() as u8;
    let [_, along, radius] = &mut tessellation.requirements;
    *radius = LodRequirement { length: footprint.radius, ..*radius };
    let for_shading = if summary.has_gentle_turns { along.least.into() } else { segments };
    let for_rolls = segments * (summary.roll / ROLL_STEP).ceil() as u32;
    along.least = for_shading.max(for_rolls).try_into().unwrap_or(u16::MAX);
}
