// Cubify. Its twin is src/geometry/deform/cubify.rs.
#ifndef GEOMETRY_DEFORM_CUBIFY_GLSL
#define GEOMETRY_DEFORM_CUBIFY_GLSL

#include "moved.glsl"

Moved deform_cubify(uint row, vec3 point) {
    vec4 center = numbers(row), box = numbers(row + 1u);
    vec3 offset = point - center.xyz, scaled = offset * box.xyz, sizes = abs(scaled);
    // Dividing by the greatest keeps the powers from overflowing.
    float greatest = max(max(sizes.x, sizes.y), max(sizes.z, 1e-6));
    vec3 parts = max(sizes / greatest, 1e-9), powers = pow(parts, vec3(box.w - 1.0));
    float sum = max(dot(powers, parts), 1.0), root = pow(sum, 1.0 / box.w);
    float norm = greatest * root, amount = center.w, pull = amount / norm;
    vec3 gradient = powers * sign(scaled) * box.xyz * (root / sum);
    mat3 jacobian = mat3(1.0 - amount + pull) - outerProduct(offset * pull, gradient / norm);
    return Moved(point + offset * (pull - amount), jacobian);
}

#endif
