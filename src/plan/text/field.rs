//! Turns a glyph's outline, or a raster of it, into a signed distance field. Twin: `shaders/text.frag`.

use super::atlas::ATLAS_SIZE;
use super::outline::{crossings, flatten, is_edge, is_inside};
use super::raster::Raster;
use glam::{IVec2, UVec2, Vec2};
use skrifa::outline::pen::PathElement;

/// Texels in an em.
pub(super) const EM: f32 = 64.0;
/// How many texels the field reaches to each side of the outline.
pub(super) const SPREAD: f32 = 8.0;
/// A field wider than this, which only a strange font has, is left out.
pub(super) const LARGEST: f32 = 512.0;

/// 255 is deep inside the glyph, 127.5 on its outline and 0 well outside.
pub(super) struct Field {
    /// Its top left corner from the pen, in texels with y down.
    pub corner: Vec2,
    pub size: UVec2,
    pub texels: Vec<u8>,
}

impl Field {
    /// From an outline in texels with y up, unless that is empty.
    pub fn of(outline: &[PathElement]) -> Option<Self> {
        let pieces = flatten(outline);
        let edges = pieces.iter().filter(|piece| is_edge(&pieces, piece));
        let (corner, size) = bounds(&pieces, Vec2::splat(LARGEST))?;
        Some(Self::around(edges, corner, size, |y| {
            let crossed: Vec<_> = crossings(&pieces, y).collect();
            move |x| is_inside(crossed.iter().copied(), x)
        }))
    }

    /// From the line along which a raster is half covered, unless it is blank.
    pub fn of_raster(raster: &Raster) -> Option<Self> {
        let pieces = contour(raster);
        let (corner, size) = bounds(&pieces, Vec2::splat(ATLAS_SIZE as f32))?;
        Some(Self::around(pieces.iter(), corner, size, |y| {
            move |x| excess(raster, (Vec2::new(x, y) - raster.corner).floor().as_ivec2()) > 0.0
        }))
    }

    /// A slice across a straight bar of this thickness, one texel long.
    pub fn of_bar(thickness: u32, is_upright: bool) -> Self {
        let count = thickness + 2 * SPREAD as u32;
        let depth =
            |at: u32| (thickness as f32 - (2.0 * at as f32 + 1.0 - count as f32).abs()) / 2.0;
        let size = if is_upright { UVec2::new(count, 1) } else { UVec2::new(1, count) };
        Self { corner: Vec2::ZERO, size, texels: (0..count).map(|at| encode(depth(at))).collect() }
    }

    /// The same with its outline moved outwards by this many texels.
    pub fn thickened(mut self, by: f32) -> Self {
        let step = encode(by) - encode(0.0);
        // What is beyond the field's reach stays so, or a small glyph would show its box.
        self.texels.iter_mut().filter(|it| **it > 0).for_each(|it| *it = it.saturating_add(step));
        self
    }

    /// `row` takes a y, and gives the test of whether each x there is inside.
    fn around<'a, Inside: Fn(f32) -> bool>(
        edges: impl Iterator<Item = &'a [Vec2; 2]>,
        corner: Vec2,
        size: UVec2,
        row: impl Fn(f32) -> Inside,
    ) -> Self {
        let middle = |x: u32, y: u32| corner + UVec2::new(x, y).as_vec2() + 0.5;

        let mut squared = vec![SPREAD * SPREAD; size.element_product() as usize];
        for &[a, b] in edges {
            let low = (a.min(b) - SPREAD - corner).as_uvec2();
            let high = (a.max(b) + SPREAD - corner).ceil().as_uvec2().min(size);
            let (along, per_length) = (b - a, (b - a) / a.distance_squared(b));
            for y in low.y..high.y {
                for x in low.x..high.x {
                    let offset = middle(x, y) - a;
                    let away = offset - along * offset.dot(per_length).clamp(0.0, 1.0);
                    let nearest = &mut squared[(y * size.x + x) as usize];
                    *nearest = nearest.min(away.length_squared());
                }
            }
        }
        let mut texels = Vec::with_capacity(squared.len());
        for (y, distances) in (0..).zip(squared.chunks(size.x as usize)) {
            let is_inside = row(middle(0, y).y);
            texels.extend((0..).zip(distances).map(|(x, squared)| {
                let side = if is_inside(middle(x, y).x) { 1.0 } else { -1.0 };
                encode(side * squared.sqrt())
            }));
        }
        Self { corner, size, texels }
    }
}

