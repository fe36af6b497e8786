//! Where the lesson is, as seen from one point.
//!
//! The horizon is cut into sectors, and each keeps the elevations that the lesson spans there and
//! how far back it reaches. So the work grows with objects plus people, and not with their product.
//! It takes no account of where the viewer looks, so turning the head changes nothing.

use crate::document::{Anchor, Facing, Shape};
use crate::geometry::{Bounds, Corners};
use crate::scene::components::{Hidden, Placed};
use crate::scene::{DrawList, labels::plate_padding, surfaces::Surface, text_size::text_size};
use glam::{Vec2, Vec3, Vec3Swizzles};
use hecs::World;
use std::f32::consts::{PI, TAU};

const SECTORS: usize = 256;
const SECTOR_ANGLE: f32 = TAU / SECTORS as f32;
/// Metres. Something wider that the viewer stands on, in or under is a floor or a room. Everyone is
/// in front of that.
const SURROUNDINGS: f32 = 3.0;

#[derive(Clone, Copy)]
struct Sector {
    /// Elevations, in radians.
    low: f32,
    high: f32,
    /// Metres over the floor. Zero if the sector is empty.
    far: f32,
}

pub(super) struct Sightlines {
    eye: Vec3,
    sectors: [Sector; SECTORS],
}

impl Sightlines {
    /// To all that a draw list holds. The world knows how large its labels are.
    pub fn new(eye: Vec3, world: &World, list: &DrawList) -> Self {
        let mut lines = Self { eye, sectors: [Sector { low: PI, high: -PI, far: 0.0 }; SECTORS] };
        for item in &list.items {
            lines.add(item.form.bounds().transformed(&item.world_from_object));
        }
        for text in list.texts.iter().filter(|it| !it.is_markup && it.anchor == Anchor::Center) {
            let half = half_extent(&text.text, text.size, text.width);
            lines
                .add(text_bounds(Vec2::ZERO, half, text.facing).transformed(&text.world_from_text));
        }
        let mut shown = world.query::<(&Placed, &Shape, &Surface)>().without::<&Hidden>();
        for (Placed(placed), shape, surface) in &mut shown {
            if let Shape::Label(label) = shape {
                let (middle, half) = surface.measured.plate(label);
                lines.add(text_bounds(middle, half, label.facing).transformed(placed));
            }
        }
        lines.add(Bounds::of(list.lines.iter().flat_map(|line| line.ends)));
        for chunk in &list.chunks {
            let all = chunk.drawables.iter().map(|drawable| drawable.bounds);
            // Angles for each of a hundred thousand shapes would take milliseconds.
            match all.len() {
                ..=64 => all.for_each(|bounds| lines.add(bounds.into())),
                _ => all
                    .reduce(Corners::union)
                    .into_iter()
                    .for_each(|bounds| lines.add(bounds.into())),
            }
        }
        lines
    }

    /// Counts a box as part of the lesson.
    pub fn add(&mut self, bounds: Bounds) {
        let (min, max) = (bounds.min - self.eye, bounds.max - self.eye);
        let near = min.xz().max(-max.xz()).max(Vec2::ZERO).length();
        let far = max.xz().max(-min.xz()).length();
        if !(min + max).is_finite()
            || near == 0.0 && bounds.size().xz().min_element() > SURROUNDINGS
        {
            return;
        }
        let low = min.y.atan2(if min.y < 0.0 { near } else { far });
        let high = max.y.atan2(if max.y > 0.0 { near } else { far });
        let middle = min.xz().midpoint(max.xz());
        let turns = [min.xz(), max.xz(), Vec2::new(min.x, max.z), Vec2::new(max.x, min.z)]
            .map(|corner| middle.perp_dot(corner).atan2(middle.dot(corner)));
        let [left, right] = match near > 0.0 {
            true => [f32::min, f32::max].map(|extreme| turns.into_iter().fold(0.0, extreme)),
            false => [-PI, PI],
        };
        for index in sectors(middle.to_angle(), [left, right]) {
            let old = self.sectors[index];
            self.sectors[index] =
                Sector { low: old.low.min(low), high: old.high.max(high), far: old.far.max(far) };
        }
    }

    /// Whether something would hide any of the lesson, if it came `margin` nearer or further to
    /// any side. `half` is half its width and height.
    pub fn is_blocked_by(&self, center: Vec3, half: Vec2, margin: f32) -> bool {
        let (offset, half) = (center - self.eye, half + margin);
        let level = offset.xz().length();
        let subtended = |half: f32, far: f32| if half < far { (half / far).asin() } else { PI };
        let (across, up) = (subtended(half.x, level), subtended(half.y, offset.length()));
        let elevation = offset.y.atan2(level);
        sectors(offset.xz().to_angle(), [-across, across]).any(|index| {
            let Sector { low, high, far } = self.sectors[index];
            level - margin < far && low < elevation + up && high > elevation - up && far > 0.0
        })
    }

    /// How much of the view the lesson fills, in steradians.
    pub fn solid_angle(&self) -> f32 {
        let filled = self.sectors.iter().filter(|sector| sector.far > 0.0);
        filled.map(|sector| sector.high.sin() - sector.low.sin()).sum::<f32>() * SECTOR_ANGLE
    }
}

/// Those between two turns from an azimuth.
fn sectors(azimuth: f32, turns: [f32; 2]) -> impl Iterator<Item = usize> {
    let [first, last] = turns.map(|turn| ((azimuth + turn) / SECTOR_ANGLE).floor() as i32);
    (first..=last).map(|index| index.rem_euclid(SECTORS as i32) as usize)
}

/// Half the width and height of plain text with its plate.
pub(super) fn half_extent(text: &str, size: f32, wrap: Option<f32>) -> Vec2 {
    text_size(text, size, wrap) / 2.0 + size * plate_padding(false, 1.0)
}

/// In the text's own space, whichever way it turns.
fn text_bounds(middle: Vec2, half: Vec2, facing: Facing) -> Bounds {
    let (min, max, reach) = (middle - half, middle + half, middle.x.abs() + half.x);
    Bounds::of(match facing {
        Facing::Fixed => [min.extend(0.0), max.extend(0.0)],
        _ => [Vec3::new(-reach, min.y, -reach), Vec3::new(reach, max.y, reach)],
    })
}
