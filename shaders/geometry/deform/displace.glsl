// Moves a surface by a pattern. Its twin is src/geometry/deform/displace.rs.
#ifndef GEOMETRY_DEFORM_DISPLACE_GLSL
#define GEOMETRY_DEFORM_DISPLACE_GLSL

#include "../../pattern/pattern.glsl"
#include "moved.glsl"

Moved deform_displace(uint row, Vertex at, Vertex rest) {
    vec4 own = numbers(row);
    uint pattern = row + 1u;
    Sample found = pattern_sample(pattern, pattern_point(pattern, at.uv, rest.position), 0.0);
    float by_u = dot(sample_slope(found), pattern_point(pattern, vec2(1, 0), rest.du));
    float by_v = dot(sample_slope(found), pattern_point(pattern, vec2(0, 1), rest.dv));
    float area = dot(cross(at.du, at.dv), at.normal);
    vec3 gradient = abs(area) > own.y ? cross(at.dv * by_u - at.du * by_v, at.normal) / area : vec3(0);
    vec3 lift = at.normal * own.x;
    return Moved(at.position + lift * sample_height(found), mat3(1) + outerProduct(lift, gradient));
}

#endif
