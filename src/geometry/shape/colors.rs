//! Colours along a tube, ribbon or sweep: the twin of `colors.glsl`.
//!
//! Each has a row (linear RGB, the number of spans). They are blended for each pixel, so they need
//! no rings of their own and look the same at every level of detail. The blend is in linear light,
//! as that of an exported mesh's vertex colours will be.

use crate::geometry::Path;
use crate::geometry::pattern::Color;
use crate::parameter::Invalid;
use glam::{Vec3, Vec4};
use std::sync::LazyLock;

/// The light of each sRGB byte. Thousands of shapes are packed in a frame, and a power is slow.
static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| Color([byte as u8; 3]).linear().x));

pub(super) fn check(colors: &[Color]) -> Result<(), Invalid> {
    let (found, most) = (colors.len(), Path::MOST_POINTS);
    if found <= most {
        return Ok(());
    }
    Err(Invalid::new("colors", format!("has {found} colours, but may have at most {most}")))
}

/// Appends no rows or at least two, and says how many. A loop ends on its first colour.
#[inline(always)]
pub(super) fn pack(colors: &[Color], closed: bool, rows: &mut Vec<Vec4>) -> u32 {
    if colors.is_empty() { 0 } else { pack_some(colors, closed, rows) }
}

fn pack_some(colors: &[Color], closed: bool, rows: &mut Vec<Vec4>) -> u32 {
    let again = &colors[..usize::from(closed || colors.len() == 1)];
    let (count, linear) = (colors.len() + again.len(), &*LINEAR);
    rows.extend(colors.iter().chain(again).map(|Color(bytes)| {
        Vec3::from(bytes.map(|byte| linear[usize::from(byte)])).extend((count - 1) as f32)
    }));
    count as u32
}

/// The colour at a fraction of the way along, as a vertex holds it.
pub(in crate::geometry) fn at(rows: &[Vec4], along: f32) -> [u16; 4] {
    let spans = rows[0].w;
    let place = along.clamp(0.0, 1.0) * spans;
    let span = (place as usize).min(spans as usize - 1);
    let color = rows[span].lerp(rows[span + 1], place - span as f32).with_w(1.0);
    color.to_array().map(|part| (part * f32::from(u16::MAX)).round() as u16)
}
