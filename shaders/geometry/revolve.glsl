// Revolved surfaces. Their twins are revolve.rs and primitives.rs in src/geometry/shape.
#ifndef GEOMETRY_REVOLVE_GLSL
#define GEOMETRY_REVOLVE_GLSL

#include "outline.glsl"

// Turns a point (radius, height) of a profile, whose derivative by v is the slope.
Vertex turn_profile(GridVertex grid, mat3 basis, float v, vec2 point, vec2 slope) {
    vec2 by = grid.around;
    float radius = max(point.x, 0.0);
    vec3 axis = basis[1], outward = basis[0] * by.y + basis[2] * by.x;
    vec3 position = outward * (radius * grid.rim) + axis * point.y;
    if (grid.cap != 0.0) return cap_vertex(grid, position, basis, radius);
    vec3 normal = unit_or(outward * slope.y - axis * slope.x, outward);
    vec3 du = (basis[0] * by.x - basis[2] * by.y) * (TAU * max(radius, POLE));
    return Vertex(position, normal, vec2(grid.u, v), du, outward * slope.x + axis * slope.y);
}

// A profile that was reversed to face outward keeps its texture the way round that it was listed.
Vertex turn_as_listed(GridVertex grid, vec4 head, float v, vec2 point, vec2 slope) {
    bool reversed = head.w != 0.0 && grid.cap == 0.0;
    Vertex made = turn_profile(grid, axis_basis(head.z), reversed ? 1.0 - v : v, point, slope);
    made.dv *= reversed ? -1.0 : 1.0;
    return made;
}

Vertex revolve_vertex(uint row, GridVertex grid) {
    vec4 head = numbers(row);
    uint spans = uint(head.x);
    float t = head.y != 0.0 && !grid_straddles(grid) ? grid_snapped(grid, spans) : grid.v * head.x;
    vec4 profile = knots_at(row + 1u, spans, t);
    if (grid_straddles(grid) && grid.v > 0.0 && grid.v < 1.0) {
        // A chord sags by an eighth of the second difference, and the ring stands out by half that.
        float stride = head.x / float(grid.rings);
        vec2 before = knots_at(row + 1u, spans, max(t - stride, 0.0)).xy, after = knots_at(row + 1u, spans, t + stride).xy;
        vec2 bend = before - 2.0 * profile.xy + after, across = vec2(-profile.w, profile.z);
        profile.xy -= across * (dot(across, bend) / max(16.0 * dot(across, across), 1e-30));
    }
    return turn_as_listed(grid, head, grid_fraction(t, spans), profile.xy, profile.zw);
}

Vertex stepped_revolve_vertex(uint row, GridVertex grid) {
    OutlinePoint point = outline_point(read_outline(row + 1u), grid.ring, grid.rings);
    return turn_as_listed(grid, numbers(row), point.along, point.position, point.slope);
}

// The row is the distance from the axis to a circle's centre, its radius, and its turns.
Vertex round_vertex(uint row, GridVertex grid) {
    vec4 arc = numbers(row);
    float angle = grid_straddles(grid) ? TAU * arc.z / float(grid.rings) : 0.0;
    vec2 along = circle(grid.v * arc.z) * (arc.y * (1.0 + angle * angle / 16.0));
    return turn_profile(grid, mat3(1), grid.v, vec2(arc.x + along.y, -along.x), along * (TAU * arc.z));
}

#endif
