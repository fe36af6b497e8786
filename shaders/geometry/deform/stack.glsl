// Walks a stack of deformers. Its twin is src/geometry/deform/stack.rs.
#ifndef GEOMETRY_DEFORM_STACK_GLSL
#define GEOMETRY_DEFORM_STACK_GLSL

#include "../../generated/deformers.glsl"
#include "curve.glsl"
#include "displace.glsl"
#include "inflate.glsl"
#include "mask.glsl"

// A browser drops a branch before the driver sees it only if its whole condition is constant.
#define DEFORMER(number, call) if ((FORM_STACK & (1u << number)) != 0u) { if (kind == number) return call; }

#ifdef USER_SHADERS
Moved deform_user(uint row, Vertex at);
#endif

Moved deform(uint kind, uint row, Vertex at, Vertex rest) {
    DEFORMER(DEFORMER_CURVE, deform_curve(row, at.position))
    DEFORMER(DEFORMER_DISPLACE, deform_displace(row, at, rest))
    DEFORMER(DEFORMER_INFLATE, deform_inflate(row, at))
#ifdef USER_SHADERS
    DEFORMER(DEFORMER_CUSTOM, deform_user(row, at))
#endif
    SIMPLE_DEFORMERS(row, at.position)
    return Moved(at.position, mat3(1));
}

Vertex enter_space(Vertex at, mat4x3 inward, mat3 outward) {
    vec3 position = inward * vec4(at.position, 1), normal = normalize(at.normal * outward);
    return Vertex(position, normal, at.uv, mat3(inward) * at.du, mat3(inward) * at.dv);
}

// A step leaves alone what it would send too far, so that nothing overflows.
bool in_reach(vec3 v) { return all(lessThan(abs(v), vec3(FURTHEST))); }

// The header is (kind, rows, where the axis space starts, where the mask starts).
Vertex step_apply(uint row, vec4 header, Vertex at, Vertex rest) {
    Vertex inner = at;
    mat4x3 inward = mat4x3(1);
    mat3 outward = mat3(1);
    if (header.z != 0.0) {
        inward = read_affine(row + uint(header.z));
        outward = mat3(read_affine(row + uint(header.z) + AFFINE_ROWS));
        inner = enter_space(at, inward, outward);
        rest = enter_space(rest, inward, outward);
    }
    Moved moved = deform(uint(header.x), row + 1u, inner, rest);
    if (header.z != 0.0) {
        // Only the change is brought back, so what does not move stays exactly where it was.
        moved.position = at.position + outward * (moved.position - inner.position);
        moved.jacobian = outward * moved.jacobian * mat3(inward);
    }
    if (header.w != 0.0) {
        vec4 weight = mask_weight(row + uint(header.w), at.position);
        vec3 change = moved.position - at.position;
        moved.position = at.position + change * weight.w;
        moved.jacobian = moved.jacobian * weight.w + mat3(1.0 - weight.w) + outerProduct(change, weight.xyz);
    }
    if (!in_reach(moved.position)) return at;

    mat3 j = moved.jacobian, cofactors = mat3(cross(j[1], j[2]), cross(j[2], j[0]), cross(j[0], j[1]));
    // Where the surface is crushed to a line, the normal only turns with it.
    vec3 normal = unit_or(cofactors * at.normal * sign(header.y), unit_or(j * at.normal, at.normal));
    vec3 du = j * at.du, dv = j * at.dv;
    return Vertex(moved.position, normal, at.uv, in_reach(du) ? du : at.du, in_reach(dv) ? dv : at.dv);
}

Vertex stack_apply(uint row, uint end, Vertex rest) {
    Vertex at = rest;
    while (row < end) {
        vec4 header = numbers(row);
        at = step_apply(row, header, at, rest);
        row += max(uint(abs(header.y)), 1u);
    }
    return at;
}

#endif
