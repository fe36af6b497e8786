#version 450
// The vertex shader of any surface.

#define VARIANT_FULL
#include "surface/vertex.glsl"
