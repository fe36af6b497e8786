// Colours along a tube or ribbon. Its twin is src/geometry/shape/colors.rs.
#ifndef GEOMETRY_COLORS_GLSL
#define GEOMETRY_COLORS_GLSL

#include "../parameter_rows.glsl"

// The linear colour at a fraction of the way along, which multisampling may take past the ends.
vec3 colors_at(uint row, float along) {
    float spans = numbers(row).w, place = clamp(along, 0.0, 1.0) * spans;
    uint span = min(uint(place), uint(spans) - 1u);
    return mix(numbers(row + span).rgb, numbers(row + span + 1u).rgb, place - float(span));
}

#endif
