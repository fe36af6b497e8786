#version 450
// The vertex shader of an undeformed surface of one colour, with simple shading or none.

#define VARIANT_BARE
#include "surface/vertex.glsl"
