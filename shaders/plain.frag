#version 450
// The fragment shader of a surface with no image or pattern.

#define VARIANT_PLAIN
#include "surface/fragment.glsl"
