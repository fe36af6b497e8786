//! Keyframes, sampled as glTF defines.

use crate::geometry::vector::unit_rotation;
use glam::{Quat, Vec3, Vec4};
use std::sync::Arc;

/// One animation of a model.
#[derive(Debug)]
pub(crate) struct Clip {
    pub name: String,
    /// The time of its last key, in seconds.
    pub duration: f32,
    pub channels: Vec<Channel>,
}

/// That of clips which play together. Each holds its last keys until the longest ends.
pub(crate) fn duration(clips: &[Clip]) -> f32 {
    clips.iter().map(|clip| clip.duration).fold(0.0, f32::max)
}

/// What a channel sets: a part of a node's transform, or a run of morph weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Property {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    Weights { first: usize, count: usize },
}

impl Property {
    /// The node that it moves, if it moves one.
    pub fn node(self) -> Option<usize> {
        match self {
            Self::Translation(node) | Self::Rotation(node) | Self::Scale(node) => Some(node),
            Self::Weights { .. } => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key has a tangent before its value, and one after.
    CubicSpline,
}

#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub property: Property,
    pub interpolation: Interpolation,
    /// At least one, and never falling.
    pub times: Arc<[f32]>,
    /// Enough for each of those.
    pub values: Arc<[f32]>,
}

/// A node's place in its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Local {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Channel {
    pub(super) fn apply(&self, time: f32, locals: &mut [Local], weights: &mut [f32]) {
        let keys = self.around(time);
        let vector = || Vec3::from([0, 1, 2].map(|part| self.number(keys, 3, part)));
        match self.property {
            Property::Translation(node) => locals[node].translation = vector(),
            Property::Scale(node) => locals[node].scale = vector(),
            Property::Rotation(node) => locals[node].rotation = self.rotation(keys),
            Property::Weights { first, count } => {
                for (part, weight) in weights[first..][..count].iter_mut().enumerate() {
                    *weight = self.number(keys, count, part);
                }
            }
        }
    }

    /// The keys on either side of a time, and how far it is between them.
    fn around(&self, time: f32) -> (usize, usize, f32) {
        let passed = self.times.partition_point(|&key| key <= time);
        let (before, after) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let span = self.times[after] - self.times[before];
        (before, after, if span > 0.0 { (time - self.times[before]) / span } else { 0.0 })
    }

    /// One part of a value that has `width` of them.
    fn number(&self, (before, after, t): (usize, usize, f32), width: usize, part: usize) -> f32 {
        let value = |index: usize| self.values[index * width + part];
        match self.interpolation {
            Interpolation::Step => value(before),
            Interpolation::Linear => value(before) + (value(after) - value(before)) * t,
            Interpolation::CubicSpline => {
                let (from, to, rest) = (value(3 * before + 1), value(3 * after + 1), 1.0 - t);
                let tangents = rest * value(3 * before + 2) - t * value(3 * after);
                let span = self.times[after] - self.times[before];
                from + (to - from) * t * t * (3.0 - 2.0 * t) + span * t * rest * tangents
            }
        }
    }

    fn rotation(&self, keys @ (before, after, t): (usize, usize, f32)) -> Quat {
        let key = |index: usize| unit_rotation(Vec4::from_slice(&self.values[4 * index..]));
        match self.interpolation {
            Interpolation::Linear => key(before).slerp(key(after), t),
            _ => unit_rotation([0, 1, 2, 3].map(|part| self.number(keys, 4, part)).into()),
        }
    }
}
