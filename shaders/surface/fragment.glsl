// The colour of a surface, by each technique.

#define PASSED in
#include "varyings.glsl"
#include "../geometry/colors.glsl"
#include "../shadow.glsl"
#include "bump.glsl"
#include "layers.glsl"

layout(set = MAPS_SET, binding = MAP_NORMAL) uniform sampler2D normal_map;
layout(set = MAPS_SET, binding = MAP_METALLIC_ROUGHNESS) uniform sampler2D finish_map;
layout(set = MAPS_SET, binding = MAP_OCCLUSION) uniform sampler2D occlusion_map;
layout(set = MAPS_SET, binding = MAP_EMISSION) uniform sampler2D emission_map;

layout(location = 0) out vec4 pixel;

vec3 unit(vec3 vector) { return vector * inversesqrt(max(dot(vector, vector), 1e-30)); }
vec3 footprint(vec3 point) { return max(abs(dFdx(point)), abs(dFdy(point))); }

// Eight squares each way, averaged over the pixel. Red grows with u and green with v.
vec3 chequer(vec2 uv) {
    vec2 at = uv * 4.0, width = max(fwidth(at), 1e-5);
    vec2 wave = 2.0 * (abs(fract(at - 0.5 * width) - 0.5) - abs(fract(at + 0.5 * width) - 0.5)) / (2.0 * width);
    vec2 within = all(equal(clamp(uv, -0.01, 1.01), uv)) ? uv : fract(uv);
    return vec3(0.06 + 0.85 * within * within, 0.3) * (0.68 + 0.32 * wave.x * wave.y);
}

vec4 base_color(vec4 texel) {
    vec4 color = max(v_color, 0.0) * texel;
    if (FORM_COLORS) color.rgb *= colors_at(v_rows.z, v_rest.w);
    if (CHEQUER) color.rgb *= chequer(v_uv.xy);
    if (PIXEL_PAINT) {
        vec3 point = surface_point(v_rows.x + MATERIAL_PAINT, v_uv.xy, v_rest.xyz);
        color.rgb *= paint_color(v_rows.x + MATERIAL_PAINT, point, footprint(point));
    }
    return color;
}

// The mean normal of the round tube over as much of the pixel as its strip covers, and its length.
// That is less than 1 where the tube turns within the pixel, and so catches less of the sun.
vec3 strip_normal(out float mean_length) {
    float reach = 0.5 * length(vec2(dFdx(v_across.w), dFdy(v_across.w)));
    vec2 ends = clamp(v_across.w + vec2(-reach, reach), -1.0, 1.0);
    float sine = 0.5 * (ends.x + ends.y), square = 1.0 - (ends.y - sine) * (ends.y - sine) / 3.0;
    mean_length = sqrt(square);
    return v_normal * sqrt(max(square - sine * sine, 0.0)) + v_across.xyz * sine;
}

vec3 mapped(vec3 normal, vec3 stored, float strength) {
    vec3 tangent = unit(v_du - dot(v_du, normal) * normal), bitangent = cross(normal, tangent);
    bitangent *= dot(bitangent, v_dv) < 0.0 ? -v_glow.w : v_glow.w;
    // 128 is exactly flat, which a byte cannot be if the middle is 127.5.
    vec3 texel = max((stored * 255.0 - 128.0) / 127.0, -1.0);
    vec3 tilted = strength * (texel.x * tangent + texel.y * bitangent) + texel.z * normal;
    return dot(tilted, tilted) < 1e-12 ? normal : normalize(tilted);
}

vec3 bumped(vec3 normal) {
    bool solid = (v_rows.y & 1u) != 0u;
    vec3 point = solid ? v_rest.xyz : vec3(v_uv.xy, 0);
    vec3 slope = PIXEL_BUMP ? bump_slope(v_rows.y >> 1, point, footprint(point)) : v_slope;
    // Two steps along the surface, and the rise over each. Only the screen knows them for a solid.
    vec3 a = solid ? dFdx(v_world) : v_du, b = solid ? dFdy(v_world) : v_dv;
    vec2 rise = solid ? vec2(dot(slope, dFdx(v_rest.xyz)), dot(slope, dFdy(v_rest.xyz))) : slope.xy;
    vec2 scale = inversesqrt(max(vec2(dot(a, a), dot(b, b)), 1e-30));
    return bump_normal(normal, a * scale.x, b * scale.y, rise * scale * uintBitsToFloat(v_rows.w));
}

