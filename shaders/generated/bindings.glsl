// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_BINDINGS_GLSL
#define GENERATED_BINDINGS_GLSL

const uint FRAME_SET = 0u;
const uint MAPS_SET = 1u;

const uint BINDING_UNIFORMS = 0u;
const uint BINDING_PARAMETER_ROWS = 1u;
const uint BINDING_SHADOW_MAP = 2u;

const uint MAP_COLOR = 0u;
const uint MAP_NORMAL = 1u;
const uint MAP_METALLIC_ROUGHNESS = 2u;
const uint MAP_OCCLUSION = 3u;
const uint MAP_EMISSION = 4u;

#endif
