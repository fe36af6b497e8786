// What surface.vert hands to a fragment shader, which defines PASSED as `in`.
// A pipeline writes and reads only those that its constants call for.
#ifndef VARYINGS_GLSL
#define VARYINGS_GLSL

#include "frame.glsl"

layout(location = 0) PASSED vec4 v_color;
layout(location = 1) PASSED vec3 v_normal;
layout(location = 2) PASSED vec3 v_world;
layout(location = 3) PASSED vec4 v_uv; // The surface's own, and the images'.
layout(location = 4) PASSED vec3 v_du;
layout(location = 5) PASSED vec3 v_dv;
layout(location = 6) PASSED vec3 v_rest;
layout(location = 7) PASSED vec3 v_slope; // Of the bump, along its pattern's axes.
layout(location = 8) flat PASSED vec4 v_finish; // Metallic, roughness, occlusion, cut-out.
layout(location = 9) flat PASSED vec4 v_emission; // And the normal map's strength.
layout(location = 10) flat PASSED vec4 v_glow; // And 1 where v runs up the images, else -1.
layout(location = 11) flat PASSED uvec4 v_patterns; // Paint row, bump row, bump is solid, scale.

const bool PROBING = LOOK == PROBE;
const bool ANY_MAP = COLOR_MAP || NORMAL_MAP || OTHER_MAPS;
const bool ANY_BUMP = PIXEL_BUMP || VERTEX_BUMP;
const bool ANY_PATTERN = PIXEL_PAINT || VERTEX_PAINT || ANY_BUMP;
const bool USES_WORLD = LOOK == PHYSICAL || LOOK == GHOST || LOOK == FAINT || ANY_BUMP || PROBING;
const bool USES_NORMAL = USES_WORLD || LOOK == SIMPLE;
const bool USES_UV = ANY_MAP || PIXEL_PAINT || ANY_BUMP || CHEQUER || PROBING;
const bool USES_TANGENTS = NORMAL_MAP || ANY_BUMP || PROBING;
const bool USES_REST = PIXEL_PAINT || ANY_BUMP || PROBING;
const bool USES_MATERIAL = GLOW || ANY_MAP || CUTOUT;

// The probe gives each vertex this many pixels, one under another, in rows of this many vertices.
const int PROBE_FIELDS = 7, PROBE_WIDTH = 1024;

#endif
