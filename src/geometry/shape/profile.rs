//! The outline of a revolved surface: written as two lists, and grabbed as pairs.

use crate::parameter::parameters;
use crate::parameter::{Declaration, Invalid, Key, Limits, Parameters, Read, Table, Value};
use bytemuck::TransparentWrapper;
use glam::Vec2;
use serde::{de::MapAccess, ser::SerializeMap};

/// Radii and heights. As parameters they are `radii.2` and `heights.2`, or `profile.2` for both.
#[derive(Clone, Debug)]
pub struct Profile {
    points: Vec<Pair>,
    /// How many radii and how many heights were given, which must agree.
    counts: [usize; 2],
    /// Whether the heights were given, so that radii read after them keep them.
    own_heights: bool,
}

impl Profile {
    /// The most points that a profile may have.
    pub const MOST_POINTS: usize = 1000;

    /// Radii with one height each. Without heights, they are evenly spaced from −1 to 1.
    pub fn new(radii: &[f32], heights: Option<&[f32]>) -> Self {
        let even = |index: usize| 2.0 * index as f32 / (radii.len().max(2) - 1) as f32 - 1.0;
        let counts = [radii.len(), heights.map_or(radii.len(), <[f32]>::len)];
        let or_zero = |list: &[f32], index: usize| list.get(index).copied().unwrap_or(0.0);
        let height = |index| heights.map_or_else(|| even(index), |list| or_zero(list, index));
        let pair = |index| Pair([or_zero(radii, index), height(index)]);
        let points = (0..counts[0].max(counts[1])).map(pair).collect();
        Self { points, counts, own_heights: heights.is_some() }
    }

    /// Each point as (radius, height).
    pub fn points(&self) -> impl ExactSizeIterator<Item = Vec2> + Clone + '_ {
        self.points.iter().map(|pair| pair.0.into())
    }

    /// The same, from the last to the first if they are `reversed`.
    pub(super) fn ordered(&self, reversed: bool) -> impl ExactSizeIterator<Item = Vec2> + Clone {
        let count = self.points.len();
        (0..count).map(move |at| self.points[if reversed { count - 1 - at } else { at }].0.into())
    }

    fn column(&self, column: usize) -> Vec<f32> {
        self.points.iter().take(self.counts[column]).map(|pair| pair.0[column]).collect()
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self::new(&[0.5, 0.5], None)
    }
}

impl PartialEq for Profile {
    fn eq(&self, other: &Self) -> bool {
        (&self.points, self.counts) == (&other.points, other.counts)
    }
}

/// A radius and a height, which one handle edits under one lock.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Pair([f32; 2]);

impl crate::parameter::ContentHash for Pair {
    #[inline(always)]
    fn hash_content(&self, state: &mut impl std::hash::Hasher) {
        self.0.hash_content(state);
    }
}

impl Parameters for Pair {
    fn value(&self) -> Option<Value> {
        Vec2::from(self.0).value()
    }

    fn assign(&mut self, value: Value) -> bool {
        let Value::Vector(value) = value else { return false };
        // A handle that is dragged through the axis stops there.
        self.0 = [if value.x < 0.0 { 0.0 } else { value.x }, value.y];
        true
    }
}

/// The radii or the heights of a profile, as a list of their own.
#[derive(TransparentWrapper)]
#[repr(transparent)]
struct Column<const N: usize>(Vec<Pair>);

impl<const N: usize> Parameters for Column<N> {
    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>)) {
        for (index, pair) in self.0.iter().enumerate() {
            visit(Key::Index(index), &pair.0[N], None);
        }
    }

    fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
        // The list of pairs knows which spellings of an index count.
        self.0.part_mut(key)?;
        Some(&mut self.0[key.parse::<usize>().ok()?].0[N])
    }
}

/// Handles lock the points of `profile`, of which these are second names.
static DECLARED: &[Declaration] = &[
    Declaration::new::<Vec<f32>>("radii", &["The profile's distances from the axis."]).alias(),
    Declaration::new::<Vec<f32>>("heights", &["Where each radius is along the axis."]).alias(),
];

crate::parameter::content_hash!(Profile { points, counts, own_heights });

impl Parameters for Profile {
    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>)) {
        let positive = Limits { min: 0.0, ..Limits::ANY };
        visit(Key::Name("radii"), Column::<0>::wrap_ref(&self.points), Some(positive));
        visit(Key::Name("heights"), Column::<1>::wrap_ref(&self.points), None);
        visit(Key::Name("profile"), &self.points, None);
    }

    fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
        match key {
            "radii" => Some(Column::<0>::wrap_mut(&mut self.points)),
            "heights" => Some(Column::<1>::wrap_mut(&mut self.points)),
            "profile" => Some(&mut self.points),
            _ => None,
        }
    }

    fn declaration(&self, key: &str) -> Option<&'static Declaration> {
        Declaration::find(DECLARED, key)
    }

    fn check(&self) -> Result<(), Invalid> {
        let ([radii, heights], most) = (self.counts, Self::MOST_POINTS);
        let has = |count| format!("has {count} number{}", if count == 1 { "" } else { "s" });
        if !(2..=most).contains(&radii) {
            return Err(Invalid::new("radii", format!("{}, but needs 2 to {most}", has(radii))));
        }
        if heights != radii {
            let problem = format!("{}, but needs {radii}, one for each radius", has(heights));
            return Err(Invalid::new("heights", problem));
        }
        Ok(())
    }
}

impl Table for Profile {
    fn declare(visit: &mut dyn FnMut(&'static [Declaration])) {
        visit(DECLARED);
    }

    fn read_key<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        from: &mut A,
    ) -> Result<bool, A::Error> {
        let mut list = || from.next_value::<Read<Vec<f32>>>().map(|list| list.0);
        *self = match key {
            "radii" => Self::new(&list()?, self.own_heights.then(|| self.column(1)).as_deref()),
            "heights" => Self::new(&self.column(0), Some(&list()?)),
            _ => return Ok(false),
        };
        Ok(true)
    }

    fn accept(given: &[&str]) -> Result<(), String> {
        let missing = || "a revolved surface needs `radii`, such as [0.1, 0.2, 0.1]".into();
        given.contains(&"radii").then_some(()).ok_or_else(missing)
    }

    fn write_keys<M: SerializeMap>(&self, to: &mut M) -> Result<(), M::Error> {
        to.serialize_entry("radii", &self.column(0))?;
        to.serialize_entry("heights", &self.column(1))
    }
}

parameters!(@serde Profile);
