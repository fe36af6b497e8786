//! The triangles of one glTF primitive.

use super::nodes::{Nodes, Placement};
use super::{File, accessor::Accessor, material::Material};
use crate::formats::Progress;
use crate::formats::error::{Result, refuse};
use crate::formats::import::tangents::{self, Tangents};
use crate::formats::import::{bare_vertex, check_positions, normals, sound_uv, vertex_color};
use crate::geometry::{Mesh, Vertex};
use glam::{Affine3A, Mat3, Mat4, Vec4Swizzles};
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::{self as json, Index, validation::Checked::Valid};

const MOST_ACTIVE_MORPHS: usize = 256;

pub(super) struct Primitive<'a> {
    file: &'a File<'a>,
    given: &'a json::mesh::Primitive,
    mode: Mode,
    positions: Accessor<'a>,
    indices: Option<Accessor<'a>>,
}

impl<'a> Primitive<'a> {
    /// Nothing, if it is not made of triangles.
    pub fn new(file: &'a File, given: &'a json::mesh::Primitive) -> Result<Option<Self>> {
        let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = given.mode
        else {
            return Ok(None);
        };
        let Some(&positions) = given.attributes.get(&Valid(Semantic::Positions)) else {
            return Ok(None);
        };
        let positions = Accessor::new(file, positions, &[3])?;
        let indices =
            given.indices.map(|indices| Accessor::new(file, indices, &[1])).transpose()?;
        Ok(Some(Self { file, given, mode, positions, indices }))
    }

