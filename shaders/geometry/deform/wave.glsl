// The wave. Its twin is src/geometry/deform/wave.rs.
#ifndef GEOMETRY_DEFORM_WAVE_GLSL
#define GEOMETRY_DEFORM_WAVE_GLSL

#include "moved.glsl"

Moved deform_wave(uint row, vec3 point) {
    vec4 frequency = numbers(row);
    vec3 crest = numbers(row + 1u).xyz;
    vec2 phase = circle(dot(frequency.xyz, point) + frequency.w);
    return Moved(point + crest * phase.y, mat3(1) + outerProduct(crest, frequency.xyz * (TAU * phase.x)));
}

#endif
