//! The reference vectors, from the vertex shader.

use crate::cases::vectors;
use crate::rig::in_shader;

#[test]
fn bezier_bend() {
    vectors::bezier_bend(&mut in_shader);
}

#[test]
fn limited_bend() {
    vectors::limited_bend(&mut in_shader);
}

#[test]
fn revolve() {
    vectors::revolve(&mut in_shader);
}

#[test]
fn ribbon_frames() {
    vectors::ribbon_frames(&mut in_shader);
}
