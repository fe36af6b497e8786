// Summing octaves and curling them. Twin: src/geometry/pattern/sample.rs; rows.rs lays out the rows.
#ifndef PATTERN_GLSL
#define PATTERN_GLSL

#include "../parameter_rows.glsl"
#include "octave.glsl"

// A pattern at one point. The fourth channel is always the height.
struct Sample {
    vec4 value;
    mat4x3 gradient;
};

float sample_height(Sample at) { return at.value.w; }
vec3 sample_slope(Sample at) { return at.gradient[3]; }

// Where a pattern is sampled on a surface. It maps the derivatives of both alike.
vec3 pattern_point(uint row, vec2 uv, vec3 rest_position) {
    return mode_has(words(row).y, MODE_SOLID) ? rest_position : vec3(uv, 0);
}

PatternCell pattern_locate(uint row, vec3 frequency, vec3 point, bool tiling) {
    vec4 fractions = numbers(row + 1u);
    uvec4 wholes = words(row + 2u);
    vec3 place = clamp(frequency * (tiling ? fract(point) : point) + fractions.xyz, -1e9, 1e9);
    vec3 corner = floor(place);
    uvec3 index = uvec3(ivec3(corner)) + wholes.xyz;
    uvec3 next = index + 1u;
    if (tiling) {
        uvec3 period = max(uvec3(frequency), 1u);
        index %= period;
        next = mix(index + 1u, uvec3(0), equal(index + 1u, period));
    }
    return PatternCell(index, next, place - corner, wholes.w, fractions.w);
}

#ifdef USER_SHADERS
PatternField pattern_user(uint shader, uint octave, uint mode, uint keyed, PatternCell cell, vec3 cells, bool curls);
#endif

// `shader` is the first row of the layer's own shader, if it has one.
PatternField pattern_layer(uint row, uint shader, uint mode, uint seed, uint key, vec3 point, vec3 footprint) {
    bool waves = mode_source(mode) == SOURCE_SINE_WAVES;
    HashLayout fields = hash_layout(mode_channels(mode));
    PatternField sum = NO_FIELD;
    for (uint octave = 0u; octave < mode_octaves(mode); octave++, row += ROWS_PER_OCTAVE) {
        vec4 first = numbers(row);
        vec3 frequency = first.xyz, cells = frequency * footprint;
        float shown = first.w * (1.0 - smoothstep(0.25, 0.5, max(cells.x, max(cells.y, cells.z))));
#ifndef USER_SHADERS
        if (mode_has(mode, MODE_USER)) shown = 0.0;
#endif
        sum.value += (first.w - shown) * (waves ? 0.0 : 0.5);
        if (shown <= 0.0) continue;

        PatternCell cell = pattern_locate(row, frequency, point, mode_has(mode, MODE_TILING));
        PatternField field;
        uint keyed = hash_round(seed + HASH_PRIME_5, key + octave);
        if (waves) field = pattern_waves(mode_style(mode), cell.within);
#ifdef USER_SHADERS
        else if (mode_has(mode, MODE_USER)) field = pattern_user(shader, row, mode, keyed, cell, cells, key != 0u);
#endif
        else field = pattern_noise(mode, keyed, fields, cell);
        sum.value += shown * field.value;
        sum.gradient += matrixCompMult(outerProduct(shown * frequency, vec4(1)), field.gradient);
        sum.pure += shown * frequency * frequency * field.pure;
        sum.mixed += shown * frequency.yzx * frequency.zxy * field.mixed;
    }
    return sum;
}

// `footprint` is the width of a pixel along each of the pattern's axes, or 0 for full detail.
Sample pattern_sample(uint row, vec3 point, vec3 footprint) {
    uvec4 header = words(row);
    vec3 axis = mode_has(header.y, MODE_SOLID) ? vec3(inversesqrt(3.0)) : vec3(0, 0, 1);
    vec3 swirl = uintBitsToFloat(header.w) * axis;

    // The curl and then the main layer go through one loop, so that the noise is inlined once.
    PatternField field;
    mat3 curvature = mat3(0);
    for (uint layer = uint(header.z != 0u);; layer--) {
        uint first = row + 1u + layer * ROWS_PER_OCTAVE * mode_octaves(header.y);
        uint mode = layer == 0u ? header.y : header.z;
        uint shader = row + 1u + ROWS_PER_OCTAVE * (mode_octaves(header.y) + mode_octaves(header.z));
        if (layer == 1u && mode_has(header.y, MODE_USER)) shader += uint(numbers(shader).y);
        field = pattern_layer(first, shader, mode, header.x, CURL_KEY * layer, point, footprint);
        if (layer == 0u) break;
        point += cross(field.gradient[3], swirl);
        vec3 pure = field.pure, mixed = field.mixed;
        curvature = mat3(pure.x, mixed.zy, mixed.z, pure.y, mixed.x, mixed.yx, pure.z);
    }

    Sample result = Sample(field.value, field.gradient);
    for (int i = 0; i < 4; i++) result.gradient[i] += curvature * cross(swirl, field.gradient[i]);
    if (mode_channels(header.y) == 2u) {
        result.value.z = 0.0;
        result.gradient[2] = vec3(0);
    }
    return result;
}

Sample pattern_sample(uint row, vec3 point, float footprint) {
    return pattern_sample(row, point, vec3(footprint));
}

#endif
