// The twirl. Its twin is src/geometry/deform/twirl.rs.
#ifndef GEOMETRY_DEFORM_TWIRL_GLSL
#define GEOMETRY_DEFORM_TWIRL_GLSL

#include "moved.glsl"

Moved deform_twirl(uint row, vec3 point) {
    vec4 center = numbers(row);
    vec3 offset = (point - center.xyz) * vec3(1, 0, 1), scaled = offset * center.w;
    float turns = numbers(row + 1u).x, near = max(1.0 - dot(scaled, scaled), 0.0);
    vec2 by = circle(turns * near * near);
    mat3 turn = mat3(vec3(by.x, 0, -by.y), AXIS_Y, vec3(by.y, 0, by.x));
    vec3 sideways = cross(AXIS_Y, turn * scaled) * (4.0 * TAU * turns * near);
    return Moved(point + (turn * offset - offset), turn - outerProduct(sideways, scaled));
}

#endif
