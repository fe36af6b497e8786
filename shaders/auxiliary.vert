#version 450
// The vertex shader of a model that is posed, or that has a second set of texture coordinates.

#define VARIANT_FULL
#define VARIANT_AUXILIARY
#include "surface/vertex.glsl"
