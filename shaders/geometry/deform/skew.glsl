// The skew. Its twin is src/geometry/deform/skew.rs.
#ifndef GEOMETRY_DEFORM_SKEW_GLSL
#define GEOMETRY_DEFORM_SKEW_GLSL

#include "span.glsl"

Moved deform_skew(uint row, vec3 point) {
    vec4 own = numbers(row);
    vec2 shift = own.z * span_locate(own.xy, point.y);
    return Moved(point + AXIS_X * shift.x, mat3(AXIS_X, vec3(shift.y, 1, 0), AXIS_Z));
}

#endif
