//! Paths as people write them.

mod point;
mod segments;

pub use point::Point;
pub(super) use segments::velocity as centripetal_velocity;

use super::Handle;
use crate::parameter::{Declaration, Extent, Invalid, Key, Limits, Parameters, Read, Table};
use crate::parameter::{choices, parameters};
use glam::Vec3;
use serde::{de::MapAccess, ser::SerializeMap};

choices! {
    /// How a path's points are joined.
    pub enum PathKind {
        /// Cubic Bézier segments, of 3n + 1 control points.
        #[default]
        Bezier = "bezier",
        /// A centripetal Catmull-Rom spline through the points.
        Through = "through",
        /// Straight lines.
        Polyline = "polyline",
    }
}

choices! {
    /// How the cross-section turns along a path.
    pub enum Frame {
        /// It turns as little as it can, so nothing twists.
        #[default]
        Follow = "follow",
        /// It keeps to a reference axis, and rolls over where the path points along that axis.
        Fixed = "fixed",
    }
}

choices! {
    /// How cross-sections are spread along a path.
    pub enum Spacing {
        /// Evenly in the curve's parameter, so that close control points squeeze them.
        #[default]
        Parameter = "parameter",
        /// Evenly in distance.
        ArcLength = "arc_length",
    }
}

choices! {
    /// How a shape turns the corners of its path.
    pub enum Join {
        /// Its sides run on until they meet, unless that is very far or the legs are too short.
        #[default]
        Mitre = "mitre",
        /// Its cross-section swings round the corner.
        Round = "round",
    }
}

/// A curve in space. By default it runs straight up for a metre.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// How the points are joined.
    pub kind: PathKind,
    /// The points.
    pub points: Vec<Point>,
    /// Whether it returns to its start.
    pub closed: bool,
    /// The direction in which an open `through` path leaves its first point.
    pub start_direction: Option<Point>,
    /// The direction in which an open `through` path arrives at its last point.
    pub end_direction: Option<Point>,
}

impl Path {
    /// The most points that a path may have.
    pub const MOST_POINTS: usize = 10_000;

    /// A path of any kind.
    pub fn new(kind: PathKind, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        let points = points.into_iter().map(Into::into).collect();
        Self { kind, points, closed: false, start_direction: None, end_direction: None }
    }

    /// Cubic Bézier segments: a first point, then two handles and an end for each segment.
    pub fn bezier(points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self::new(PathKind::Bezier, points)
    }

    /// A smooth curve through the points.
    pub fn through(points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self::new(PathKind::Through, points)
    }

    /// Straight lines between the points.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self::new(PathKind::Polyline, points)
    }

    /// One Bézier segment with its control points at thirds of a straight line.
    pub fn straight(from: Vec3, to: Vec3) -> Self {
        Self::bezier([from, from.lerp(to, 1.0 / 3.0), from.lerp(to, 2.0 / 3.0), to])
    }

    /// The same path, returning to its start or not.
    #[must_use]
    pub fn closed(self, closed: bool) -> Self {
        Self { closed, ..self }
    }

    /// The same `through` path, leaving its first point in this direction.
    #[must_use]
    pub fn start_direction(self, direction: impl Into<Point>) -> Self {
        Self { start_direction: Some(direction.into()), ..self }
    }

    /// The same `through` path, arriving at its last point in this direction.
    #[must_use]
    pub fn end_direction(self, direction: impl Into<Point>) -> Self {
        Self { end_direction: Some(direction.into()), ..self }
    }

    /// The points.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The points, to move them.
    pub fn points_mut(&mut self) -> &mut [Point] {
        &mut self.points
    }

    /// The end directions that are given.
    pub fn directions(&self) -> impl Iterator<Item = &Point> {
        self.start_direction.iter().chain(&self.end_direction)
    }

    /// The end directions that are given, to change them.
    pub fn directions_mut(&mut self) -> impl Iterator<Item = &mut Point> {
        self.start_direction.iter_mut().chain(&mut self.end_direction)
    }

    /// A handle for each point that follows nothing. A Bézier handle is tethered to its end.
    pub fn handles(&self) -> Vec<Handle> {
        let free = self.points.iter().enumerate().filter(|(_, point)| point.follow.is_none());
        free.map(|(index, point)| {
            let handle = Handle::point(format!("{}.{index}", self.kind.word()), point.at);
            let end = &self.points[self.anchor_of(index)];
            let steers = self.kind == PathKind::Bezier && index % 3 != 0 && end.follow.is_none();
            if steers { handle.tethered(end.at) } else { handle }
        })
        .collect()
    }

    /// The point on a Bézier path that one of its points is, or steers.
    pub(crate) fn anchor_of(&self, index: usize) -> usize {
        (index + 1) / 3 * 3 % self.points.len().max(1)
    }

    fn is_steerable(&self) -> bool {
        self.kind == PathKind::Through && !self.closed
    }

    fn check_count(&self) -> Result<(), String> {
        let count = self.points.len();
        let has = format_args!("has {count} point{}", if count == 1 { "" } else { "s" });
        let wraps = self.closed && count >= 3 && count.is_multiple_of(3);
        Err(match self.kind {
            _ if count > Self::MOST_POINTS => {
                format!("{has}, but at most {} are allowed; split the path", Self::MOST_POINTS)
            }
            PathKind::Bezier if wraps => return Ok(()),
            PathKind::Bezier if count < 4 => {
                format!("{has}, but needs 4, or 3n + 1 for n segments")
            }
            PathKind::Bezier if count % 3 != 1 => {
                let fewer = (count - 1) / 3 * 3 + 1;
                format!("{has}, but needs 3n + 1, such as {fewer} or {}", fewer + 3)
            }
            PathKind::Through if count < 2 => format!("{has}, but needs at least 2"),
            PathKind::Polyline if count < 1 => format!("{has}, but needs at least 1"),
            _ => return Ok(()),
        })
    }
}

