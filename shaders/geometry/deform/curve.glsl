// Lays a shape along a path. Its twin is src/geometry/deform/curve.rs.
#ifndef GEOMETRY_DEFORM_CURVE_GLSL
#define GEOMETRY_DEFORM_CURVE_GLSL

#include "../rail.glsl"
#include "moved.glsl"

Moved deform_curve(uint row, vec3 point) {
    vec4 range = numbers(row);
    Rail rail = read_rail(row + 1u);
    mat3 basis = axis_basis(range.z);
    vec3 local = point * basis;
    // Rounding must not decide whether the shape's own ends are on the path or beyond it.
    float w = (local.y - range.x) / range.y, end = w > 0.5 ? 1.0 : 0.0;
    w = abs(w - end) <= 1e-6 ? end : w;
    float on_path = rail.closed ? w - floor(w) : clamp(w, 0.0, 1.0), beyond = rail.closed ? 0.0 : w - on_path;
    Section at = rail_section(rail, rail_locate(rail, on_path));
    vec3 flow = at.tangent * (beyond != 0.0 && rail.metres > 0.0 ? rail.metres / range.y : sign(range.y));
    if (beyond == 0.0 && at.regular) flow = (at.velocity + at.dx * local.x + at.dz * local.z) / range.y;
    vec3 position = at.position + at.x * local.x + at.z * local.z + at.tangent * (beyond * rail.metres);
    return Moved(basis * position, basis * mat3(at.x, flow, at.z) * transpose(basis));
}

#endif
