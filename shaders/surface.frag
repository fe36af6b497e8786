#version 450
// The fragment shader of any surface.

#define VARIANT_FULL
#include "surface/fragment.glsl"
