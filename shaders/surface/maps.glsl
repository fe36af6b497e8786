// A material's images and further rows, as a fragment shader reads them.
#ifndef SURFACE_MAPS_GLSL
#define SURFACE_MAPS_GLSL

#include "../parameter_rows.glsl"
#include "varyings.glsl"

layout(set = MAPS_SET, binding = MAP_COLOR) uniform sampler2D color_map;

vec4 layer_row(uint which) { return numbers(v_rows.x + words(v_rows.x + MATERIAL_PARTS).y + which); }

// Where one of its images is read.
vec2 map_uv(uint map) {
    vec2 first = vec2(v_uv.x, v_glow.w > 0.0 ? 1.0 - v_uv.y : v_uv.y);
    if (!UV_TRANSFORMS) return first;
    uint row = v_rows.x + words(v_rows.x + MATERIAL_PARTS).z + 2u * map;
    vec4 matrix = numbers(row), rest = numbers(row + 1u);
    return mat2(matrix.xy, matrix.zw) * (rest.z > 0.0 ? v_uv.zw : first) + rest.xy;
}

vec4 color_texel() {
    vec4 texel = texture(color_map, map_uv(MAP_COLOR));
    if (PREMULTIPLIED) texel.rgb = min(texel.rgb / max(texel.a, 1e-3), 1.0);
    return texel;
}

// How much of a pixel a cut-out covers, given what its threshold says. Far away, holes and solid
// parts blend into one alpha, which a threshold would turn into all or nothing.
float mean_coverage(float by_threshold, float texel_alpha) {
    if (!MEAN_COVERAGE) return by_threshold;
    vec2 texels = fwidth(map_uv(MAP_COLOR)) * vec2(textureSize(color_map, 0));
    float mean = v_color.a < v_finish.w ? 0.0 : texel_alpha;
    return mix(by_threshold, mean, smoothstep(1.0, 2.5, max(texels.x, texels.y)));
}

#endif
