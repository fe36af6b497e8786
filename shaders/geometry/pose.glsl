// Morphing and linear blend skinning. Its twin is src/geometry/pose/mod.rs.
#ifndef GEOMETRY_POSE_GLSL
#define GEOMETRY_POSE_GLSL

#include "../generated/pose.glsl"
#include "vector.glsl"

layout(set = MAPS_SET, binding = MORPH_SLOT) uniform highp sampler2D morph_table;

vec3 unpack_small(int word) { return vec3((ivec3(word) << ivec3(22, 12, 2)) >> 22) / POSE_SMALL_STEPS; }

int morph_word(uint index) {
    ivec2 texel = ivec2(index & ((1u << MORPH_WIDTH_BITS) - 1u), index >> MORPH_WIDTH_BITS);
    uvec4 bytes = uvec4(texelFetch(morph_table, texel, 0) * 255.0 + 0.5);
    return int(bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24);
}

Vertex pose_morph(uint row, Vertex vertex, vec3 lists, vec3 shares) {
    uint targets = row + 1u + POSE_JOINT_ROWS * uint(numbers(row).x);
    for (int corner = 0; corner < 3 && shares.x > 0.0; corner++) {
        uint at = uint(lists.x) + 1u, end = at + 3u * uint(morph_word(at - 1u));
        for (; at < end; at += 3u) {
            int first = morph_word(at);
            vec2 weight = numbers(targets + uint(first & 0xffff)).xy * shares.x;
            if (weight.y == 0.0) continue;
            int second = morph_word(at + 1u);
            vertex.position += vec3(ivec3(first, second << 16, second) >> 16) * (weight.x / MORPH_POSITION_STEPS);
            vertex.normal += unpack_small(morph_word(at + 2u)) * weight.y;
        }
        lists = lists.yzx;
        shares = shares.yzx;
    }
    return vertex;
}

struct Blend {
    mat3x4 matrix; // By its rows.
    vec3 offset;
    float weight;
};

// The weights fall, so most vertices stop after one or two.
void add_joints(uint row, uvec4 joints, uvec4 offsets, inout Blend blend) {
    [[unroll]] for (int i = 0; i < 4; i++) {
        float weight = float(joints[i] >> 16);
        if (weight == 0.0) break;
        uint first = row + 1u + POSE_JOINT_ROWS * (joints[i] & 0xffffu);
        mat3x4 matrix = mat3x4(numbers(first), numbers(first + 1u), numbers(first + 2u));
        blend.matrix += matrix * weight;
        blend.offset += unpack_small(int(offsets[i])) * mat3(matrix);
        blend.weight += weight;
    }
}

Vertex pose_skin(uint row, Vertex vertex, uvec4 joints_0, uvec4 joints_1, uvec4 offsets_0, uvec4 offsets_1, float offset_scale) {
    Blend sum = Blend(mat3x4(0), vec3(0), 0.0);
    add_joints(row, joints_0, offsets_0, sum);
    add_joints(row, joints_1, offsets_1, sum);
    mat3x4 blend = sum.matrix / sum.weight;
    mat3 linear = mat3(blend);
    vec3 normal = vertex.normal * mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
    float square = dot(normal, normal);
    normal = square > 1e-36 && square < 1e36 ? normal * inversesqrt(square) : AXIS_Y;
    vec3 position = vec4(vertex.position, 1) * blend + sum.offset * offset_scale;
    return Vertex(position, normal, vertex.uv, vertex.du * linear, vertex.dv * linear);
}

#endif
