//! Short ways to make forms, and measurements that do not use the code under test.

use lissom::geometry::{Bounds, Deformer, Form, Generated, Mesh, Revolve, Source, Vertex};
use lissom::glam::Vec3;
use std::collections::HashMap;

pub fn form(shape: &dyn Generated, stack: &[Deformer]) -> Form {
    Form::new(Source::Generated(shape), stack, 0.0)
}

/// A stack on a mesh that fills the cube of side 1 about the origin.
pub fn on_cube(stack: &[Deformer], time: f64) -> Form {
    let bounds = Bounds::of([Vec3::splat(-0.5), Vec3::splat(0.5)]);
    Form::new(Source::Mesh { bounds, scale: 1.0, offset: Vec3::ZERO }, stack, time)
}

/// From the radius and the height of each point.
pub fn revolve(points: &[[f32; 2]]) -> Revolve {
    let column = |index: usize| points.iter().map(|point| point[index]).collect::<Vec<_>>();
    Revolve::new(&column(0), &column(1))
}

pub fn moved(form: &Form, point: impl Into<Vec3>) -> Vec3 {
    form.apply(&Vertex::new(point.into(), Vec3::X)).position
}

/// The triangles that are drawn at a tolerance in metres.
pub fn drawn(form: &Form, tolerance: f32) -> Mesh {
    form.mesh_on(form.grid(tolerance).unwrap())
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: impl Into<Vec3>, metres: f32) {
    let expected = expected.into();
    assert!(found.distance(expected) <= metres, "{found} is not within {metres} of {expected}");
}

/// Positive if the triangles face outward.
pub fn volume(mesh: &Mesh) -> f32 {
    mesh.corners().map(|[a, b, c]| f64::from(a.dot(b.cross(c))) / 6.0).sum::<f64>() as f32
}

/// Whether each edge is crossed once in each direction, when vertices are joined by their bits.
pub fn is_watertight(mesh: &Mesh) -> bool {
    let mut edges = HashMap::new();
    for corners in mesh.corners() {
        let [a, b, c] = corners.map(|corner| corner.to_array().map(f32::to_bits));
        for edge in [(a, b), (b, c), (c, a)] {
            *edges.entry(edge).or_insert(0) += 1;
        }
    }
    !edges.is_empty() && edges.keys().all(|&(a, b)| edges.get(&(b, a)) == Some(&1))
}

/// The distance from a point to the nearest triangle.
pub fn to_surface(mesh: &Mesh, point: Vec3) -> f32 {
    let distance = |[a, b, c]: [Vec3; 3]| {
        let (normal, edges) = ((b - a).cross(c - a).normalize_or_zero(), [(a, b), (b, c), (c, a)]);
        if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
            return (point - a).dot(normal).abs();
        }
        edges.map(|(from, to)| to_line([from, to], point)).into_iter().fold(f32::MAX, f32::min)
    };
    mesh.corners().map(distance).fold(f32::MAX, f32::min)
}

/// The distance from a point to the line between two others.
pub fn to_line([from, to]: [Vec3; 2], point: Vec3) -> f32 {
    let part = (point - from).dot(to - from) / from.distance_squared(to).max(1e-30);
    from.lerp(to, part.clamp(0.0, 1.0)).distance(point)
}

/// How many times a closed mesh encloses a point, by the solid angles of its triangles.
pub fn winding(mesh: &Mesh, point: Vec3) -> i32 {
    let angles = mesh.corners().map(|corners| {
        let [a, b, c] = corners.map(|corner| (corner - point).as_dvec3().normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    });
    (angles.sum::<f64>() / std::f64::consts::TAU).round() as i32
}

pub fn area(mesh: &Mesh) -> f32 {
    mesh.corners().map(|[a, b, c]| f64::from((b - a).cross(c - a).length()) / 2.0).sum::<f64>()
        as f32
}

/// The least cosine between a face and the normal at one of its corners.
pub fn least_agreement(mesh: &Mesh) -> f32 {
    let cosines = mesh.triangles.iter().flat_map(|triangle| {
        let corners @ [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
        let area = (b.position - a.position).cross(c.position - a.position);
        corners.map(|it| if area.length() > 1e-8 { it.normal.dot(area.normalize()) } else { 1.0 })
    });
    cosines.fold(1.0, f32::min)
}

#[track_caller]
pub fn assert_within(found: f32, expected: f32, fraction: f32, what: impl std::fmt::Debug) {
    assert!((found / expected - 1.0).abs() <= fraction, "{found} is not {expected} for {what:?}");
}
