// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_SURFACE_INPUTS_GLSL
#define GENERATED_SURFACE_INPUTS_GLSL

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 du;
layout(location = 4) in vec3 dv;
layout(location = 5) in vec4 color;
layout(location = 6) in uvec2 instance_rows;
#ifdef VARIANT_AUXILIARY
layout(location = 7) in uvec4 joints_0;
layout(location = 8) in uvec4 joints_1;
layout(location = 9) in uvec4 offsets_0;
layout(location = 10) in uvec4 offsets_1;
layout(location = 11) in float offset_scale;
layout(location = 12) in vec3 morph_lists;
layout(location = 13) in vec3 morph_shares;
layout(location = 14) in vec2 second_uv;
#endif

#endif
