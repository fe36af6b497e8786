//! Labels in the world, drawn from distance fields so that they are sharp at any size.

mod atlas;
mod blocks;
mod cache;
mod field;
mod field_cache;
mod fonts;
mod layout;
mod lines;
mod maths;
mod outline;
mod raster;
mod shaper;
#[cfg(test)]
mod tests;

pub use atlas::{ATLAS_SIZE, Glyph};
pub use fonts::FontSet;
pub use raster::Raster;

use super::cull::Viewer;
use super::instance::Quad;
use crate::document::Facing;
use crate::geometry::Bounds;
use crate::jobs::Jobs;
use crate::scene::{Audience, Text, labels::plate_padding};
use atlas::Atlas;
use cache::LayoutCache;
use glam::{Quat, Vec2, Vec3, Vec4};
use std::ops::Range;

/// The linear RGBA behind code. It shows on a dark board and on a pale one.
const CODE_PLATE: Vec4 = Vec4::new(0.16, 0.18, 0.22, 0.16);
/// A full atlas starts afresh with the glyphs in view, but not more often than this, in frames.
const ATLAS_RESET_PERIOD: u32 = 90;

/// Where a label stands in the world. Each axis is one em long.
struct Billboard {
    middle: Vec3,
    right: Vec3,
    down: Vec3,
}

impl Billboard {
    /// `screen` is the orientation of a flat view, in which text is clearest when parallel to it.
    fn new(text: &Text, size: Vec2, viewer: Vec3, screen: Option<Quat>) -> Self {
        let (axes, origin): (_, Vec3) =
            (text.world_from_text.matrix3, text.world_from_text.translation.into());
        let (x, y, back) = (Vec3::from(axes.x_axis), Vec3::from(axes.y_axis), viewer - origin);
        let (right, up) = match (text.facing, screen) {
            (Facing::Fixed, _) => (x, y),
            (_, Some(screen)) => (screen * Vec3::X * x.length(), screen * Vec3::Y * y.length()),
            (_, None) => {
                let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
                (right * x.length(), back.cross(right).normalize_or(Vec3::Y) * y.length())
            }
        };
        let shift = text.anchor.to_middle(size * text.size);
        let middle = origin + shift.x * right + shift.y * up;
        // From behind it reads the right way round, as a sign printed on both sides does.
        let is_behind = text.facing == Facing::Fixed && x.cross(y).dot(back) < 0.0;
        let right = if is_behind { -right } else { right };
        Self { middle, right: right * text.size, down: -up * text.size }
    }

    fn plate(&self, corner: Vec2, size: Vec2, color: Vec4) -> Quad {
        self.quad(corner, size, [-size / 2.0, size / 2.0], color)
    }

    fn quad(&self, corner: Vec2, size: Vec2, area: [Vec2; 2], color: Vec4) -> Quad {
        let corner = self.middle + corner.x * self.right + corner.y * self.down;
        Quad {
            corner,
            right: size.x * self.right,
            down: size.y * self.down,
            area,
            color: color.into(),
        }
    }

    fn bounds(&self, half: Vec2) -> Bounds {
        let reach = half.x * self.right.abs() + half.y * self.down.abs();
        Bounds { min: self.middle - reach, max: self.middle + reach }
    }
}

pub(super) struct Labels {
    layouts: LayoutCache,
    atlas: Atlas,
    atlas_age: u32,
    quads: Vec<Quad>,
    /// The distance and the quads of each label in view.
    labels: Vec<(f32, Range<usize>)>,
}

impl Labels {
    pub fn new(load_fonts: fn() -> FontSet) -> Self {
        Self {
            layouts: LayoutCache::new(load_fonts),
            atlas: Atlas::default(),
            atlas_age: 0,
            quads: Vec::new(),
            labels: Vec::new(),
        }
    }

    /// Makes the quads of the labels in view. Gives the number of labels that are not up to date.
    pub fn gather(&mut self, texts: &[Text], viewer: &Viewer, jobs: &Jobs, wait: bool) -> usize {
        let waiting = self.layouts.update(texts, jobs, wait);
        self.atlas_age = self.atlas_age.saturating_add(1);
        self.atlas.new.clear();
        self.place(texts, viewer);
        if self.atlas.full && (wait || self.atlas_age > ATLAS_RESET_PERIOD) {
            (self.atlas, self.atlas_age) = (Atlas::default(), 0);
            self.place(texts, viewer);
        }
        self.labels.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.start.cmp(&b.1.start)));
        waiting
    }

    fn place(&mut self, texts: &[Text], viewer: &Viewer) {
        self.quads.clear();
        self.labels.clear();
        let frustum = viewer.frustum;
        for (text, layout) in texts.iter().zip(self.layouts.shown()) {
            let Some(layout) = layout.filter(|layout| !layout.marks.is_empty()) else { continue };
            let billboard = Billboard::new(text, layout.size, frustum.position, viewer.screen);
            let half = layout.size / 2.0 + plate_padding(text.is_markup, layout.size.y);
            let allowed = viewer.features.onlooker || text.audience == Audience::Everyone;
            if !allowed || !frustum.sides.hold_some_of(billboard.bounds(half).into()) {
                continue;
            }
            let first = self.quads.len();
            if text.plate.w > 0.0 {
                self.quads.push(billboard.plate(-half, 2.0 * half, text.plate));
            }
            let opacity = Vec3::ONE.extend(text.color.w);
            for &[corner, size] in &layout.code_plates {
                self.quads.push(billboard.plate(corner, size, CODE_PLATE * opacity));
            }
            for mark in &layout.marks {
                if let Some(offset) = self.atlas.place(&mark.field) {
                    let area = [offset.as_vec2(), (offset + mark.field.size).as_vec2()];
                    let color = mark.color.map_or(text.color, |own| own * opacity);
                    let quad =
                        self.quads.push_mut(billboard.quad(mark.corner, mark.size, area, color));
                    quad.down -= mark.slant * mark.size.y * billboard.right;
                }
            }
            self.labels
                .push((billboard.middle.distance(frustum.position), first..self.quads.len()));
        }
    }

    /// Each label's distance and quads.
    pub fn far_to_near(&self) -> impl Iterator<Item = (f32, &[Quad])> {
        self.labels.iter().map(|(distance, quads)| (*distance, &self.quads[quads.clone()]))
    }

    pub fn new_glyphs(&self) -> &[Glyph] {
        &self.atlas.new
    }
}
