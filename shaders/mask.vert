#version 450
// The parts of each eye's image that a headset's lenses hide, drawn into depth alone.

#extension GL_EXT_multiview : require

layout(push_constant) uniform Pushed {
    vec4 clip_from_tangent[2]; // A scale and an offset.
    uint first_eye;
    float depth;
} pushed;

layout(location = 0) in vec2 tangent;
layout(location = 1) in uint eye;

void main() {
    vec4 map = eye == 0u ? pushed.clip_from_tangent[0] : pushed.clip_from_tangent[1];
    // Each view is sent both eyes' triangles, and shrinks the other's to a point.
    bool is_ours = eye == pushed.first_eye + uint(gl_ViewIndex);
    gl_Position = vec4(is_ours ? tangent * map.xy + map.zw : vec2(0), pushed.depth, 1);
}
