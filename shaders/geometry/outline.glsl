// A plane curve that may have corners. Its twin is src/geometry/shape/outline.rs.
#ifndef GEOMETRY_OUTLINE_GLSL
#define GEOMETRY_OUTLINE_GLSL

#include "grid_vertex.glsl"
#include "knots.glsl"

struct Outline {
    uint body, spans, creases;
};

struct OutlinePoint {
    vec2 position;
    float along; // The texture coordinate.
    vec2 slope; // The derivative of the position by that.
};

Outline read_outline(uint row) {
    vec4 head = numbers(row);
    return Outline(row + 1u, uint(head.x), uint(head.y));
}

uint outline_span(Outline outline, uint index) { return outline.body + SPAN_ROWS * index; }

// How many of so many faces each span has. With too few for all the corners, it is zero.
uint outline_faces_in_each(Outline outline, uint faces) {
    return (faces - min(outline.creases, faces)) / outline.spans;
}

// The point that has `index` of so many faces before it.
OutlinePoint outline_point(Outline outline, uint index, uint faces) {
    uint each = outline_faces_in_each(outline, faces), span = 0u, first = 0u, high = outline.spans;
    float part;
    if (each == 0u) {
        uint knot = index * outline.spans / max(faces, 1u);
        span = min(knot, outline.spans - 1u);
        part = float(knot - span);
    } else {
        while (high > span + 1u) {
            uint middle = (span + high) >> 1;
            uint start = middle * each + uint(numbers(outline_span(outline, middle) + 2u).x);
            if (start <= index) {
                span = middle;
                first = start;
            } else {
                high = middle;
            }
        }
        part = grid_fraction(float(index - first), each);
    }
    uint row = outline_span(outline, span);
    vec4 point = knots_at(row, 1u, part);
    vec2 ends = numbers(row + 2u).yz;
    return OutlinePoint(point.xy, ends.x * (1.0 - part) + ends.y * part, point.zw / max(ends.y - ends.x, 1e-7));
}

#endif
