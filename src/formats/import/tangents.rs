//! The derivatives of an imported surface by its texture coordinates.

use super::normals::edit_corners;
use crate::geometry::vector::perpendicular;
use crate::geometry::{Mesh, Vertex};
use glam::{Vec3, Vec4};

/// Where the directions of `du` and `dv` come from. Their lengths always come from the triangles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tangents {
    /// The triangles round each vertex.
    Averaged,
    /// The file: `du` is along the tangent, and `dv` is on the side of increasing v.
    Supplied,
    /// MikkTSpace, which is what normal maps are baked against.
    Mikk,
}

/// Sets `du` and `dv` of a mesh with unit normals. They are finite, across the normal and not parallel.
pub(super) fn derive(mesh: &mut Mesh, tangents: Tangents) {
    if tangents == Tangents::Mikk {
        point_along_mikktspace(mesh);
    }
    // Each triangle's gradients count by its area in the texture, so thin ones do no harm.
    let mut sums = vec![(Vec3::ZERO, Vec3::ZERO, 0.0); mesh.vertices.len()];
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|index| &mesh.vertices[index as usize]);
        let (first, second) = (b.position - a.position, c.position - a.position);
        let (s, t) = (b.uv - a.uv, c.uv - a.uv);
        let area = s.perp_dot(t);
        if area.is_normal() {
            let du = (first * t.y - second * s.y) * area.signum();
            let dv = (second * s.x - first * t.x) * area.signum();
            for &index in triangle {
                let sum = &mut sums[index as usize];
                *sum = (sum.0 + du, sum.1 + dv, sum.2 + area.abs());
            }
        }
    }
    for (vertex, (du, dv, area)) in mesh.vertices.iter_mut().zip(sums) {
        settle(vertex, du / area, dv / area, tangents != Tangents::Averaged);
    }
}

fn settle(vertex: &mut Vertex, du: Vec3, dv: Vec3, directed: bool) {
    let normal = vertex.normal;
    let directed = directed && vertex.du.try_normalize().is_some();
    let (du, dv) = (du.reject_from_normalized(normal), dv.reject_from_normalized(normal));
    let usable = [du, dv].iter().all(|d| (1e-15..1e15).contains(&d.length()))
        && du.normalize().cross(dv.normalize()).length() > 1e-3;
    if usable && !directed {
        (vertex.du, vertex.dv) = (du, dv);
        return;
    }
    let tangent = perpendicular(normal, if directed { vertex.du } else { Vec3::X });
    let mirrored = directed && normal.cross(tangent).dot(vertex.dv) < 0.0;
    let sideways = normal.cross(tangent) * if mirrored { -1.0 } else { 1.0 };
    (vertex.du, vertex.dv) = if usable {
        // The true pair, turned about the normal until du lies along the tangent.
        let along = du.normalize();
        (tangent * du.length(), tangent * dv.dot(along) + sideways * dv.cross(along).length())
    } else {
        (tangent, sideways)
    };
}

fn point_along_mikktspace(mesh: &mut Mesh) {
    let mut corners = Corners { mesh, tangents: vec![Vec4::ZERO; 3 * mesh.triangles.len()] };
    // Its error type has no variants; a corner that it skips stays zero and is averaged instead.
    _ = bevy_mikktspace::generate_tangents(&mut corners);
    let tangents = corners.tangents;
    edit_corners(mesh, |vertex, triangle, corner| {
        let tangent = tangents[3 * triangle + corner];
        vertex.du = tangent.truncate();
        vertex.dv = vertex.normal.cross(vertex.du) * tangent.w;
    });
}

struct Corners<'a> {
    mesh: &'a Mesh,
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, triangle: usize, corner: usize) -> &Vertex {
        &self.mesh.vertices[self.mesh.triangles[triangle][corner] as usize]
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, triangle: usize, corner: usize) -> [f32; 3] {
        self.vertex(triangle, corner).position.into()
    }

    fn normal(&self, triangle: usize, corner: usize) -> [f32; 3] {
        self.vertex(triangle, corner).normal.into()
    }

    fn tex_coord(&self, triangle: usize, corner: usize) -> [f32; 2] {
        self.vertex(triangle, corner).uv.into()
    }

    fn set_tangent(
        &mut self,
        space: Option<bevy_mikktspace::TangentSpace>,
        triangle: usize,
        corner: usize,
    ) {
        if let Some(space) = space {
            self.tangents[3 * triangle + corner] = space.tangent_encoded().into();
        }
    }
}