impl Default for Path {
    fn default() -> Self {
        Self::straight(Vec3::ZERO, Vec3::Y)
    }
}

static DECLARED: &[Declaration] = &[
    Declaration::new::<Vec<Point>>("bezier", &["Cubic Bézier segments, of 3n + 1 points."]),
    Declaration::new::<Vec<Point>>("through", &["A smooth curve through the points."]),
    Declaration::new::<Vec<Point>>("polyline", &["Straight lines between the points."]),
    Declaration::new::<bool>("closed", &["Whether it returns to its start."]),
    Declaration::new::<Point>("start_direction", &["How a `through` path leaves its start."])
        .starts(&["start_direction"]),
    Declaration::new::<Point>("end_direction", &["How a `through` path arrives at its end."])
        .starts(&["end_direction"]),
];

crate::parameter::content_hash!(Path { kind, closed, start_direction, end_direction, points });

impl Parameters for Path {
    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>)) {
        visit(Key::Name(self.kind.word()), &self.points, None);
        visit(Key::Name("closed"), &self.closed, None);
        visit(Key::Name("start_direction"), &self.start_direction, None);
        visit(Key::Name("end_direction"), &self.end_direction, None);
    }

    fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
        match key {
            "closed" => Some(&mut self.closed),
            "start_direction" => Some(&mut self.start_direction),
            "end_direction" => Some(&mut self.end_direction),
            _ if key == self.kind.word() => Some(&mut self.points),
            _ => None,
        }
    }

    /// A path that cannot be steered offers no start values for its directions.
    fn declaration(&self, key: &str) -> Option<&'static Declaration> {
        Declaration::find(DECLARED, key).filter(|it| it.starts.is_empty() || self.is_steerable())
    }

    fn start(&mut self, name: &str, _shape: Extent) -> bool {
        match name {
            "start_direction" => self.start_direction = Some(Vec3::Y.into()),
            "end_direction" => self.end_direction = Some(Vec3::Y.into()),
            _ => return false,
        }
        true
    }

    fn check(&self) -> Result<(), Invalid> {
        self.check_count().map_err(|problem| Invalid::new(self.kind.word(), problem))?;
        let ends =
            [("start_direction", &self.start_direction), ("end_direction", &self.end_direction)];
        for (key, direction) in ends {
            let problem = match direction {
                None => continue,
                Some(_) if !self.is_steerable() => "steers only an open `through` path; remove it",
                Some(Point { at: Vec3::ZERO, follow: Some(_) }) => {
                    "needs a direction in that object's space, such as `offset = [0, 1, 0]`"
                }
                Some(_) => continue,
            };
            return Err(Invalid::new(key, problem));
        }
        Ok(())
    }
}

impl Table for Path {
    fn declare(visit: &mut dyn FnMut(&'static [Declaration])) {
        visit(DECLARED);
    }

    fn read_key<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        from: &mut A,
    ) -> Result<bool, A::Error> {
        match (key, PathKind::ALL.iter().find(|kind| kind.word() == key)) {
            (_, Some(&kind)) => (self.kind, self.points) = (kind, from.next_value::<Read<_>>()?.0),
            ("closed", _) => self.closed = from.next_value()?,
            ("start_direction", _) => self.start_direction = Some(from.next_value()?),
            ("end_direction", _) => self.end_direction = Some(from.next_value()?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn accept(given: &[&str]) -> Result<(), String> {
        let mut kinds = given.iter().filter(|key| PathKind::WORDS.contains(key));
        match (kinds.next(), kinds.next()) {
            (Some(a), Some(b)) => Err(format!("`{a}` and `{b}` cannot share a path; keep one")),
            _ => Ok(()),
        }
    }

    fn write_keys<M: SerializeMap>(&self, to: &mut M) -> Result<(), M::Error> {
        to.serialize_entry(self.kind.word(), &self.points)?;
        to.serialize_entry("closed", &self.closed)?;
        if let Some(direction) = &self.start_direction {
            to.serialize_entry("start_direction", direction)?;
        }
        if let Some(direction) = &self.end_direction {
            to.serialize_entry("end_direction", direction)?;
        }
        Ok(())
    }
}

parameters!(@serde Path);
