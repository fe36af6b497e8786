// Limits a deformer to a region with a soft edge. Its twin is src/geometry/deform/mask.rs.
#ifndef GEOMETRY_DEFORM_MASK_GLSL
#define GEOMETRY_DEFORM_MASK_GLSL

#include "../vector.glsl"

// The gradient (xyz) of the mask's weight (w) at a point.
vec4 mask_weight(uint row, vec3 point) {
    mat4x3 inward = read_affine(row);
    vec4 shape = numbers(row + AFFINE_ROWS), fade = numbers(row + (AFFINE_ROWS + 1u));
    vec3 local = inward * vec4(point, 1);
    vec3 beyond = fade.w != 0.0 ? max(local, 0.0) : local - min(max(local, -shape.xyz), shape.xyz);
    float reach = length(beyond), part = clamp((reach - shape.w) * fade.x, 0.0, 1.0);
    float ease = part * part * (3.0 - 2.0 * part);
    float slope = (fade.z - fade.y) * 6.0 * part * (1.0 - part) * fade.x;
    return vec4(beyond / max(reach, 1e-30) * mat3(inward) * slope, fade.y * (1.0 - ease) + fade.z * ease);
}

#endif
