// Reading the sun's shadow map.
#ifndef SHADOW_GLSL
#define SHADOW_GLSL

#include "frame.glsl"

layout(set = FRAME_SET, binding = BINDING_SHADOW_MAP) uniform sampler2DShadow shadow_map;

float shadow_tap(vec2 texel, float depth) {
    return textureLod(shadow_map, vec3(texel / frame.shadow_size, depth), 0.0);
}

// How much of the sun reaches a point. `normal` is that of the triangles, on their sunny side.
float sun_reaching(vec3 world, vec3 normal) {
    if (!SHADOWS || frame.shadow_texel == 0.0) return 1.0;
    // The filter's far taps would land on the surface itself, the more so the steeper it is.
    float lit = dot(normal, frame.to_sun), steep = sqrt(max(1.0 - lit * lit, 0.0));
    world += normal * (steep * frame.shadow_texel * (SOFT_SHADOWS ? 2.4 : 1.5));
    vec3 at = (frame.shadow_from_world * vec4(world, 1)).xyz;
    float inside = clamp((1.0 - max(abs(at.x), abs(at.y))) * 12.0, 0.0, 1.0);
    if (inside == 0.0) return 1.0;
    float depth = clamp(at.z + frame.shadow_bias, 0.0, 1.0);

    // A tent over 5 or 3 texels each way. One bilinear tap, placed between a pair, weighs both.
    vec2 place = (at.xy * 0.5 + 0.5) * frame.shadow_size + 0.5, corner = floor(place), f = place - corner;
    corner -= 0.5;
    float sum = 0.0;
    if (SOFT_SHADOWS) {
        vec2 weight[3] = {4.0 - 3.0 * f, vec2(7), 1.0 + 3.0 * f};
        vec2 offset[3] = {(3.0 - 2.0 * f) / weight[0] - 2.0, (3.0 + f) / 7.0, f / weight[2] + 2.0};
        [[unroll]] for (int i = 0; i < 9; i++) {
            sum += weight[i % 3].x * weight[i / 3].y * shadow_tap(corner + vec2(offset[i % 3].x, offset[i / 3].y), depth);
        }
        sum /= 144.0;
    } else {
        vec2 weight[2] = {3.0 - 2.0 * f, 1.0 + 2.0 * f};
        vec2 offset[2] = {(2.0 - f) / weight[0] - 1.0, f / weight[1] + 1.0};
        [[unroll]] for (int i = 0; i < 4; i++) {
            sum += weight[i % 2].x * weight[i / 2].y * shadow_tap(corner + vec2(offset[i % 2].x, offset[i / 2].y), depth);
        }
        sum /= 16.0;
    }
    return mix(1.0, sum, inside);
}

#endif
