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
const uint MAP_SPECULAR = 5u;
const uint MAP_SPECULAR_COLOR = 6u;
const uint MAP_TRANSMISSION = 7u;
const uint MAP_CLEARCOAT = 8u;
const uint MAP_CLEARCOAT_ROUGHNESS = 9u;
const uint MAP_CLEARCOAT_NORMAL = 10u;
const uint MAP_SHEEN_COLOR = 11u;
const uint MAP_SHEEN_ROUGHNESS = 12u;

const uint ENVIRONMENT_SLOT = 13u;
const uint MORPH_SLOT = 14u;

#endif
