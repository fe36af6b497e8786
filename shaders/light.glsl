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

// The sky and the floor as a surface of this roughness mirrors them.
vec3 mirrored_light(vec3 direction, float roughness) {
    float blur = 0.02 + roughness * roughness;
    vec3 above = (sky_color(direction) + aureole(direction)) * frame.sky_strength;
    vec3 sharp = mix(frame.ground, above, smoothstep(-blur - 0.1, blur, direction.y));
    return mix(sharp, ambient_light(direction.y), smoothstep(0.1, 0.9, roughness));
}

// A metallic-roughness surface. `width` is the fourth power of the roughness, widened to hide aliasing.
vec3 shade(vec3 color, float metallic, float width, vec3 normal, vec3 to_eye, float sun, float open) {
    float facing = max(dot(normal, to_eye), 1e-3), lit = max(dot(normal, frame.to_sun), 0.0);
    float alpha = sqrt(width), roughness = sqrt(alpha);
    vec3 head_on = mix(vec3(0.04), color, metallic), matt = color * (1.0 - metallic);

    // GGX, height-correlated Smith visibility and Schlick's Fresnel; the sunlight includes the pi.
    vec3 between = to_eye + frame.to_sun;
    between *= inversesqrt(dot(between, between) + 1e-12);
    float aligned = max(dot(normal, between), 0.0), spread = aligned * aligned * (width - 1.0) + 1.0;
    float visible = 0.5 / mix(2.0 * lit * facing, lit + facing, alpha);
    float grazing = 1.0 - clamp(dot(to_eye, between), 0.0, 1.0), squared = grazing * grazing;
    vec3 fresnel = mix(head_on, vec3(1), squared * squared * grazing);
    vec3 direct = matt * (1.0 - fresnel) + fresnel * (visible * width / max(spread * spread, 1e-12));

    // Karis's fit to the split-sum table, from "Physically Based Shading on Mobile".
    vec4 fit = roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    vec2 split = vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * facing)) * fit.x + fit.y) + fit.zw;
    // What one bounce among the facets loses comes back from the later ones.
    vec3 glossy = max(head_on * split.x + split.y, 0.0) * (1.0 + head_on * (1.0 / (split.x + split.y) - 1.0));
    vec3 around = matt * (1.0 - glossy) * ambient_light(normal.y)
                + glossy * mirrored_light(reflect(-to_eye, normal), roughness);
    return direct * frame.sunlight * (lit * sun) + around * open;
}

// Leaves colours alone up to a knee, then eases them towards white without turning their hue.
vec3 tone_map(vec3 light) {
    const float KNEE = 0.7, ROOM = 1.0 - KNEE;
    float peak = max(max(light.r, light.g), max(light.b, KNEE));
    float eased = 1.0 - ROOM * ROOM / (peak - KNEE + ROOM);
    return mix(vec3(eased), light * (eased / peak), 1.0 / (1.0 + 0.15 * (peak - eased)));
}

// Adds about half a step of 8-bit sRGB either way, which breaks up bands.
vec3 dither(vec3 color, vec2 pixel) {
    float noise = fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))) - 0.5;
    return color + sqrt(max(color, 0.0)) * (noise * 2.1 / 255.0);
}

#endif
