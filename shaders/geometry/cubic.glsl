// One cubic Bezier segment. Its twin is src/geometry/rail/cubic.rs.
#ifndef GEOMETRY_CUBIC_GLSL
#define GEOMETRY_CUBIC_GLSL

#include "vector.glsl"

// Where a path is, which way its cross-section lies, and how fast both change.
struct Section {
    vec3 position, tangent, x, z;
    vec3 velocity, dx, dz;
    float travelled; // The fraction of the path's length that lies behind it.
    bool regular; // False where the path stops or a fixed frame has no direction.
};

// Its derivatives are in units of its size, so that no threshold depends on scale.
struct Cubic {
    mat4x3 points;
    mat3 legs; // The control points of its velocity.
    float size, extra;
};

struct Stop {
    float t;
    vec3 velocity, tangent;
};

Cubic read_cubic(uint row) {
    vec4 a = numbers(row), b = numbers(row + 1u), c = numbers(row + 2u), d = numbers(row + 3u);
    mat3 legs = mat3(b.xyz - a.xyz, c.xyz - b.xyz, d.xyz - c.xyz) * b.w;
    return Cubic(mat4x3(a.xyz, b.xyz, c.xyz, d.xyz), legs, a.w, c.w);
}

vec3 cubic_position(Cubic cubic, float t) {
    float m = 1.0 - t;
    return cubic.points * vec4(m * m * m, 3.0 * m * m * t, 3.0 * m * t * t, t * t * t);
}

vec3 cubic_velocity(Cubic cubic, float t) {
    float m = 1.0 - t;
    return cubic.legs * vec3(m * m, 2.0 * m * t, t * t);
}

vec3 cubic_acceleration(Cubic cubic, float t) {
    return ((cubic.legs[1] - cubic.legs[0]) * (1.0 - t) + (cubic.legs[2] - cubic.legs[1]) * t) * 2.0;
}

vec3 cubic_jerk(Cubic cubic) {
    return ((cubic.legs[2] - cubic.legs[1]) - (cubic.legs[1] - cubic.legs[0])) * 2.0;
}

// Where the cubic stands still, its tangent is the direction in which it sets off.
Stop cubic_stop(Cubic cubic, float t) {
    vec3 velocity = cubic_velocity(cubic, t), heading = velocity;
    if (dot(heading, heading) <= 1e-12) {
        heading = cubic_acceleration(cubic, t) * (t > 0.999 ? -1.0 : 1.0);
        heading = dot(heading, heading) > 1e-12 ? heading : cubic_jerk(cubic);
    }
    return Stop(t, velocity, unit_or(heading, AXIS_Y));
}

// The length between two stops by Simpson's rule, given the velocity halfway.
float cubic_length(Cubic cubic, Stop from, vec3 middle, Stop to) {
    float speeds = length(from.velocity) + 4.0 * length(middle) + length(to.velocity);
    return speeds * (to.t - from.t) * (cubic.size / 6.0);
}

vec3 mirror(vec3 v, vec3 normal) {
    float square = dot(normal, normal);
    return square > 1e-12 ? v - normal * (2.0 * dot(v, normal) / square) : v;
}

// Parallel transport of a section's z axis between two near stops, which does not twist it.
vec3 cubic_transport(Cubic cubic, vec3 z, Stop from, vec3 middle, Stop to) {
    vec3 carried;
    if (dot(from.tangent, to.tangent) < 0.0) {
        vec3 axis = unit_or(cross(cubic_acceleration(cubic, from.t), cubic_jerk(cubic)), z);
        carried = axis * dot(z, axis) + cross(axis, to.tangent) * dot(z, cross(axis, from.tangent));
    } else {
        vec3 chord = from.velocity + middle * 4.0 + to.velocity;
        carried = mirror(mirror(z, chord), to.tangent - mirror(from.tangent, chord));
    }
    return perpendicular(to.tangent, carried);
}

// The section at a stop, with derivatives by t. A fixed frame ignores the carried z axis.
Section cubic_section(Cubic cubic, Stop stop, bool fixed_frame, vec3 carried) {
    vec3 tangent = stop.tangent, x = cross(tangent, carried);
    float speed = length(stop.velocity), lean = 0.0;
    bool regular = speed > 1e-6;
    if (fixed_frame) {
        float sine = length(tangent.xy), inverse = 1.0 / max(sine, 1e-4);
        // Along Z, the tangent is so nearly across X that this is already a unit vector.
        x = sine >= 1e-4 ? vec3(tangent.y, -tangent.x, 0) * inverse : AXIS_X - tangent * tangent.x;
        lean = tangent.z * inverse;
        regular = regular && sine >= 1e-4;
    }
    vec3 z = cross(x, tangent);
    vec3 turn = cubic_acceleration(cubic, stop.t) * (regular ? 1.0 / speed : 0.0);
    float spin = dot(turn, x) * lean;
    vec3 dx = z * spin - tangent * dot(turn, x), dz = -x * spin - tangent * dot(turn, z);
    vec3 position = cubic_position(cubic, stop.t), velocity = stop.velocity * cubic.size;
    return Section(position, tangent, x, z, velocity, dx, dz, 0.0, regular);
}

#endif
