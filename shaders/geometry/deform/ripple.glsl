// The ripple. Its twin is src/geometry/deform/ripple.rs.
#ifndef GEOMETRY_DEFORM_RIPPLE_GLSL
#define GEOMETRY_DEFORM_RIPPLE_GLSL

#include "moved.glsl"

Moved deform_ripple(uint row, vec3 point) {
    vec4 center = numbers(row), own = numbers(row + 1u);
    vec3 offset = (point - center.xyz) * vec3(1, 0, 1), waves = offset * own.y, scaled = offset * center.w;
    // The distance in wavelengths is rounded off at the centre, which would else be a spike.
    float rounded = sqrt(dot(waves, waves) + 1.0 / 64.0), near = max(1.0 - dot(scaled, scaled), 0.0);
    vec2 phase = circle(rounded - 0.125 - own.z);
    vec3 gradient = waves * (-phase.y * TAU * own.y / rounded * near * near)
        - scaled * (4.0 * phase.x * near * center.w);
    vec3 crest = AXIS_Y * own.x;
    return Moved(point + crest * (phase.x * near * near), mat3(1) + outerProduct(crest, gradient));
}

#endif
