#version 450
// Works in sRGB's own values, as panels are designed to be blended.

#include "generated/overlay.glsl"

layout(set = 0, binding = 0) uniform sampler2D picture;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;

layout(location = 0) out vec4 result;

vec3 encode(vec3 light) {
    vec3 curved = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
    return mix(12.92 * light, curved, greaterThan(light, vec3(0.0031308)));
}

vec3 decode(vec3 value) {
    vec3 curved = pow((value + 0.055) / 1.055, vec3(2.4));
    return mix(value / 12.92, curved, greaterThan(value, vec3(0.04045)));
}

void main() {
    vec4 texel = texture(picture, uv);
    if (overlay.texture_is_srgb != 0u) {
        texel = vec4(encode(texel.rgb), 1.0);
    }
    result = color * texel;
    if (overlay.target_is_srgb != 0u) {
        result.rgb = decode(result.rgb);
    }
}
