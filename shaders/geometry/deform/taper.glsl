// The taper. Its twin is src/geometry/deform/taper.rs.
#ifndef GEOMETRY_DEFORM_TAPER_GLSL
#define GEOMETRY_DEFORM_TAPER_GLSL

#include "span.glsl"

Moved deform_taper(uint row, vec3 point) {
    vec4 own = numbers(row);
    vec2 gain = own.z * span_locate(own.xy, point.y);
    return widen(point, 1.0 + gain.x, gain.y);
}

#endif
