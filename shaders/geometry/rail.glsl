// A path packed with its frames. Its twin, src/geometry/rail/mod.rs, gives the rows.
#ifndef GEOMETRY_RAIL_GLSL
#define GEOMETRY_RAIL_GLSL

#include "cubic.glsl"

struct Rail {
    uint body, segments, steps;
    float metres, twist;
    bool polyline, closed, fixed_frame, arc_length;
};

Rail read_rail(uint row) {
    vec4 head = numbers(row);
    bvec4 flags = notEqual(numbers(row + 1u), vec4(0));
    return Rail(row + RAIL_HEADER_ROWS, uint(head.x), uint(head.y), head.z, head.w, flags.x, flags.y, flags.z, flags.w);
}

vec4 rail_step(Rail rail, uint index) { return numbers(rail.body + CUBIC_ROWS * rail.segments + index); }

// The t and the distance at which a step, or a polyline's segment, starts.
vec2 rail_mark(Rail rail, uint index) {
    vec4 row = numbers(rail.body + (rail.polyline ? JOINT_ROWS * index : CUBIC_ROWS * rail.segments + index));
    return rail.polyline ? vec2(index, row.w) : row.xy;
}

// The last step whose t (column 0) or distance (column 1) is not past the value.
uint rail_search(Rail rail, int column, float value) {
    uint low = 0u, high = rail.steps;
    while (high > low + 1u) {
        uint middle = (low + high) >> 1;
        if (rail_mark(rail, middle)[column] <= value) low = middle;
        else high = middle;
    }
    return low;
}

// The t at the fraction w, from 0 to 1.
float rail_locate(Rail rail, float w) {
    if (!rail.arc_length || w >= 1.0) return w * float(rail.segments);
    uint index = rail_search(rail, 1, w * rail.metres);
    vec2 from = rail_mark(rail, index), to = rail_mark(rail, index + 1u);
    float part = clamp((w * rail.metres - from.y) / max(to.y - from.y, 1e-30), 0.0, 1.0);
    if (!rail.polyline) {
        // Within a step the speed is taken to change steadily.
        Cubic cubic = read_cubic(rail.body + CUBIC_ROWS * uint(from.x));
        float slow = length(cubic_velocity(cubic, from.x - floor(from.x)));
        float fast = length(cubic_velocity(cubic, to.x - floor(from.x)));
        float divisor = slow + sqrt((1.0 - part) * slow * slow + part * fast * fast);
        part = divisor > 1e-12 ? min(part * (slow + fast) / divisor, 1.0) : part;
    }
    return from.x + (to.x - from.x) * part;
}

vec3 decode_octahedral(vec2 folded) {
    float z = 1.0 - abs(folded.x) - abs(folded.y), back = max(-z, 0.0);
    return normalize(vec3(folded - mix(vec2(back), vec2(-back), lessThan(folded, vec2(0))), z));
}

// The section turned about its tangent, by a number of turns that grows at the rate.
Section rolled(Section at, float turns, float rate) {
    vec2 by = circle(turns);
    vec3 x = at.x * by.x - at.z * by.y, z = at.z * by.x + at.x * by.y;
    float spin = at.regular ? rate * TAU : 0.0;
    vec3 dx = at.dx * by.x - at.dz * by.y - z * spin, dz = at.dz * by.x + at.dx * by.y + x * spin;
    return Section(at.position, at.tangent, x, z, at.velocity, dx, dz, at.travelled, at.regular);
}

Section curved_section(Rail rail, uint segment, float t) {
    Cubic cubic = read_cubic(rail.body + CUBIC_ROWS * segment);
    Stop to = cubic_stop(cubic, t - float(segment));
    vec3 carried = AXIS_Z;
    float travelled = 0.0, per_metre = 1.0 / max(rail.metres, 1e-30);
    if (rail.steps != 0u) {
        vec4 row = rail_step(rail, rail_search(rail, 0, t));
        Stop from = cubic_stop(cubic, row.x - float(segment));
        vec3 middle = cubic_velocity(cubic, (from.t + to.t) * 0.5);
        carried = cubic_transport(cubic, decode_octahedral(row.zw), from, middle, to);
        travelled = (row.y + cubic_length(cubic, from, middle, to)) * per_metre;
    }
    Section at = cubic_section(cubic, to, rail.fixed_frame, carried);
    at.travelled = travelled;
    if (rail.twist == 0.0) return at;
    return rolled(at, rail.twist * travelled, rail.twist * length(at.velocity) * per_metre);
}

// Between two points the section's axes change linearly. At a point they stand for both sides.
Section straight_section(Rail rail, uint segment, float part) {
    uint row = rail.body + JOINT_ROWS * segment, next = row + JOINT_ROWS;
    mat3x4 from = mat3x4(numbers(row), numbers(row + 1u), numbers(row + 2u));
    mat3x4 to = mat3x4(numbers(next), numbers(next + 1u), numbers(next + 2u));
    mat3x4 here = from * (1.0 - part) + to * part;
    mat3 change = mat3(to - from);
    vec3 x = here[1].xyz, z = here[2].xyz, tangent = unit_or(cross(z, x), unit_or(change[0], AXIS_Y));
    if (part <= 0.0 || part >= 1.0) change = mat3(tangent * length(change[0]), vec3(0), vec3(0));
    float travelled = here[0].w / max(rail.metres, 1e-30);
    return Section(here[0].xyz, tangent, x, z, change[0], change[1], change[2], travelled, rail.metres > 0.0);
}

// The section at t, with derivatives by w. A closed rail ends exactly as it starts.
Section rail_section(Rail rail, float t) {
    bool ends = t >= float(rail.segments);
    t = ends && rail.closed ? 0.0 : t;
    uint segment = min(uint(t), rail.segments - 1u);
    Section at;
    if (rail.polyline) at = straight_section(rail, segment, t - float(segment));
    else at = curved_section(rail, segment, t);
    at.travelled = ends ? 1.0 : at.travelled;
    float rate = rail.arc_length ? rail.metres / max(length(at.velocity), 1e-20) : float(rail.segments);
    at.velocity = rail.arc_length && !at.regular ? at.tangent * rail.metres : at.velocity * rate;
    at.dx *= rate;
    at.dz *= rate;
    return at;
}

#endif
