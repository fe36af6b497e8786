//! Makes a mesh from bare triangles, and checks one that a program has made.

use super::{Mesh, Vertex};
use crate::geometry::vector::direction_or;
use crate::parameter::Invalid;
use glam::Vec3;

impl Mesh {
    pub(crate) const MOST_TRIANGLES: usize = 8_000_000;
    pub(crate) const GREATEST_COORDINATE: f32 = 1e9;

    /// A mesh with a white vertex at each position, in the same order, and normals made for it.
    ///
    /// It is smooth wherever triangles share a vertex. For a sharp edge, give each side its own.
    ///
    /// ```
    /// use lissom::{geometry::Mesh, glam::Vec3};
    ///
    /// let sail = Mesh::new([Vec3::ZERO, Vec3::X, Vec3::Y], [[0, 1, 2]])?;
    /// assert_eq!(sail.vertices[0].normal, Vec3::Z);
    /// # Ok::<(), lissom::parameter::Invalid>(())
    /// ```
    pub fn new(
        positions: impl IntoIterator<Item = impl Into<Vec3>>,
        triangles: impl Into<Vec<[u32; 3]>>,
    ) -> Result<Self, Invalid> {
        let positions: Vec<Vec3> = positions.into_iter().map(Into::into).collect();
        let triangles = triangles.into();
        check_triangles(&triangles, positions.len())?;
        if let Some(index) = positions.iter().position(|&position| !is_in_range(position)) {
            return Err(Invalid::new(format!("positions.{index}"), out_of_range(positions[index])));
        }
        let normals = normal_sums(&positions, &triangles);
        let vertex = |(position, sum): (_, Vec3)| Vertex::new(position, direction_or(sum, Vec3::Y));
        Ok(Self { vertices: positions.into_iter().zip(normals).map(vertex).collect(), triangles })
    }

    /// Checks that it can be drawn, picked and written to a file.
    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        check_triangles(&self.triangles, self.vertices.len())?;
        for (index, &Vertex { position, normal, uv, du, dv, .. }) in
            self.vertices.iter().enumerate()
        {
            let (key, problem) = if !is_in_range(position) {
                ("position", out_of_range(position))
            } else if !normal.length_squared().is_normal() {
                ("normal", format!("is {normal}, but must be a direction; `Mesh::new` makes them"))
            } else if !uv.is_finite() {
                ("uv", format!("is {uv}, but must be finite"))
            } else if !du.is_finite() {
                ("du", format!("is {du}, but must be finite"))
            } else if !dv.is_finite() {
                ("dv", format!("is {dv}, but must be finite"))
            } else {
                continue;
            };
            return Err(Invalid::new(format!("vertices.{index}.{key}"), problem));
        }
        Ok(())
    }
}

fn check_triangles(triangles: &[[u32; 3]], vertices: usize) -> Result<(), Invalid> {
    let (count, most) = (triangles.len(), Mesh::MOST_TRIANGLES);
    if !(1..=most).contains(&count) {
        return Err(Invalid::new("triangles", format!("has {count} entries; use 1 to {most}")));
    }
    let corners = triangles.as_flattened();
    match corners.iter().position(|&index| index as usize >= vertices) {
        Some(at) => Err(Invalid::new(
            format!("triangles.{}", at / 3),
            format!("names vertex {}, but there are {vertices}, counted from 0", corners[at]),
        )),
        None => Ok(()),
    }
}

pub(super) fn is_in_range(position: Vec3) -> bool {
    position.abs().cmple(Vec3::splat(Mesh::GREATEST_COORDINATE)).all()
}

pub(super) fn out_of_range(position: Vec3) -> String {
    let most = Mesh::GREATEST_COORDINATE;
    format!("is {position}, but coordinates must be numbers within ±{most:e}")
}

/// The normals of the triangles round each vertex, each weighted by its angle there, so that the
/// sum does not depend on how a face was cut into triangles.
fn normal_sums(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        let [ab, bc, ca] = [b - a, c - b, a - c].map(Vec3::normalize_or_zero);
        let normal = ab.cross(bc).normalize_or_zero();
        for (&index, cosine) in triangle.iter().zip([-ca.dot(ab), -ab.dot(bc), -bc.dot(ca)]) {
            sums[index as usize] += normal * cosine.clamp(-1.0, 1.0).acos();
        }
    }
    sums
}
