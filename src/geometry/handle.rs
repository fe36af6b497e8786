//! Where a parameter can be grabbed, and what dragging it there means.

use crate::parameter::{Param, Value};
use glam::{Affine3A, Vec3};

/// A grabbable parameter. Its place is an affine function of its value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Handle {
    /// What it edits.
    pub param: Param,
    /// Where it is now.
    pub position: Vec3,
    /// How it moves.
    pub track: Track,
    /// A point that a thin line joins it to, such as the end that a Bézier handle steers.
    pub tether: Option<Vec3>,
}

/// The places that a handle can take.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Track {
    /// A number n is at `origin + n * step`.
    Line {
        /// The place of zero.
        origin: Vec3,
        /// The move for one unit.
        step: Vec3,
    },
    /// A pair (x, y) is at this map of (x, y, 0).
    Plane(Affine3A),
    /// A vector is at this map of it.
    Space(Affine3A),
}

impl Handle {
    /// A handle on a point that is in the handle's own space.
    pub fn point(param: impl Into<Param>, position: Vec3) -> Self {
        Self::on(param, Track::Space(Affine3A::IDENTITY), Value::Vector(position))
    }

    /// A handle on a number, which is at `origin + value * step`.
    pub fn number(param: impl Into<Param>, value: f32, origin: Vec3, step: Vec3) -> Self {
        Self::on(param, Track::Line { origin, step }, Value::Number(value))
    }

    /// A handle at the place of `value` on a track.
    pub fn on(param: impl Into<Param>, track: Track, value: Value) -> Self {
        let position = match (track, value) {
            (Track::Line { origin, step }, _) => origin + value.number().unwrap_or(0.0) * step,
            (Track::Plane(map) | Track::Space(map), Value::Vector(at)) => map.transform_point3(at),
            (Track::Plane(map) | Track::Space(map), _) => map.translation.into(),
        };
        Self { param: param.into(), position, track, tether: None }
    }

    /// The same handle, joined to a point by a thin line.
    #[must_use]
    pub fn tethered(self, to: Vec3) -> Self {
        Self { tether: Some(to), ..self }
    }

    /// The same handle, with its parameter named from the parent of `outer`.
    #[must_use]
    pub fn inside(self, outer: impl std::fmt::Display) -> Self {
        Self { param: Param::whole().join(outer).join(self.param), ..self }
    }

    /// The same handle in another space.
    #[must_use]
    pub fn transformed(self, map: &Affine3A) -> Self {
        let point = |point| map.transform_point3(point);
        let track = match self.track {
            Track::Line { origin, step } => {
                Track::Line { origin: point(origin), step: map.transform_vector3(step) }
            }
            Track::Plane(inner) => Track::Plane(*map * inner),
            Track::Space(inner) => Track::Space(*map * inner),
        };
        Self { position: point(self.position), track, tether: self.tether.map(point), ..self }
    }
}

impl Track {
    /// The value whose place is nearest to `point`, or none if the track has no extent.
    pub fn value_at(&self, point: Vec3) -> Option<Value> {
        let value = match self {
            Track::Line { origin, step } => {
                Value::Number((point - *origin).dot(*step) / step.length_squared())
            }
            Track::Plane(map) => Value::Vector(map.inverse().transform_point3(point).with_z(0.0)),
            Track::Space(map) => Value::Vector(map.inverse().transform_point3(point)),
        };
        value.is_finite().then_some(value)
    }
}
