//! The cases that both the Rust twins and the vertex shader are held to.

pub mod random;
pub mod vectors;

use lissom::glam::Vec3;

/// The angle between two vectors, which stays precise near zero.
pub fn degrees(a: Vec3, b: Vec3) -> f32 {
    assert!(a != Vec3::ZERO && b != Vec3::ZERO, "a zero vector has no direction");
    let (a, b) = (a.as_dvec3(), b.as_dvec3());
    a.cross(b).length().atan2(a.dot(b)).to_degrees() as f32
}
