//! Cuts polygons into triangles.

use glam::{DVec3, Vec3};

/// Ear clipping takes time that grows with the square of this.
pub(super) const MOST_CORNERS: usize = 50_000;

/// Keeps its memory from one polygon to the next.
#[derive(Default)]
pub(super) struct Triangulator {
    clipper: earcut::Earcut<f64>,
    points: Vec<DVec3>,
    corners: Vec<u32>,
}

impl Triangulator {
    /// The triangles of a polygon, which may be concave, as numbers of its corners.
    pub fn triangles(&mut self, outline: impl ExactSizeIterator<Item = Vec3>) -> &[[u32; 3]] {
        match outline.len() {
            ..3 => return &[],
            3 => return &[[0, 1, 2]],
            _ => {}
        }
        let Self { clipper, points, corners } = self;
        points.clear();
        points.extend(outline.map(|point| point.as_dvec3()));
        let first = points[0];
        points.iter_mut().for_each(|point| *point -= first);
        let fan_areas = || points[1..].windows(2).map(|pair| pair[0].cross(pair[1]));
        let normal = fan_areas().sum::<DVec3>().normalize_or_zero();
        corners.clear();
        if normal == DVec3::ZERO || fan_areas().all(|area| area.dot(normal) > 0.0) {
            corners.extend((2..points.len() as u32).flat_map(|corner| [0, corner - 1, corner]));
        } else {
            // The face runs anticlockwise in these axes, and so do the triangles that come back.
            let right = normal.any_orthonormal_vector();
            let flat =
                points.iter().map(|point| [point.dot(right), point.dot(normal.cross(right))]);
            clipper.earcut(flat, &[], corners);
        }
        corners.as_chunks().0
    }
}
