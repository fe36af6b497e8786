// Cylindrify. Its twin is src/geometry/deform/cylindrify.rs.
#ifndef GEOMETRY_DEFORM_CYLINDRIFY_GLSL
#define GEOMETRY_DEFORM_CYLINDRIFY_GLSL

#include "moved.glsl"

Moved deform_cylindrify(uint row, vec3 point) {
    vec4 cylinder = numbers(row);
    vec3 offset = (point - cylinder.xyz) * vec3(1, 0, 1);
    float amount = numbers(row + 1u).x, reach = max(length(offset), 1e-6), pull = amount * cylinder.w / reach;
    vec3 outward = offset / reach;
    mat3 widened = mat3(1.0 + (pull - amount));
    widened[1].y = 1.0;
    return Moved(point + offset * (pull - amount), widened - outerProduct(outward * pull, outward));
}

#endif