    pub fn triangles(&self) -> usize {
        let corners = self.indices.as_ref().unwrap_or(&self.positions).count;
        if self.mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) }
    }

    pub fn has_colors(&self) -> bool {
        self.given.attributes.contains_key(&Valid(Semantic::Colors(0)))
    }

    /// Its mesh in the model's space, with only the vertices that triangles use.
    pub fn mesh(
        &self,
        material: &Material,
        placement: &Placement,
        nodes: &Nodes,
        progress: &Progress,
    ) -> Result<Mesh> {
        let mut triangles = self.corners()?;
        let used = renumber(triangles.as_flattened_mut());
        let mut mesh = Mesh { vertices: self.vertices(&used, material)?, triangles };
        progress.reach(1, 2);

        let normals = self.attribute(Semantic::Normals, &[3])?;
        let tangents = self.attribute(Semantic::Tangents, &[4])?.filter(|_| normals.is_some());
        for (vertex, &at) in mesh.vertices.iter_mut().zip(&used) {
            vertex.normal = normals.as_ref().map(|all| all.vector(at, 0).xyz()).unwrap_or_default();
            vertex.du = tangents.as_ref().map(|all| all.vector(at, 0).xyz()).unwrap_or_default();
        }
        self.morph(&mut mesh.vertices, &used, placement.morph_weights)?;
        if let Some(tangents) = &tangents {
            for (vertex, &at) in mesh.vertices.iter_mut().zip(&used) {
                // glTF's bitangent points up the image, and v runs down it.
                vertex.dv = vertex.normal.cross(vertex.du) * -tangents.vector(at, 0).w;
            }
        }

        // The joints alone place a skinned mesh.
        let joints = placement.skin.map(|skin| &nodes.skins[skin.value()][..]);
        if !self.skin(&mut mesh, &used, joints, &placement.model_from_mesh)?
            && placement.model_from_mesh != Affine3A::IDENTITY
        {
            mesh.transform(&placement.model_from_mesh);
        }
        check_positions(&mesh)?;
        if normals.is_some() {
            normals::mend(&mut mesh)
        } else {
            normals::flat(&mut mesh)
        }
        progress.reach(2, 3);
        let source = match (&tangents, &material.appearance.normal_texture) {
            (Some(_), _) => Tangents::Supplied,
            (None, Some(_)) => Tangents::Mikk,
            (None, None) => Tangents::Averaged,
        };
        tangents::derive(&mut mesh, source);
        progress.reach(1, 1);
        Ok(mesh)
    }

    fn corners(&self) -> Result<Vec<[u32; 3]>> {
        let index =
            |at: usize| self.indices.as_ref().map_or(at as u32, |indices| indices.index(at));
        let triangle = |n: usize| match self.mode {
            Mode::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
            Mode::TriangleFan => [n + 1, n + 2, 0],
            _ => [3 * n, 3 * n + 1, 3 * n + 2],
        };
        let triangles: Vec<_> = (0..self.triangles()).map(|n| triangle(n).map(index)).collect();
        let count = self.positions.count;
        if let Some(index) = triangles.as_flattened().iter().find(|&&index| index as usize >= count)
        {
            refuse!(
                "a triangle uses vertex {index} of a mesh that has {count}; export the model again"
            );
        }
        Ok(triangles)
    }

    fn vertices(&self, used: &[usize], material: &Material) -> Result<Vec<Vertex>> {
        let uvs = self.attribute(Semantic::TexCoords(material.mapping.set), &[2])?;
        let colors = self.attribute(Semantic::Colors(0), &[3, 4])?.map(Accessor::normalized);
        let vertex = |&at: &usize| {
            let mut vertex = bare_vertex(self.positions.vector(at, 0).xyz());
            if let Some(uvs) = &uvs {
                vertex.uv =
                    sound_uv(material.mapping.transform.transform_point2(uvs.vector(at, 0).xy()));
            }
            if let Some(colors) = &colors {
                let color = colors.vector(at, 0);
                vertex.color =
                    vertex_color(if colors.width == 3 { color.with_w(1.0) } else { color });
            }
            vertex
        };
        Ok(used.iter().map(vertex).collect())
    }

    fn morph(&self, vertices: &mut [Vertex], used: &[usize], weights: &[f32]) -> Result<()> {
        let targets = self.given.targets.iter().flatten().zip(weights);
        for (count, (target, &weight)) in targets.filter(|(_, weight)| **weight != 0.0).enumerate()
        {
            if count == MOST_ACTIVE_MORPHS {
                refuse!("a mesh blends over {count} morph targets; apply them before exporting");
            }
            let [positions, normals, tangents] =
                [target.positions, target.normals, target.tangents]
                    .map(|all| self.per_vertex(all, &[3]));
            let offsets = [positions?, normals?, tangents?];
            for (vertex, &at) in vertices.iter_mut().zip(used) {
                let moved = [&mut vertex.position, &mut vertex.normal, &mut vertex.du];
                for (value, offsets) in moved.into_iter().zip(&offsets) {
                    *value += offsets
                        .as_ref()
                        .map(|all| all.vector(at, 0).xyz() * weight)
                        .unwrap_or_default();
                }
            }
        }
        Ok(())
    }

    /// Whether it is skinned. A vertex with no weight stays with its node.
    fn skin(
        &self,
        mesh: &mut Mesh,
        used: &[usize],
        joints: Option<&[Mat4]>,
        node: &Affine3A,
    ) -> Result<bool> {
        let Some(joints) = joints else { return Ok(false) };
        let mut sets = Vec::new();
        for set in 0..4 {
            let weights = self.attribute(Semantic::Weights(set), &[4])?.map(Accessor::normalized);
            sets.extend(self.attribute(Semantic::Joints(set), &[4])?.zip(weights));
        }
        if sets.is_empty() {
            return Ok(false);
        }
        let mut mirrored = 0;
        for (vertex, &at) in mesh.vertices.iter_mut().zip(used) {
            let (mut sum, mut total) = (Mat4::ZERO, 0.0);
            for (numbers, weights) in &sets {
                let pairs = numbers
                    .vector(at, 0)
                    .to_array()
                    .into_iter()
                    .zip(weights.vector(at, 0).to_array());
                for (number, weight) in pairs.filter(|(_, weight)| *weight > 0.0) {
                    let Some(&joint) = joints.get(number as usize) else {
                        refuse!(
                            "a vertex uses joint {number}, which its skin lacks; export the model again"
                        );
                    };
                    (sum, total) = (sum + joint * weight, total + weight);
                }
            }
            let matrix = if total > 0.0 { sum / total } else { Mat4::from(*node) };
            let linear = Mat3::from_mat4(matrix);
            vertex.position = linear * vertex.position + matrix.w_axis.xyz();
            vertex.normal = linear.inverse().transpose() * vertex.normal;
            (vertex.du, vertex.dv) = (linear * vertex.du, linear * vertex.dv);
            mirrored += usize::from(linear.determinant() < 0.0);
        }
        if 2 * mirrored > used.len() {
            mesh.reverse_winding();
        }
        Ok(true)
    }

    fn attribute(&self, name: Semantic, widths: &[usize]) -> Result<Option<Accessor<'a>>> {
        self.per_vertex(self.given.attributes.get(&Valid(name)).copied(), widths)
    }

    fn per_vertex(
        &self,
        index: Option<Index<json::Accessor>>,
        widths: &[usize],
    ) -> Result<Option<Accessor<'a>>> {
        let Some(index) = index else { return Ok(None) };
        let (accessor, needed) = (Accessor::new(self.file, index, widths)?, self.positions.count);
        if accessor.count < needed {
            let count = accessor.count;
            refuse!(
                "accessor {index} has {count} elements for {needed} vertices; export the model again"
            );
        }
        Ok(Some(accessor))
    }
}

/// Numbers the vertices that are used from 0, in their own order, and returns their old numbers.
///
/// Many primitives may each use a little of one huge array, so its length must not count.
fn renumber(indices: &mut [u32]) -> Vec<usize> {
    let (Some(&least), Some(&greatest)) = (indices.iter().min(), indices.iter().max()) else {
        return Vec::new();
    };
    let span = (greatest - least) as usize + 1;
    if span > 4 * indices.len() {
        let mut used: Vec<usize> = indices.iter().map(|&index| index as usize).collect();
        used.sort_unstable();
        used.dedup();
        indices
            .iter_mut()
            .for_each(|index| *index = used.partition_point(|&u| u < *index as usize) as u32);
        return used;
    }
    let (mut numbers, mut used) = (vec![0; span], Vec::new());
    indices.iter().for_each(|index| numbers[(index - least) as usize] = 1);
    for (offset, number) in numbers.iter_mut().enumerate().filter(|(_, number)| **number == 1) {
        *number = used.len() as u32;
        used.push(least as usize + offset);
    }
    indices.iter_mut().for_each(|index| *index = numbers[(*index - least) as usize]);
    used
}
