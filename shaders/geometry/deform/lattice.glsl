// Free-form deformation by a cage of points. Its twin is src/geometry/deform/lattice.rs.
#ifndef GEOMETRY_DEFORM_LATTICE_GLSL
#define GEOMETRY_DEFORM_LATTICE_GLSL

#include "moved.glsl"

// The Bernstein weights of so many points at t, and their derivatives.
mat2x4 lattice_weights(float count, float t) {
    vec4 weights = vec4(1, 0, 0, 0), slopes = vec4(0);
    for (int more = 1; more < 4; more++) {
        if (float(more) >= count) continue;
        vec4 change = vec4(0, weights.xyz) - weights;
        weights += change * t;
        slopes = change * (count - 1.0);
    }
    return mat2x4(weights, slopes);
}

Moved deform_lattice(uint row, vec3 point) {
    vec3 per_metre = numbers(row + 1u).xyz, counts = numbers(row + 2u).xyz;
    vec3 place = (point - numbers(row).xyz) * per_metre, inside = clamp(place, 0.0, 1.0);
    vec3 rate = mix(vec3(0), per_metre, lessThanEqual(abs(place - inside), vec3(1e-6)));
    mat2x4 x = lattice_weights(counts.x, inside.x), y = lattice_weights(counts.y, inside.y);
    mat2x4 z = lattice_weights(counts.z, inside.z);
    Moved moved = Moved(point, mat3(1));
    uvec3 cell = uvec3(0), size = uvec3(counts);
    for (uint index = 0u; index < size.x * size.y * size.z; index++) {
        vec3 own = numbers(row + LATTICE_HEADER_ROWS + index).xyz;
        vec3 weight = vec3(x[0][cell.x], y[0][cell.y], z[0][cell.z]);
        vec3 slope = vec3(x[1][cell.x], y[1][cell.y], z[1][cell.z]);
        moved.position += own * (weight.x * weight.y * weight.z);
        moved.jacobian += outerProduct(own, slope * weight.yzx * weight.zxy * rate);
        if (++cell.x == size.x) cell = uvec3(0, cell.y + 1u, cell.z);
        if (cell.y == size.y) cell = uvec3(0, 0, cell.z + 1u);
    }
    return moved;
}

#endif
