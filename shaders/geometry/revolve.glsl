// Revolved surfaces. Their twins are revolve.rs and primitives.rs in src/geometry/shape.
#ifndef GEOMETRY_REVOLVE_GLSL
#define GEOMETRY_REVOLVE_GLSL

#include "knots.glsl"
#include "slot.glsl"

// Turns a point (radius, height) of a profile, whose derivative by v is the slope.
Vertex turn_profile(Slot slot, mat3 basis, float v, vec2 point, vec2 slope) {
    vec2 by = slot.around;
    float radius = max(point.x, 0.0);
    vec3 axis = basis[1], outward = basis[0] * by.y + basis[2] * by.x;
    vec3 position = outward * (radius * slot.rim) + axis * point.y;
    if (slot.cap != 0.0) return cap_vertex(slot, position, basis, radius);
    vec3 normal = unit_or(outward * slope.y - axis * slope.x, outward);
    vec3 du = (basis[0] * by.x - basis[2] * by.y) * (TAU * max(radius, POLE));
    return Vertex(position, normal, vec2(slot.u, v), du, outward * slope.x + axis * slope.y);
}

Vertex revolve_vertex(uint row, Slot slot) {
    vec4 head = numbers(row);
    uint spans = uint(head.x);
    float t = head.y != 0.0 ? slot_snapped(slot, spans) : slot.v * head.x;
    vec4 profile = knots_at(row + 1u, spans, t);
    return turn_profile(slot, axis_basis(head.z), slot_fraction(t, spans), profile.xy, profile.zw);
}

// The row is the distance from the axis to a circle's centre, its radius, and its turns.
Vertex round_vertex(uint row, Slot slot) {
    vec4 arc = numbers(row);
    vec2 along = circle(slot.v * arc.z) * arc.y;
    return turn_profile(slot, mat3(1), slot.v, vec2(arc.x + along.y, -along.x), along * (TAU * arc.z));
}

#endif
