// Inflate. Its twin is src/geometry/deform/inflate.rs.
#ifndef GEOMETRY_DEFORM_INFLATE_GLSL
#define GEOMETRY_DEFORM_INFLATE_GLSL

#include "moved.glsl"

Moved deform_inflate(uint row, Vertex at) {
    vec4 ball = numbers(row);
    vec3 thickened = at.position + at.normal * numbers(row + 1u).x, offset = thickened - ball.xyz;
    float reach = max(length(offset), 1e-6), ratio = ball.w / reach;
    float factor = pow(1.0 + ratio * ratio * ratio, 1.0 / 3.0), flattening = factor - 1.0 / (factor * factor);
    vec3 outward = offset / reach;
    return Moved(thickened + offset * (factor - 1.0), mat3(factor) - outerProduct(outward * flattening, outward));
}

#endif
