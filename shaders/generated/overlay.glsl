// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_OVERLAY_GLSL
#define GENERATED_OVERLAY_GLSL

layout(push_constant) uniform Overlay {
    layout(offset = 0) vec2 size;
    layout(offset = 8) uint texture_is_srgb;
    layout(offset = 12) uint target_is_srgb;
} overlay;

#endif
