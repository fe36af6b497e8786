// The limited bend. Its twin is src/geometry/deform/bend.rs.
#ifndef GEOMETRY_DEFORM_BEND_GLSL
#define GEOMETRY_DEFORM_BEND_GLSL

#include "span.glsl"

// Works from the arc's chord, because its radius loses all precision as the angle nears zero.
Moved bend_span(vec4 own, vec3 point) {
    vec2 place = span_locate(own.xy, point.y), half_turn = circle(own.z * place.x * 0.5);
    float arc = clamp(point.y - own.x, 0.0, own.y), half_angle = own.z * place.x * (TAU / 2.0);
    float sinc = abs(half_angle) < TAU / 8.0 ? small_sinc(half_angle) : half_turn.y / half_angle;
    float cosine = 1.0 - 2.0 * half_turn.y * half_turn.y, sine = 2.0 * half_turn.x * half_turn.y;
    vec3 side = vec3(cosine, -sine, 0), tangent = vec3(sine, cosine, 0);
    vec3 center = vec3(arc * sinc * half_turn.y, own.x + arc * sinc * half_turn.x, point.z);
    vec3 position = center + side * point.x + tangent * (point.y - own.x - arc);
    return Moved(position, mat3(side, tangent * (1.0 - own.z * TAU * place.y * point.x), AXIS_Z));
}

Moved deform_bend(uint row, vec3 point) { return bend_span(numbers(row), point); }

#endif
