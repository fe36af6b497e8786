// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_ENVIRONMENT_GLSL
#define GENERATED_ENVIRONMENT_GLSL

const uint ENVIRONMENT_BLURS = 5u;
const float ENVIRONMENT_MARGIN = 0.0625;
const float ENVIRONMENT_TILE_WIDTH = 0.125;
const float ENVIRONMENT_TILE_HEIGHT = 0.11111111;

#endif
