// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_POSE_GLSL
#define GENERATED_POSE_GLSL

const uint POSE_JOINT_ROWS = 3u;

const uint MORPH_WIDTH_BITS = 11u;
const float MORPH_POSITION_STEPS = 32767.0;
const float MORPH_NORMAL_STEPS = 255.0;

#endif
