//! Short ways to make forms, and measurements that do not use the code under test.

use lissom::geometry::{Bounds, Deformer, Form, Generated, Mesh, Source, Vertex};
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
