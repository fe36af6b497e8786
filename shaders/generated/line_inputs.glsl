// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_LINE_INPUTS_GLSL
#define GENERATED_LINE_INPUTS_GLSL

layout(location = 0) in mat2x3 ends;
layout(location = 2) in vec4 color;

#endif
