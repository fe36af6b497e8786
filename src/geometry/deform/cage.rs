//! The points of a [`Lattice`](super::Lattice), as people write them.

use crate::parameter::{Declaration, Invalid, Key, Limits, Parameters, Read, Table};
use glam::Vec3;
use serde::{de::MapAccess, ser::SerializeMap};

/// How many points a lattice has, and how far each is moved.
#[derive(Clone, Debug)]
pub struct Cage {
    resolution: [u32; 3],
    offsets: Vec<Vec3>,
    /// Whether offsets were read, so that a resolution read after them keeps them.
    own_offsets: bool,
}

crate::parameter::content_hash!(Cage { resolution, offsets, own_offsets });

impl Cage {
    /// The most points along an axis.
    pub const MOST_POINTS: u32 = 4;

    pub(super) fn new(resolution: [u32; 3]) -> Self {
        let count: u32 = resolution.map(|count| count.min(Self::MOST_POINTS)).iter().product();
        Self { resolution, offsets: vec![Vec3::ZERO; count as usize], own_offsets: false }
    }

    /// The number of points along x, y and z.
    pub fn resolution(&self) -> [u32; 3] {
        self.resolution
    }

    /// How far each point is moved, counting along x first, then y, then z.
    pub fn offsets(&self) -> &[Vec3] {
        &self.offsets
    }

    /// The offsets, to change them.
    pub fn offsets_mut(&mut self) -> &mut [Vec3] {
        &mut self.offsets
    }
}

impl Default for Cage {
    fn default() -> Self {
        Self::new([2; 3])
    }
}

impl PartialEq for Cage {
    fn eq(&self, other: &Self) -> bool {
        (self.resolution, &self.offsets) == (other.resolution, &other.offsets)
    }
}

/// The resolution is not a parameter, because it cannot change without the offsets.
impl Parameters for Cage {
    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Key<'a>, &'a dyn Parameters, Option<Limits>)) {
        visit(Key::Name("offsets"), &self.offsets, None);
    }

    fn part_mut(&mut self, key: &str) -> Option<&mut dyn Parameters> {
        if key == "offsets" { Some(&mut self.offsets) } else { None }
    }

    fn check(&self) -> Result<(), Invalid> {
        let ([x, y, z], most, found) = (self.resolution, Self::MOST_POINTS, self.offsets.len());
        if !self.resolution.iter().all(|count| (1..=most).contains(count)) {
            let problem = format!("is [{x}, {y}, {z}], but each must be from 1 to {most}");
            return Err(Invalid::new("resolution", problem));
        }
        if found != (x * y * z) as usize {
            let problem =
                format!("has {found}, but a resolution of [{x}, {y}, {z}] needs {}", x * y * z);
            return Err(Invalid::new("offsets", problem));
        }
        Ok(())
    }
}

static DECLARED: &[Declaration] = &[
    Declaration::new::<[u32; 3]>("resolution", &["The number of points along x, y and z."]),
    Declaration::new::<Vec<Vec3>>("offsets", &["How far each point is moved."]),
];

impl Table for Cage {
    fn declare(visit: &mut dyn FnMut(&'static [Declaration])) {
        visit(DECLARED);
    }

    fn read_key<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        from: &mut A,
    ) -> Result<bool, A::Error> {
        match key {
            "resolution" if self.own_offsets => self.resolution = from.next_value::<Read<_>>()?.0,
            "resolution" => *self = Self::new(from.next_value::<Read<_>>()?.0),
            "offsets" => (self.offsets, self.own_offsets) = (from.next_value::<Read<_>>()?.0, true),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn write_keys<M: SerializeMap>(&self, to: &mut M) -> Result<(), M::Error> {
        to.serialize_entry("resolution", &self.resolution)?;
        to.serialize_entry("offsets", &self.offsets)
    }
}
