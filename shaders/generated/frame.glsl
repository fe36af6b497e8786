// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_FRAME_GLSL
#define GENERATED_FRAME_GLSL

#include "bindings.glsl"

layout(set = FRAME_SET, binding = BINDING_UNIFORMS, std140) uniform Frame {
    layout(offset = 0) mat4[2] clip_from_world;
    layout(offset = 128) mat4[2] ray_from_clip;
    layout(offset = 256) mat4 shadow_from_world;
    layout(offset = 320) vec2 viewport;
    layout(offset = 328) float near;
    layout(offset = 332) float line_width;
    layout(offset = 336) vec3 to_sun;
    layout(offset = 348) float shadow_texel;
    layout(offset = 352) vec3 sunlight;
    layout(offset = 364) float shadow_bias;
    layout(offset = 368) vec3 sky_top;
    layout(offset = 380) float sky_strength;
    layout(offset = 384) vec3 sky_horizon;
    layout(offset = 396) float shadow_size;
    layout(offset = 400) vec3 ground;
    layout(offset = 412) float pixel_angle;
    layout(offset = 416) vec3 floor_color;
    layout(offset = 428) float floor_grid;
    layout(offset = 432) vec3 haze;
    layout(offset = 444) float shadow_slack;
    layout(offset = 448) vec4[3] ambient;
    layout(offset = 496) vec4 environment;
} frame;
layout(push_constant) uniform Pushed {
    layout(offset = 0) uint first_eye;
} pushed;

#endif
