#version 450
// The shadow of a surface with holes in it, or of one that light passes through.

#define VARIANT_FULL
#define PASSED in
#include "surface/maps.glsl"

void main() {
    float texel = COLOR_MAP ? color_texel().a : 1.0, alpha = v_color.a * texel;
    if (TRANSMISSION) alpha *= 1.0 - 0.7 * layer_row(LAYER_TRANSMISSION).a;
    // A see-through surface blocks some of each four texels, which the shadow's filter averages.
    ivec2 odd = ivec2(gl_FragCoord.xy) & 1;
    float share = (float(2 * (odd.x ^ odd.y) + odd.y) + 0.5) / 4.0;
    if ((BLEND ? alpha : mean_coverage(step(v_finish.w, alpha), texel)) < share) discard;
}
