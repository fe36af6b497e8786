// Patterns on surfaces, with a bump's slope kept apart so that vertices can pass it on.
#ifndef BUMP_GLSL
#define BUMP_GLSL

#include "../pattern/surface.glsl"

// How many metres a bump rises for each unit along its pattern's axes.
vec3 bump_slope(uint row, vec3 point, vec3 footprint) {
    return numbers(row).xyz * sample_slope(pattern_sample(row + 1u, point, footprint));
}

#endif
