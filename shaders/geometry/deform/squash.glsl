// Squash and stretch. Its twin is src/geometry/deform/squash.rs.
#ifndef GEOMETRY_DEFORM_SQUASH_GLSL
#define GEOMETRY_DEFORM_SQUASH_GLSL

#include "span.glsl"

Moved deform_squash(uint row, vec3 point) {
    vec4 own = numbers(row);
    vec2 place = span_locate(own.xy, point.y), width = numbers(row + 1u).xy;
    float factor = width.x + width.y * 4.0 * place.x * (1.0 - place.x);
    Moved moved = widen(point, factor, width.y * (4.0 - 8.0 * place.x) * place.y);
    moved.position.y += own.z * place.x;
    moved.jacobian[1].y += own.z * place.y;
    return moved;
}

#endif
