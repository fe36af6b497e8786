// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_OVERLAY_INPUTS_GLSL
#define GENERATED_OVERLAY_INPUTS_GLSL

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;

#endif
