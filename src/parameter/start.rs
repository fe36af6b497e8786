//! Start values: what a setting becomes when a person adds it to a shape.
//!
//! A default is what a file means by saying nothing. A start value is chosen to be seen at once, so
//! it often depends on the size of the shape.
#![cfg_attr(not(feature = "core"), allow(dead_code, reason = "only the panel asks"))]

use super::{Param, Parameters, Part, tree::descend};
use glam::Vec3;

/// The box around the undeformed shape that a start value should suit.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub(crate) min: Vec3,
    pub(crate) max: Vec3,
}

/// The least size that a shape is taken to have, in metres.
const LEAST: f32 = 0.01;

impl Extent {
    pub(crate) fn center(self) -> Vec3 {
        self.min.midpoint(self.max).map(to_millimetre)
    }

    /// The middle of its upper face.
    pub(crate) fn top(self) -> Vec3 {
        self.center().with_y(to_millimetre(self.max.y))
    }

    /// The middle of its lower face, where a new deformer's axes stand.
    pub(crate) fn foot(self) -> Vec3 {
        self.center().with_y(to_millimetre(self.min.y))
    }

    /// Its corners, measured from its foot.
    pub(crate) fn corners(self) -> [Vec3; 2] {
        [self.min, self.max].map(|corner| corner.map(to_millimetre) - self.foot())
    }

    pub(crate) fn height(self) -> f32 {
        to_millimetre(self.max.y - self.min.y).max(LEAST)
    }

    /// A fraction of its longest side.
    pub(crate) fn size(self, fraction: f32) -> f32 {
        to_millimetre(fraction * (self.max - self.min).max_element().max(LEAST))
    }

    /// Gives the closure of a `start` clause its argument's type.
    pub(crate) fn give<T>(self, start: impl FnOnce(Self) -> T) -> T {
        start(self)
    }
}

/// To the nearest millimetre, which reads well in the panel and in a file.
pub(crate) fn to_millimetre(metres: f32) -> f32 {
    (metres * 1000.0).round() / 1000.0 + 0.0
}

/// Gives a setting of the table at `outer` its start value called `name`. False if there is none.
pub(crate) fn start(root: &mut dyn Parameters, outer: &Param, name: &str, shape: Extent) -> bool {
    descend(root, outer).is_some_and(|table| table.start(name, shape))
}

/// Gives each of a table's required settings its start value, or the nearest within its limits.
pub(crate) fn start_required(table: &mut dyn Parameters, shape: Extent) {
    let parts = Part::root(table).children().into_iter().filter(|part| !part.node.is_optional());
    let starts: Vec<_> = parts
        .filter_map(|part| Some((part.key.to_string(), *part.starts().first()?, part.limits)))
        .collect();
    for (key, name, limits) in starts {
        table.start(name, shape);
        if let Some(part) = table.part_mut(&key)
            && let Some(value) = part.value()
        {
            part.assign(limits.clamp(value));
        }
    }
}
