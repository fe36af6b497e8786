// Ribbons. Its twin is src/geometry/shape/ribbon.rs.
#ifndef GEOMETRY_RIBBON_GLSL
#define GEOMETRY_RIBBON_GLSL

#include "joints.glsl"

Vertex ribbon_rung(GridVertex grid, Section at, float width, float metres) {
    vec3 position = at.position + at.x * ((grid.u - 0.5) * width), normal = unit_or(cross(at.x, at.tangent), AXIS_Z);
    return Vertex(position, normal, vec2(grid.u, at.travelled), at.x * max(width, POLE), at.tangent * max(metres, POLE));
}

Vertex ribbon_vertex(uint row, GridVertex grid) {
    vec4 head = numbers(row);
    Rail rail = read_rail(row + 1u);
    // A ribbon always follows its path by parameter, and saying so drops the other code.
    rail.fixed_frame = rail.arc_length = false;
    float t = head.y != 0.0 ? grid_snapped(grid, rail.segments) : rail_locate(rail, grid.v);
    return ribbon_rung(grid, rail_section(rail, t), head.x, rail.metres);
}

Vertex joined_ribbon_vertex(vec4 head, Rail rail, Station station, GridVertex grid) {
    Vertex made = ribbon_rung(grid, station.at, head.x, rail.metres);
    made.position = station_point(station, vec2((grid.u - 0.5) * head.x, 0));
    return made;
}

// How far along its ribbon a vertex is, in the path's parameter. Its texture goes by distance.
float ribbon_along(uint row, GridVertex grid) {
    uint segments = read_rail(row + 1u).segments;
    return numbers(row).y != 0.0 ? grid_fraction(grid_snapped(grid, segments), segments) : grid.v;
}

float joined_ribbon_along(uint row, GridVertex grid) {
    uint segments = read_rail(row + 1u).segments;
    Place place = joints_place(row + uint(numbers(row).z), segments, grid);
    return grid_fraction(float(place.joint) + place.part, segments);
}

#endif
