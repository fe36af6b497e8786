//! The generated GLSL that shapes, deformers and patterns include.

use super::interface::Include;
use super::{Axis, deform, pattern, pose, rail, shape, tessellation};

/// The name and text of each file that this module gives to `shaders/generated`.
#[doc(hidden)]
pub fn glsl_includes() -> Vec<(String, String)> {
    let geometry: &[fn(&mut Include)] = &[
        shape::ShapeKind::declare,
        |glsl| glsl.variants("AXIS_NUMBER", Axis::ALL, |axis| axis as u32),
        tessellation::declare,
        rail::declare,
        rail::declare_joints,
        shape::declare_outline,
        deform::declare,
    ];
    vec![
        Include::file("geometry", |glsl| glsl.groups(geometry)),
        Include::file("deformers", deform::declare_simple),
        Include::file("pose", |glsl| glsl.groups(&[pose::declare, pose::morphs::declare])),
        Include::file("pattern", pattern::declare),
    ]
}
