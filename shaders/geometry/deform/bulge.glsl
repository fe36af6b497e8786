// The bulge. Its twin is src/geometry/deform/bulge.rs.
#ifndef GEOMETRY_DEFORM_BULGE_GLSL
#define GEOMETRY_DEFORM_BULGE_GLSL

#include "span.glsl"

Moved deform_bulge(uint row, vec3 point) {
    vec4 own = numbers(row);
    vec2 place = span_locate(own.xy, point.y);
    float arch = 4.0 * place.x * (1.0 - place.x), rise = (4.0 - 8.0 * place.x) * place.y;
    return widen(point, 1.0 + own.z * arch * arch, 2.0 * own.z * arch * rise);
}

#endif
