// Runs users' deformers, and finds their derivatives by differences. Its rows are laid out by
// src/geometry/deform/custom.rs, and src/glsl/program.rs lists USER_DEFORMERS.

vec3 user_position(uint row, float time, vec3 position, vec3 normal, vec2 uv) {
    uint id = uint(numbers(row).x);
#define CALL(own, function) if (id == own) return function(row, time, position, normal, uv);
    USER_DEFORMERS
#undef CALL
    return position;
}

// The normal is held still, so a function that uses it is followed as a displacement is.
Moved deform_user(uint row, Vertex at) {
    vec4 own = numbers(row);
    float reach = own.x, spacing = own.y, area = dot(cross(at.du, at.dv), at.normal);
    mat2x3 uv_gradients = mat2x3(0);
    if (abs(area) > 1e-12) uv_gradients = mat2x3(cross(at.dv, at.normal), cross(at.normal, at.du)) / area;

    // Each way along each axis, and then the point itself, in one loop so that it is inlined once.
    vec3 change;
    mat3 slopes = mat3(0);
    for (int tap = 0; tap < 7; tap++) {
        vec3 way = vec3(equal(ivec3(tap >> 1), ivec3(0, 1, 2))) * float(1 - 2 * (tap & 1));
        vec3 from = at.position + way * spacing;
        change = user_position(row + 1u, own.z, from, at.normal, at.uv + way * spacing * uv_gradients) - from;
        // Bounds rely on the reach. A point with no finite answer stays where it is.
        float far = length(change);
        change = isnan(far) || isinf(far) ? vec3(0) : far > reach ? change * (reach / far) : change;
        slopes += outerProduct(change, way);
    }
    return Moved(at.position + change, mat3(1) + slopes / (2.0 * spacing));
}
