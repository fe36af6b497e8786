// The magnet. Its twin is src/geometry/deform/magnet.rs.
#ifndef GEOMETRY_DEFORM_MAGNET_GLSL
#define GEOMETRY_DEFORM_MAGNET_GLSL

#include "moved.glsl"

Moved deform_magnet(uint row, vec3 point) {
    vec4 center = numbers(row);
    vec3 offset = point - center.xyz, scaled = offset * center.w;
    float strength = numbers(row + 1u).x, near = max(1.0 - dot(scaled, scaled), 0.0);
    float pull = strength * near * near;
    mat3 jacobian = mat3(1.0 - pull) + outerProduct(scaled * (4.0 * strength * near), scaled);
    return Moved(point - offset * pull, jacobian);
}

#endif
