// Noise for users' shaders. In a pattern it follows the seed, the octave, the smoothness, tiling,
// sliding and animating. In a deformer it is solid and still.
#ifndef LISSOM_PATTERN_GLSL
#define LISSOM_PATTERN_GLSL

#include "../user/octave.glsl"

// Random values at whole coordinates, blended. From 0 to 1.
float value_noise(vec3 point) { return user_noise(SOURCE_VALUE_NOISE, 1u, ~0u, point).w; }

// Random slopes at whole coordinates, blended. From 0 to 1.
float gradient_noise(vec3 point) { return user_noise(SOURCE_GRADIENT_NOISE, 1u, ~0u, point).w; }

// Four random numbers from 0 to 1, the same throughout a cell and at every time.
vec4 cell_random(vec3 point) { return user_noise(SOURCE_HASH, 4u, ~MODE_ANIMATING, point); }

#endif
