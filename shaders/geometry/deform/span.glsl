// What the deformers that act between two heights share. Its twin is src/geometry/deform/span.rs.
#ifndef GEOMETRY_DEFORM_SPAN_GLSL
#define GEOMETRY_DEFORM_SPAN_GLSL

#include "moved.glsl"

// The fraction of the span (bottom, height) that is below y, and its derivative.
vec2 span_locate(vec2 span, float y) {
    float fraction = (y - span.x) / span.y;
    bool inside = fraction >= -1e-6 && fraction <= 1.0 + 1e-6;
    return vec2(clamp(fraction, 0.0, 1.0), inside ? 1.0 / span.y : 0.0);
}

// Scales a point away from the y axis, by a factor that changes with height at the slope.
Moved widen(vec3 point, float factor, float slope) {
    vec3 rising = vec3(point.x * slope, 1, point.z * slope);
    return Moved(point * vec3(factor, 1, factor), mat3(AXIS_X * factor, rising, AXIS_Z * factor));
}

#endif
