#version 450
// The vertex shader of a surface with no image or pattern.

#define VARIANT_PLAIN
#include "surface/vertex.glsl"
