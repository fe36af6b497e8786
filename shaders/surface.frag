#version 450
// The fragment shader of any surface.

#define KIT_FULL
#include "surface/fragment.glsl"
