// What every shape and deformer builds on. Its twin is src/geometry/vector.rs.
#ifndef GEOMETRY_VECTOR_GLSL
#define GEOMETRY_VECTOR_GLSL

#include "../generated/geometry.glsl"
#include "../parameter_rows.glsl"

const float TAU = 6.283185307179586;
const vec3 AXIS_X = vec3(1, 0, 0), AXIS_Y = vec3(0, 1, 0), AXIS_Z = vec3(0, 0, 1);

// A point of a surface, with the surface's derivatives by u and v.
struct Vertex {
    vec3 position;
    vec3 normal;
    vec2 uv;
    vec3 du;
    vec3 dv;
};

// The unit vector along v, or the fallback if v is shorter than 1e-6 or overflows.
vec3 unit_or(vec3 v, vec3 fallback) {
    float square = dot(v, v);
    return square > 1e-12 && square < 1e36 ? v * inversesqrt(square) : fallback;
}

// The unit vector perpendicular to a unit direction that lies nearest to the hint.
vec3 perpendicular(vec3 direction, vec3 hint) {
    vec3 rest = hint - direction * dot(hint, direction), size = abs(direction);
    vec3 axis = size.x <= min(size.y, size.z) ? AXIS_X : size.y <= size.z ? AXIS_Y : AXIS_Z;
    bool usable = dot(rest, rest) > 1e-8 * dot(hint, hint);
    return normalize(usable ? rest : axis - direction * dot(axis, direction));
}

// The rotation that takes Y to the axis with this number.
mat3 axis_basis(float axis) {
    vec3 along = vec3(equal(vec3(axis), vec3(AXIS_NUMBER_X, AXIS_NUMBER_Y, AXIS_NUMBER_Z)));
    return mat3(along.yzx, along, along.zxy);
}

// sin(x) / x, for |x| up to a quarter of pi.
float small_sinc(float x) {
    float s = x * x;
    return 1.0 + s * (-1.0 / 6.0 + s * (1.0 / 120.0 + s * (-1.0 / 5040.0 + s * (1.0 / 362880.0))));
}

// The cosine and sine of a number of turns. Vulkan allows its own to be 5e-4 off.
vec2 circle(float turns) {
    float quarters = floor(turns * 4.0 + 0.5);
    float x = clamp(turns - quarters * 0.25, -0.125, 0.125) * TAU, s = x * x;
    float cosine = 1.0 + s * (-0.5 + s * (1.0 / 24.0 + s * (-1.0 / 720.0 + s * (1.0 / 40320.0))));
    vec2 near = vec2(cosine, x * small_sinc(x));
    float quadrant = quarters - 4.0 * floor(quarters * 0.25);
    vec2 turned = quadrant == 1.0 || quadrant == 3.0 ? vec2(-near.y, near.x) : near;
    return quadrant >= 2.0 ? -turned : turned;
}

// Three rows: the columns of a matrix, with a translation down their last place.
mat4x3 read_affine(uint row) {
    vec4 x = numbers(row), y = numbers(row + 1u), z = numbers(row + 2u);
    return mat4x3(x.xyz, y.xyz, z.xyz, vec3(x.w, y.w, z.w));
}

#endif
