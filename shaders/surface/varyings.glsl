// What a surface's vertex shader hands to its fragment shader, which defines PASSED as `in`.
//
// A pipeline writes and reads only what its constants call for, but some drivers carry every
// varying that is declared. So the shaders are compiled as several variants, and a smaller one turns
// the varyings that it lacks into unused globals. `ShaderVariant` in src/plan/pipeline.rs chooses.
#ifndef SURFACE_VARYINGS_GLSL
#define SURFACE_VARYINGS_GLSL

#include "../frame.glsl"

#ifdef VARIANT_BARE
#define IN_PLAIN(condition) false
#define PLAIN(place)
layout(location = 0) flat PASSED vec4 v_color;
#else
#define IN_PLAIN(condition) (condition)
#define PLAIN(place) place PASSED
layout(location = 0) PASSED vec4 v_color;
#endif

#ifdef VARIANT_FULL
#define IN_FULL(condition) (condition)
#define FULL(place) place PASSED
#else
#define IN_FULL(condition) false
#define FULL(place)
#endif

layout(location = 1) PASSED vec3 v_normal;
layout(location = 2) PASSED vec4 v_across; // Of a strip: the normal at its outline, and the way there.
PLAIN(layout(location = 3)) vec3 v_world;
PLAIN(layout(location = 4) flat) vec4 v_finish; // Metallic, roughness, occlusion, cut-out.
PLAIN(layout(location = 5) flat) vec4 v_emission; // And the normal map's strength.
PLAIN(layout(location = 6) flat) vec4 v_glow; // And 1 where v runs up the images, else -1.
FULL(layout(location = 7)) vec4 v_uv; // The first set, and the second.
FULL(layout(location = 8)) vec3 v_du;
FULL(layout(location = 9)) vec3 v_dv;
FULL(layout(location = 10)) vec4 v_rest; // And how far along its form it is.
FULL(layout(location = 11)) vec3 v_slope; // Of the bump, along its pattern's axes.
// The material's row; the bump's, doubled, plus 1 if it is solid; the form's colours' row; the scale.
FULL(layout(location = 12) flat) uvec4 v_rows;

const bool GLOW = IN_PLAIN(HAS(FEATURE_GLOW));
const bool VERTEX_COLORS = IN_PLAIN(HAS(FEATURE_VERTEX_COLORS));
const bool FORM_COLORS = IN_FULL(HAS(FEATURE_FORM_COLORS));
const bool COLOR_MAP = IN_FULL(HAS(FEATURE_COLOR_MAP));
const bool NORMAL_MAP = IN_FULL(HAS(FEATURE_NORMAL_MAP));
const bool OTHER_MAPS = IN_FULL(HAS(FEATURE_OTHER_MAPS));
const bool PIXEL_PAINT = IN_FULL(HAS(FEATURE_PIXEL_PAINT));
const bool VERTEX_PAINT = IN_FULL(HAS(FEATURE_VERTEX_PAINT));
const bool PIXEL_BUMP = IN_FULL(HAS(FEATURE_PIXEL_BUMP));
const bool VERTEX_BUMP = IN_FULL(HAS(FEATURE_VERTEX_BUMP));
const bool CHEQUER = IN_FULL(HAS(FEATURE_CHEQUER));
const bool CUTOUT = IN_FULL(HAS(FEATURE_CUTOUT));
const bool COVERAGE = IN_FULL(HAS(FEATURE_COVERAGE));
const bool SPECULAR = IN_FULL(HAS(FEATURE_SPECULAR));
const bool TRANSMISSION = IN_FULL(HAS(FEATURE_TRANSMISSION));
const bool CLEARCOAT = IN_FULL(HAS(FEATURE_CLEARCOAT));
const bool SHEEN = IN_FULL(HAS(FEATURE_SHEEN));
const bool LAYER_MAPS = IN_FULL(HAS(FEATURE_LAYER_MAPS));
const bool UV_TRANSFORMS = IN_FULL(HAS(FEATURE_UV_TRANSFORMS));
const bool PREMULTIPLIED = IN_FULL(HAS(FEATURE_PREMULTIPLIED));
const bool MEAN_COVERAGE = IN_FULL(HAS(FEATURE_MEAN_COVERAGE));
const bool ENVIRONMENT = IN_FULL(HAS(FEATURE_ENVIRONMENT));
const bool SOLID_PART = IN_PLAIN(HAS(FEATURE_SOLID_PART));
const bool BLEND = HAS(FEATURE_BLEND);
const bool TWO_SIDED = HAS(FEATURE_TWO_SIDED);
const bool STRIP = HAS(FEATURE_STRIP);

#ifdef WEBGL
const bool PROBING = false;
#else
const bool PROBING = IN_FULL(TECHNIQUE == TECHNIQUE_PROBE);
#endif
const bool LIT = IN_PLAIN(TECHNIQUE == TECHNIQUE_PHYSICAL);
const bool VEILED = IN_PLAIN(TECHNIQUE == TECHNIQUE_GHOST || TECHNIQUE == TECHNIQUE_FAINT);
const bool ANY_MAP = COLOR_MAP || NORMAL_MAP || OTHER_MAPS || LAYER_MAPS;
const bool ANY_LAYER = SPECULAR || TRANSMISSION || CLEARCOAT || SHEEN;
const bool COAT_NORMAL_MAP = CLEARCOAT && LAYER_MAPS;
const bool ANY_BUMP = PIXEL_BUMP || VERTEX_BUMP;
const bool ANY_PATTERN = PIXEL_PAINT || VERTEX_PAINT || ANY_BUMP;
const bool USES_WORLD = LIT || VEILED || ANY_BUMP || PROBING;
const bool USES_NORMAL = USES_WORLD || TECHNIQUE == TECHNIQUE_SIMPLE;
const bool USES_UV = ANY_MAP || PIXEL_PAINT || ANY_BUMP || CHEQUER || PROBING;
const bool USES_TANGENTS = NORMAL_MAP || COAT_NORMAL_MAP || ANY_BUMP || PROBING;
const bool USES_REST = PIXEL_PAINT || FORM_COLORS || ANY_BUMP || PROBING;
const bool USES_MATERIAL = GLOW || ANY_MAP || CUTOUT;

#endif
