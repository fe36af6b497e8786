// A thin tube as a strip that faces the viewer. See src/geometry/tessellation/strip.rs.
#ifndef GEOMETRY_STRIP_GLSL
#define GEOMETRY_STRIP_GLSL

#include "../generated/pipeline.glsl"
#include "tube.glsl"

// The viewer is in the tube's space, with w = 0 for a direction. The normal is the one that faces
// the viewer. `across` gives the normal at the outline, and how far towards it the vertex lies.
Vertex strip_vertex(uint row, GridVertex grid, vec4 viewer, out vec4 across) {
    uint cubic_row = row;
    float t = grid.v, v = grid.v, segments = 1.0;
    vec4 radius = vec4(0);
    if (FORM_SHAPE == SHAPE_TUBE) {
        vec4 head = numbers(row);
        segments = numbers(row + 1u).x;
        t = grid_snapped(grid, uint(segments));
        v = grid_fraction(t, uint(segments));
        float segment = min(floor(t), segments - 1.0);
        t -= segment;
        cubic_row += 1u + RAIL_HEADER_ROWS + CUBIC_ROWS * uint(segment);
        radius.x = head.x;
        if (head.y != 0.0) radius = knots_at(row + uint(head.z), uint(head.y), v * head.y);
    }
    Cubic cubic = read_cubic(cubic_row);
    if (FORM_SHAPE != SHAPE_TUBE) radius.x = cubic.extra;
    Stop stop = cubic_stop(cubic, t);
    // Chords straddle the curve, with a third of their sag inside it. Only the ends lie on it.
    float stride = grid.ring == 0u || grid.ring == grid.rings ? 0.0 : min(segments / float(grid.rings), 1.0);
    vec3 center = cubic_position(cubic, t) - cubic_acceleration(cubic, t) * (cubic.size * stride * stride / 12.0);
    vec3 view = viewer.xyz - center * viewer.w;

    // Seen end on, any side will do.
    vec3 side = cross(stop.tangent, view);
    bool end_on = dot(side, side) <= 1e-9 * dot(view, view);
    side = normalize(end_on ? cross(stop.tangent, abs(stop.tangent.x) < 0.7 ? AXIS_X : AXIS_Y) : side);
    vec3 facing = cross(side, stop.tangent), normal = facing;
    if (FORM_SHAPE == SHAPE_TUBE) {
        normal = unit_or(facing * (length(stop.velocity) * cubic.size * segments) - stop.tangent * radius.z, facing);
    }
    across = grid.cap == 0.0 ? vec4(side, grid.around.y) : vec4(0);
    vec3 position = center + (side * grid.around.y + facing * grid.around.x) * max(radius.x, 0.0);
    return Vertex(position, grid.cap == 0.0 ? normal : stop.tangent * grid.cap, vec2(0, v), side, stop.tangent);
}

#endif
