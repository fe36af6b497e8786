// Generated from Rust by `cargo run --example spirv --features glsl`. Do not edit.
#ifndef GENERATED_PATTERN_GLSL
#define GENERATED_PATTERN_GLSL

const uint SOURCE_VALUE_NOISE = 0u;
const uint SOURCE_COLOR_NOISE = 1u;
const uint SOURCE_GRADIENT_NOISE = 2u;
const uint SOURCE_SINE_WAVES = 3u;
const uint SOURCE_HASH = 4u;

const uint SMOOTHNESS_STEP = 0u;
const uint SMOOTHNESS_LINEAR = 1u;
const uint SMOOTHNESS_SMOOTH = 2u;
const uint SMOOTHNESS_SMOOTHER = 3u;

const uint WAVE_U = 0u;
const uint WAVE_V = 1u;
const uint WAVE_AVERAGE = 2u;
const uint WAVE_PRODUCT = 3u;

const uint ROWS_PER_OCTAVE = 3u;
const uint CURL_KEY = 256u;
const uint MODE_FIELD_MASK = 15u;
const uint MODE_OCTAVES_SHIFT = 0u;
const uint MODE_CHANNELS_SHIFT = 4u;
const uint MODE_SOURCE_SHIFT = 8u;
const uint MODE_STYLE_SHIFT = 12u;
const uint MODE_SOLID = 0x10000u;
const uint MODE_TILING = 0x20000u;
const uint MODE_ANIMATING = 0x40000u;
const uint MODE_STAGGERED = 0x80000u;
const uint MODE_USER = 0x100000u;

const uint HASH_PRIME_2 = 0x85ebca77u;
const uint HASH_PRIME_3 = 0xc2b2ae3du;
const uint HASH_PRIME_4 = 0x27d4eb2fu;
const uint HASH_PRIME_5 = 0x165667b1u;

#endif
