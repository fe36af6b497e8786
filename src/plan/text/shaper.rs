//! Shapes a run of text in one direction, with other fonts for what the first one lacks.

use super::fonts::{FontSet, with_font};
use super::raster::Runs;
use fontdb::{ID, Source};
use glam::Vec2;
use harfrust::{Direction, ShapeOptions, ShapePlan, ShaperData, ShaperInstance, UnicodeBuffer};
use skrifa::MetadataProvider;
use skrifa::outline::{DrawSettings, pen::PathElement};
use skrifa::{GlyphId, instance::Size};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

const FONTS: [&[u8]; 3] = [
    include_bytes!("../../../assets/fonts/Inter-Medium.otf"),
    include_bytes!("../../../assets/fonts/Inter-Bold.otf"),
    include_bytes!("../../../assets/fonts/JetBrainsMono-Medium.ttf"),
];
/// How many shaped words are kept, and the most bytes in one.
const MOST_WORDS: usize = 4096;
const LONGEST_WORD: usize = 32;
/// Where a variable font is taken.
const REGULAR: [(&str, f32); 1] = [("wght", 400.0)];
/// A run that a shell draws has at most this many clusters, so that it fits the atlas.
const LONGEST_RUN: usize = 16;

/// Its lengths are in ems, with y up.
#[derive(Clone, Copy)]
pub(super) struct ShapedGlyph {
    /// The dummy, for a run that a shell has drawn.
    pub face: ID,
    /// Zero if no font has one.
    pub id: u32,
    /// The offset in the text of the first byte that it stands for.
    pub cluster: usize,
    pub advance: f32,
    pub offset: Vec2,
}

/// The bundled fonts, in the order of `FONTS`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Font {
    Regular,
    Bold,
    Monospace,
}

pub(super) struct Shaper {
    fonts: FontSet,
    bundled: [ID; FONTS.len()],
    caches: HashMap<ID, FaceCache>,
    /// Where a number changes in every frame, the words around it need no shaping again.
    words: HashMap<(String, Font, bool), Vec<ShapedGlyph>>,
}

struct FaceCache {
    data: ShaperData,
    instance: ShaperInstance,
    plans: HashMap<(Direction, harfrust::Script), ShapePlan>,
}

impl Shaper {
    pub fn new(mut fonts: FontSet) -> Self {
        let load = |font| fonts.database.load_font_source(Source::Binary(Arc::new(font)))[0];
        Self { bundled: FONTS.map(load), fonts, caches: HashMap::new(), words: HashMap::new() }
    }

    /// The glyphs of `text`, in the order of reading.
    pub fn shape(&mut self, text: &str, font: Font, is_rtl: bool) -> Vec<ShapedGlyph> {
        let key = (text.to_owned(), font, is_rtl);
        if let Some(known) = self.words.get(&key) {
            return known.clone();
        }
        let (mut glyphs, whole) = (Vec::new(), 0..text.len());
        let mut gaps = self.fill(self.bundled[font as usize], text, whole, is_rtl, &mut glyphs);
        if font != Font::Regular {
            for gap in std::mem::take(&mut gaps) {
                gaps.extend(self.fill(self.regular(), text, gap, is_rtl, &mut glyphs));
            }
            glyphs.sort_by_key(|glyph| glyph.cluster);
        }
        if !gaps.is_empty() {
            return self.fall_back(text, gaps, is_rtl, glyphs);
        }
        if self.words.len() == MOST_WORDS {
            self.words.clear();
        }
        self.words.extend((text.len() <= LONGEST_WORD).then(|| (key, glyphs.clone())));
        glyphs
    }

    /// Adds to `glyphs` those of the `gaps` in a text, from the system's fonts.
    fn fall_back(
        &mut self,
        text: &str,
        mut gaps: Vec<Range<usize>>,
        is_rtl: bool,
        mut glyphs: Vec<ShapedGlyph>,
    ) -> Vec<ShapedGlyph> {
        let (bundled, others) = (self.bundled, self.fonts.fallbacks(text));
        for &face in others.iter().filter(|face| !bundled.contains(face)) {
            for gap in std::mem::take(&mut gaps) {
                match text[gap.clone()].chars().any(|it| self.fonts.covers(face, it)) {
                    true => gaps.extend(self.fill(face, text, gap, is_rtl, &mut glyphs)),
                    false => gaps.push(gap),
                }
            }
        }
        for gap in gaps {
            let boxes =
                self.shape_with(self.regular(), text, gap.clone(), is_rtl).unwrap_or_default();
            glyphs.extend(self.draw_runs(text, gap, &boxes).unwrap_or(boxes));
        }
        glyphs.sort_by_key(|glyph| glyph.cluster);
        glyphs
    }

