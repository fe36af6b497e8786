// The twist. Its twin is src/geometry/deform/twist.rs.
#ifndef GEOMETRY_DEFORM_TWIST_GLSL
#define GEOMETRY_DEFORM_TWIST_GLSL

#include "span.glsl"

Moved deform_twist(uint row, vec3 point) {
    vec4 own = numbers(row);
    vec2 place = span_locate(own.xy, point.y), by = circle(own.z * place.x);
    mat3 jacobian = mat3(vec3(by.x, 0, -by.y), AXIS_Y, vec3(by.y, 0, by.x));
    vec3 position = jacobian * point;
    jacobian[1] += cross(AXIS_Y, position) * (own.z * TAU * place.y);
    return Moved(position, jacobian);
}

#endif
