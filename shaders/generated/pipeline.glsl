// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_PIPELINE_GLSL
#define GENERATED_PIPELINE_GLSL

layout(constant_id = 0) const uint FORM_SHAPE = 0;
layout(constant_id = 1) const uint FORM_STACK = 0;
layout(constant_id = 2) const uint TECHNIQUE = 0;
layout(constant_id = 3) const uint FEATURES = 0;

const uint TECHNIQUE_PHYSICAL = 0u;
const uint TECHNIQUE_SIMPLE = 1u;
const uint TECHNIQUE_UNLIT = 2u;
const uint TECHNIQUE_GHOST = 3u;
const uint TECHNIQUE_FAINT = 4u;
const uint TECHNIQUE_WIRE = 5u;
const uint TECHNIQUE_SHADOW = 6u;
const uint TECHNIQUE_PROBE = 7u;
const uint TECHNIQUE_SKY = 8u;
const uint TECHNIQUE_FLOOR = 9u;
const uint TECHNIQUE_LINE = 10u;
const uint TECHNIQUE_FAINT_LINE = 11u;
const uint TECHNIQUE_TEXT = 12u;

const uint FEATURE_SHADOWS = 1u;
const uint FEATURE_SOFT_SHADOWS = 2u;
const uint FEATURE_GLOW = 4u;
const uint FEATURE_VERTEX_COLORS = 8u;
const uint FEATURE_COLOR_MAP = 16u;
const uint FEATURE_NORMAL_MAP = 32u;
const uint FEATURE_OTHER_MAPS = 64u;
const uint FEATURE_PIXEL_PAINT = 128u;
const uint FEATURE_VERTEX_PAINT = 256u;
const uint FEATURE_PIXEL_BUMP = 512u;
const uint FEATURE_VERTEX_BUMP = 1024u;
const uint FEATURE_CHEQUER = 2048u;
const uint FEATURE_CUTOUT = 4096u;
const uint FEATURE_COVERAGE = 8192u;
const uint FEATURE_BLEND = 16384u;
const uint FEATURE_TWO_SIDED = 32768u;
const uint FEATURE_FORM_COLORS = 0x10000u;
const uint FEATURE_STRIP = 0x20000u;
const uint FEATURE_SPECULAR = 0x40000u;
const uint FEATURE_TRANSMISSION = 0x80000u;
const uint FEATURE_CLEARCOAT = 0x100000u;
const uint FEATURE_SHEEN = 0x200000u;
const uint FEATURE_LAYER_MAPS = 0x400000u;
const uint FEATURE_UV_TRANSFORMS = 0x800000u;
const uint FEATURE_SECOND_UV = 0x1000000u;
const uint FEATURE_PREMULTIPLIED = 0x2000000u;
const uint FEATURE_MEAN_COVERAGE = 0x4000000u;
const uint FEATURE_SOLID_PART = 0x8000000u;
const uint FEATURE_ENVIRONMENT = 0x10000000u;
const uint FEATURE_POSED = 0x20000000u;
const uint FEATURE_MORPHED = 0x40000000u;

const uint MATERIAL_FINISH = 0u;
const uint MATERIAL_EMISSION = 1u;
const uint MATERIAL_GLOW = 2u;
const uint MATERIAL_PARTS = 3u;
const uint MATERIAL_PAINT = 4u;
const uint LAYER_SPECULAR = 0u;
const uint LAYER_TRANSMISSION = 1u;
const uint LAYER_CLEARCOAT = 2u;
const uint LAYER_SHEEN = 3u;

const uint PLACEMENT_WORLD_FROM_OBJECT = 0u;
const uint PLACEMENT_COLOR = 3u;

const uint PLACEMENT_ROWS = 4u;

const uint PROBE_FIELDS = 7u;
const uint PROBE_WIDTH = 1024u;

#endif
