// Melt. Its twin is src/geometry/deform/melt.rs.
#ifndef GEOMETRY_DEFORM_MELT_GLSL
#define GEOMETRY_DEFORM_MELT_GLSL

#include "span.glsl"

Moved deform_melt(uint row, vec3 point) {
    vec4 own = numbers(row);
    vec2 place = span_locate(own.xy, point.y);
    float gain = numbers(row + 1u).x, above = place.x * own.z - 1.0;
    float root = sqrt(above * above + MELT_SOFTNESS * MELT_SOFTNESS);
    float molten = (root - above) / (sqrt(1.0 + MELT_SOFTNESS * MELT_SOFTNESS) + 1.0);
    float rate = -molten * own.z / root * place.y, rise = gain * 6.0 * molten * (1.0 - molten);
    Moved moved = widen(point, 1.0 + gain * molten * molten * (3.0 - 2.0 * molten), rise * rate);
    moved.position.y -= own.w * (1.0 - molten);
    moved.jacobian[1].y += own.w * rate;
    return moved;
}

#endif
