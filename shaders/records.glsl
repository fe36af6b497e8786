// The frame's records: rows of four words that describe shapes, deformers and patterns.
#ifndef RECORDS_GLSL
#define RECORDS_GLSL

// Integers, because a driver may flush or quieten a float that holds other bits. A texel buffer,
// because the software driver reads a storage buffer one word of one lane at a time.
layout(set = 0, binding = 1) uniform usamplerBuffer records;

uvec4 words(uint row) { return texelFetch(records, int(row)); }
vec4 numbers(uint row) { return uintBitsToFloat(words(row)); }

#endif
