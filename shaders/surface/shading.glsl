// How a surface reflects the sun and its surroundings.
#ifndef SURFACE_SHADING_GLSL
#define SURFACE_SHADING_GLSL

#include "../environment.glsl"
#include "../light.glsl"
#include "varyings.glsl"

// A diffuse lobe under a glossy one.
struct Lobes {
    vec3 matt;
    vec3 head_on; // The reflectance,
    float grazing; // and the same along the surface.
    float width;
    vec3 normal;
};

struct Lighting {
    vec3 to_eye;
    float sun; // How much of it arrives,
    float open; // and how much of the sky.
};

vec3 diffuse_light(vec3 normal) { return ENVIRONMENT ? environment_diffuse(normal) : ambient_light(normal.y); }

// The surroundings as a surface of this roughness mirrors them.
vec3 mirrored_light(vec3 direction, float roughness) {
    if (ENVIRONMENT) return environment_mirrored(direction, roughness);
    float blur = 0.02 + roughness * roughness;
    vec3 above = (sky_color(direction) + aureole(direction)) * frame.sky_strength;
    vec3 sharp = mix(frame.ground, above, smoothstep(-blur - 0.1, blur, direction.y));
    return mix(sharp, ambient_light(direction.y), smoothstep(0.1, 0.9, roughness));
}

// The fourth power of the roughness, widened by how much the normal turns within the pixel, or a
// highlight would sparkle.
float lobe_width(float roughness, vec3 normal) {
    vec3 across = dFdx(normal), down = dFdy(normal);
    float alpha = max(roughness * roughness, 0.006);
    return min(alpha * alpha + min(0.4 * (dot(across, across) + dot(down, down)), 0.18), 1.0);
}

vec3 halfway(vec3 to_eye) {
    vec3 between = to_eye + frame.to_sun;
    return between * inversesqrt(dot(between, between) + 1e-12);
}

vec3 schlick(Lobes lobes, float cosine) {
    float away = 1.0 - clamp(cosine, 0.0, 1.0), squared = away * away;
    return mix(lobes.head_on, vec3(lobes.grazing), squared * squared * away);
}

vec3 shade(Lobes lobes, Lighting at) {
    vec3 normal = lobes.normal, between = halfway(at.to_eye);
    float facing = max(dot(normal, at.to_eye), 1e-3), lit = max(dot(normal, frame.to_sun), 0.0);
    float alpha = sqrt(lobes.width), roughness = sqrt(alpha);

    // GGX, height-correlated Smith visibility and Schlick's Fresnel; the sunlight includes the pi.
    float aligned = max(dot(normal, between), 0.0), spread = aligned * aligned * (lobes.width - 1.0) + 1.0;
    float visible = 0.5 / mix(2.0 * lit * facing, lit + facing, alpha);
    vec3 fresnel = schlick(lobes, dot(at.to_eye, between));
    vec3 direct = lobes.matt * (1.0 - fresnel) + fresnel * (visible * lobes.width / max(spread * spread, 1e-12));

    // Karis's fit to the split-sum table, from "Physically Based Shading on Mobile".
    vec4 fit = roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    vec2 split = vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * facing)) * fit.x + fit.y) + fit.zw;
    // What one bounce among the facets loses comes back from the later ones.
    vec3 glossy = max(lobes.head_on * split.x + lobes.grazing * split.y, 0.0)
                * (1.0 + lobes.head_on * (1.0 / (split.x + split.y) - 1.0));
    vec3 around = lobes.matt * (1.0 - glossy) * diffuse_light(normal)
                + glossy * mirrored_light(reflect(-at.to_eye, normal), roughness);
    return direct * frame.sunlight * (lit * at.sun) + around * at.open;
}

#endif
