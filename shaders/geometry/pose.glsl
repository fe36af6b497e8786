// Morphing and linear blend skinning. Its twin is src/geometry/pose/mod.rs.
#ifndef GEOMETRY_POSE_GLSL
#define GEOMETRY_POSE_GLSL

#include "../generated/pose.glsl"
#include "vector.glsl"

layout(set = MAPS_SET, binding = MORPH_SLOT) uniform highp sampler2D morph_table;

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
            int second = morph_word(at + 1u), third = morph_word(at + 2u);
            vertex.position += vec3(ivec3(first, second << 16, second) >> 16) * (weight.x / MORPH_POSITION_STEPS);
            vertex.normal += vec3((ivec3(third) << ivec3(22, 12, 2)) >> 22) * (weight.y / MORPH_NORMAL_STEPS);
        }
        lists = lists.yzx;
        shares = shares.yzx;
    }
    return vertex;
}

// A joint's matrix, by its rows. Its number comes as a 16-bit fraction.
mat3x4 joint_matrix(uint row, float joint) {
    uint first = row + 1u + POSE_JOINT_ROWS * uint(joint * 65535.0 + 0.5);
    return mat3x4(numbers(first), numbers(first + 1u), numbers(first + 2u));
}

// The weights fall, so most vertices stop after one or two.
mat3x4 add_joints(uint row, mat3x4 sum, vec4 joints, vec4 weights) {
    [[unroll]] for (int i = 0; i < 4; i++) {
        if (weights[i] > 0.0) sum += joint_matrix(row, joints[i]) * weights[i];
    }
    return sum;
}

Vertex pose_skin(uint row, Vertex vertex, mat2x4 joints, mat2x4 weights) {
    mat3x4 blend = add_joints(row, mat3x4(0), joints[0], weights[0]);
    if (weights[1].x > 0.0) blend = add_joints(row, blend, joints[1], weights[1]);
    blend /= dot(weights[0] + weights[1], vec4(1));
    mat3 linear = mat3(blend);
    vec3 normal = vertex.normal * mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
    float square = dot(normal, normal);
    normal = square > 1e-36 && square < 1e36 ? normal * inversesqrt(square) : AXIS_Y;
    return Vertex(vec4(vertex.position, 1) * blend, normal, vertex.uv, vertex.du * linear, vertex.dv * linear);
}

#endif
