//! The triangles of one glTF primitive.

use super::{File, accessor::Accessor, material::Material, nodes::Placement, rigging::Rigging};
use crate::formats::Progress;
use crate::formats::error::{Result, refuse};
use crate::formats::import::tangents::{self, Tangents};
use crate::formats::import::{bare_vertex, check_positions, normals, sound_uv, vertex_color};
use crate::geometry::{Auxiliary, Mesh, Vertex};
use glam::{Affine3A, DAffine3, DVec3, Vec3, Vec4Swizzles};
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::{self as json, Index, validation::Checked::Valid};
use std::mem::replace;

/// A primitive's mesh.
pub(super) struct Built {
    pub mesh: Mesh,
    /// One for each vertex, or none if it stands still and has one set of texture coordinates.
    pub auxiliary: Vec<Auxiliary>,
    /// For each of those, the place of its vertex in the file's arrays.
    pub sources: Vec<usize>,
}

impl Built {
    /// Copies what goes with the vertices that were split, since the mesh had these triangles.
    fn follow_splits(&mut self, unsplit: &[[u32; 3]]) {
        let count = if unsplit.is_empty() { 0 } else { self.mesh.vertices.len() };
        self.auxiliary.resize(count, Auxiliary::rigid(0));
        self.sources.resize(count, 0);
        for (&old, &new) in unsplit.as_flattened().iter().zip(self.mesh.triangles.as_flattened()) {
            self.auxiliary[new as usize] = self.auxiliary[old as usize];
            self.sources[new as usize] = self.sources[old as usize];
        }
    }
}

pub(super) struct Primitive<'a> {
    file: &'a File<'a>,
    pub given: &'a json::mesh::Primitive,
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

    /// A few of its vertices, from all over it.
    pub fn sample(&self) -> impl Iterator<Item = Vec3> {
        let step = self.positions.count.div_ceil(32).max(1);
        (0..self.positions.count).step_by(step).map(|at| self.positions.vector(at, 0).xyz())
    }

    /// One copy of it, measured from `origin`, with only the vertices that triangles use.
    pub fn build(
        &self,
        material: &Material,
        (placement, copy): (&Placement, usize),
        (rigging, origin): (&mut Rigging, DVec3),
        progress: &Progress,
    ) -> Result<Built> {
        let normals = self.attribute(Semantic::Normals, &[3])?;
        let targets = rigging.targets_of(placement);
        let mut triangles = self.corners()?;
        let used = match targets.is_some() && normals.is_none() {
            // Faces that are flat together may part as it morphs.
            true => (0..)
                .zip(triangles.as_flattened_mut())
                .map(|(new, old)| replace(old, new) as usize)
                .collect(),
            false => renumber(triangles.as_flattened_mut()),
        };
        let mut mesh = Mesh { vertices: self.vertices(&used, material)?, triangles };
        progress.reach(1, 2);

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
        let (mut auxiliary, stored) = match self.skin(&used, placement, rigging)? {
            Some(skinned) => skinned,
            None => {
                let (joint, stored) = rigging.rigid(placement.node)?;
                let is_needed = joint != 0 || targets.is_some() || material.second_set.is_some();
                let auxiliary =
                    vec![Auxiliary::rigid(joint); if is_needed { used.len() } else { 0 }];
                (auxiliary, stored * placement.instances.node_from(copy))
            }
        };
        if let Some(uvs) =
            self.per_vertex(material.second_set.and_then(|set| self.uv_set(set)), &[2])?
        {
            for (auxiliary, &at) in auxiliary.iter_mut().zip(&used) {
                auxiliary.second_uv = sound_uv(uvs.vector(at, 0).xy());
            }
        }
        let stored = DAffine3 { translation: stored.translation - origin, ..stored }.as_affine3a();
        if stored != Affine3A::IDENTITY {
            mesh.transform(&stored);
        }
        check_positions(&mesh)?;

        let unsplit = if auxiliary.is_empty() { Vec::new() } else { mesh.triangles.clone() };
        if normals.is_some() {
            normals::mend(&mut mesh)
        } else {
            normals::flat(&mut mesh)
        }
        progress.reach(2, 3);
        let source = match (&tangents, material.appearance.has_normal_map()) {
            (Some(_), _) => Tangents::Supplied,
            (None, true) => Tangents::Mikk,
            (None, false) => Tangents::Averaged,
        };
        tangents::derive(&mut mesh, source);

        let mut built = Built { mesh, auxiliary, sources: used };
        built.follow_splits(&unsplit);
        if let Some(targets) = targets {
            self.list_morphs(&mut built, (targets, stored.matrix3.into()), &mut rigging.morphs)?;
        }
        progress.reach(1, 1);
        Ok(built)
    }

    fn uv_set(&self, set: u32) -> Option<Index<json::Accessor>> {
        self.given.attributes.get(&Valid(Semantic::TexCoords(set))).copied()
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
        let uvs = self.per_vertex(self.uv_set(material.mapping.set), &[2])?;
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

    pub fn attribute(&self, name: Semantic, widths: &[usize]) -> Result<Option<Accessor<'a>>> {
        self.per_vertex(self.given.attributes.get(&Valid(name)).copied(), widths)
    }

    pub fn per_vertex(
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
