//! Cheap bounds for the broad phase of a pick.
//!
//! In a tangle of long tubes a ray is inside most of their boxes. So a tube or ribbon is bounded by
//! its centre line and a margin instead, which needs only its path and no packing.

use super::Form;
use super::pick::swept_tolerance;
use crate::geometry::rail::{MOST_MITRE, Rail, SQUARE_MITRE};
use crate::geometry::{Bounds, Corners, Path, PathKind, Ribbon, Tube};
use glam::{Affine3A, Vec2, Vec3, Vec3A};

/// How many times a segment may be halved.
const DEEPEST: u32 = 12;
/// Allows for rounding, as a fraction of the distance from the query.
const ROUNDING: f32 = 1e-5;

/// Holds all that picking can meet of a shape, in the space of a query that starts at the origin.
#[derive(Clone, Copy)]
pub(crate) struct Hull<'a> {
    bounds: Corners,
    query_from_object: Affine3A,
    center_line: CenterLine<'a>,
    /// How far the faces may be from the centre line, in the object's space.
    margin: f32,
}

#[derive(Clone, Copy)]
enum CenterLine<'a> {
    None,
    Path {
        path: &'a Path,
        /// How far it may be from the lines between its points, if it passes through them.
        bulge: f32,
        /// Of its section, which the margin leaves out.
        radius: f32,
    },
    Rail(Rail<'a>),
}

impl<'a> Hull<'a> {
    #[inline]
    pub fn of_form(form: &'a Form, query_from_object: Affine3A) -> Self {
        let (center_line, margin) = match form.swept() {
            Some(swept) if swept.snaps && form.steps().is_empty() => (
                CenterLine::Rail(swept.rail),
                swept.radius + swept_tolerance(swept.radius, form.size()),
            ),
            _ => (CenterLine::None, 0.0),
        };
        Self::new(form.bounds(), query_from_object, center_line, margin)
    }

    /// For a tube with no stack.
    #[inline]
    pub fn of_tube(tube: &'a Tube, query_from_object: Affine3A) -> Self {
        // The spline through the radii overshoots by at most a quarter of their range.
        let greatest = tube.radii.iter().map(|radius| 1.5 * radius.abs()).reduce(f32::max);
        let radius = greatest.unwrap_or(tube.radius.abs());
        Self::of_path(&tube.path, radius, tube.segments, query_from_object)
    }

    /// For a ribbon with no stack.
    #[inline]
    pub fn of_ribbon(ribbon: &'a Ribbon, query_from_object: Affine3A) -> Self {
        let radius = Vec2::new(ribbon.width, ribbon.thickness.unwrap_or(0.0)).length() / 2.0;
        Self::of_path(&ribbon.path, radius, ribbon.segments, query_from_object)
    }

    #[inline(always)]
    fn of_path(path: &'a Path, radius: f32, faces: Option<u32>, map: Affine3A) -> Self {
        let start = if path.closed { path.points.last() } else { path.points.first() };
        let mut before = Vec3A::from(start.map_or(Vec3::ZERO, |point| point.at));
        let (mut min, mut max, mut step) = (before, before, Vec3A::ZERO);
        for point in &path.points {
            let at = Vec3A::from(point.at);
            (min, max, step) = (min.min(at), max.max(at), step.max((at - before).abs()));
            before = at;
        }
        let (longest, count) = (step.length(), path.points.len());
        let bulge = match path.kind {
            PathKind::Through => longest / 4.0,
            // The handles of the segment that closes it are not among its points.
            PathKind::Bezier if path.closed => max.distance(min) / 3.0,
            PathKind::Bezier | PathKind::Polyline => 0.0,
        };
        let bounds = Bounds::from(Corners { min, max }).grown(radius * MOST_MITRE + bulge);
        // With a fixed number of faces, one may cut a corner by up to half its own length.
        let cut = match faces.filter(|_| path.kind != PathKind::Polyline) {
            Some(faces) => 1.5 * longest * count as f32 / faces.max(1) as f32,
            None => 0.0,
        };
        let has_segments = count >= if path.kind == PathKind::Bezier { 4 } else { 2 };
        let line =
            if has_segments { CenterLine::Path { path, bulge, radius } } else { CenterLine::None };
        Self::new(bounds, map, line, cut)
    }

    #[inline(always)]
    fn new(bounds: Bounds, map: Affine3A, center_line: CenterLine<'a>, margin: f32) -> Self {
        let bounds = Corners::of(bounds, &map);
        let rounding = rounding(bounds, &map);
        Self { bounds: grown(bounds, rounding), query_from_object: map, center_line, margin }
    }

    /// Nothing of the shape that lies in `zone` is nearer to the origin than this. None if nothing
    /// of it lies there.
    #[inline]
    pub fn least(&self, zone: Corners) -> Option<f32> {
        overlaps(self.bounds, zone).then(|| self.least_along_center_line(zone))?
    }

    fn least_along_center_line(&self, zone: Corners) -> Option<f32> {
        let CenterLine::Path { path, radius, .. } = self.center_line else {
            return self.least_within(0.0, zone);
        };
        // Few shapes come near enough for their corners to be worth a look.
        self.least_within(radius * MOST_MITRE, zone)?;
        self.least_within(radius * longest_mitre(path), zone)
    }

