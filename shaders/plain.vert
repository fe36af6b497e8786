#version 450
// The vertex shader of a surface with no image or pattern.

#define KIT_PLAIN
#include "surface/vertex.glsl"
