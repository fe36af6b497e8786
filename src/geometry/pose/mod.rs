//! Morphing and linear blend skinning, which come before the stack: the twin of `pose.glsl`.
//!
//! A pose's rows are a header (the number of joints, and the furthest that morphs move a vertex),
//! a matrix for each joint, and for each morph target its weight times its reach, and its weight.

pub(crate) mod morphs;

pub(crate) use morphs::{Delta, MorphTable, MorphTableBuilder};

use super::interface::shared;
use super::mesh::{Auxiliary, Influence, ModelMesh};
use super::vector::cofactors;
use super::{Bounds, Mesh, Vertex};
use glam::{Affine3A, Mat3, Mat4, Vec3, Vec4};

shared! {
    pub(super) fn declare as POSE;
    const JOINT_ROWS: usize = 3;
    const SMALL_STEPS: f32 = 255.0;
}

/// A *small vector* has parts from −2 to 2, in ten bits each. NaN becomes 0.
pub(super) fn pack_small(vector: Vec3) -> u32 {
    let bits = |part: f32| (part.clamp(-2.0, 2.0) * SMALL_STEPS).round() as i32 as u32 & 1023;
    bits(vector.x) | bits(vector.y) << 10 | bits(vector.z) << 20
}

pub(super) fn unpack_small(word: u32) -> Vec3 {
    Vec3::from([22, 12, 2].map(|shift| ((word << shift) as i32 >> 22) as f32)) / SMALL_STEPS
}

/// One moment of a model, as parameter rows.
#[derive(Clone, Copy)]
pub(crate) struct Pose<'a>(pub &'a [Vec4]);

impl Pose<'_> {
    /// Appends the rows for these joints, and for these weights of morph targets with their reaches.
    pub fn pack(
        joints: impl ExactSizeIterator<Item = Affine3A>,
        targets: impl Iterator<Item = (f32, f32)>,
        rows: &mut Vec<Vec4>,
    ) {
        let header = rows.len();
        rows.push(Vec4::X * joints.len() as f32);
        for joint in joints {
            // Scales multiply down a chain of nodes, and can leave the range of an f32.
            let is_sound = joint.to_cols_array().iter().all(|number| number.abs() < 1e12);
            let by_rows = Mat4::from(if is_sound { joint } else { Affine3A::ZERO }).transpose();
            rows.extend([by_rows.x_axis, by_rows.y_axis, by_rows.z_axis]);
        }
        for (weight, reach) in targets {
            rows[header].y += (weight * reach).abs();
            rows.push(Vec4::new(weight * reach, weight, 0.0, 0.0));
        }
    }

    pub fn joint_count(self) -> usize {
        self.0[0].x as usize
    }

    pub fn joint(self, number: usize) -> Affine3A {
        let rows = &self.0[1 + JOINT_ROWS * number..];
        Affine3A::from_mat4(Mat4::from_cols(rows[0], rows[1], rows[2], Vec4::W).transpose())
    }

    /// Where one joint can take the points of a box. A blend of joints stays within their union.
    pub fn bounds(self, joint: usize, bounds: Bounds) -> Bounds {
        bounds.grown(self.0[0].y).transformed(&self.joint(joint))
    }

    /// One vertex of a model.
    pub fn vertex(self, model: &ModelMesh, index: usize) -> Vertex {
        let vertex = model.vertices[index];
        match model.auxiliary.get(index) {
            Some(auxiliary) => {
                self.skinned(self.morphed(vertex, auxiliary, &model.morphs), auxiliary)
            }
            None => vertex,
        }
    }

    pub fn mesh(self, model: &ModelMesh) -> Mesh {
        let vertices = (0..model.vertices.len()).map(|index| self.vertex(model, index)).collect();
        Mesh { vertices, triangles: model.triangles.clone() }
    }

    fn morphed(self, mut vertex: Vertex, auxiliary: &Auxiliary, table: &MorphTable) -> Vertex {
        let targets = &self.0[1 + JOINT_ROWS * self.joint_count()..];
        for (list, share) in auxiliary.morphs() {
            for Delta { target, position, normal } in table.deltas(list) {
                let weight = targets[usize::from(target)] * share;
                vertex.position += position * weight.x;
                vertex.normal += normal * weight.y;
            }
        }
        vertex
    }

    fn skinned(self, vertex: Vertex, auxiliary: &Auxiliary) -> Vertex {
        let (mut blend, mut offsets) = (Mat4::ZERO, Vec3::ZERO);
        for Influence { joint, weight, offset } in auxiliary.influences() {
            let matrix = self.joint(joint.into());
            blend += Mat4::from(matrix) * weight;
            offsets += matrix.transform_vector3(offset);
        }
        let linear = Mat3::from_mat4(blend);
        let normal = cofactors(linear) * vertex.normal;
        // The shader has no doubles to normalise a shorter or longer one in.
        let has_direction = (1e-36..1e36).contains(&normal.length_squared());
        Vertex {
            position: linear * vertex.position + blend.w_axis.truncate() + offsets,
            normal: if has_direction { normal.normalize() } else { Vec3::Y },
            du: linear * vertex.du,
            dv: linear * vertex.dv,
            ..vertex
        }
    }
}
