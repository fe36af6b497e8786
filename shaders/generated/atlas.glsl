// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_ATLAS_GLSL
#define GENERATED_ATLAS_GLSL

const uint ATLAS_SIZE = 2048u;
const float SPREAD = 8.0;

#endif
