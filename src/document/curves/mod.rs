//! An object's paths and profiles, as lists of points that a person can edit.

mod bezier;
mod conversion;
mod edits;
mod writing;

use super::{Document, Id, Object, Shape};
use crate::geometry::{Generated, Path, PathKind, Point, Track};
use crate::parameter::Param;
use glam::{Affine3A, Vec2, Vec3};

/// A path, or a profile taken as a path in the plane z = 0.
#[derive(Clone, Debug)]
pub(crate) struct Curve {
    role: Role,
    /// The full name of its list of points.
    list: Param,
    /// From its points to the object's space.
    pub track: Track,
    written: Path,
    /// The same, with each point that follows an object where it has come to lie.
    placed: Path,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Path,
    Deformer(usize),
    Revolved,
    Swept,
}

/// A place where a curve can take another point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    /// The point that the new one comes before, or the count of them all.
    pub before: usize,
    pub at: Vec3,
    /// The points on either side. Beyond an end, both are that end.
    pub neighbours: [Vec3; 2],
    pub is_beyond_end: bool,
}

/// The most repeats of a point that are dragged with it, since each takes a lock.
const MOST_TWINS: usize = 4;

impl Document {
    /// The curves of an object's shape and deformers. One that a formula moves is left out.
    pub(crate) fn curves(&self, id: Id) -> Vec<Curve> {
        let (Some(object), Some(placed)) = (self.get(id), self.with_points_placed(id)) else {
            return Vec::new();
        };
        let driven = object.driven();
        let both = curves_of(object).zip(curves_of(&placed));
        let curves = both.map(|(written, placed)| Curve { placed: placed.written, ..written });
        curves.filter(|curve| !curve.lists().any(|list| driven.overlaps(&list))).collect()
    }

    /// The curve that has the point with this full name, and the point's index.
    pub(crate) fn curve_with(&self, id: Id, point: &Param) -> Option<(Curve, usize)> {
        let (list, index) = point.as_str().rsplit_once('.')?;
        let index = index.parse().ok()?;
        let has_it = |it: &Curve| it.list.as_str() == list && index < it.len();
        Some((self.curves(id).into_iter().find(has_it)?, index))
    }
}

fn curves_of(object: &Object) -> impl Iterator<Item = Curve> {
    let curve = |role, list: Param, track, path: Path| Curve {
        role,
        list,
        track,
        placed: path.clone(),
        written: path,
    };
    let flat = |points: &mut dyn Iterator<Item = Vec2>, smooth| {
        let kind = if smooth { PathKind::Through } else { PathKind::Polyline };
        Path::new(kind, points.map(|point| point.extend(0.0)))
    };
    let key = Param::from(object.shape.key());
    let of_shape = object.shape.path().map(|path| {
        let track = Track::Space(Affine3A::IDENTITY);
        curve(Role::Path, key.join(path.kind.word()), track, path.clone())
    });
    let profile = match &object.shape {
        Shape::Revolve(shape) => {
            let track = Track::Plane(Affine3A::from_mat3(shape.axis.basis()));
            let path = flat(&mut shape.profile.points(), shape.smooth);
            Some(curve(Role::Revolved, key.join("profile"), track, path))
        }
        Shape::Sweep(shape) => {
            let handle = shape.handles().pop().filter(|it| matches!(it.track, Track::Plane(_)));
            let path = flat(&mut shape.profile.iter().copied(), shape.smooth).closed(true);
            handle.map(|handle| curve(Role::Swept, key.join("profile"), handle.track, path))
        }
        _ => None,
    };
    let of_stack = object.deform.iter().enumerate().filter_map(move |(index, deformer)| {
        let path = deformer.path()?;
        let list = format!("deform.{index}.{}.{}", deformer.kind.key(), path.kind.word());
        let track = Track::Space(deformer.space.matrix());
        Some(curve(Role::Deformer(index), list.into(), track, path.clone()))
    });
    of_shape.into_iter().chain(profile).chain(of_stack)
}

impl Curve {
    /// Whether a list under this key is the points of a path or a profile.
    pub fn is_key(key: &str) -> bool {
        key == "profile" || PathKind::WORDS.contains(&key)
    }

    pub fn len(&self) -> usize {
        self.written.points.len()
    }

    /// The full name of one of its points.
    pub fn param(&self, index: usize) -> Param {
        self.list.join(index)
    }

    /// The full names that its points are numbered under.
    fn lists(&self) -> impl Iterator<Item = Param> {
        let columns: &[&str] =
            if self.role == Role::Revolved { &["revolve.radii", "revolve.heights"] } else { &[] };
        std::iter::once(self.list.clone()).chain(columns.iter().map(|&it| it.into()))
    }

    fn at(&self, index: usize) -> Vec3 {
        self.placed.points[index % self.len()].at
    }

