//! A coarser copy of a mesh, by vertex clustering.
//!
//! All the vertices in a cell of a lattice move to their mean, and the triangles that keep three
//! corners are kept. Only vertices that an edge joins are merged, so creases and texture seams stay.

use crate::geometry::{Bounds, Mesh, Vertex};
use glam::{DVec3, UVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

/// No mesh is asked to have fewer vertices. It is about what eight cells give.
pub(super) const FEWEST: u32 = 64;

/// The vertices that a mesh counts for. A closed one has two triangles to each.
pub(super) fn size(mesh: &Mesh) -> u32 {
    mesh.vertices.len().max(mesh.triangles.len() / 2).try_into().unwrap_or(u32::MAX)
}

/// The same surface with a [`size`] of at most `most`, unless two cells each way give more.
pub(super) fn simplify(mesh: &Mesh, most: u32) -> Mesh {
    let bounds = mesh.bounds();
    let area = |corners: [u32; 3]| {
        let [a, b, c] = corners.map(|index| mesh.vertices[index as usize].position);
        f64::from((b - a).cross(c - a).length()) / 2.0
    };
    // A slanting surface passes through up to √3 cells for each cell's face that it would cover.
    let width = (1.75 * whole_triangles(mesh).map(area).sum::<f64>() / f64::from(most)).sqrt();
    let mut width = (width as f32).max(bounds.size().max_element() / 65_536.0);
    loop {
        // With one cell across it, something thin would vanish.
        let cells = (bounds.size() / width).ceil().as_uvec3().max(UVec3::splat(2));
        let simpler = cluster(mesh, bounds, cells);
        if size(&simpler) <= most || cells.max_element() == 2 {
            return simpler;
        }
        width *= 1.1 * (size(&simpler) as f32 / most as f32).sqrt();
    }
}

/// A mesh built in code may name vertices that it lacks.
pub(super) fn whole_triangles(mesh: &Mesh) -> impl Iterator<Item = [u32; 3]> {
    let exists = |&index: &u32| (index as usize) < mesh.vertices.len();
    mesh.triangles.iter().copied().filter(move |corners| corners.iter().all(exists))
}

fn cluster(mesh: &Mesh, bounds: Bounds, cells: UVec3) -> Mesh {
    let (cell_of, means) = sort_into_cells(&mesh.vertices, bounds, cells);
    let cell = |vertex: u32| cell_of[vertex as usize];
    let mean = |vertex: u32| means[cell(vertex) as usize];
    let gap = |vertex: u32| mesh.vertices[vertex as usize].position.distance_squared(mean(vertex));

    // Each group is led by its vertex nearest the mean, whose normal, colour and uv it keeps.
    let mut leaders: Vec<u32> = (0..mesh.vertices.len() as u32).collect();
    let edges = whole_triangles(mesh).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
    for ends in edges.filter(|&[a, b]| cell(a) == cell(b)) {
        let [a, b] = ends.map(|end| leader(&mut leaders, end));
        let (nearer, further) = if gap(a) <= gap(b) { (a, b) } else { (b, a) };
        leaders[further as usize] = nearer;
    }

    let (mut simpler, mut numbers, mut taken) =
        (Mesh::default(), FxHashMap::default(), FxHashSet::default());
    for corners in whole_triangles(mesh) {
        let [a, b, c] = corners.map(cell);
        if a == b || b == c || c == a || !taken.insert([a, b, c].min([b, c, a]).min([c, a, b])) {
            continue;
        }
        simpler.triangles.push(corners.map(|corner| {
            let kept = leader(&mut leaders, corner);
            *numbers.entry(kept).or_insert_with(|| {
                simpler
                    .vertices
                    .push(Vertex { position: mean(kept), ..mesh.vertices[kept as usize] });
                simpler.vertices.len() as u32 - 1
            })
        }));
    }
    simpler
}

/// The number of each vertex's cell, and the mean position in each cell.
fn sort_into_cells(vertices: &[Vertex], bounds: Bounds, cells: UVec3) -> (Vec<u32>, Vec<Vec3>) {
    let (mut numbers, mut sums) = (FxHashMap::default(), Vec::<(DVec3, f64)>::new());
    let per_metre = cells.as_vec3() / bounds.size();
    let number = |vertex: &Vertex| {
        let cell = ((vertex.position - bounds.min) * per_metre).as_uvec3().min(cells - 1);
        let number = *numbers.entry(cell).or_insert_with(|| {
            sums.push(Default::default());
            sums.len() - 1
        });
        sums[number].0 += vertex.position.as_dvec3();
        sums[number].1 += 1.0;
        number as u32
    };
    let cell_of = vertices.iter().map(number).collect();
    (cell_of, sums.iter().map(|(sum, count)| (*sum / *count).as_vec3()).collect())
}

/// Union-find's root, with path halving.
fn leader(leaders: &mut [u32], mut vertex: u32) -> u32 {
    while leaders[vertex as usize] != vertex {
        leaders[vertex as usize] = leaders[leaders[vertex as usize] as usize];
        vertex = leaders[vertex as usize];
    }
    vertex
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Cuboid, Form, Generated, Source, Sphere};

    fn mesh_of(shape: &dyn Generated) -> Mesh {
        Form::new(Source::Generated(shape), &[], 0.0).mesh(None)
    }

    fn volume(mesh: &Mesh) -> f32 {
        mesh.corners().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    }

    #[test]
    fn a_ball_uses_most_of_what_it_may_and_keeps_its_volume() {
        let ball = mesh_of(&Sphere::default().around(200).along(100));
        for (most, loss) in [(8192, 0.01), (512, 0.06), (FEWEST, 0.4)] {
            let simpler = simplify(&ball, most);
            assert!((most / 4..=most).contains(&size(&simpler)), "{} of {most}", size(&simpler));
            let kept = volume(&simpler) / volume(&ball);
            assert!((1.0 - loss..=1.0).contains(&kept), "{kept} of the volume at {most}");
        }
    }

    #[test]
    fn a_box_keeps_its_creases_and_a_thin_one_does_not_vanish() {
        for size in [Vec3::ONE, Vec3::new(0.002, 1.0, 0.002)] {
            let simpler = simplify(&mesh_of(&Cuboid::default().size(size).segments(40)), 512);
            assert!(volume(&simpler) > 0.4 * size.element_product());
            let normals =
                |corners: &[u32; 3]| corners.map(|it| simpler.vertices[it as usize].normal);
            assert!(simpler.triangles.iter().map(normals).all(|[a, b, c]| a == b && b == c));
        }
    }

    #[test]
    fn a_broken_mesh_gives_one_that_names_only_its_own_vertices() {
        for bad in [Vec3::NAN, Vec3::INFINITY, Vec3::splat(3e38), Vec3::ZERO] {
            for every in [1, 7] {
                let mut mesh = mesh_of(&Sphere::default().around(30).along(20));
                mesh.vertices.iter_mut().step_by(every).for_each(|vertex| vertex.position = bad);
                mesh.triangles.push([0, 1, u32::MAX]);
                let simpler = simplify(&mesh, 128);
                assert_eq!(whole_triangles(&simpler).count(), simpler.triangles.len());
                assert!(size(&simpler) <= 128);
            }
        }
    }
}
