//! Meshes from triangles and from functions, against closed forms.

use lissom::geometry::Mesh;
use lissom::glam::{Vec3, vec3};
use std::f32::consts::{PI, TAU};

fn ball(u: f32, v: f32) -> Vec3 {
    let ring = (PI * v).sin();
    vec3(ring * (TAU * u).sin(), -(PI * v).cos(), ring * (TAU * u).cos())
}

fn assert_closed(mesh: &Mesh) {
    let bits = |point: Vec3| point.to_array().map(f32::to_bits);
    let edges = mesh.corners().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges: std::collections::HashSet<_> = edges.map(|edge| edge.map(bits)).collect();
    assert!(edges.iter().all(|&[a, b]| a != b && edges.contains(&[b, a])));
}

#[test]
fn a_cubes_corners_point_along_its_diagonals_however_its_faces_are_cut() {
    let corners = (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit > 0 { 1.0 } else { -1.0 }));
    let faces =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles = faces.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).concat();
    for vertex in Mesh::new(corners, triangles).unwrap().vertices {
        assert!(vertex.normal.abs_diff_eq(vertex.position.normalize(), 1e-6), "{vertex:?}");
    }
}

#[test]
fn a_ball_is_closed_and_smooth_at_its_seam_and_poles_at_any_size_and_place() {
    for (radius, center) in [(1.0, Vec3::ZERO), (1e-4, Vec3::ZERO), (0.5, vec3(3.0, 10.0, -7.0))] {
        let mesh = Mesh::surface([32, 16], |u, v| center + radius * ball(u, v)).unwrap();
        assert_closed(&mesh);
        assert_eq!(mesh.triangles.len(), 2 * 32 * 15);
        for vertex in &mesh.vertices {
            let outward = ball(vertex.uv.x, vertex.uv.y);
            assert!(vertex.normal.distance(outward) < 0.01, "{vertex:?}");
            assert!(vertex.du.cross(vertex.dv).normalize().distance(vertex.normal) < 1e-3);
        }
        let equator = mesh.vertices[8 * 33 + 5];
        assert!((equator.du.length() / (TAU * radius) - 1.0).abs() < 0.01);
        assert!((equator.dv.length() / (PI * radius) - 1.0).abs() < 0.01);
    }
}

#[test]
fn a_torus_is_smooth_where_both_seams_cross() {
    let out = |u: f32| vec3((TAU * u).sin(), 0.0, (TAU * u).cos());
    let normal = |u: f32, v: f32| out(u) * (TAU * v).cos() + Vec3::Y * (TAU * v).sin();
    let mesh = Mesh::surface([24, 24], |u, v| out(u) + 0.3 * normal(u, v)).unwrap();
    assert_closed(&mesh);
    assert!(mesh.vertices.iter().all(|it| it.normal.distance(normal(it.uv.x, it.uv.y)) < 0.01));
}

#[test]
fn the_front_of_a_mobius_strip_meets_its_back() {
    let strip = |u: f32, v: f32| {
        let out = vec3((TAU * u).sin(), 0.0, (TAU * u).cos());
        out + 0.4 * (v - 0.5) * (Vec3::Y * (PI * u).cos() + out * (PI * u).sin())
    };
    let mesh = Mesh::surface([48, 2], strip).unwrap();
    let (start, end) = (mesh.vertices[49], mesh.vertices[49 + 48]);
    assert_eq!((start.position, start.normal), (end.position, -end.normal));
    assert!(start.normal.distance(Vec3::Z) < 0.01, "{start:?}");
}

#[test]
fn a_mistake_is_named() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y];
    let flat = |u, v| [u, v, 0.0];
    let cases = [
        (Mesh::new(corners, []), "`triangles` has 0 entries"),
        (
            Mesh::new(corners, [[0, 1, 2], [0, 3, 1]]),
            "`triangles.1` names vertex 3, but there are 3",
        ),
        (Mesh::new([Vec3::ZERO, Vec3::NAN, Vec3::Y], [[0, 1, 2]]), "`positions.1` is [NaN"),
        (Mesh::surface([0, 4], flat), "`faces` is 0 × 4"),
        (Mesh::surface([u32::MAX; 2], flat), "`faces` is 4294967295"),
        (Mesh::surface([2, 2], |u, v| [u, v, 1.0 / (u - 0.5)]), "`point` at u = 0.5, v = 0 is"),
        (Mesh::surface([4, 4], |u, _| [u, 0.0, 0.0]), "`point` traces no area"),
    ];
    for (result, expected) in cases {
        let said = result.unwrap_err().to_string();
        assert!(said.starts_with(expected), "{said}");
    }
}
