// One octave of each source, with exact derivatives. Twin: src/geometry/pattern/octave.rs.
#ifndef PATTERN_OCTAVE_GLSL
#define PATTERN_OCTAVE_GLSL

#include "../generated/pattern.glsl"

// A layer's mode is one word of counts, choices and flags.
uint mode_octaves(uint mode) { return (mode >> MODE_OCTAVES_SHIFT) & MODE_FIELD_MASK; }
uint mode_channels(uint mode) { return (mode >> MODE_CHANNELS_SHIFT) & MODE_FIELD_MASK; }
uint mode_source(uint mode) { return (mode >> MODE_SOURCE_SHIFT) & MODE_FIELD_MASK; }
uint mode_style(uint mode) { return (mode >> MODE_STYLE_SHIFT) & MODE_FIELD_MASK; }
bool mode_has(uint mode, uint flag) { return (mode & flag) != 0u; }

// Four channels with their gradients, and the second derivatives of the last one.
struct PatternField {
    vec4 value;
    mat4x3 gradient;
    vec3 pure;  // xx, yy, zz
    vec3 mixed; // yz, zx, xy
};

const PatternField NO_FIELD = PatternField(vec4(0), mat4x3(0), vec3(0), vec3(0));

// A place and a moment on an octave's grid.
struct PatternCell {
    uvec3 index;
    uvec3 next;
    vec3 within;
    uint tick;
    float phase;
};

uint hash_round(uint hash, uint word) {
    hash += word * HASH_PRIME_3;
    return ((hash << 17) | (hash >> 15)) * HASH_PRIME_4;
}

uint hash_finish(uint hash) {
    hash = (hash ^ (hash >> 15)) * HASH_PRIME_2;
    hash = (hash ^ (hash >> 13)) * HASH_PRIME_3;
    return hash ^ (hash >> 16);
}

// How a hash is split into values from 0 to 1. A channel that is not there repeats the first.
struct HashLayout {
    uvec4 shift;
    uvec4 mask;
    vec4 scale;
};

HashLayout hash_layout(uint channels) {
    uint shifts = channels == 1u ? 0x08080808u : channels == 2u ? 0x1000u
                : channels == 3u ? 0x160b00u : 0x18100800u;
    uvec4 size = uvec4(channels == 1u ? 1u << 24 : channels == 2u ? 65536u : channels == 3u ? 2048u : 256u);
    size.z >>= uint(channels == 3u);
    return HashLayout((uvec4(shifts) >> uvec4(0, 8, 16, 24)) & 255u, size - 1u, 1.0 / vec4(size));
}

vec4 hash_fields(uint hash, HashLayout fields) {
    return vec4(ivec4((uvec4(hash) >> fields.shift) & fields.mask)) * fields.scale;
}

PatternField pattern_waves(uint wave, vec3 within) {
    const float TURN = 6.28318530718;
    // Vulkan bounds the error of a sine only from -pi to pi.
    vec2 angle = (within.xy - 0.5) * TURN;
    vec2 sine = -sin(angle), slope = -cos(angle) * TURN;
    vec2 alone = vec2(wave == WAVE_U, wave == WAVE_V) + 0.5 * float(wave == WAVE_AVERAGE);
    float both = float(wave == WAVE_PRODUCT);
    vec2 gain = alone + both * sine.yx;
    return PatternField(
        vec4(gain.x * sine.x + alone.y * sine.y), outerProduct(vec3(gain * slope, 0), vec4(1)),
        vec3(-gain * sine * TURN * TURN, 0), vec3(0, 0, both * slope.x * slope.y));
}

// The weight of the far grid point, and its first two derivatives.
mat3 pattern_ease(uint smoothness, vec3 r) {
    vec3 hump = r * (1.0 - r);
    if (smoothness == SMOOTHNESS_STEP) return mat3(step(0.5, r), vec3(0), vec3(0));
    if (smoothness == SMOOTHNESS_LINEAR) return mat3(r, vec3(1), vec3(0));
    if (smoothness == SMOOTHNESS_SMOOTH) return mat3(r * r * (3.0 - 2.0 * r), 6.0 * hump, 6.0 - 12.0 * r);
    return mat3(r * r * r * (r * (6.0 * r - 15.0) + 10.0), 30.0 * hump * hump, 60.0 * hump * (1.0 - 2.0 * r));
}

// A random slope for each channel, of the length that keeps gradient noise within 0 to 1.
mat4x3 pattern_slopes(uint hash, HashLayout fields, bool solid) {
    vec4 x = hash_fields(hash_finish(hash + 1u), fields) - 0.5;
    vec4 y = hash_fields(hash_finish(hash + 2u), fields) - 0.5;
    vec4 z = (hash_fields(hash_finish(hash + 3u), fields) - 0.5) * float(solid);
    vec4 scale = inversesqrt((2.0 + float(solid)) * (x * x + y * y + z * z) + 1e-9);
    return transpose(mat3x4(x * scale, y * scale, z * scale));
}

// Value noise, gradient noise or the hash pattern: a weighted sum over grid points and time steps.
PatternField pattern_noise(uint mode, uint keyed, HashLayout fields, PatternCell cell) {
    bool solid = mode_has(mode, MODE_SOLID), animating = mode_has(mode, MODE_ANIMATING);
    bool blended = mode_source(mode) != SOURCE_HASH;
    uint twice = uint(blended && animating);
    uint terms = blended ? 4u << (uint(solid) + twice) : 1u;
    mat3 far = pattern_ease(mode_style(mode), cell.within) * float(blended);

    PatternField field = NO_FIELD;
    for (uint term = 0u; term < terms; term++) {
        uint later = term & twice;
        uvec3 corner = (uvec3(term >> twice) >> uvec3(0, 1, 2)) & 1u;
        uvec3 index = mix(cell.index, cell.next, bvec3(corner));
        uint odd = (index.x ^ index.y ^ index.z) & uint(mode_has(mode, MODE_STAGGERED));
        float phase = cell.phase + 0.5 * float(odd);
        uint hash = hash_round(hash_round(keyed, index.x), index.y);
        if (solid) hash = hash_round(hash, index.z);
        if (animating) hash = hash_round(hash, cell.tick + uint(phase) + later);
        hash = hash_finish(hash);

        float blend = smoothstep(0.0, 1.0, fract(phase));
        float share = twice == 0u ? 1.0 : later == 1u ? blend : 1.0 - blend;
        vec3 side = vec3(corner), way = 2.0 * side - 1.0;
        vec3 along = 1.0 - side + way * far[0], rise = way * far[1];
        vec3 others = share * along.yzx * along.zxy;
        float weight = others.x * along.x;
        vec3 weight_slope = others * rise;

        vec4 value = hash_fields(hash, fields);
        if (mode_source(mode) == SOURCE_GRADIENT_NOISE) {
            mat4x3 slope = pattern_slopes(hash, fields, solid);
            value = 0.5 + (cell.within - side) * slope;
            field.gradient += weight * slope;
            field.pure += 2.0 * weight_slope * slope[3];
            field.mixed += weight_slope.yzx * slope[3].zxy + weight_slope.zxy * slope[3].yzx;
        }
        field.value += weight * value;
        field.gradient += outerProduct(weight_slope, value);
        field.pure += others * way * far[2] * value.w;
        field.mixed += share * along * rise.yzx * rise.zxy * value.w;
    }
    return field;
}

#endif
