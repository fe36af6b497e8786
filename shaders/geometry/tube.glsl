// Tubes and cylinders. Its twin is src/geometry/shape/tube.rs.
#ifndef GEOMETRY_TUBE_GLSL
#define GEOMETRY_TUBE_GLSL

#include "joints.glsl"
#include "knots.glsl"

// A vertex of the wall or of a cap, where the radius changes by the slope for a unit of v.
Vertex tube_ring(GridVertex grid, Section at, float v, float radius, float slope, bool plain) {
    vec2 by = grid.around;
    vec3 outward = at.x * by.y + at.z * by.x, around = at.x * by.x - at.z * by.y;
    vec3 position = at.position + outward * (radius * grid.rim);
    if (grid.cap != 0.0) return cap_vertex(grid, position, mat3(at.x, at.tangent, at.z), radius);
    vec3 dv = at.velocity + (at.dx * by.y + at.dz * by.x) * radius + outward * slope;
    vec3 normal = outward;
    if (!plain) {
        normal = unit_or(cross(around, dv), unit_or(outward, AXIS_Z));
        normal = dot(normal, outward) < -1e-3 ? -normal : normal;
    }
    return Vertex(position, normal, vec2(grid.u, v), around * (TAU * max(radius, POLE)), dv);
}

Vertex plain_tube_vertex(uint row, GridVertex grid) {
    Cubic cubic = read_cubic(row);
    Section at = cubic_section(cubic, cubic_stop(cubic, grid.v), true, AXIS_Z);
    return tube_ring(grid, at, grid.v, cubic.extra, 0.0, true);
}

// The v of a ring that is placed by the path's parameter, whatever the spacing.
float snapped_v(Rail rail, Section at, float t) {
    return rail.arc_length ? at.travelled : grid_fraction(t, rail.segments);
}

// The radius at v, and its derivative.
vec2 tube_radius(uint row, vec4 head, float v) {
    vec4 radius = vec4(head.x, 0, 0, 0);
    if (head.y != 0.0) radius = knots_at(row + uint(head.z), uint(head.y), v * head.y);
    return vec2(max(radius.x, 0.0), radius.z);
}

Vertex tube_vertex(uint row, GridVertex grid) {
    vec4 head = numbers(row);
    Rail rail = read_rail(row + 1u);
    bool snaps = head.w != 0.0;
    float t = snaps ? grid_snapped(grid, rail.segments) : rail_locate(rail, grid.v);
    Section at = rail_section(rail, t);
    float v = snaps ? snapped_v(rail, at, t) : grid.v;
    vec2 radius = tube_radius(row, head, v);
    return tube_ring(grid, at, v, radius.x, radius.y, false);
}

Vertex joined_tube_vertex(uint row, vec4 head, Rail rail, Station station, GridVertex grid) {
    float v = snapped_v(rail, station.at, station.t);
    vec2 radius = tube_radius(row, head, v);
    Vertex made = tube_ring(grid, station.at, v, radius.x, radius.y, false);
    made.position = station_point(station, grid.around.yx * (radius.x * grid.rim));
    return made;
}

// How far along its tube a vertex is. A cap's texture coordinates run across it instead.
float tube_along(GridVertex grid, vec2 uv) { return grid.cap != 0.0 ? grid.v : uv.y; }

#endif
