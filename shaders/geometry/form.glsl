// A shape with its stack. Its twin is Form in src/geometry/form/mod.rs.
#ifndef GEOMETRY_FORM_GLSL
#define GEOMETRY_FORM_GLSL

#include "../generated/pipeline.glsl"
#include "deform/stack.glsl"
#include "revolve.glsl"
#include "ribbon.glsl"
#include "sweep.glsl"
#include "tube.glsl"

// The shapes that may have joints share one call to find a ring, as each call is a copy in SPIR-V.
Vertex joined_vertex(uint row, GridVertex grid) {
    vec4 head = numbers(row);
    Rail rail = read_rail(row + 1u);
    float joints = FORM_SHAPE == SHAPE_JOINED_TUBE ? head.w : head.z;
    if (FORM_SHAPE == SHAPE_SWEEP) joints = sweep_starts(row, head).z;
    bool snaps = FORM_SHAPE != SHAPE_SWEEP || head.w != 0.0;
    Station station = rail_station(rail, joints != 0.0 ? row + uint(joints) : 0u, snaps, grid);
    if (FORM_SHAPE == SHAPE_JOINED_TUBE) return joined_tube_vertex(row, head, rail, station, grid);
    if (FORM_SHAPE == SHAPE_JOINED_RIBBON) return joined_ribbon_vertex(head, rail, station, grid);
    return sweep_vertex(row, head, rail, station, grid);
}

// The vertex of the undeformed surface for one of its template or mesh.
Vertex form_rest(uint row, Vertex given) {
    uint shape = row + 1u;
#ifndef VARIANT_AUXILIARY // That draws only models.
    if (FORM_SHAPE == SHAPE_PLAIN_TUBE) return plain_tube_vertex(shape, read_grid_vertex(given));
    if (FORM_SHAPE == SHAPE_TUBE) return tube_vertex(shape, read_grid_vertex(given));
    if (FORM_SHAPE == SHAPE_RIBBON) return ribbon_vertex(shape, read_grid_vertex(given));
    if (FORM_SHAPE == SHAPE_REVOLVE) return revolve_vertex(shape, read_grid_vertex(given));
    if (FORM_SHAPE == SHAPE_ROUND) return round_vertex(shape, read_grid_vertex(given));
    if (FORM_SHAPE == SHAPE_STEPPED_REVOLVE) return stepped_revolve_vertex(shape, read_grid_vertex(given));
    if (FORM_SHAPE == SHAPE_JOINED_TUBE || FORM_SHAPE == SHAPE_JOINED_RIBBON || FORM_SHAPE == SHAPE_SWEEP) {
        return joined_vertex(shape, read_grid_vertex(given));
    }
#endif
    vec3 scale = numbers(shape).xyz, position = given.position * scale + numbers(shape + 1u).xyz;
    return Vertex(position, given.normal, given.uv, given.du * scale, given.dv * scale);
}

// How far along its path a vertex is, from 0 to 1, given the texture coordinates it got.
float form_along(uint row, Vertex given, vec2 uv) {
    GridVertex grid = read_grid_vertex(given);
    if (FORM_SHAPE == SHAPE_JOINED_RIBBON) return joined_ribbon_along(row + 1u, grid);
    return FORM_SHAPE == SHAPE_RIBBON ? ribbon_along(row + 1u, grid) : tube_along(grid, uv);
}

// The first row of its colours.
uint form_colors(uint row) { return row + uint(numbers(row).z); }

// The deformed vertex, and the same one before the stack.
Vertex form_apply(uint row, Vertex given, out Vertex rest) {
    rest = form_rest(row, given);
    if (FORM_STACK == 0u) return rest;
    uvec2 steps = row + uvec2(numbers(row).xy);
    return stack_apply(steps.x, steps.y, rest);
}

Vertex form_apply(uint row, Vertex given, out vec3 rest_position) {
    Vertex rest;
    Vertex deformed = form_apply(row, given, rest);
    rest_position = rest.position;
    return deformed;
}

#endif
