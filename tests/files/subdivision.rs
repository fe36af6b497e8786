//! Coarse meshes are cut finely, sparingly and without cracks.

use crate::support::*;
use lissom::geometry::subdivide::{MOST_ADDED_TRIANGLES, for_bending};
use lissom::geometry::{Mesh, Vertex};
use lissom::glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use std::sync::Arc;

fn cut(mesh: &Mesh) -> Arc<Mesh> {
    for_bending(&[Arc::new(mesh.clone())]).remove(0)
}

#[test]
fn any_solid_stays_closed_and_the_same_across_split_vertices_and_parts() {
    let mut random = fastrand::Rng::with_seed(3);
    for case in 0..12 {
        let mut whole = prism(random.u32(3..9), 0.02 + random.f32() * 0.2, 1.0);
        let [x, y, z] = [(); 3].map(|()| if case < 2 { 0.0 } else { random.f32() * 6.0 });
        let turn = Quat::from_euler(EulerRot::XYZ, x, y, z);
        whole.transform(&Affine3A::from_rotation_translation(turn, Vec3::new(x, y, z)));
        let part = |half: &[[u32; 3]]| Arc::new(Mesh { triangles: half.into(), ..whole.clone() });
        let (first, second) = whole.triangles.split_at(5);
        let parts = for_bending(&[part(first), part(second)]);

        assert!(is_watertight(parts.iter().map(|part| &**part)), "case {case}");
        let total = |measure: fn(&Mesh) -> f64| parts.iter().map(|part| measure(part)).sum::<f64>();
        assert!((total(area) / area(&whole) - 1.0).abs() < 1e-4, "case {case}");
        assert!((total(volume) / volume(&whole) - 1.0).abs() < 1e-3, "case {case}");
        let longest = whole.bounds().size().max_element();
        for [a, b, c] in parts.iter().flat_map(|part| part.corners()) {
            let extent = a.max(b).max(c) - a.min(b).min(c);
            assert!(extent.max_element() <= longest / 32.0 * 1.001, "case {case}: {extent}");
        }
    }
}

#[test]
fn a_thin_pipe_gets_rings_and_nothing_else() {
    let pipe = cut(&prism(100, 0.005, 1.0));
    assert!(pipe.vertices.iter().all(|vertex| (vertex.position.y * 64.0).fract() == 0.0));
    // Each long facet has one triangle at its tip and two in each other slice.
    assert_eq!(pipe.triangles.len(), 200 * 127 + 200);
}

#[test]
fn a_flat_face_gets_two_triangles_a_cell_and_keeps_its_attributes() {
    let corner = |[x, y]: [f32; 2]| Vertex {
        uv: Vec2::new(x, 2.0 * y),
        color: [(x * 65535.0) as u16; 4],
        ..Vertex::new(Vec3::new(x, y, 0.3), Vec3::Z)
    };
    let vertices = [[0., 0.], [1., 0.], [1., 1.], [0., 1.]].map(corner).into();
    let square = cut(&Mesh { vertices, triangles: vec![[0, 1, 2], [0, 2, 3]] });
    assert_eq!((square.triangles.len(), square.vertices.len()), (2 * 64 * 64, 65 * 65));
    for Vertex { position, uv, normal, color, .. } in &square.vertices {
        assert!(uv.abs_diff_eq(Vec2::new(position.x, 2.0 * position.y), 1e-6));
        assert!((f32::from(color[0]) - position.x * 65535.0).abs() <= 1.0);
        assert_eq!((*normal, position.z), (Vec3::Z, 0.3));
    }
    assert!(
        Arc::ptr_eq(&for_bending(std::slice::from_ref(&square))[0], &square),
        "fine enough already"
    );
}

#[test]
fn growth_is_bounded() {
    let coarse = prism(20_000, 0.005, 1.0);
    let added = cut(&coarse).triangles.len() - coarse.triangles.len();
    assert!((MOST_ADDED_TRIANGLES / 2..=MOST_ADDED_TRIANGLES).contains(&added), "{added}");
}

#[test]
fn empty_and_degenerate_meshes_come_through() {
    assert_eq!(*cut(&Mesh::default()), Mesh::default());
    let vertices =
        [Vec3::ZERO, Vec3::ONE, Vec3::ONE / 3.0].map(|at| Vertex::new(at, Vec3::Y)).into();
    let line = cut(&Mesh { vertices, triangles: vec![[0, 0, 1], [0, 1, 1], [0, 1, 2], [2, 2, 2]] });
    assert!(area(&line) < 1e-6 && line.triangles.len() < 1000);
}
