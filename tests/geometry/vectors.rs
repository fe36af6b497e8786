//! The reference vectors, in Rust.

use crate::cases::vectors;
use lissom::geometry::{Form, Mesh, Vertex};

fn in_rust(form: &Form, mesh: &Mesh) -> Vec<Vertex> {
    mesh.vertices.iter().map(|vertex| form.apply(vertex)).collect()
}

#[test]
fn bezier_bend() {
    vectors::bezier_bend(&mut in_rust);
}

#[test]
fn limited_bend() {
    vectors::limited_bend(&mut in_rust);
}

#[test]
fn revolve() {
    vectors::revolve(&mut in_rust);
}

#[test]
fn ribbon_frames() {
    vectors::ribbon_frames(&mut in_rust);
}
