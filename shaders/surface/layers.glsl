// What glTF's extensions add to a surface: other reflectance, transmission, sheen and a clear coat.
#ifndef SURFACE_LAYERS_GLSL
#define SURFACE_LAYERS_GLSL

#include "maps.glsl"
#include "shading.glsl"

layout(set = MAPS_SET, binding = MAP_SPECULAR) uniform sampler2D specular_map;
layout(set = MAPS_SET, binding = MAP_SPECULAR_COLOR) uniform sampler2D specular_color_map;
layout(set = MAPS_SET, binding = MAP_TRANSMISSION) uniform sampler2D transmission_map;
layout(set = MAPS_SET, binding = MAP_CLEARCOAT) uniform sampler2D clearcoat_map;
layout(set = MAPS_SET, binding = MAP_CLEARCOAT_ROUGHNESS) uniform sampler2D clearcoat_roughness_map;
layout(set = MAPS_SET, binding = MAP_CLEARCOAT_NORMAL) uniform sampler2D clearcoat_normal_map;
layout(set = MAPS_SET, binding = MAP_SHEEN_COLOR) uniform sampler2D sheen_color_map;
layout(set = MAPS_SET, binding = MAP_SHEEN_ROUGHNESS) uniform sampler2D sheen_roughness_map;

// What is not metal reflects: head on, and at a grazing angle. A glossiness replaces the roughness.
vec4 reflectance(inout float roughness) {
    vec4 specular = layer_row(LAYER_SPECULAR);
    if (LAYER_MAPS) {
        vec4 texel = texture(specular_color_map, map_uv(MAP_SPECULAR_COLOR));
        specular *= vec4(texel.rgb, texture(specular_map, map_uv(MAP_SPECULAR)).a);
        float glossiness = layer_row(LAYER_CLEARCOAT).w;
        if (glossiness >= 0.0) roughness = 1.0 - glossiness * texel.a;
    }
    return vec4(min(specular.rgb, 1.0), 1) * specular.a;
}

// Takes what passes through out of the diffuse colour, and gives the share of what is behind that
// shows. Blending can neither tint nor blur, so the sky stands in for the scene in the rest.
float transmit(inout Lobes lobes, Lighting at, out vec3 scattered) {
    vec4 transmission = layer_row(LAYER_TRANSMISSION);
    if (LAYER_MAPS) transmission.a *= texture(transmission_map, map_uv(MAP_TRANSMISSION)).r;
    float roughness = sqrt(sqrt(lobes.width));
    vec3 reflected = schlick(lobes, dot(lobes.normal, at.to_eye));
    vec3 passed = lobes.matt * transmission.rgb * transmission.a * (1.0 - reflected);
    lobes.matt *= 1.0 - transmission.a;
    float least = min(min(passed.r, passed.g), passed.b), most = max(max(passed.r, passed.g), passed.b);
    float clear = mix(least, most, 0.3) * (1.0 - 0.85 * smoothstep(0.1, 0.7, roughness));
    scattered = max(passed - clear, 0.0) * mirrored_light(-at.to_eye, max(roughness, 0.5));
    return clear;
}

// Estevez and Kulla's distribution, with Neubelt and Pettineo's visibility.
vec3 add_sheen(vec3 below, vec3 normal, Lighting at) {
    vec4 sheen = layer_row(LAYER_SHEEN);
    if (LAYER_MAPS) {
        sheen.rgb *= texture(sheen_color_map, map_uv(MAP_SHEEN_COLOR)).rgb;
        sheen.a *= texture(sheen_roughness_map, map_uv(MAP_SHEEN_ROUGHNESS)).a;
    }
    float facing = clamp(dot(normal, at.to_eye), 1e-3, 1.0), lit = max(dot(normal, frame.to_sun), 0.0);
    float aligned = dot(normal, halfway(at.to_eye)), power = 0.5 / max(sheen.a * sheen.a, 0.01);
    float direct = (1.0 + power) * pow(max(1.0 - aligned * aligned, 1e-6), power) / (4.0 * (lit + facing - lit * facing));
    // A fit to that lobe's integral over the sky.
    float away = 1.0 - facing;
    float albedo = mix(0.9 * away * away * away, 0.14 + 0.43 * away * sqrt(away), clamp(1.4 * sheen.a - 0.28, 0.0, 1.0));
    vec3 own = direct * frame.sunlight * (lit * at.sun) + albedo * diffuse_light(normal) * at.open;
    return below * (1.0 - albedo * max(max(sheen.r, sheen.g), sheen.b)) + sheen.rgb * own;
}

// `normal` is the surface's own, since the coat fills the bumps of what lies below.
vec3 add_clearcoat(vec3 below, vec3 normal, Lighting at) {
    vec2 coat = layer_row(LAYER_CLEARCOAT).xy;
    if (LAYER_MAPS) {
        coat.x *= texture(clearcoat_map, map_uv(MAP_CLEARCOAT)).r;
        coat.y *= texture(clearcoat_roughness_map, map_uv(MAP_CLEARCOAT_ROUGHNESS)).g;
    }
    Lobes lobes = Lobes(vec3(0), vec3(0.04), 1.0, lobe_width(coat.y, normal), normal);
    return below * (1.0 - coat.x * schlick(lobes, dot(normal, at.to_eye))) + coat.x * shade(lobes, at);
}

#endif
