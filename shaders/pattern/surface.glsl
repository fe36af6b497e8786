// Patterns as colour and as relief. Twin: src/geometry/pattern/surface.rs.
// A paint or a bump is one row of its own and then its pattern.
#ifndef PATTERN_SURFACE_GLSL
#define PATTERN_SURFACE_GLSL

#include "pattern.glsl"

// Where a paint or a bump is sampled. It maps the derivatives of both alike.
vec3 surface_point(uint row, vec2 uv, vec3 rest_position) {
    return pattern_point(row + 1u, uv, rest_position);
}

// The linear colour of a paint, for a pixel that is `footprint` wide on each axis.
vec3 paint_color(uint row, vec3 point, vec3 footprint) {
    uvec4 header = words(row);
    Sample at = pattern_sample(row + 1u, point, footprint);
    vec3 srgb = max(at.value.rgb, 0.0);
    if (header.y != 0u) {
        uint ramp = row + header.x, last = header.y - 1u;
        float least = uintBitsToFloat(header.z);
        float place = clamp((sample_height(at) - least) / (1.0 - least), 0.0, 1.0) * float(last);
        uint below = uint(place), above = min(below + 1u, last);
        srgb = mix(numbers(ramp + below).rgb, numbers(ramp + above).rgb, fract(place));
    }
    return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThanEqual(srgb, vec3(0.04045)));
}

// The unit normal of a surface, tilted as if it rose by `slopes` over two steps along it.
vec3 bump_normal(vec3 normal, vec3 step_a, vec3 step_b, vec2 slopes) {
    float area = dot(cross(step_a, step_b), normal);
    if (abs(area) < 1e-12) return normal;
    return normalize(normal - (slopes.x * cross(step_b, normal) + slopes.y * cross(normal, step_a)) / area);
}

#endif
