#version 450
// Puts one channel of a pattern on each pixel: a column for each point, and a row for each channel.

#include "../../../shaders/pattern/pattern.glsl"

layout(set = 0, binding = 0) uniform usamplerBuffer points;
layout(location = 0) flat out vec4 gradient_and_value;

void main() {
    Sample at = pattern_sample(0u, uintBitsToFloat(texelFetch(points, gl_VertexIndex)).xyz, 0.0);
    gradient_and_value = vec4(at.gradient[gl_InstanceIndex], at.value[gl_InstanceIndex]);
    vec2 pixel = vec2(gl_VertexIndex, gl_InstanceIndex) + 0.5;
    gl_Position = vec4(2.0 * pixel / vec2(textureSize(points), 4) - 1.0, 0, 1);
    gl_PointSize = 1.0;
}
