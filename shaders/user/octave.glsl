// The octave that a user's pattern is being called for, which lissom/pattern.glsl follows.
#ifndef USER_OCTAVE_GLSL
#define USER_OCTAVE_GLSL

#include "../pattern/octave.glsl"

struct UserOctave {
    uint mode, keyed, tick;
    float phase;
    uvec3 origin; // The cell that is at zero for the user.
    vec3 period;
};

// Outside a pattern it is solid, smoother and still, with seed 0.
UserOctave user_octave = UserOctave(
    MODE_SOLID | SMOOTHNESS_SMOOTHER << MODE_STYLE_SHIFT, hash_round(HASH_PRIME_5, 0u), 0u, 0.0, uvec3(0), vec3(1));

vec4 user_noise(uint source, uint channels, uint kept, vec3 point) {
    uint mode = user_octave.mode & kept & ~(MODE_FIELD_MASK << MODE_SOURCE_SHIFT) | source << MODE_SOURCE_SHIFT;
    if (!mode_has(mode, MODE_SOLID)) point.z = 0.0;
    vec3 corner = floor(clamp(point, -1e9, 1e9));
    uvec3 index = uvec3(ivec3(corner)) + user_octave.origin, next = index + 1u;
    if (mode_has(mode, MODE_TILING)) {
        index = uvec3(mod(corner + 0.5, user_octave.period));
        next = uvec3(mod(corner + 1.5, user_octave.period));
    }
    PatternCell cell = PatternCell(index, next, point - corner, user_octave.tick, user_octave.phase);
    return pattern_noise(mode, user_octave.keyed, hash_layout(channels), cell).value;
}

#endif
