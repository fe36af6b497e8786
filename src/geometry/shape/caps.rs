//! Fills a closed outline with triangles: the twin of `caps.glsl`.
//!
//! Ear clipping joins the starts of its spans, and each triangle has a row of their three numbers.
//! Every side is then cut as finely as a span of the wall is, and one that lies on the outline is
//! curved as that is. So a cap meets the wall at each of its vertices, at any level of detail.

use super::knots;
use super::outline::Outline;
use crate::geometry::tessellation::GridVertex;
use glam::{Vec2, Vec4, Vec4Swizzles};

/// Appends the triangles of the clockwise outline at `outline_at`, and says how many they are.
///
/// It takes time in proportion to the square of the number of spans. An outline that crosses
/// itself gets as many triangles as any other, some of which overlap.
pub(super) fn pack(outline_at: usize, rows: &mut Vec<Vec4>) -> u32 {
    let (start, count) = (rows.len(), Outline::read(&rows[outline_at..]).spans as usize);
    let triangles = count.saturating_sub(2);
    rows.resize(start + triangles + count, Vec4::ZERO);
    let (packed, own) = rows.split_at_mut(start);
    let (written, corners) = own.split_at_mut(triangles);
    let outline = Outline::read(&packed[outline_at..]);
    for (index, corner) in (0..).zip(&mut *corners) {
        *corner = outline.span(index)[0].with_z(index as f32);
    }
    let mut polygon = Polygon(corners);
    (0..count).for_each(|index| polygon.judge(index));
    for triangle in written {
        *triangle = polygon.clip();
    }
    rows.truncate(start + triangles);
    triangles as u32
}

/// The corners that are left, as (x, y, the number of the span, how good an ear it is).
struct Polygon<'a>(&'a mut [Vec4]);

impl Polygon<'_> {
    fn ear(&self, index: usize) -> [Vec4; 3] {
        let count = self.0.len();
        [count - 1, 0, 1].map(|step| self.0[(index + step) % count])
    }

    /// The nearer an ear is to equilateral the better, and any is better than a corner that is none.
    fn judge(&mut self, index: usize) {
        let corners @ [a, b, c] = self.ear(index).map(Vec4::xy);
        let sides = [(a, b - a), (b, c - b), (c, a - c)];
        let squares = sides.iter().map(|side| side.1.length_squared()).sum::<f32>().max(1e-30);
        let fullness = (c - a).perp_dot(b - a) / squares;
        let blocks = |point: Vec2| {
            sides.iter().all(|&(from, along)| (point - from).perp_dot(along) >= -1e-7 * squares)
                && !corners.contains(&point)
        };
        let is_ear = fullness > 1e-7 && !self.0.iter().map(|corner| corner.xy()).any(blocks);
        self.0[index].w = if is_ear { fullness } else { -1.0 - fullness.abs() };
    }

    fn clip(&mut self) -> Vec4 {
        let count = self.0.len();
        let best = (0..count).max_by(|&a, &b| self.0[a].w.total_cmp(&self.0[b].w)).unwrap_or(0);
        let [a, b, c] = self.ear(best);
        self.0.copy_within(best + 1.., best);
        self.0 = &mut std::mem::take(&mut self.0)[..count - 1];
        [best + count - 2, best].into_iter().for_each(|next| self.judge(next % (count - 1)));
        Vec4::new(a.z, b.z, c.z, 0.0)
    }
}

/// The point of a cap for a vertex of its grid.
pub(super) fn point(outline: &Outline<'_>, triangles: &[Vec4], grid: &GridVertex) -> Vec2 {
    let steps = outline.faces_in_each(grid.around.y as u32).max(1);
    let row = (grid.rim as u32).min(steps);
    let column = (grid.around.x as u32).min(row);
    // The two caps face opposite ways.
    let second = if grid.cap > 0.0 { column } else { row - column };
    let weights = [steps - row, second, row - second];
    let corners = triangles[grid.u as usize].truncate().as_uvec3();
    let mut inner = Vec2::ZERO;
    for side in 0..3 {
        let next = (side + 1) % 3;
        let (from, to) = (outline.span(corners[side]), outline.span(corners[next]));
        let [a, b] = [side, next].map(|it| GridVertex::fraction(weights[it] as f32, steps));
        let is_outer = corners[next] == (corners[side] + 1) % outline.spans;
        if weights[side] + weights[next] == steps {
            // Whatever shares this side must find the very same point.
            let [(low, first), (high, second)] = match corners[side] < corners[next] {
                true => [(from, a), (to, b)],
                false => [(to, b), (from, a)],
            };
            let diagonal = low[0].xy() * first + high[0].xy() * second;
            return if is_outer { knots::at(from, 1, b).0 } else { diagonal };
        }
        inner += from[0].xy() * a;
        if is_outer {
            let chord = (from[1] - from[0]).xy();
            inner += ((from[0].zw() - chord) * a - (from[1].zw() - chord) * b) * (a * b);
        }
    }
    inner
}
