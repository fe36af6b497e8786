// The one vertex shader of all surfaces: for the eyes, for the sun's shadows and for the probe.

#define PASSED out
#include "varyings.glsl"
#include "../geometry/form.glsl"
#include "../geometry/strip.glsl"
#include "bump.glsl"
#include "../generated/surface_inputs.glsl"
#ifdef VARIANT_AUXILIARY
#include "../geometry/pose.glsl"
#else
const vec2 second_uv = vec2(0);
#endif

void pass_material(Vertex given, Vertex made, vec3 rest, float volume) {
    if (USES_MATERIAL) {
        v_finish = numbers(instance_rows.y + MATERIAL_FINISH);
        v_emission = numbers(instance_rows.y + MATERIAL_EMISSION);
        v_glow = numbers(instance_rows.y + MATERIAL_GLOW);
    }
    if (USES_UV) v_uv = vec4(made.uv, second_uv);
    if (USES_REST) v_rest = vec4(rest, FORM_COLORS ? form_along(instance_rows.x, given, made.uv) : 0.0);

    vec4 instance_color = numbers(instance_rows.x - PLACEMENT_ROWS + PLACEMENT_COLOR);
    vec4 painted = VERTEX_COLORS ? instance_color * color : instance_color;
    uint colors = FORM_COLORS ? form_colors(instance_rows.x) : 0u;
    if (FORM_COLORS || ANY_LAYER || UV_TRANSFORMS) v_rows = uvec4(instance_rows.y, 0, colors, 0);
    if (ANY_PATTERN) {
        uint paint = instance_rows.y + MATERIAL_PAINT, bump = instance_rows.y + words(instance_rows.y + MATERIAL_PARTS).x;
        bool solid = ANY_BUMP && surface_point(bump, vec2(0), vec3(1)).z != 0.0;
        uint scale = floatBitsToUint(pow(abs(volume), 1.0 / 3.0));
        v_rows = uvec4(instance_rows.y, 2u * bump + uint(solid), colors, scale);
        if (VERTEX_PAINT) painted.rgb *= paint_color(paint, surface_point(paint, made.uv, rest), vec3(0));
        if (VERTEX_BUMP) v_slope = bump_slope(bump, surface_point(bump, made.uv, rest), vec3(0));
    }
    if (TECHNIQUE != TECHNIQUE_SHADOW || CUTOUT) v_color = painted;
}

void main() {
    // The matrix is given by its rows.
    uint placement = instance_rows.x - PLACEMENT_ROWS + PLACEMENT_WORLD_FROM_OBJECT;
    mat3x4 world_from_object = mat3x4(numbers(placement), numbers(placement + 1u), numbers(placement + 2u));
    mat3 linear = mat3(world_from_object);
    mat3 cofactors = mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
    float volume = dot(cofactors[0], linear[0]);

    Vertex given = Vertex(position, normal, uv, du, dv), made;
#ifdef VARIANT_AUXILIARY
    uint pose = instance_rows.x + uint(numbers(instance_rows.x).w);
    if (HAS(FEATURE_MORPHED)) given = pose_morph(pose, given, morph_lists, morph_shares);
    if (HAS(FEATURE_POSED)) given = pose_skin(pose, given, joints_0, joints_1, offsets_0, offsets_1, offset_scale);
#endif
    vec3 rest;
    vec4 across;
    if (STRIP) {
        // The sun is given the far half, which cannot shade the near one.
        vec4 viewer = vec4(-frame.to_sun, 0);
        if (TECHNIQUE != TECHNIQUE_SHADOW) viewer = vec4(eye_position() - vec4(0, 0, 0, 1) * world_from_object, 1);
        viewer.xyz = cofactors * viewer.xyz / volume;
        made = strip_vertex(instance_rows.x + 1u, read_grid_vertex(given), viewer, across);
        rest = made.position;
    } else {
#ifdef VARIANT_BARE
        made = form_rest(instance_rows.x, given);
        rest = made.position;
#else
        made = form_apply(instance_rows.x, given, rest);
#endif
    }

    vec3 world = vec4(made.position, 1) * world_from_object;
    if (USES_WORLD) v_world = world;
    if (USES_NORMAL) {
        vec3 turned = made.normal * cofactors / volume;
        float scale = inversesqrt(dot(turned, turned));
        v_normal = turned * scale;
        if (STRIP) v_across = vec4(across.xyz * cofactors * (scale / volume), across.w);
    }
    if (USES_TANGENTS) {
        v_du = made.du * linear;
        v_dv = made.dv * linear;
    }
    pass_material(given, made, rest, volume);

    if (PROBING) {
        const int WIDTH = int(PROBE_WIDTH), FIELDS = int(PROBE_FIELDS);
        ivec2 pixel = ivec2(gl_VertexIndex % WIDTH, gl_VertexIndex / WIDTH * FIELDS + gl_InstanceIndex);
        gl_Position = vec4((vec2(pixel) + 0.5) / frame.viewport * 2.0 - 1.0, 0, 1);
        gl_PointSize = 1.0;
    } else if (TECHNIQUE == TECHNIQUE_SHADOW) {
        gl_Position = target_depth(frame.shadow_from_world * vec4(world, 1));
    } else if (TECHNIQUE == TECHNIQUE_WIRE || TECHNIQUE == TECHNIQUE_GHOST) {
        gl_Position = target_position(nudged(to_clip(world), TECHNIQUE == TECHNIQUE_WIRE ? 2.0 : -2.0));
    } else {
        gl_Position = target_position(to_clip(world));
    }
}
