// The hash behind every pattern, for users' shaders. Its twin is `pattern::hash`.
#ifndef LISSOM_HASH_GLSL
#define LISSOM_HASH_GLSL

#include "../pattern/octave.glsl"

uint hash(uint seed, int word) { return hash_finish(hash_round(seed + HASH_PRIME_5, uint(word))); }

uint hash(uint seed, ivec2 pair) {
    return hash_finish(hash_round(hash_round(seed + HASH_PRIME_5, uint(pair.x)), uint(pair.y)));
}

uint hash(uint seed, ivec3 triple) {
    uvec3 word = uvec3(triple);
    return hash_finish(hash_round(hash_round(hash_round(seed + HASH_PRIME_5, word.x), word.y), word.z));
}

// A hash as a number from 0 to 1.
float hash_fraction(uint bits) { return float(bits >> 8) / 16777216.0; }

#endif
