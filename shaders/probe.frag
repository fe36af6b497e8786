#version 450
// Writes out what surface.vert passed on, one field to a pixel. Twin: src/render/probe.rs.

#define VARIANT_FULL
#define PASSED in
#include "surface/varyings.glsl"
#include "geometry/colors.glsl"

layout(location = 0) out vec4 pixel;

void main() {
    vec4 color = FORM_COLORS ? v_color * vec4(colors_at(v_rows.z, v_rest.w), 1) : v_color;
    vec4 fields[PROBE_FIELDS] = {
        vec4(v_world, v_uv.x), vec4(v_normal, v_uv.y), vec4(v_du, 0), vec4(v_dv, 0),
        vec4(v_rest.xyz, 0), color, vec4(VERTEX_BUMP ? v_slope : vec3(0), 0),
    };
    pixel = fields[int(gl_FragCoord.y) % int(PROBE_FIELDS)];
}
