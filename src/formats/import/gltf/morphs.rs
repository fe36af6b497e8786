//! The morph targets of a glTF primitive.

use super::{assembly::Built, primitive::Primitive};
use crate::formats::error::{Result, refuse};
use crate::geometry::Vertex;
use crate::geometry::pose::{Delta, MorphTableBuilder};
use crate::geometry::vector::direction_or;
use glam::{Mat3, Vec3, Vec4Swizzles};
use gltf_json::mesh::Semantic;
use std::ops::Range;

const MOST_ACTIVE: usize = 256;

impl Primitive<'_> {
    /// Moves vertices to where the file's own weights put them.
    pub(super) fn morph(
        &self,
        vertices: &mut [Vertex],
        used: &[usize],
        weights: &[f32],
    ) -> Result<()> {
        let targets = self.given.targets.iter().flatten().zip(weights);
        for (count, (target, &weight)) in targets.filter(|(_, weight)| **weight != 0.0).enumerate()
        {
            if count == MOST_ACTIVE {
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

    /// Lists what each of the rig's `targets` does to each vertex of a mesh that went through `map`.
    /// Faces without normals of their own must share no vertex.
    pub(super) fn list_morphs(
        &self,
        Built { mesh, auxiliary, sources }: &mut Built,
        (targets, map): (Range<usize>, Mat3),
        table: &mut MorphTableBuilder,
    ) -> Result<()> {
        if !table.expect(sources.len().saturating_mul(targets.len())) {
            return Ok(());
        }
        let mut arrays = Vec::new();
        for (target, given) in targets.zip(self.given.targets.iter().flatten()) {
            let [positions, normals] =
                [given.positions, given.normals].map(|it| self.per_vertex(it, &[3]));
            arrays.push((target as u16, [positions?, normals?]));
        }
        let offset = |array: &Option<super::Accessor>, vertex: usize| {
            let given = array.as_ref().map(|all| all.vector(sources[vertex], 0).xyz());
            given.filter(|it| it.abs().max_element() < 1e9 && it.is_finite()).unwrap_or_default()
        };
        let (normals, for_normals) =
            (self.attribute(Semantic::Normals, &[3])?, map.inverse().transpose());
        let mut faces = vec![[0; 3]; sources.len()];
        for triangle in &mesh.triangles {
            triangle
                .iter()
                .for_each(|&corner| faces[corner as usize] = triangle.map(|it| it as usize));
        }

        let mut deltas = Vec::new();
        for (vertex, auxiliary) in auxiliary.iter_mut().enumerate() {
            let length = (for_normals * offset(&normals, vertex)).length();
            for (target, [positions, normal_offsets]) in &arrays {
                let position = map * offset(positions, vertex);
                let normal = if normals.is_some() || self.corners_each() < 3 {
                    for_normals * offset(normal_offsets, vertex) / length
                } else {
                    let moved =
                        |at: usize| mesh.vertices[at].position + map * offset(positions, at);
                    let ([a, b, c], own) = (faces[vertex].map(moved), mesh.vertices[vertex].normal);
                    direction_or((b - a).cross(c - a), own) - own
                };
                let normal = Some(normal).filter(|it| it.is_finite() && it.length() > 1e-3);
                if position != Vec3::ZERO || normal.is_some() {
                    deltas.push(Delta {
                        target: *target,
                        position,
                        normal: normal.unwrap_or_default(),
                    });
                }
            }
            if !deltas.is_empty() {
                (auxiliary.morph_lists.x, auxiliary.morph_shares.x) =
                    (table.add(&mut deltas) as f32, 1.0);
            }
        }
        Ok(())
    }
}
