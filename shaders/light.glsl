// The sun, the sky, and the way from light to a pixel.
#ifndef LIGHT_GLSL
#define LIGHT_GLSL

#include "frame.glsl"

// What the sky looks like in a unit direction. src/plan/uniforms.rs integrates the same curve.
vec3 sky_color(vec3 direction) {
    float up = max(direction.y, 0.0), low = (1.0 - up) * (1.0 - up);
    return mix(frame.sky_top, frame.sky_horizon, low * low);
}

// The bright air around the sun.
vec3 aureole(vec3 direction) {
    float away = 1.0 - dot(direction, frame.to_sun);
    return frame.sunlight * (0.25 * clamp(4.0 * direction.y, 0.0, 1.0) / (1.0 + away * (12.0 + 40.0 * away)));
}

// The light of the sky and the floor on a white, matt surface whose normal has this y.
vec3 ambient_light(float up) {
    return frame.ambient[0].rgb + up * (frame.ambient[1].rgb + up * frame.ambient[2].rgb);
}

// Leaves colours alone up to a knee, then eases them towards white without turning their hue.
vec3 tone_map(vec3 light) {
    const float KNEE = 0.7, ROOM = 1.0 - KNEE;
    float peak = max(max(light.r, light.g), max(light.b, KNEE));
    float eased = 1.0 - ROOM * ROOM / (peak - KNEE + ROOM);
    return mix(vec3(eased), light * (eased / peak), 1.0 / (1.0 + 0.15 * (peak - eased)));
}

// Jimenez's interleaved gradient noise, from 0 to 1.
float pixel_noise(vec2 pixel) { return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))); }

// Adds about half a step of 8-bit sRGB either way, which breaks up bands.
vec3 dither(vec3 color, vec2 pixel) {
    return color + sqrt(max(color, 0.0)) * ((pixel_noise(pixel) - 0.5) * 2.1 / 255.0);
}

#endif
