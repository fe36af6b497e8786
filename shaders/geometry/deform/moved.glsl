// What a deformer returns.
#ifndef GEOMETRY_DEFORM_MOVED_GLSL
#define GEOMETRY_DEFORM_MOVED_GLSL

#include "../vector.glsl"

// Where a point goes, and the derivative of that by the point.
struct Moved {
    vec3 position;
    mat3 jacobian;
};

#endif
