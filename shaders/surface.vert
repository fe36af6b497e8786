#version 450
// The vertex shader of any surface.

#define KIT_FULL
#include "surface/vertex.glsl"