/// `depth` is in texels from the outline, and positive inside.
fn encode(depth: f32) -> u8 {
    (127.5 * (1.0 + depth / SPREAD)).round() as u8
}

/// The corner and the size of a field, unless there are no pieces or it would be too large.
fn bounds(pieces: &[[Vec2; 2]], largest: Vec2) -> Option<(Vec2, UVec2)> {
    let ends = || pieces.iter().flatten().copied();
    let corner = (ends().reduce(Vec2::min)? - SPREAD).floor();
    let extent = (ends().reduce(Vec2::max)? + SPREAD).ceil() - corner;
    extent.cmple(largest).all().then(|| (corner, extent.as_uvec2()))
}

/// How much more than half of a pixel is covered. It is never zero.
fn excess(raster: &Raster, pixel: IVec2) -> f32 {
    let is_within = pixel.as_uvec2().cmplt(raster.size).all();
    let index = is_within.then(|| pixel.y as usize * raster.size.x as usize + pixel.x as usize);
    f32::from(index.and_then(|index| raster.coverage.get(index)).copied().unwrap_or(0)) - 127.5
}

/// By marching squares, between the middles of the pixels.
fn contour(raster: &Raster) -> Vec<[Vec2; 2]> {
    let (mut pieces, mut crossed) = (Vec::new(), Vec::new());
    for y in -1..raster.size.y as i32 {
        for x in -1..raster.size.x as i32 {
            let corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]].map(IVec2::from);
            let values = corners.map(|pixel| excess(raster, pixel));
            crossed.clear();
            for (a, b) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                if values[a] * values[b] < 0.0 {
                    let share = values[a] / (values[a] - values[b]);
                    let at = corners[a].as_vec2().lerp(corners[b].as_vec2(), share);
                    crossed.push(raster.corner + at + 0.5);
                }
            }
            pieces.extend(crossed.as_chunks::<2>().0);
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(left: f32) -> [PathElement; 5] {
        let to = |x: f32, y: f32| PathElement::LineTo { x: left + x, y };
        let start = PathElement::MoveTo { x: left, y: 0.0 };
        [start, to(30.0, 0.0), to(30.0, 30.0), to(0.0, 30.0), PathElement::Close]
    }

    #[test]
    fn overlapping_strokes_give_the_distance_to_the_outline_of_their_union() {
        let field = Field::of(&[square(0.0), square(20.0)].concat()).unwrap();
        let row = &field.texels[(field.size.y / 2 * field.size.x) as usize..];
        for (x, &texel) in row[..field.size.x as usize].iter().enumerate() {
            let x = field.corner.x + x as f32 + 0.5;
            let expected = 127.5 * (1.0 + (x.min(50.0 - x) / SPREAD).clamp(-1.0, 1.0));
            assert!((f32::from(texel) - expected).abs() <= 0.51, "{texel} at {x}");
        }
    }

    #[test]
    fn a_raster_of_a_disc_gives_the_distance_to_its_circle() {
        let (corner, size, depth) =
            (Vec2::splat(-24.0), UVec2::splat(48), |at: Vec2| 20.3 - at.length());
        let middles = |corner: Vec2, size: UVec2| {
            (0..size.element_product())
                .map(move |at| corner + UVec2::new(at % size.x, at / size.x).as_vec2() + 0.5)
        };
        let coverage = middles(corner, size).map(|at| (255.0 * (depth(at) + 0.5)) as u8).collect();
        let field = Field::of_raster(&Raster { advance: 0.0, corner, size, coverage }).unwrap();
        assert_eq!(field.size, UVec2::splat(58));
        for (at, &texel) in middles(field.corner, field.size).zip(&field.texels) {
            let found = (f32::from(texel) / 127.5 - 1.0) * SPREAD;
            assert!((found - depth(at).clamp(-SPREAD, SPREAD)).abs() < 0.15, "{found} at {at}");
        }
    }
}