    fn regular(&self) -> ID {
        self.bundled[Font::Regular as usize]
    }

    pub fn runs(&mut self) -> Option<&mut Runs> {
        self.fonts.runs.as_mut()
    }

    /// Has the shell draw a part of a text, if it can. `boxes` tell where the clusters start.
    fn draw_runs(
        &mut self,
        text: &str,
        part: Range<usize>,
        boxes: &[ShapedGlyph],
    ) -> Option<Vec<ShapedGlyph>> {
        let runs = self.runs()?;
        let clusters = boxes.chunk_by(|a, b| a.cluster == b.cluster).step_by(LONGEST_RUN);
        let edges: Vec<_> = clusters.map(|it| it[0].cluster).chain([part.end]).collect();
        let run = |ends: &[usize]| {
            let (id, advance) = runs.get(text.get(ends[0]..ends[1])?)?;
            Some(ShapedGlyph {
                face: ID::dummy(),
                id,
                cluster: ends[0],
                advance,
                offset: Vec2::ZERO,
            })
        };
        edges.windows(2).map(run).collect()
    }

    /// A glyph's outline, with `size` units to the em and y up.
    pub fn outline(&self, glyph: &ShapedGlyph, size: f32) -> Option<Vec<PathElement>> {
        with_font(&self.fonts.database, glyph.face, |font| {
            let (location, mut path) = (font.axes().location(REGULAR), Vec::new());
            let settings = DrawSettings::unhinted(Size::new(size), &location);
            font.outline_glyphs().get(GlyphId::new(glyph.id))?.draw(settings, &mut path).ok()?;
            Some(path)
        })?
    }

    /// Adds the clusters that a face has every glyph of, and returns the parts that are left.
    fn fill(
        &mut self,
        face: ID,
        text: &str,
        part: Range<usize>,
        is_rtl: bool,
        glyphs: &mut Vec<ShapedGlyph>,
    ) -> Vec<Range<usize>> {
        let Some(shaped) = self.shape_with(face, text, part.clone(), is_rtl) else {
            return vec![part];
        };
        let mut gaps: Vec<Range<usize>> = Vec::new();
        let mut clusters = shaped.chunk_by(|a, b| a.cluster == b.cluster).peekable();
        while let Some(cluster) = clusters.next() {
            let start = cluster[0].cluster;
            let end = clusters.peek().map_or(part.end, |next| next[0].cluster);
            match gaps.last_mut() {
                _ if cluster.iter().all(|glyph| glyph.id != 0) => glyphs.extend(cluster),
                Some(gap) if gap.end == start => gap.end = end,
                _ => gaps.push(start..end),
            }
        }
        gaps
    }

    fn shape_with(
        &mut self,
        face: ID,
        text: &str,
        part: Range<usize>,
        is_rtl: bool,
    ) -> Option<Vec<ShapedGlyph>> {
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(&text[part.clone()]);
        buffer.set_direction(if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.guess_segment_properties();
        with_font(&self.fonts.database, face, |font| {
            let cache = self.caches.entry(face).or_insert_with(|| FaceCache {
                data: ShaperData::new(font),
                instance: ShaperInstance::from_variations(font, REGULAR),
                plans: HashMap::new(),
            });
            let shaper = cache.data.shaper(font).instance(Some(&cache.instance)).build();
            let (direction, script) = (buffer.direction(), buffer.script());
            let plan = cache.plans.entry((direction, script));
            let plan =
                plan.or_insert_with(|| ShapePlan::new(&shaper, direction, Some(script), None, &[]));
            let shaped = shaper.shape(buffer, ShapeOptions::new().plan(Some(plan)));

            let ems = |x: i32, y: i32| {
                Vec2::new(x as f32, y as f32) / shaper.units_per_em().max(1) as f32
            };
            let placed = shaped.glyph_infos().iter().zip(shaped.glyph_positions());
            let glyphs = placed.map(|(info, position)| ShapedGlyph {
                face,
                id: info.glyph_id,
                cluster: part.start + info.cluster as usize,
                advance: ems(position.x_advance, 0).x,
                offset: ems(position.x_offset, position.y_offset),
            });
            if is_rtl { glyphs.rev().collect() } else { glyphs.collect() }
        })
    }
}
