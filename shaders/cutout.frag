#version 450
// The shadow of a surface with holes in it, or of one that light passes through.

#define VARIANT_FULL
#define PASSED in
#include "surface/varyings.glsl"

layout(set = MAPS_SET, binding = MAP_COLOR) uniform sampler2D color_map;

void main() {
    float alpha = v_color.a;
    if (COLOR_MAP) alpha *= texture(color_map, v_uv.zw).a;
    // A see-through surface blocks some of each four texels, which the shadow's filter averages.
    ivec2 odd = ivec2(gl_FragCoord.xy) & 1;
    float share = (float(2 * (odd.x ^ odd.y) + odd.y) + 0.5) / 4.0;
    if (alpha < (BLEND ? share : v_finish.w)) discard;
}
