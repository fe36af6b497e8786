// Spherify. Its twin is src/geometry/deform/spherify.rs.
#ifndef GEOMETRY_DEFORM_SPHERIFY_GLSL
#define GEOMETRY_DEFORM_SPHERIFY_GLSL

#include "moved.glsl"

Moved deform_spherify(uint row, vec3 point) {
    vec4 sphere = numbers(row);
    vec3 offset = point - sphere.xyz;
    float amount = numbers(row + 1u).x, reach = max(length(offset), 1e-6), pull = amount * sphere.w / reach;
    vec3 outward = offset / reach;
    mat3 jacobian = mat3(1.0 - amount + pull) - outerProduct(outward * pull, outward);
    return Moved(point + offset * (pull - amount), jacobian);
}

#endif
