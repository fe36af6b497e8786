//! Makes each use of a glTF primitive into a mesh in the model's space.

use super::{material::Material, nodes::Placement, primitive::Primitive, rigging::Rigging};
use crate::document::Texture;
use crate::formats::import::attributes::{check_positions, sound_uv};
use crate::formats::import::tangents::{self, Tangents};
use crate::formats::import::{normals, thicken};
use crate::formats::{Progress, error::Result};
use crate::geometry::{Auxiliary, Mesh, Vertex};
use glam::{Affine3A, DAffine3, DVec3, Vec4Swizzles};
use gltf_json::mesh::Semantic;
use std::mem::replace;

/// What all the primitives of a model share.
pub(super) struct Assembly<'a> {
    pub rigging: Rigging<'a>,
    /// What meshes are measured from.
    pub origin: DVec3,
    /// About the model's longest side.
    pub size: f32,
    /// Whether the next point is kept, and whether the next segment is.
    pub keeps: [Box<dyn FnMut() -> bool>; 2],
}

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
        if self.auxiliary.is_empty() {
            return;
        }
        let count = self.mesh.vertices.len();
        self.auxiliary.resize(count, Auxiliary::rigid(0));
        self.sources.resize(count, 0);
        for (&old, &new) in unsplit.as_flattened().iter().zip(self.mesh.triangles.as_flattened()) {
            self.auxiliary[new as usize] = self.auxiliary[old as usize];
            self.sources[new as usize] = self.sources[old as usize];
        }
    }

    /// Becomes a mesh whose vertices were made from these of its own.
    fn replace(&mut self, (mesh, from): (Mesh, Vec<u32>)) {
        let from = from.into_iter().map(|old| old as usize);
        self.auxiliary = from.clone().filter_map(|old| self.auxiliary.get(old).copied()).collect();
        (self.mesh, self.sources) = (mesh, from.map(|old| self.sources[old]).collect());
    }

    fn add_directions(&mut self, primitive: &Primitive, material: &Material, progress: &Progress) {
        let mesh = &mut self.mesh;
        let unsplit = if self.auxiliary.is_empty() { Vec::new() } else { mesh.triangles.clone() };
        let has_normals = primitive.has(Semantic::Normals);
        if has_normals {
            normals::mend(mesh)
        } else {
            normals::flat(mesh)
        }
        progress.reach(2, 3);
        self.follow_splits(&unsplit);
        match material.appearance.normal_map() {
            _ if has_normals && primitive.has(Semantic::Tangents) => {
                tangents::derive(&mut self.mesh, Tangents::Supplied)
            }
            Some(normal_map) => self.add_tangents_for(normal_map),
            None => tangents::derive(&mut self.mesh, Tangents::Averaged),
        }
    }

    /// They follow the normal map's coordinates, which may not be the vertices' own.
    fn add_tangents_for(&mut self, normal_map: &Texture) {
        let own: Vec<_> = self.mesh.vertices.iter().map(|vertex| vertex.uv).collect();
        for (at, vertex) in self.mesh.vertices.iter_mut().enumerate() {
            let second = self.auxiliary.get(at).filter(|_| normal_map.uses_second_uv);
            let uv = second.map_or(vertex.uv, |it| it.second_uv);
            vertex.uv = sound_uv(normal_map.transform.transform_point2(uv));
        }
        let unsplit = self.mesh.triangles.clone();
        tangents::derive(&mut self.mesh, Tangents::Mikk);
        let Mesh { vertices, triangles } = &mut self.mesh;
        for (&old, &new) in unsplit.as_flattened().iter().zip(triangles.as_flattened()) {
            vertices[new as usize].uv = own[old as usize];
        }
        self.follow_splits(&unsplit);
    }
}

impl Assembly<'_> {
    /// One copy of a primitive, with only the vertices that it uses.
    pub fn build(
        &mut self,
        (primitive, material): (&Primitive, &Material),
        (placement, copy): (&Placement, usize),
        progress: &Progress,
    ) -> Result<Built> {
        let (each, targets) = (primitive.corners_each(), self.rigging.targets_of(placement));
        let mut corners =
            primitive.corners(|| self.keeps.get_mut(each - 1).is_none_or(|keeps| keeps()))?;
        let sources = match targets.is_some() && !primitive.has(Semantic::Normals) {
            // Faces that are flat together may part as it morphs.
            true => (0..).zip(&mut corners).map(|(new, old)| replace(old, new) as usize).collect(),
            false => renumber(&mut corners),
        };
        let vertices = vertices(primitive, material, &sources, placement.morph_weights)?;
        let triangles = if each == 3 {
            std::mem::take(&mut corners).as_chunks().0.to_vec()
        } else {
            Vec::new()
        };
        let mut mesh = Mesh { vertices, triangles };
        progress.reach(1, 2);

        // The joints alone place a skinned mesh.
        let (mut auxiliary, stored) =
            match primitive.skin(&sources, placement, &mut self.rigging)? {
                Some(skinned) => skinned,
                None => {
                    let (joint, stored) = self.rigging.rigid(placement.node)?;
                    let is_needed =
                        joint != 0 || targets.is_some() || material.second_set.is_some();
                    let count = if is_needed { sources.len() } else { 0 };
                    (
                        vec![Auxiliary::rigid(joint); count],
                        stored * placement.instances.node_from(copy),
                    )
                }
            };
        let second_set = material.second_set.and_then(|set| primitive.uv_set(set));
        if let Some(uvs) = primitive.per_vertex(second_set, &[2])? {
            for (auxiliary, &at) in auxiliary.iter_mut().zip(&sources) {
                auxiliary.second_uv = sound_uv(uvs.vector(at, 0).xy());
            }
        }
        let stored =
            DAffine3 { translation: stored.translation - self.origin, ..stored }.as_affine3a();
        if stored != Affine3A::IDENTITY {
            mesh.transform(&stored);
        }
        check_positions(&mesh)?;

        let mut built = Built { mesh, auxiliary, sources };
        match each {
            1 => built.replace(thicken::points(&built.mesh.vertices, self.size)),
            2 => built.replace(thicken::lines(
                &built.mesh.vertices,
                corners.as_chunks().0,
                self.size,
            )),
            _ => built.add_directions(primitive, material, progress),
        }
        if let Some(targets) = targets {
            primitive.list_morphs(
                &mut built,
                (targets, stored.matrix3.into()),
                &mut self.rigging.morphs,
            )?;
        }
        progress.reach(1, 1);
        Ok(built)
    }
}

/// These vertices of a primitive with the directions that the file gives, morphed by its weights.
fn vertices(
    primitive: &Primitive,
    material: &Material,
    used: &[usize],
    weights: &[f32],
) -> Result<Vec<Vertex>> {
    let mut vertices = primitive.vertices(used, material)?;
    let normals = primitive.attribute(Semantic::Normals, &[3])?;
    let tangents = primitive.attribute(Semantic::Tangents, &[4])?.filter(|_| normals.is_some());
    for (vertex, &at) in vertices.iter_mut().zip(used) {
        vertex.normal = normals.as_ref().map(|all| all.vector(at, 0).xyz()).unwrap_or_default();
        vertex.du = tangents.as_ref().map(|all| all.vector(at, 0).xyz()).unwrap_or_default();
    }
    primitive.morph(&mut vertices, used, weights)?;
    if let Some(tangents) = &tangents {
        for (vertex, &at) in vertices.iter_mut().zip(used) {
            // glTF's bitangent points up the image, and v runs down it.
            vertex.dv = vertex.normal.cross(vertex.du) * -tangents.vector(at, 0).w;
        }
    }
    Ok(vertices)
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