// The light that leaves it, and the share of what is behind that glass lets through.
vec4 physical(vec3 color, vec3 normal, vec3 plain_normal, float side, float sun) {
    vec2 finish = v_finish.xy;
    vec3 emission = v_emission.rgb;
    float open = 1.0;
    if (OTHER_MAPS) {
        finish *= texture(finish_map, map_uv(MAP_METALLIC_ROUGHNESS)).bg;
        open = mix(1.0, texture(occlusion_map, map_uv(MAP_OCCLUSION)).r, v_finish.z);
        emission *= texture(emission_map, map_uv(MAP_EMISSION)).rgb;
    }
    float roughness = finish.y;
    vec4 reflected = vec4(0.04, 0.04, 0.04, 1);
    if (SPECULAR) reflected = reflectance(roughness);
    Lobes lobes = Lobes(color * (1.0 - finish.x), mix(reflected.rgb, color, finish.x),
                        SPECULAR ? mix(reflected.a, 1.0, finish.x) : 1.0, lobe_width(roughness, normal), normal);

    // Bumps cannot catch a sun that is behind the surface.
    sun *= smoothstep(0.0, 0.12, dot(plain_normal, frame.to_sun));
    // The sun sees other triangles, and these may lie under them by a part of a pixel.
    vec3 to_eye = eye_position() - v_world;
    sun *= sun_reaching(v_world + plain_normal * (frame.shadow_slack * length(to_eye)), plain_normal);
    Lighting at = Lighting(unit(to_eye), sun, open);

    vec3 light = vec3(0);
    float clear = 0.0;
    if (TRANSMISSION) clear = transmit(lobes, at, light);
    light += shade(lobes, at) + emission;
    if (SHEEN) light = add_sheen(light, normal, at);
    if (COAT_NORMAL_MAP) {
        vec3 stored = texture(clearcoat_normal_map, map_uv(MAP_CLEARCOAT_NORMAL)).xyz;
        plain_normal = side * mapped(side * plain_normal, stored, layer_row(LAYER_CLEARCOAT).z);
    }
    if (CLEARCOAT) light = add_clearcoat(light, plain_normal, at);
    return vec4(dither(tone_map(light), gl_FragCoord.xy), clear);
}

void main() {
    vec4 texel = COLOR_MAP ? color_texel() : vec4(1), color = base_color(texel);
    vec3 normal = vec3(0), plain_normal = vec3(0);
    float sun = 1.0, side = TWO_SIDED && !gl_FrontFacing ? -1.0 : 1.0;
    if (USES_NORMAL) {
        normal = plain_normal = unit(STRIP ? strip_normal(sun) : v_normal);
        if (NORMAL_MAP) normal = mapped(normal, texture(normal_map, map_uv(MAP_NORMAL)).xyz, v_emission.w);
        if (ANY_BUMP) normal = bumped(normal);
        normal *= side;
        plain_normal *= side;
    }

    vec4 lit = LIT ? physical(color.rgb, normal, plain_normal, side, sun) : vec4(color.rgb, 0);
    color.rgb = lit.rgb;
    if (TECHNIQUE == TECHNIQUE_SIMPLE) color.rgb *= 0.2 + 0.8 * sun * max(dot(normal, frame.to_sun), 0.0);
    if (VEILED) {
        float rim = 1.0 - abs(dot(normal, unit(eye_position() - v_world)));
        color.a *= TECHNIQUE == TECHNIQUE_GHOST ? 0.45 + 1.1 * rim * rim : 0.3 + 0.3 * rim;
    }
    if (GLOW) color.rgb += v_glow.rgb;

    if (COVERAGE) {
        color.a = mean_coverage(clamp((color.a - v_finish.w) / max(fwidth(color.a), 1e-4) + 0.5, 0.0, 1.0), texel.a);
        // Four samples have too few steps for a thin fence, and drivers round to them differently.
        if (MEAN_COVERAGE) color.a = 0.25 * floor(4.0 * color.a + 0.99 * pixel_noise(gl_FragCoord.xy) + 0.005);
    } else if (CUTOUT) {
        if (mean_coverage(step(v_finish.w, color.a), texel.a) <= pixel_noise(gl_FragCoord.xy)) discard;
    }
    // Glass is blended even when its material says that alpha does not count.
    float alpha = min(TRANSMISSION && (CUTOUT || !PREMULTIPLIED) ? v_color.a : color.a, 1.0);
    float opacity = TRANSMISSION ? alpha * (1.0 - lit.a) : alpha;
    if (SOLID_PART && opacity < 0.99) discard;
    pixel = target_color(BLEND ? vec4(min(color.rgb, 1.0) * alpha, opacity) : vec4(color.rgb, 1));
    if (COVERAGE) pixel.a = alpha;
}
