// Cubic Bezier curves, for users' shaders.
#ifndef LISSOM_CURVE_GLSL
#define LISSOM_CURVE_GLSL

#include "../geometry/cubic.glsl"

Cubic cubic_of(vec3 a, vec3 b, vec3 c, vec3 d) {
    float size = distance(a, b) + distance(b, c) + distance(c, d);
    return Cubic(mat4x3(a, b, c, d), mat3(b - a, c - b, d - c) * (size < 1e-6 ? 0.0 : 3.0 / size), size, 0.0);
}

vec3 bezier_point(float t, vec3 a, vec3 b, vec3 c, vec3 d) { return cubic_position(cubic_of(a, b, c, d), t); }

// Of unit length, even where the curve stands still.
vec3 bezier_tangent(float t, vec3 a, vec3 b, vec3 c, vec3 d) { return cubic_stop(cubic_of(a, b, c, d), t).tangent; }

// Lays y from 0 to 1 along the curve without twisting, and runs straight on beyond its ends.
vec3 bezier_bend(vec3 point, vec3 a, vec3 b, vec3 c, vec3 d) {
    const int STEPS = 16;
    Cubic cubic = cubic_of(a, b, c, d);
    Stop first = cubic_stop(cubic, 0.0), last = first;
    vec3 first_z = perpendicular(first.tangent, mirror(AXIS_Z, AXIS_Y + first.tangent)), z = first_z;
    // What is below the start needs the whole length too.
    float t = clamp(point.y, 0.0, 1.0), end = point.y < 0.0 ? 1.0 : t, metres = 0.0;
    for (int index = 1; index <= STEPS; index++) {
        Stop next = cubic_stop(cubic, end * float(index) / float(STEPS));
        vec3 middle = cubic_velocity(cubic, 0.5 * (last.t + next.t));
        metres += cubic_length(cubic, last, middle, next);
        z = cubic_transport(cubic, z, last, middle, next);
        last = next;
    }
    vec3 tangent = point.y < 0.0 ? first.tangent : last.tangent;
    z = point.y < 0.0 ? first_z : z;
    return cubic_position(cubic, t) + cross(tangent, z) * point.x + z * point.z + tangent * ((point.y - t) * metres);
}

// The names that shaders copied from an older `bezier_bend` use.
vec3 across(vec3 direction, vec3 hint) { return perpendicular(direction, hint); }
vec3 cubic_carry(Cubic cubic, vec3 z, Stop from, vec3 middle, Stop to) {
    return cubic_transport(cubic, z, from, middle, to);
}

#endif
