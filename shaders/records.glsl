// The frame's records: rows of four words that describe shapes, deformers and patterns.
#ifndef RECORDS_GLSL
#define RECORDS_GLSL

// Read as integers, because a driver may flush or quieten a float that holds other bits.
layout(set = 0, binding = 1, std430) readonly buffer Records { uvec4 records[]; };

uvec4 words(uint row) { return records[row]; }
vec4 numbers(uint row) { return uintBitsToFloat(records[row]); }

#endif