    fn is_bezier(&self) -> bool {
        self.written.kind == PathKind::Bezier
    }

    /// The middle of each segment, and a little beyond each end that is free.
    pub fn gaps(&self) -> Vec<Gap> {
        /// The share of the last segment by which an end's gap lies beyond it.
        const BEYOND: f32 = 0.25;
        let (segments, stride) = (self.segments(), if self.is_bezier() { 3 } else { 1 });
        let has_length =
            |[from, others @ ..]: &&[Vec3; 4]| others.iter().any(|it| it.distance(*from) > 1e-6);
        let between = segments.iter().zip(1..).filter(|(it, _)| has_length(it));
        let between = between.map(|(&[a, b, c, d], number)| Gap {
            before: number * stride,
            at: (a + d + 3.0 * (b + c)) / 8.0,
            neighbours: [a, d],
            is_beyond_end: false,
        });
        let beyond = |before: usize, end: &Point, [a, b, _, d]: [Vec3; 4]| {
            let is_pole = self.role == Role::Revolved && a.x <= 0.0;
            let outward = (a - b).try_normalize().or((a - d).try_normalize())?;
            let at = a + outward * BEYOND * a.distance(d);
            let at = if self.role == Role::Revolved { at.with_x(at.x.max(0.0)) } else { at };
            let is_free = !self.written.closed && end.follow.is_none() && !is_pole;
            is_free.then_some(Gap { before, at, neighbours: [a; 2], is_beyond_end: true })
        };
        let (points, mut real) = (&self.written.points, segments.iter().filter(has_length));
        let start = real.clone().next().and_then(|&it| beyond(0, points.first()?, it));
        let end = real
            .next_back()
            .and_then(|&[a, b, c, d]| beyond(self.len(), points.last()?, [d, c, b, a]));
        start.into_iter().chain(between).chain(end).collect()
    }

    /// The Bézier control points of each segment.
    fn segments(&self) -> Vec<[Vec3; 4]> {
        let mut segments = Vec::new();
        let (count, closed) = (self.len(), self.written.closed);
        let spans = 0..if closed { count } else { count.saturating_sub(1) };
        match (self.written.kind, self.role) {
            (PathKind::Polyline, _) => segments.extend(spans.map(|index| {
                let (from, to) = (self.at(index), self.at(index + 1));
                [from, from.lerp(to, 1.0 / 3.0), from.lerp(to, 2.0 / 3.0), to]
            })),
            // This spline alone is uniform, and not centripetal.
            (_, Role::Revolved) => segments.extend(spans.map(|index| {
                let [from, to] = [index, index + 1].map(|it| self.at(it));
                let [before, after] =
                    [index.saturating_sub(1), (index + 2).min(count - 1)].map(|it| self.at(it));
                let slope = |beside: Vec3| match beside == Vec3::ZERO {
                    true => to - from,
                    false => (to - from).midpoint(beside),
                };
                [from, from + slope(from - before) / 3.0, to - slope(after - to) / 3.0, to]
            })),
            _ => self.placed.cubics(|segment| segments.push(segment)),
        }
        segments
    }

    /// Where the other points go when one is dragged. The two of a corner stay together. With
    /// `keeps_tangents`, a Bézier point takes its controls along, and a smooth one stays smooth.
    pub fn companions(&self, index: usize, to: Vec3, keeps_tangents: bool) -> Vec<(usize, Vec3)> {
        let mut moved = match self.is_bezier() {
            true if keeps_tangents => self.bezier_companions(index, to),
            true => Vec::new(),
            // An end is never a corner, and must come away from a point that it has been put on.
            false if self.role != Role::Revolved && self.is_sharp(index).is_none() => Vec::new(),
            false => self.twins(index).take(MOST_TWINS).map(|twin| (twin, to)).collect(),
        };
        moved.retain(|&(other, _)| other != index && self.written.points[other].follow.is_none());
        moved
    }

    /// The full names of a point, and of any that make a corner with it.
    pub fn twin_params(&self, index: usize) -> Vec<Param> {
        let others = self.twins(index).filter(|twin| *twin == index || !self.is_bezier());
        others.map(|twin| self.param(twin)).collect()
    }

    /// A point, and those next to it that repeat it.
    fn twins(&self, index: usize) -> impl Iterator<Item = usize> {
        let (points, count) = (&self.written.points, self.len());
        let wraps = self.written.closed || self.role == Role::Revolved && count > 2;
        let is_same = move |other: &usize| points[*other] == points[index];
        let [ahead, behind] = if wraps { [count - 1; 2] } else { [count - 1 - index, index] };
        let later = (0..=ahead).map(move |by| (index + by) % count).take_while(is_same);
        let earlier = (1..=behind).map(move |by| (index + count - by) % count).take_while(is_same);
        later.chain(earlier).take(count)
    }
}
