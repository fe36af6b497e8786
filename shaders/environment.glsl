// Reads a panorama that src/scene/environment.rs has prefiltered.
#ifndef ENVIRONMENT_GLSL
#define ENVIRONMENT_GLSL

#include "frame.glsl"
#include "generated/environment.glsl"

layout(set = MAPS_SET, binding = ENVIRONMENT_SLOT) uniform sampler2D environment_map;

// The middle of the panorama lies along -Z.
vec2 panorama_point(vec3 direction) {
    float around = atan(direction.x, 1e-9 - direction.z) * 0.15915494 + 0.5;
    return vec2(fract(around + frame.environment.x), acos(clamp(direction.y, -1.0, 1.0)) * 0.31830989);
}

vec3 environment_texel(vec2 at, float level) {
    vec3 root = textureLod(environment_map, at, level).rgb;
    return root * root / (1.0 - root * root);
}

vec3 sharp_panorama(vec2 point, float level) {
    float last_row = 1.0 - exp2(level + 1.0) / float(textureSize(environment_map, 0).y);
    return environment_texel(vec2(point.x, min(point.y, last_row) * (1.0 - ENVIRONMENT_TILE_HEIGHT)), level);
}

vec3 blurred_panorama(vec2 point, float blur) {
    vec2 within = mix(vec2(ENVIRONMENT_MARGIN), vec2(1.0 - ENVIRONMENT_MARGIN), point);
    return environment_texel(vec2((blur + within.x) * ENVIRONMENT_TILE_WIDTH, 1.0 + (within.y - 1.0) * ENVIRONMENT_TILE_HEIGHT), 0.0);
}

// Its light on a white, matt surface with this normal.
vec3 environment_diffuse(vec3 normal) {
    return blurred_panorama(panorama_point(normal), float(ENVIRONMENT_BLURS - 1u)) * frame.environment.y;
}

// Up to the first blurred copy, mipmaps about as coarse as the lobe will do.
vec3 environment_mirrored(vec3 direction, float roughness) {
    vec2 point = panorama_point(direction);
    float step = min(roughness, 0.999) * float(ENVIRONMENT_BLURS), blur = floor(step), part = step - blur;
    float width = float(textureSize(environment_map, 0).x);
    float level = log2(max(width * min(0.3 * roughness * roughness, 1.0 / 128.0), 1.0));
    vec3 finer = blur < 1.0 ? sharp_panorama(point, level) : blurred_panorama(point, blur - 1.0);
    return mix(finer, blurred_panorama(point, blur), blur < 1.0 ? part * part * part : part) * frame.environment.y;
}

#endif
