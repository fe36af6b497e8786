//! An object as a slicer sees it: triangles that share their corners, and nothing else.

use glam::{DVec3, Vec3};
use std::collections::HashMap;

#[derive(Default)]
pub(super) struct Welded {
    /// No two are equal.
    pub positions: Vec<Vec3>,
    /// Each has three different corners.
    pub triangles: Vec<[u32; 3]>,
    numbers: HashMap<[u32; 3], u32>,
}

/// Why triangles do not bound a solid, from the least harmful.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Defect {
    /// More than two faces share an edge.
    NonManifold,
    /// Neighbours face opposite ways.
    Flipped,
    /// An edge has a face on one side only.
    Open,
}

impl Welded {
    /// Adds a triangle, unless two of its corners are in one place.
    pub fn add(&mut self, corners @ [a, b, c]: [Vec3; 3]) {
        if a == b || b == c || c == a {
            return;
        }
        // Adding 0 turns −0 into 0.
        let triangle = corners.map(|corner| corner + 0.0).map(|position| {
            *self.numbers.entry(position.to_array().map(f32::to_bits)).or_insert_with(|| {
                self.positions.push(position);
                self.positions.len() as u32 - 1
            })
        });
        self.triangles.push(triangle);
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.positions[index as usize]))
    }

    pub fn reverse_winding(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }

    /// Its worst defect. With none, two faces run along each edge, in opposite directions.
    pub fn defect(&self) -> Option<Defect> {
        // An edge's two ends, and then its direction.
        let key = |(from, to): (u32, u32)| {
            u64::from(from.min(to)) << 33 | u64::from(from.max(to)) << 1 | u64::from(from < to)
        };
        let sides = self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let mut edges: Vec<u64> = sides.map(key).collect();
        edges.sort_unstable();
        let judge = |uses: &[u64]| match uses.iter().filter(|&edge| edge & 1 == 1).count() {
            _ if uses.len() % 2 == 1 => Some(Defect::Open),
            forward if 2 * forward != uses.len() => Some(Defect::Flipped),
            forward => (forward > 1).then_some(Defect::NonManifold),
        };
        edges.chunk_by(|a, b| a >> 1 == b >> 1).filter_map(judge).max()
    }

    /// What it encloses, which is negative if it faces inward, and its area.
    pub fn volume_and_area(&self) -> (f64, f64) {
        let origin = self.positions.first().map_or(DVec3::ZERO, |first| first.as_dvec3());
        self.corners().fold((0.0, 0.0), |(volume, area), corners| {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3() - origin);
            let normal = (b - a).cross(c - a);
            (volume + a.dot(normal) / 6.0, area + normal.length() / 2.0)
        })
    }
}
