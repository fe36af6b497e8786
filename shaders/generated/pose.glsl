// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_POSE_GLSL
#define GENERATED_POSE_GLSL

const uint POSE_JOINT_ROWS = 3u;
const float POSE_SMALL_STEPS = 255.0;

const uint MORPH_WIDTH_BITS = 11u;
const float MORPH_POSITION_STEPS = 32767.0;

#endif
