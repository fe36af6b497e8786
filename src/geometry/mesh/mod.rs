//! Triangle meshes, laid out as the vertex shader reads them.

#[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a scene poses a model"))]
mod auxiliary;
mod build;
#[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a scene poses a model"))]
mod model;
mod surface;

pub(crate) use auxiliary::{Auxiliary, Influence};
pub(crate) use model::ModelMesh;

use super::Bounds;
use super::interface::shared;
use super::vector::{cofactors, direction_or, perpendicular};
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4};

shared! {
    /// A point of a surface, with the surface's two derivatives there.
    #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
    pub struct Vertex {
        /// In metres.
        pub position: Vec3,
        /// Unit length, pointing out of the surface.
        pub normal: Vec3,
        /// Texture coordinates, as the model's file gives them.
        pub uv: Vec2,
        /// The derivative of the position by u.
        pub du: Vec3,
        /// The derivative of the position by v.
        pub dv: Vec3,
        /// Linear RGBA, where `u16::MAX` is 1.
        pub color: [u16; 4],
    }
}

impl Vertex {
    /// A white vertex whose derivatives are any two unit vectors across the normal.
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        let du = perpendicular(normal, Vec3::X);
        Self { position, normal, uv: Vec2::ZERO, du, dv: normal.cross(du), color: [u16::MAX; 4] }
    }

    /// The unit tangent, with w = ±1 such that w · normal × tangent points along increasing v.
    pub fn tangent(&self) -> Vec4 {
        let tangent = perpendicular(self.normal, self.du);
        tangent.extend(if self.normal.cross(tangent).dot(self.dv) < 0.0 { -1.0 } else { 1.0 })
    }
}

/// Indexed triangles whose front faces run anticlockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The vertices.
    pub vertices: Vec<Vertex>,
    /// Indices into the vertices.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// The box around the vertices.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.vertices.iter().map(|vertex| vertex.position))
    }

    /// The corners of each triangle.
    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        self.triangles.iter().map(|triangle| triangle.map(|i| self.vertices[i as usize].position))
    }

    /// Swaps the front and back of every triangle.
    pub fn reverse_winding(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }

    /// Moves the mesh. It still faces outward after a transform that mirrors it.
    pub fn transform(&mut self, transform: &Affine3A) {
        let linear = Mat3::from(transform.matrix3);
        let side = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
        let for_normals = cofactors(linear) * side;
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position);
            vertex.normal = direction_or(for_normals * vertex.normal, vertex.normal);
            (vertex.du, vertex.dv) = (linear * vertex.du, linear * vertex.dv);
        }
        if side < 0.0 {
            self.reverse_winding();
        }
    }
}
