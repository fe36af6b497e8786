// A closed profile along a path. Its twin is src/geometry/shape/sweep.rs.
#ifndef GEOMETRY_SWEEP_GLSL
#define GEOMETRY_SWEEP_GLSL

#include "caps.glsl"
#include "tube.glsl"

// Where its outline, its triangles and any joints start, and the radius of its profile.
vec4 sweep_starts(uint row, vec4 head) { return numbers(row + uint(head.z) - 1u); }

Vertex sweep_vertex(uint row, vec4 head, Rail rail, Station station, GridVertex grid) {
    vec4 starts = sweep_starts(row, head);
    Section at = station.at;
    float v = head.w != 0.0 ? snapped_v(rail, at, station.t) : grid.v;
    vec2 scale = tube_radius(row, head, v);
    Outline outline = read_outline(row + uint(starts.x));
    if (grid.cap != 0.0) {
        vec2 point = caps_point(outline, row + uint(starts.y), grid);
        grid.around = point.yx / max(starts.w, POLE);
        grid.rim = 1.0;
        return cap_vertex(grid, station_point(station, point * scale.x), mat3(at.x, at.tangent, at.z), starts.w * scale.x);
    }
    OutlinePoint point = outline_point(outline, uint(grid.around.x), uint(grid.around.y));
    mat2x3 across = mat2x3(at.x, at.z);
    vec2 offset = point.position * scale.x;
    vec3 dv = at.velocity + at.dx * offset.x + at.dz * offset.y + across * point.position * scale.y;
    // Inside a bend tighter than the profile, the wall is folded and hidden, as a tube's is.
    vec3 heading = across * unit_or(vec3(point.slope, 0), AXIS_X).xy;
    vec3 outward = unit_or(cross(heading, at.tangent), AXIS_Z), normal = unit_or(cross(heading, dv), outward);
    normal = dot(normal, outward) < -1e-3 ? -normal : normal;
    vec3 du = across * point.slope * max(scale.x, POLE);
    return Vertex(station_point(station, offset), normal, vec2(point.along, v), du, dv);
}

#endif
