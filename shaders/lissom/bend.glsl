// The limited bend, for users' shaders.
#ifndef LISSOM_BEND_GLSL
#define LISSOM_BEND_GLSL

#include "../geometry/deform/bend.glsl"

// Bends the part between two heights by an angle in degrees, leaning +Y towards +X.
vec3 bend(vec3 point, float angle, float bottom, float top) {
    vec4 own = vec4(min(bottom, top), abs(top - bottom), angle / 360.0, 0);
    return own.y < 1e-6 ? point : bend_span(own, point).position;
}

#endif
