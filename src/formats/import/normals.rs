//! Normals for meshes that bring none.

use crate::geometry::vector::direction_or;
use crate::geometry::{Mesh, Vertex};
use glam::{DVec3, Vec3};
use std::collections::HashMap;

/// Faces that meet at more than this many degrees keep a sharp edge: a chamfer does, and a
/// twelve-sided cylinder does not.
const CREASE: f32 = 35.0;

/// Gives each triangle its own plane's normal.
pub(super) fn flat(mesh: &mut Mesh) {
    let normals: Vec<Vec3> = mesh.corners().map(|corners| unit(area_vector(corners))).collect();
    assign(mesh, |triangle, _| normals[triangle].normalize_or(Vec3::Y));
}

/// Averages the normals of the faces that meet at each position, except across creases.
///
/// Weighting by area keeps a large flat face flat beside a small fillet, and weighting by angle
/// makes the result independent of how faces were triangulated.
pub(super) fn smooth(mesh: &mut Mesh) {
    // Comparing all pairs round the hub of a huge fan would take too long.
    const MOST_FACES_AT_A_POINT: usize = 128;
    let (mut normals, mut weights) = (Vec::new(), Vec::new());
    for corners in mesh.corners() {
        let area = area_vector(corners);
        normals.push(unit(area));
        weights.extend((0..3).map(|at| {
            let side = |to: usize| unit((corners[to % 3] - corners[at]).as_dvec3());
            area.length() as f32 * side(at + 1).dot(side(at + 2)).clamp(-1.0, 1.0).acos()
        }));
    }

    let mut numbers = HashMap::new();
    let point_of_vertex: Vec<u32> = (mesh.vertices.iter())
        .map(|vertex| {
            let next = numbers.len() as u32;
            *numbers.entry((vertex.position + 0.0).to_array().map(f32::to_bits)).or_insert(next)
        })
        .collect();
    drop(numbers);
    let point =
        |&corner: &u32| point_of_vertex[mesh.triangles.as_flattened()[corner as usize] as usize];
    let mut by_point: Vec<(u32, u32)> = (0..weights.len() as u32).map(|c| (point(&c), c)).collect();
    by_point.sort_unstable();

    let least_cosine = CREASE.to_radians().cos();
    let mut smoothed = vec![Vec3::Y; weights.len()];
    for meeting in by_point.chunk_by(|a, b| a.0 == b.0) {
        for &(_, corner) in meeting {
            let own = normals[corner as usize / 3];
            let others = if meeting.len() <= MOST_FACES_AT_A_POINT { meeting } else { &[] };
            let sum: DVec3 = (others.iter())
                .map(|&(_, other)| (normals[other as usize / 3], weights[other as usize]))
                .filter(|(normal, _)| own == Vec3::ZERO || normal.dot(own) >= least_cosine)
                .map(|(normal, weight)| normal.as_dvec3() * f64::from(weight))
                .sum();
            smoothed[corner as usize] = unit(sum).normalize_or(own.normalize_or(Vec3::Y));
        }
    }
    drop((by_point, weights, normals));
    assign(mesh, |triangle, corner| smoothed[3 * triangle + corner]);
}

/// Makes a file's normals unit length, and replaces those that are zero or not numbers.
pub(super) fn mend(mesh: &mut Mesh) {
    let mut all_sound = true;
    for vertex in &mut mesh.vertices {
        vertex.normal = direction_or(vertex.normal, Vec3::ZERO);
        all_sound &= vertex.normal != Vec3::ZERO;
    }
    if all_sound {
        return;
    }
    let given: Vec<Vec3> = (mesh.triangles.as_flattened().iter())
        .map(|&index| mesh.vertices[index as usize].normal)
        .collect();
    let planes: Vec<Vec3> = mesh.corners().map(|corners| unit(area_vector(corners))).collect();
    assign(mesh, |triangle, corner| {
        given[3 * triangle + corner].normalize_or(planes[triangle].normalize_or(Vec3::Y))
    });
}

fn assign(mesh: &mut Mesh, normal_at: impl Fn(usize, usize) -> Vec3) {
    let edit = |vertex: &mut Vertex, triangle, corner| vertex.normal = normal_at(triangle, corner);
    edit_corners(mesh, edit);
}

/// Edits the directions at each corner of each triangle, copying a vertex where its corners differ.
pub(super) fn edit_corners(mesh: &mut Mesh, edit: impl Fn(&mut Vertex, usize, usize)) {
    const MOST_COPIES_SEARCHED: usize = 16;
    const NONE: u32 = u32::MAX;
    let alike = |a: &Vertex, b: &Vertex| {
        [a.normal - b.normal, a.du - b.du, a.dv - b.dv].iter().all(|d| d.length_squared() < 1e-10)
    };
    // Each vertex's edited copies form a chain from the newest back to the vertex itself.
    let mut newest = vec![NONE; mesh.vertices.len()];
    let mut older = newest.clone();
    for (at, index) in mesh.triangles.as_flattened_mut().iter_mut().enumerate() {
        let original = *index as usize;
        let mut edited = mesh.vertices[original];
        edit(&mut edited, at / 3, at % 3);
        if newest[original] == NONE {
            (mesh.vertices[original], newest[original]) = (edited, *index);
            continue;
        }
        let earlier = |&copy: &u32| Some(older[copy as usize]).filter(|&copy| copy != NONE);
        let found = std::iter::successors(Some(newest[original]), earlier)
            .take(MOST_COPIES_SEARCHED)
            .find(|&copy| alike(&mesh.vertices[copy as usize], &edited));
        *index = found.unwrap_or_else(|| {
            older.push(newest[original]);
            newest[original] = mesh.vertices.len() as u32;
            mesh.vertices.push(edited);
            newest[original]
        });
    }
}

/// In doubles, so that a model of a few micrometres still has faces.
fn area_vector([a, b, c]: [Vec3; 3]) -> DVec3 {
    (b - a).as_dvec3().cross((c - a).as_dvec3())
}

fn unit(vector: DVec3) -> Vec3 {
    vector.normalize_or_zero().as_vec3()
}
