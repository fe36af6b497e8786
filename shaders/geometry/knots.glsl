// Uniform Catmull-Rom splines through pairs. Its twin is src/geometry/shape/knots.rs.
#ifndef GEOMETRY_KNOTS_GLSL
#define GEOMETRY_KNOTS_GLSL

#include "vector.glsl"

// The value at t (xy), and its derivative by the fraction of the whole spline (zw).
vec4 knots_at(uint row, uint spans, float t) {
    uint span = min(uint(t), spans - 1u);
    vec4 from = numbers(row + span), to = numbers(row + span + 1u);
    t -= float(span);
    float m = 1.0 - t, ease = t * t * (3.0 - 2.0 * t);
    vec2 value = from.xy * (1.0 - ease) + to.xy * ease + (from.zw * m - to.zw * t) * (m * t);
    vec2 slope = (to.xy - from.xy) * (6.0 * m * t)
        + from.zw * (m * (1.0 - 3.0 * t))
        + to.zw * (t * (3.0 * t - 2.0));
    return vec4(value, slope * float(spans));
}

#endif
