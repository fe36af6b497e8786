// What every shader knows: its pipeline's constants and the frame's eyes and light.
// Twins: src/render/recipe.rs and src/render/uniforms.rs.
#ifndef FRAME_GLSL
#define FRAME_GLSL

#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_multiview : require

layout(constant_id = 2) const uint LOOK = 0u;
const uint PHYSICAL = 0u, SIMPLE = 1u, UNLIT = 2u, GHOST = 3u, FAINT = 4u, WIRE = 5u, SHADOW = 6u;
const uint PROBE = 7u, SKY = 8u, FLOOR = 9u, LINE = 10u, FAINT_LINE = 11u;

layout(constant_id = 3) const uint FEATURES = 0u;
const bool SHADOWS = (FEATURES & 1u << 0) != 0u;
const bool SOFT_SHADOWS = (FEATURES & 1u << 1) != 0u;

layout(set = 0, binding = 0, std140) uniform Frame {
    mat4 clip_from_world[2];
    mat4 ray_from_clip[2]; // The last column is the eye.
    mat4 shadow_from_world;
    vec2 viewport;
    float near;
    float line_width;
    vec3 to_sun;
    float shadow_texel; // In metres; 0 when there is no shadow map.
    vec3 sunlight;
    float shadow_bias;
    vec3 sky_top;
    float sky_strength;
    vec3 sky_horizon;
    float shadow_size;
    vec3 ground; // The light that the floor sends back.
    float pixel_angle;
    vec3 floor_color;
    float floor_grid;
    vec3 haze;
    vec3 ambient[3];
} frame;

// 1 when the right eye has a pass of its own.
layout(push_constant) uniform Pushed { int first_eye; };

// Choosing between constant indices is quicker than indexing on the software driver.
#define THIS_EYE(pair, part) (first_eye + gl_ViewIndex == 0 ? frame.pair[0] part : frame.pair[1] part)

vec3 eye_position() { return THIS_EYE(ray_from_clip, [3].xyz); }
vec4 to_clip(vec3 world) { return THIS_EYE(clip_from_world, * vec4(world, 1)); }

// Moves a point along its ray, so that it wins or loses against a surface that it lies on.
vec4 nudged(vec4 clip, float pixels) {
    return vec4(clip.xy, clip.z * (1.0 + min(pixels * frame.pixel_angle, 0.02)), clip.w);
}

#endif
