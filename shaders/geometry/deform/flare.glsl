// The flare. Its twin is src/geometry/deform/flare.rs.
#ifndef GEOMETRY_DEFORM_FLARE_GLSL
#define GEOMETRY_DEFORM_FLARE_GLSL

#include "span.glsl"

Moved deform_flare(uint row, vec3 point) {
    vec4 own = numbers(row);
    vec2 place = span_locate(own.xy, point.y);
    float rise = own.z * pow(max(place.x, 1e-9), own.w - 1.0);
    return widen(point, 1.0 + rise * place.x, rise * own.w * place.y);
}

#endif
