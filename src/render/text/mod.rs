//! Labels in the world, drawn from distance fields so that they are sharp at any size.

mod atlas;
mod cache;
mod field;
mod layout;

use super::Error;
use super::viewing::Viewing;
use super::workers::Workers;
use crate::document::Facing;
use crate::geometry::Bounds;
use crate::gpu::{BindingLayout, Bindings, Recorder};
use crate::scene::{Audience, Text};
use atlas::Atlas;
use bytemuck::{Pod, Zeroable};
use cache::LayoutCache;
use glam::{Quat, Vec2, Vec3, Vec4};
use std::ops::Range;

/// How far a plate reaches beyond its text, in ems.
const PADDING: Vec2 = Vec2::new(0.55, 0.22);
/// A full atlas starts afresh with the glyphs in view, but not more often than this, in frames.
const ATLAS_REST: u32 = 90;

/// A glyph or a plate, as `shaders/text.vert` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Quad {
    corner: Vec3,
    right: Vec3,
    down: Vec3,
    area: [Vec2; 2],
    color: [f32; 4],
}

/// Where a label stands in the world. Each axis is one em long.
struct Sheet {
    middle: Vec3,
    right: Vec3,
    down: Vec3,
}

impl Sheet {
    /// `screen` is the orientation of a flat view, in which text is clearest when parallel to it.
    fn new(text: &Text, viewer: Vec3, screen: Option<Quat>) -> Self {
        let (axes, middle) =
            (text.world_from_text.matrix3, text.world_from_text.translation.into());
        let (x, y, back) = (Vec3::from(axes.x_axis), Vec3::from(axes.y_axis), viewer - middle);
        let (right, up) = match (text.facing, screen) {
            // From behind it reads the right way round, as a sign printed on both sides does.
            (Facing::Fixed, _) => (if x.cross(y).dot(back) < 0.0 { -x } else { x }, y),
            (_, Some(screen)) => (screen * Vec3::X * x.length(), screen * Vec3::Y * y.length()),
            (_, None) => {
                let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
                (right * x.length(), back.cross(right).normalize_or(Vec3::Y) * y.length())
            }
        };
        Self { middle, right: right * text.size, down: -up * text.size }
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
    maps_layout: BindingLayout,
    layouts: LayoutCache,
    /// Made when the first label is seen.
    atlas: Option<Atlas>,
    atlas_age: u32,
    quads: Vec<Quad>,
    /// The distance and the quads of each label in view.
    labels: Vec<(f32, Range<usize>)>,
}

impl Labels {
    pub fn new(maps_layout: &BindingLayout) -> Self {
        Self {
            maps_layout: maps_layout.clone(),
            layouts: LayoutCache::new(),
            atlas: None,
            atlas_age: 0,
            quads: Vec::new(),
            labels: Vec::new(),
        }
    }

    /// Makes the quads of the labels in view. Gives the number of labels that are not up to date.
    pub fn gather(
        &mut self,
        texts: &[Text],
        viewing: &Viewing,
        recorder: &mut Recorder,
        workers: &Workers,
        wait: bool,
    ) -> Result<usize, Error> {
        let waiting = self.layouts.update(texts, workers, wait)?;
        self.atlas_age = self.atlas_age.saturating_add(1);
        self.place(texts, viewing, recorder)?;
        let may_clear = wait || self.atlas_age > ATLAS_REST;
        if let Some(atlas) = self.atlas.as_mut().filter(|atlas| atlas.full && may_clear) {
            atlas.clear();
            self.atlas_age = 0;
            self.place(texts, viewing, recorder)?;
        }
        self.labels.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.start.cmp(&b.1.start)));
        Ok(waiting)
    }

    fn place(&mut self, texts: &[Text], viewing: &Viewing, to: &mut Recorder) -> Result<(), Error> {
        self.quads.clear();
        self.labels.clear();
        let sight = viewing.sight;
        for (text, layout) in texts.iter().zip(self.layouts.shown()) {
            let Some(layout) = layout.filter(|layout| !layout.glyphs.is_empty()) else { continue };
            let sheet = Sheet::new(text, sight.position, viewing.screen);
            let half = layout.size / 2.0 + PADDING;
            let allowed = viewing.onlooker || text.audience == Audience::Everyone;
            if !allowed || !sight.sees(sheet.bounds(half).into()) {
                continue;
            }
            let atlas = match &mut self.atlas {
                Some(atlas) => atlas,
                none => none.insert(Atlas::new(&self.maps_layout, to)?),
            };
            let first = self.quads.len();
            if text.plate.w > 0.0 {
                self.quads.push(sheet.quad(-half, 2.0 * half, [-half, half], text.plate));
            }
            for (corner, field) in &layout.glyphs {
                if let Some(offset) = atlas.place(field, to)? {
                    let area = [offset.as_vec2(), (offset + field.size).as_vec2()];
                    let size = field.size.as_vec2() / field::EM;
                    self.quads.push(sheet.quad(*corner, size, area, text.color));
                }
            }
            self.labels.push((sheet.middle.distance(sight.position), first..self.quads.len()));
        }
        self.atlas.iter_mut().for_each(|atlas| atlas.finish(to));
        Ok(())
    }

    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// Each label's distance and quads.
    pub fn far_to_near(&self) -> impl Iterator<Item = (f32, &[Quad])> {
        self.labels.iter().map(|(distance, quads)| (*distance, &self.quads[quads.clone()]))
    }

    pub fn bindings(&self) -> Option<&Bindings> {
        self.atlas.as_ref().map(|atlas| &atlas.bindings)
    }
}
