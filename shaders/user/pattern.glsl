// Runs users' patterns as one octave, and finds their derivatives by differences.
// src/glsl/program.rs lists USER_PATTERNS, and says in USER_SLOPES whether any slope is wanted.

#include "octave.glsl"

vec4 user_channels(uint row, float time, vec3 point, float width) {
    uint id = uint(numbers(row).x);
#define CALL(own, function) if (id == own) return function(row, time, point, width);
    USER_PATTERNS
#undef CALL
    return vec4(0.5);
}

PatternField pattern_user(uint shader, uint octave, uint mode, uint keyed, PatternCell cell, vec3 cells, bool curls) {
    // However far it has slid, the user's point stays within 512 cells of where it started.
    uvec3 origin = mode_has(mode, MODE_TILING) ? uvec3(0) : (words(octave + 2u).xyz + 512u) & ~1023u;
    user_octave = UserOctave(mode, keyed, cell.tick, cell.phase, origin, max(numbers(octave).xyz, 1.0));
    vec3 point = vec3(ivec3(cell.index - origin)) + cell.within;
    float time = float(int(cell.tick)) + cell.phase, width = max(max(cells.x, 1e-4), max(cells.y, cells.z));
    bool solid = mode_has(mode, MODE_SOLID);

    // The point, each way along each axis, and for a curl each way along the diagonals across them.
    const float SPACING = 1.0 / 128.0;
    PatternField field = NO_FIELD;
    vec3 diagonal = vec3(0);
    for (int tap = 1; tap < (curls ? 14 : USER_SLOPES ? 8 : 2); tap++) {
        vec3 axis = vec3(equal(ivec3((tap >> 1) - (tap < 8 ? 1 : 4)), ivec3(0, 1, 2)));
        vec3 way = (tap < 8 ? axis : 1.0 - axis) * float(1 - 2 * (tap & 1));
        if (!solid && way.z != 0.0) continue;
        vec4 value = user_channels(shader, time, point + way * SPACING, width);
        // Bounds and ramps rely on the range.
        value = clamp(mix(value, vec4(0), isnan(value)), 0.0, 1.0);
        if (tap == 1) field.value = value;
        vec3 rise = axis * (value.w - field.value.w) / (SPACING * SPACING);
        if (tap < 8) {
            field.gradient += outerProduct(way, value - field.value) / (2.0 * SPACING);
            field.pure += rise;
        } else {
            diagonal += rise;
        }
    }
    field.mixed = (diagonal - field.pure.yzx - field.pure.zxy) * 0.5 * vec3(solid, solid, 1);
    return field;
}
