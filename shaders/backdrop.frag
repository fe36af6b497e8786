#version 450
// The sky and the floor. They fill most of the view, so they do little.

#include "environment.glsl"
#include "light.glsl"
#include "shadow.glsl"

layout(location = 0) in vec3 v_ray;
layout(location = 1) flat in vec3 v_sunny;
layout(location = 2) flat in vec3 v_shady;

layout(location = 0) out vec4 pixel;

// How much of the pixel the lines at whole metres cover. They fade before they can shimmer.
float grid(vec2 at) {
    const float WIDTH = 0.012;
    vec2 footprint = fwidth(at), drawn = max(footprint * 1.2, WIDTH);
    vec2 cover = clamp((0.5 * drawn - abs(fract(at + 0.5) - 0.5)) / max(footprint, 1e-6) + 0.5, 0.0, 1.0);
    cover *= WIDTH / drawn * clamp(1.5 - 4.0 * footprint, 0.0, 1.0);
    return max(cover.x, cover.y);
}

vec3 floor_color() {
    vec3 eye = eye_position();
    vec2 offset = v_ray.xz * (eye.y / max(-v_ray.y, 1e-5)), at = eye.xz + offset;
    float lines = grid(at);
    vec3 color = mix(v_shady, v_sunny, sun_reaching(vec3(at.x, 0, at.y), vec3(0, 1, 0)));
    color += (0.45 * color + 0.01) * (frame.floor_grid * lines);
    float reach = 16.0 + 6.0 * eye.y;
    return mix(frame.haze.rgb, color, reach * reach / (reach * reach + dot(offset, offset)));
}

vec3 sky() {
    vec3 direction = normalize(v_ray);
    if (HAS(FEATURE_ENVIRONMENT)) return tone_map(sharp_panorama(panorama_point(direction), 0.0));
    float disc = smoothstep(0.99975, 0.9999, dot(direction, frame.to_sun));
    return sky_color(direction) + aureole(direction) + 2.0 * disc * frame.sunlight;
}

void main() {
    pixel = target_color(vec4(dither(TECHNIQUE == TECHNIQUE_FLOOR ? floor_color() : sky(), gl_FragCoord.xy), 1));
}
