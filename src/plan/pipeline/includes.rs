//! The generated GLSL that tells the shaders what a frame plan holds.

use super::{EyeConstants, FrameBinding, OverlayConstants, Specialization, Technique, feature};
use crate::geometry::interface::{Include, Layout};
use crate::plan::instance::{Corner, Extras, Instance, OverlayVertex, Quad, Segment};
use crate::plan::{Glyph, Uniforms, textures};
use crate::scene::chunk::{
    material_rows,
    rows::{self, Placement},
};
use crate::{document::Map, geometry::Auxiliary, scene::environment};

/// The name and text of each file that frame plans give to `shaders/generated`.
pub fn glsl_includes() -> Vec<(String, String)> {
    let pipeline: &[fn(&mut Include)] = &[
        Include::specialization::<Specialization>,
        Technique::declare,
        feature::declare,
        material_rows::declare,
        |glsl| glsl.rows::<Placement>("PLACEMENT"),
        rows::declare,
        super::declare_probe,
    ];
    let surface = [("", Corner::MEMBERS), ("", Extras::MEMBERS), ("instance_", Instance::MEMBERS)];
    vec![
        Include::file("pipeline", |glsl| glsl.groups(pipeline)),
        Include::file("bindings", |glsl| {
            glsl.groups(&[
                super::declare_sets,
                FrameBinding::declare,
                Map::declare,
                textures::declare,
            ]);
        }),
        Include::file("frame", |glsl| {
            glsl.line("#include \"bindings.glsl\"\n");
            let place = "set = FRAME_SET, binding = BINDING_UNIFORMS, std140";
            glsl.block::<Uniforms>(place, "Frame", "frame");
            glsl.block::<EyeConstants>("push_constant", "Pushed", "pushed");
        }),
        Include::file("webgl", super::webgl::declare),
        Include::file("atlas", Glyph::declare),
        Include::file("overlay", |glsl| {
            glsl.block::<OverlayConstants>("push_constant", "Overlay", "overlay");
        }),
        Include::file("surface_inputs", |glsl| {
            let next = glsl.inputs(0, &surface);
            glsl.line("#ifdef VARIANT_AUXILIARY");
            glsl.inputs(next, &[("", Auxiliary::MEMBERS)]);
            glsl.line("#endif");
        }),
        Include::file("environment", environment::declare),
        Include::file("line_inputs", |glsl| _ = glsl.inputs(0, &[("", Segment::MEMBERS)])),
        Include::file("text_inputs", |glsl| _ = glsl.inputs(0, &[("", Quad::MEMBERS)])),
        Include::file("overlay_inputs", |glsl| _ = glsl.inputs(0, &[("", OverlayVertex::MEMBERS)])),
    ]
}
