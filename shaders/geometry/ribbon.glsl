// Ribbons. Its twin is src/geometry/shape/ribbon.rs.
#ifndef GEOMETRY_RIBBON_GLSL
#define GEOMETRY_RIBBON_GLSL

#include "rail.glsl"
#include "grid_vertex.glsl"

Vertex ribbon_vertex(uint row, GridVertex grid) {
    vec4 head = numbers(row);
    Rail rail = read_rail(row + 1u);
    // A ribbon always follows its path by parameter, and saying so drops the other code.
    rail.fixed_frame = rail.arc_length = false;
    float t = head.y != 0.0 ? grid_snapped(grid, rail.segments) : rail_locate(rail, grid.v);
    Section at = rail_section(rail, t);
    vec3 position = at.position + at.x * ((grid.u - 0.5) * head.x);
    vec3 du = at.x * max(head.x, POLE), dv = at.tangent * max(rail.metres, POLE);
    return Vertex(position, perpendicular(at.tangent, at.z), vec2(grid.u, at.travelled), du, dv);
}

// How far along its ribbon a vertex is, in the path's parameter. Its texture goes by distance.
float ribbon_along(uint row, GridVertex grid) {
    uint segments = read_rail(row + 1u).segments;
    return numbers(row).y != 0.0 ? grid_fraction(grid_snapped(grid, segments), segments) : grid.v;
}

#endif
