// The triangles that fill a closed outline. Its twin is src/geometry/shape/caps.rs.
#ifndef GEOMETRY_CAPS_GLSL
#define GEOMETRY_CAPS_GLSL

#include "outline.glsl"

// The point of a cap for a vertex of its grid.
vec2 caps_point(Outline outline, uint triangles, GridVertex grid) {
    uint steps = max(outline_faces_in_each(outline, uint(grid.around.y)), 1u);
    uint row = min(uint(grid.rim), steps), column = min(uint(grid.around.x), row);
    // The two caps face opposite ways.
    uint second = grid.cap > 0.0 ? column : row - column;
    uvec3 weights = uvec3(steps - row, second, row - second), corners = uvec3(numbers(triangles + uint(grid.u)).xyz);
    vec2 inner = vec2(0);
    for (int side = 0; side < 3; side++) {
        uint span = outline_span(outline, corners.x);
        vec4 from = numbers(span), end = numbers(span + 1u), to = numbers(outline_span(outline, corners.y));
        float a = grid_fraction(float(weights.x), steps), b = grid_fraction(float(weights.y), steps);
        bool outer = corners.y == (corners.x + 1u) % outline.spans;
        if (weights.z == 0u) {
            // Whatever shares this side must find the very same point.
            if (outer) return knots_at(span, 1u, b).xy;
            bool rises = corners.x < corners.y;
            return (rises ? mat2(from.xy, to.xy) : mat2(to.xy, from.xy)) * (rises ? vec2(a, b) : vec2(b, a));
        }
        vec2 chord = end.xy - from.xy;
        inner += from.xy * a + ((from.zw - chord) * a - (end.zw - chord) * b) * (outer ? a * b : 0.0);
        weights = weights.yzx;
        corners = corners.yzx;
    }
    return inner;
}

#endif