    /// The same, for a surface that is within `reach` of its centre line, besides the margin.
    fn least_within(&self, reach: f32, zone: Corners) -> Option<f32> {
        let map = &self.query_from_object;
        // Gershgorin's bound on the most that the map stretches anything, which is exact unless it shears.
        let squares = map.matrix3.transpose() * map.matrix3;
        let stretch = (squares.abs() * Vec3A::ONE).max_element().sqrt();
        let margin = self.margin + reach + swept_tolerance(reach, f32::INFINITY);
        let margin = stretch * margin + rounding(self.bounds, map);
        let mut search = Search { zone, near: grown(zone, margin), margin, least: f32::INFINITY };
        let place = |point: Vec3| map.transform_point3a(point.into());
        match self.center_line {
            CenterLine::None => return Some(distance(self.bounds)),
            CenterLine::Rail(rail) => {
                for segment in 0..rail.segments {
                    let [a, b, c, d] = rail.control_points(segment);
                    let place = |point: Vec3A| map.transform_point3a(point);
                    search.cubic([place(a), place(b), place(c), place(d)], 0);
                }
            }
            CenterLine::Path { path, .. } if path.kind == PathKind::Bezier => {
                path.cubics(|points| search.cubic(points.map(place), 0));
            }
            CenterLine::Path { path, bulge, .. } => {
                // Few segments come near, and only those are worth their control points.
                let near = grown(search.near, stretch * bulge);
                let (first, others) = path.points.split_first()?;
                let mut from = place(first.at);
                let mut visit = |index: usize, to: Vec3A| {
                    if overlaps(Corners { min: from.min(to), max: from.max(to) }, near) {
                        let points = match path.kind {
                            PathKind::Polyline => [from, from, to, to],
                            _ => path.interpolated(index, path.knots()).map(place),
                        };
                        search.cubic(points, 0);
                    }
                    from = to;
                };
                others.iter().enumerate().for_each(|(index, to)| visit(index, place(to.at)));
                if path.closed {
                    visit(others.len(), place(first.at));
                }
            }
        }
        (search.least < f32::INFINITY).then_some(search.least)
    }
}

/// No corner of a path stretches a section further than this.
fn longest_mitre(path: &Path) -> f32 {
    // The lines between its points turn by a right angle or more, or one of them has no length.
    let acute = path.points.array_windows().any(|points| {
        let [a, b, c] = points.each_ref().map(|point| Vec3A::from(point.at));
        (b - a).dot(c - b) <= 1e-6 * (b - a).abs().max((c - b).abs()).element_sum()
    });
    match path.kind {
        // It has a corner only where a point is repeated.
        PathKind::Through if !acute => 1.0,
        PathKind::Bezier if !path.closed && path.points.len() <= 4 => 1.0,
        PathKind::Polyline if !path.closed && !acute => SQUARE_MITRE,
        _ => MOST_MITRE,
    }
}

/// Looks for the part of a centre line that is nearest to the origin.
struct Search {
    zone: Corners,
    /// The zone, grown by the margin.
    near: Corners,
    margin: f32,
    least: f32,
}

impl Search {
    #[inline(always)]
    fn cubic(&mut self, points @ [a, b, c, d]: [Vec3A; 4], depth: u32) {
        let bounds = Corners { min: a.min(b).min(c.min(d)), max: a.max(b).max(c.max(d)) };
        if overlaps(bounds, self.near) {
            self.halves(points, bounds, depth);
        }
    }

    /// Halves a cubic by de Casteljau's rule, until it is small beside the margin.
    fn halves(&mut self, [a, b, c, d]: [Vec3A; 4], bounds: Corners, depth: u32) {
        let least = (distance(bounds) - self.margin).max(0.0);
        let gap = Corners { min: bounds.min - self.zone.max, max: bounds.max - self.zone.min };
        if least >= self.least || distance(gap) > self.margin {
            return;
        }
        if depth == DEEPEST || (bounds.max - bounds.min).max_element() <= self.margin / 4.0 {
            self.least = least;
            return;
        }
        let (ab, bc, cd) = (a.midpoint(b), b.midpoint(c), c.midpoint(d));
        let (abc, bcd) = (ab.midpoint(bc), bc.midpoint(cd));
        let middle = abc.midpoint(bcd);
        let mut halves = [[a, ab, abc, middle], [middle, bcd, cd, d]];
        if d.length_squared() < a.length_squared() {
            halves.reverse();
        }
        halves.into_iter().for_each(|half| self.cubic(half, depth + 1));
    }
}

#[inline(always)]
fn rounding(bounds: Corners, map: &Affine3A) -> f32 {
    let furthest = bounds.max.max(-bounds.min).max(map.translation.abs());
    furthest.max_element() * ROUNDING
}

#[inline(always)]
fn grown(bounds: Corners, by: f32) -> Corners {
    Corners { min: bounds.min - by, max: bounds.max + by }
}

#[inline(always)]
fn overlaps(a: Corners, b: Corners) -> bool {
    (a.min.cmple(b.max) & b.min.cmple(a.max)).all()
}

/// From the origin to the nearest point of a box.
#[inline(always)]
fn distance(bounds: Corners) -> f32 {
    bounds.min.max(-bounds.max).max(Vec3A::ZERO).length()
}
