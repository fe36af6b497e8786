// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_TEXT_INPUTS_GLSL
#define GENERATED_TEXT_INPUTS_GLSL

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 right;
layout(location = 2) in vec3 down;
layout(location = 3) in vec4 area;
layout(location = 4) in vec4 color;

#endif
