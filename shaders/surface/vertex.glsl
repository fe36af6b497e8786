// The one vertex shader of all surfaces: for the eyes, for the sun's shadows and for the probe.

#define PASSED out
#include "varyings.glsl"
#include "../geometry/form.glsl"
#include "bump.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 du;
layout(location = 4) in vec3 dv;
layout(location = 5) in vec4 color;

// Twin: `Instance` in src/render/material.rs.
layout(location = 6) in mat3x4 world_from_object; // Its rows.
layout(location = 9) in vec4 tint;
layout(location = 10) in uvec2 rows; // Of the form and of the material.

void pass_material(Vertex made, vec3 rest, float volume) {
    float upward = 1.0;
    if (USES_MATERIAL) {
        v_finish = numbers(rows.y);
        v_emission = numbers(rows.y + 1u);
        v_glow = numbers(rows.y + 2u);
        upward = v_glow.w;
    }
    if (USES_UV) v_uv = vec4(made.uv, made.uv.x, upward > 0.0 ? 1.0 - made.uv.y : made.uv.y);
    if (USES_REST) v_rest = rest;

    vec4 painted = VERTEX_COLORS ? tint * color : tint;
    if (ANY_PATTERN) {
        uvec2 patterns = words(rows.y + 3u).xy;
        bool solid = ANY_BUMP && surface_point(patterns.y, vec2(0), vec3(1)).z != 0.0;
        v_patterns = uvec4(patterns, solid, floatBitsToUint(pow(abs(volume), 1.0 / 3.0)));
        if (VERTEX_PAINT) painted.rgb *= paint_color(patterns.x, surface_point(patterns.x, made.uv, rest), vec3(0));
        if (VERTEX_BUMP) v_slope = bump_slope(patterns.y, surface_point(patterns.y, made.uv, rest), vec3(0));
    }
    if (LOOK != SHADOW || CUTOUT) v_color = painted;
}

void main() {
    Vertex given = Vertex(position, normal, uv, du, dv);
#ifdef KIT_BARE
    Vertex made = form_rest(rows.x, given);
    vec3 rest = made.position;
#else
    vec3 rest;
    Vertex made = form_apply(rows.x, given, rest);
#endif

    vec3 world = vec4(made.position, 1) * world_from_object;
    mat3 linear = mat3(world_from_object);
    mat3 cofactors = mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
    float volume = dot(cofactors[0], linear[0]);
    if (USES_WORLD) v_world = world;
    if (USES_NORMAL) v_normal = normalize(made.normal * cofactors / volume);
    if (USES_TANGENTS) {
        v_du = made.du * linear;
        v_dv = made.dv * linear;
    }
    pass_material(made, rest, volume);

    if (PROBING) {
        ivec2 pixel = ivec2(gl_VertexIndex % PROBE_WIDTH, gl_VertexIndex / PROBE_WIDTH * PROBE_FIELDS + gl_InstanceIndex);
        gl_Position = vec4((vec2(pixel) + 0.5) / frame.viewport * 2.0 - 1.0, 0, 1);
        gl_PointSize = 1.0;
    } else if (LOOK == SHADOW) {
        gl_Position = frame.shadow_from_world * vec4(world, 1);
    } else if (LOOK == WIRE || LOOK == GHOST) {
        gl_Position = nudged(to_clip(world), LOOK == WIRE ? 2.0 : -2.0);
    } else {
        gl_Position = to_clip(world);
    }
}
